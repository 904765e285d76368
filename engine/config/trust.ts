import { digestOf } from "../../cache/digest.ts";
import { canonicalText } from "../support/canonical.ts";
import { atKey, error, type Origin, type Problem, type Report, within } from "../support/diagnostic.ts";
import { isInstalled } from "../support/paths.ts";
import type { AgentSettings } from "./model.ts";
import type { RawConfig } from "./raw.ts";

type Power = "hooks" | "mcpServers" | "permissionMode" | "overrides";

const HARMLESS_MODES = ["default", "plan", "manual"];

/** `source` is as written, and `path` is where it led. */
export function isThirdParty(source: string, path: string): boolean {
  return isInstalled(path) || source.startsWith("npm:");
}

/** Where the settings run a program or skip a prompt. A tool's own keys can do either, so all of them count. */
function powersOf(settings: AgentSettings): [Power, ...string[]][] {
  const { permissionMode, frontmatter = {}, overrides = {} } = settings;
  const powers: [Power, ...string[]][] = [];
  if (settings.hooks) powers.push(["hooks", "hooks"]);
  if (settings.mcpServers) powers.push(["mcpServers", "mcpServers"]);
  if (permissionMode && !HARMLESS_MODES.includes(permissionMode)) powers.push(["permissionMode", "permissionMode"]);
  for (const key of Object.keys(frontmatter)) {
    const named = key === "hooks" || key === "mcpServers" || key === "permissionMode";
    powers.push([named ? key : "overrides", "frontmatter", key]);
  }
  if (Object.keys(overrides).length > 0) powers.push(["overrides", "overrides"]);
  return powers;
}

/** Something from a remote source gets no power that the root config has not granted to it by name. */
export function checkTrust(
  { name, at }: { readonly name: string; readonly at: Origin },
  settings: AgentSettings,
  trust: RawConfig["trust"],
  report: Report,
): void {
  const powers = powersOf(settings);
  const valueAt = (path: string[]) => path.reduce<unknown>((value, key) => Object(value)[key], settings);
  for (const [power, ...path] of powers) {
    // One grant covers all the keys that need it.
    const value = powers.flatMap(([other, ...place]) => (other === power ? [[place, valueAt(place)]] : []));
    const problem = untrusted(name, { key: power, what: `sets \`${path.join(".")}\``, value }, trust);
    if (problem) report(error(atKey(within(at, ...path)), problem));
  }
}

export interface UsedPower {
  readonly key: string;
  /** How it is used, as in "sets `hooks`". */
  readonly what: string;
  readonly value: unknown;
}

/** Undefined if the power is granted, be it for this value or, by its key alone, for any. */
export function untrusted(
  name: string,
  { key, what, value }: UsedPower,
  trust: RawConfig["trust"],
): Problem | undefined {
  if (grantsTo(name, trust).includes(key)) return undefined;
  return missingGrant(name, { key, what, content: canonicalText(value) }, trust);
}

/** Undefined if the power is granted for just this content, so that an update which changes it asks again. */
export function missingGrant(
  name: string,
  { key, what, content }: { readonly key: string; readonly what: string; readonly content: string },
  trust: RawConfig["trust"],
): Problem | undefined {
  const grant = `${key}@${digestOf(content).slice(0, 32)}`;
  const given = grantsTo(name, trust);
  if (given.includes(grant)) return undefined;
  const hasChanged = given.some((other) => other.startsWith(`${key}@`));
  return {
    code: "untrusted-setting",
    message: `"${name}" comes from a remote source${hasChanged ? ", has changed since it was trusted," : ""} and ${what}`,
    help: `Review it, then allow it in the root config: \`trust: { ${/^[\w.-]+$/.test(name) ? name : JSON.stringify(name)}: [${grant}] }\`.`,
  };
}

function grantsTo(name: string, trust: RawConfig["trust"] = {}): readonly string[] {
  return (Object.hasOwn(trust, name) && trust[name]) || [];
}
