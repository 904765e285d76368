// Hooks in Claude Code's own format: for it, and for the tools that run its hooks as well.
import type { Hook } from "../../artifacts/hook.ts";
import type { Output } from "../../output/outputs.ts";
import { COPILOT_NOTICE } from "../kit/hook-consent.ts";
import { adapted, adaptedHook, isKeptBy, toolsHeardBy } from "./adapted-hooks.ts";
import { type Adapter, COPILOT, copilotCommands } from "./adapters.ts";
import { CLAUDE_TARGETS, PERSONAL_SETTINGS, SHARED_SETTINGS, settingsFor } from "./claude-settings.ts";
import type { Emission } from "./emission.ts";
import { movedHandler } from "./scripts.ts";

const placeOf = (hook: Hook, emission: Emission) => emission.placeOf(hook, SHARED_SETTINGS, PERSONAL_SETTINGS);

/** Copilot runs these hooks too. One entry serves both tools, so that it fires once in each. */
const servesCopilot = ({ handler, event, isPersonal }: Hook, emission: Emission) =>
  handler.type === "command" && Object.hasOwn(COPILOT.events, event) && !isPersonal && emission.isBuiltWith("copilot");

export function claudeHook(hook: Hook, emission: Emission): Output[] {
  const place = placeOf(hook, emission);
  // A build changes nothing about a hook that is in place, so this only warns.
  if (place) emission.reportHooksOff({ severity: "warning" });
  const moved = place ? undefined : movedHandler(hook, emission, ".claude");
  if (!moved) return [];
  const forCopilot = servesCopilot(hook, emission) ? adapted(COPILOT, hook, moved) : undefined;
  const group = {
    matcher: hook.matcher,
    hooks: [{ ...moved.handler, ...(forCopilot && copilotCommands(forCopilot.listing)) }],
  };
  const entry = emission.entry("member", settingsFor(hook), ["hooks", hook.event], group, forCopilot && COPILOT_NOTICE);
  return [entry, ...(forCopilot?.files ?? moved.copies)];
}

/** Copilot gives these tools other arguments, such as `path` for `file_path`. */
const WITH_OTHER_ARGUMENTS = ["Read", "Write", "Edit", "Agent"];

export function copilotHook(hook: Hook, emission: Emission): Output[] {
  const place = placeOf(hook, emission);
  if (!place && !emission.isBuiltWith(...CLAUDE_TARGETS)) return adaptedHook(COPILOT, hook, emission);
  if (!isKeptBy(COPILOT, hook, emission)) return [];
  if (place || hook.isPersonal) {
    const other =
      toolsHeardBy(hook)?.filter((tool) => WITH_OTHER_ARGUMENTS.includes(tool)) ??
      (hook.event.endsWith("ToolUse") ? WITH_OTHER_ARGUMENTS : []);
    const key = ["args", "if"].find((each) => hook.handler[each] !== undefined);
    const fault = key ? `without its \`${key}\`` : other.length > 0 && `with its own arguments for ${other.join(", ")}`;
    const file = place ?? PERSONAL_SETTINGS;
    const remedy =
      "Move the hook into the main config, or into a file that git has and no tool reads. A build then adapts it.";
    if (fault)
      emission.say(hook.canBlock ? "cannot enforce" : "may break", `it runs what is in ${file} as it is, ${fault}`, {
        remedy,
      });
  }
  return claudeHook(hook, emission);
}

/** For a tool that also runs Claude Code's hooks, untranslated, while one of its settings is on. */
export function hookBesideClaudes(adapter: Adapter, setting: string) {
  return (hook: Hook, emission: Emission): Output[] => {
    const isInClaudes =
      emission.isBuiltWith(...CLAUDE_TARGETS) || emission.holderOf(hook, SHARED_SETTINGS, PERSONAL_SETTINGS);
    const outputs = adaptedHook(adapter, hook, emission);
    if (outputs.length > 0 && isInClaudes)
      emission.say("may repeat", `with "${setting}" on, it also runs the hooks of Claude Code`, {
        name: "loaded-twice",
        code: "loaded-twice",
        isRestriction: false,
        remedy: "Turn that setting off.",
      });
    return outputs;
  };
}
