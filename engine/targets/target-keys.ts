import { KIND_NAMES } from "../artifacts/index.ts";
import { PERMISSION_KEYS } from "../artifacts/permission.ts";
import type { AgentSettings } from "../config/model.ts";
import type { Setup } from "../config/setup-model.ts";
import { atKey, error, type Finding, type Origin, warning, within } from "../support/diagnostic.ts";
import { suggest } from "../support/spelling.ts";
import { LOSABLE } from "./kit/agent-losses.ts";
import { MILDER_LOSSES } from "./kit/loss.ts";
import { SOURCE_LOSSES } from "./setup/source-losses.ts";

/** Keys of an agent in the config that no tool's own format has. */
const OUR_KEYS = ["compose", "budget", "dedupe", "vars", "access", "overrides", "acceptLoss", "frontmatter"];

function unread(place: Origin, name: string, kind: string, known: readonly string[]): Finding[] {
  if (known.includes(name)) return [];
  const help = suggest(name, known) ?? `Choose from: ${known.join(", ")}.`;
  return [
    warning(place, { code: "ignored-setting", message: `"${name}" is not ${kind}, so this has no effect`, help }),
  ];
}

function ourKeysIn(overrides: NonNullable<AgentSettings["overrides"]>, at: Origin): Finding[] {
  return Object.entries(overrides).flatMap(([target, keys]) =>
    OUR_KEYS.filter((key) => Object.hasOwn(keys, key)).map((key) =>
      error(atKey(within(at, "overrides", target, key)), {
        code: "unknown-key",
        message: `\`${key}\` is a key of Skillkiln's, and would be written into the file for ${target} as it is`,
        help: `Set it on the agent itself. For text that only one tool gets, write <!-- skillkiln:only ${target} --> in a skill.`,
      }),
    ),
  );
}

/** YAML takes `no` for a word, which would leave the agent in. */
function unreadableEmitsIn(overrides: NonNullable<AgentSettings["overrides"]>, at: Origin): Finding[] {
  return Object.entries(overrides).flatMap(([target, { emit = true }]) =>
    typeof emit === "boolean"
      ? []
      : error(within(at, "overrides", target, "emit"), {
          code: "invalid-value",
          message: "`emit` must be true or false",
          help: `To leave the agent out of ${target}, write \`emit: false\`.`,
        }),
  );
}

/**
 * Names in the `overrides` and `acceptLoss` of an agent, or of the config, that nothing would read.
 * They only warn, because a target may be a custom one that this build was not given.
 */
export function targetKeyFindings(
  { overrides = {}, acceptLoss = {} }: Pick<AgentSettings, "overrides" | "acceptLoss">,
  at: Origin,
  targetNames: readonly string[],
): Finding[] {
  return [
    ...ourKeysIn(overrides, at),
    ...unreadableEmitsIn(overrides, at),
    ...Object.entries({ overrides, acceptLoss }).flatMap(([key, byTarget]) =>
      Object.keys(byTarget).flatMap((name) => unread(atKey(within(at, key, name)), name, "a target", targetNames)),
    ),
    ...Object.entries(acceptLoss).flatMap(([target, losses]) =>
      losses.flatMap((name, index) =>
        unread(within(at, "acceptLoss", target, index), name, "a setting", [
          ...LOSABLE,
          ...SOURCE_LOSSES,
          ...PERMISSION_KEYS,
          ...MILDER_LOSSES.values(),
          "personal",
          "hook-output",
          "other-tools",
          "project-rules",
          "run-guards",
          ...KIND_NAMES,
        ]),
      ),
    ),
  ];
}

/** The same for `models` and `budget`. */
export function setupKeyFindings({ models, budget }: Setup, targetNames: readonly string[]): Finding[] {
  const budgeted =
    typeof budget?.value === "object"
      ? Object.keys(budget.value).map((target) => ({ target, at: within(budget.at, target) }))
      : [];
  return [...models, ...budgeted].flatMap(({ target, at }) => unread(atKey(at), target, "a target", targetNames));
}
