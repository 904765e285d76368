import { posix } from "node:path";
import { digestOf } from "../../cache/digest.ts";
import { canonicalText } from "../support/canonical.ts";
import {
  atKey,
  error,
  type Finding,
  hint,
  type Origin,
  type Problem,
  type Report,
  within,
} from "../support/diagnostic.ts";
import { isInstalled } from "../support/paths.ts";
import type { AgentSettings } from "./model.ts";
import type { RawConfig } from "./raw.ts";

type Power = "hooks" | "mcpServers" | "permissionMode" | "overrides";

const OWN_FOLDER = /CLAUDE_SKILL_DIR|CLAUDE_PLUGIN_ROOT|\{baseDir\}/;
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

/**
 * Something from a remote source gets no power that the root config has not granted to it by name. `variables` are
 * those that a build fills into its settings.
 */
export function checkTrust(
  { name, at }: { readonly name: string; readonly at: Origin },
  settings: AgentSettings,
  trust: RawConfig["trust"],
  report: Report,
  variables: ReadonlyMap<string, unknown> = new Map(),
): void {
  const powers = powersOf(settings);
  const valueAt = (path: string[]) => path.reduce<unknown>((value, key) => Object(value)[key], settings);
  for (const [power, ...path] of powers) {
    // One grant covers all the keys that need it.
    const value = powers.flatMap(([other, ...place]) => (other === power ? [[place, valueAt(place)]] : []));
    const used = [...variables].filter(([variable]) => canonicalText(value).includes(`skillkiln.${variable}`));
    const asked = { key: power, what: `sets \`${path.join(".")}\``, value: [...value, ...used] };
    checkPower(name, asked, trust, atKey(within(at, ...path)), report);
  }
}

export interface UsedPower {
  readonly key: string;
  /** How it is used, as in "sets `hooks`". */
  readonly what: string;
  readonly value: unknown;
  /** The files that come with it, by their paths in its folder. */
  readonly files?: readonly Companion[];
}

interface Companion {
  readonly path: string;
  readonly digest: string;
  readonly lfDigest?: string;
}

/** A build takes a grant without a digest for any value. It leaves a hint, by which `update` sees the value change. */
export function checkPower(
  name: string,
  { key, what, value, files = [] }: UsedPower,
  trust: RawConfig["trust"],
  at: Finding["at"],
  report: Report,
): void {
  const text = canonicalText(value);
  const problem = missingGrant(name, { key, what, content: text + contentOfScripts(text, files) }, trust);
  if (!problem) return;
  if (!grantsTo(name, trust).includes(key)) return report(error(at, problem));
  report(hint(at, { ...problem, message: `${problem.message}, and its grant does not say with what value` }));
}

/** A script may load any file beside it, so all of them count but the prose. */
function contentOfScripts(commands: string, files: readonly Companion[]): string {
  const isNamed = ({ path }: Companion) => commands.includes(posix.basename(path));
  const runsOne = OWN_FOLDER.test(commands) || files.some(isNamed);
  const scripts = runsOne ? files.filter((file) => isNamed(file) || !/\.md$/i.test(file.path)) : [];
  return scripts.map(({ path, digest, lfDigest }) => `\n${lfDigest ?? digest} ${path}`).join("");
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
  // With the grants that it has already, so that the line can take the place of an earlier one.
  const grants = [...given.filter((other) => other.split("@")[0] !== key), grant].join(", ");
  return {
    code: "untrusted-setting",
    message: `"${name}" comes from a remote source${hasChanged ? ", has changed since it was trusted," : ""} and ${what}`,
    help: `Review it, then allow it in the root config: \`trust: { ${/^[\w.-]+$/.test(name) ? name : JSON.stringify(name)}: [${grants}] }\`.`,
  };
}

function grantsTo(name: string, trust: RawConfig["trust"] = {}): readonly string[] {
  return (Object.hasOwn(trust, name) && trust[name]) || [];
}
