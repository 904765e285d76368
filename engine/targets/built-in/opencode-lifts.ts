// An agent's rules come after the project's, and the last match wins. Those that we translate are all denials, but an
// override can have any rule, and so lift one of the project's.
import type { Agent } from "../../artifacts/agent.ts";
import type { Permission } from "../../artifacts/permission.ts";
import { isMap } from "../../support/collections.ts";
import { atKey, within } from "../../support/diagnostic.ts";
import { matchesWildcard } from "../guard/scopes.mjs";
import { reportLoss } from "../kit/loss.ts";
import { overridesOf } from "../kit/overrides.ts";
import { opencodeRules, toolRulesOf } from "../settings/permission-tools.ts";
import type { EmitContext } from "../target.ts";

interface Rule {
  /** Where it is written: a file, or a key of the config. */
  readonly from: string;
  readonly tool: string;
  readonly pattern: string;
  readonly action: string;
}

/** In the order in which OpenCode merges them. */
const SETTINGS_FILES = ["opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"];
const FROM_LAX_TO_STRICT = ["allow", "ask", "deny"];

const strictnessOf = ({ action }: Rule) => FROM_LAX_TO_STRICT.indexOf(action);
const byName = (value: unknown) => Object.entries(isMap(value) ? value : value ? { "*": value } : {});

/** `tools` is the older spelling, which `permission` beats. */
function rulesIn(from: string, valueOf: (key: string) => unknown): Rule[] {
  const older = byName(valueOf("tools")).map(([tool, isOn]): [string, unknown] => [
    /^(?:write|patch|multiedit)$/.test(tool) ? "edit" : tool,
    isOn === true ? "allow" : isOn === false ? "deny" : undefined,
  ]);
  return [...older, ...byName(valueOf("permission"))]
    .flatMap(([tool, value]) =>
      byName(value).map(([pattern, action]) => ({ from, tool, pattern, action: String(action) })),
    )
    .filter((rule) => strictnessOf(rule) >= 0);
}

/** The config's own `permissions`, with the stricter last. */
export function configuredRules(permissions: () => readonly Permission[]): Rule[] {
  return ["ask", "deny"].flatMap((action) =>
    permissions()
      .filter(({ key }) => key === action)
      .flatMap(toolRulesOf)
      .flatMap(opencodeRules)
      .map(([tool, pattern]) => ({ from: "`permissions`", tool, pattern, action })),
  );
}

/** A text that both patterns match. A star in it stands for itself. */
function matchOfBoth(one: string, other: string): string | undefined {
  const tried = [one, other, one.replace("*", () => other), other.replace("*", () => one)];
  return tried.find((text) => matchesWildcard(one, text) && matchesWildcard(other, text));
}

/** Whether there is a call that the project decides by `strict`, and the agent by `lax`. */
function lifts(lax: Rule, ofAgent: readonly Rule[], strict: Rule, ofProject: readonly Rule[]): boolean {
  if (strictnessOf(lax) >= strictnessOf(strict)) return false;
  const [tool, input] = [matchOfBoth(lax.tool, strict.tool), matchOfBoth(lax.pattern, strict.pattern)];
  if (tool === undefined || input === undefined) return false;
  const matches = (rule: Rule) => matchesWildcard(rule.tool, tool) && matchesWildcard(rule.pattern, input);
  return ofAgent.findLast(matches) === lax && ofProject.findLast(matches) === strict;
}

export function reportLifts(agent: Agent, context: EmitContext): void {
  const overrides = overridesOf({ name: "opencode" }, agent);
  if (!overrides.permission && !overrides.tools) return;
  const ofAgent = rulesIn("overrides", (key) => overrides[key]);
  if (ofAgent.every(({ action }) => action === "deny")) return;
  const inFiles = SETTINGS_FILES.flatMap((file) => rulesIn(file, (key) => context.project.ownSettingOf(file, key)));
  const lifted = [inFiles, (context.plan("permission") as Rule[] | undefined) ?? []].flatMap((ofProject) =>
    ofProject.filter((strict) => ofAgent.some((lax) => lifts(lax, ofAgent, strict, ofProject))),
  );
  if (lifted.length === 0) return;
  const shown = lifted.map(
    ({ from, tool, pattern, action }) => `${action} for ${tool}${pattern === "*" ? "" : ` \`${pattern}\``} in ${from}`,
  );
  const loss = {
    target: "opencode",
    name: "project-rules",
    of: agent.name,
    isRestriction: true,
    at: atKey(within(agent.at, "overrides", "opencode", overrides.permission ? "permission" : "tools")),
    message: `On opencode, the overrides of "${agent.name}" lift the project's own rules: ${shown.join(", ")}`,
    remedy: "Remove what allows more from those overrides, or repeat the project's rules after it.",
  };
  reportLoss(loss, context, agent);
}
