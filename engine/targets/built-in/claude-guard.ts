// The hooks that run guard/claude.mjs. They refuse the call if Node or the script is missing.
import type { Output } from "../../output/outputs.ts";
import { type HookHandler, type Hooks, isHooks, mapHandlers, namesSupportFiles } from "../../support/hooks.ts";
import script from "../guard/claude.mjs?raw";
import { inFolder, jsonFile } from "../kit/documents.ts";
import { guardedBy, type ScopeRules, scopesFile } from "../kit/scopes.ts";
import { refusingIfGone, runScriptAbove } from "../kit/script-above.ts";
import { supportPathOf } from "../kit/support.ts";
import type { Fields } from "../kit/yaml.ts";
import type { EmitContext } from "../target.ts";

const SCRIPT = "guard/claude.mjs";

/** Node's arguments up to the task, which say where the script is. */
export type GuardPlace = readonly string[];

// CLAUDE_PROJECT_DIR is where Claude Code was started, which may be below the folder that has `.claude`.
export const IN_PROJECT: GuardPlace = [
  "-e",
  refusingIfGone(runScriptAbove(`.claude/${SCRIPT}`, "process.env.CLAUDE_PROJECT_DIR")),
];

export const IN_PLUGIN: GuardPlace = [`\${CLAUDE_PLUGIN_ROOT}/${SCRIPT}`];

export function guardHandler(place: GuardPlace, task: Fields, blocks = true): HookHandler {
  // Claude Code would put a path, which may have backslashes, in place of a variable inside the JSON.
  const json = JSON.stringify(task).replaceAll("${", "\\u0024{");
  return { type: "command", command: "node", args: [...place, json], onFailure: blocks ? "block" : undefined };
}

export const beforeTools = (matcher: string, handler: HookHandler): Hooks => ({
  PreToolUse: [{ matcher, hooks: [handler] }],
});

export function scopeHook(place: GuardPlace, agent: string, rules: ScopeRules): Hooks {
  const denied = Object.keys(rules.deny ?? {}).flatMap(guardedBy);
  const tools = new Set([...Object.keys(rules.allow ?? {}), ...denied]);
  if (tools.has("Bash")) tools.add("Monitor");
  return beforeTools([...tools].join("|"), guardHandler(place, { task: "scopes", agent, ...rules }));
}

/** A handler that the script runs, so that it can be for one agent only, or find support files. */
export function throughGuard(
  place: GuardPlace,
  { command, args, shell, onFailure, ...others }: HookHandler,
  event: string,
  context: EmitContext,
  agent?: string,
): HookHandler {
  const task = { task: "run", agent, command, args, shell, onFailure, folder: supportPathOf(context.team) };
  return { ...others, ...guardHandler(place, task, event === "PreToolUse") };
}

export function findingSupportFiles(place: GuardPlace, hooks: unknown, context: EmitContext): Hooks | undefined {
  if (!isHooks(hooks) || !namesSupportFiles(hooks)) return hooks as Hooks | undefined;
  return mapHandlers(hooks, (handler, event) =>
    namesSupportFiles(handler) ? throughGuard(place, handler, event, context) : handler,
  );
}

/**
 * A plugin's hooks as commands for a shell, with their tasks in a file. Other tools load a Claude Code plugin too,
 * and would start Node without its `args`.
 */
export function withTasksInFile(hooks: Hooks, context: EmitContext): { hooks: Hooks; file: Output } {
  const tasks: unknown[] = [];
  const commands = mapHandlers(hooks, ({ args = [], ...handler }) => {
    const position = tasks.push(JSON.parse(args.at(-1) as string)) - 1;
    return { ...handler, command: `node "${args[0]}" ${position}` };
  });
  return { hooks: commands, file: jsonFile(inFolder(context, "guard/tasks.json"), tasks) };
}

/** The script, if these keys run it. */
export function guardFilesFor({ hooks }: Fields, context: EmitContext): Output[] {
  if (hooks === undefined || !JSON.stringify(hooks).includes(SCRIPT)) return [];
  return [{ type: "file", path: inFolder(context, SCRIPT), content: script }, scopesFile(context)];
}
