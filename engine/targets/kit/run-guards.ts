// Wires the guard of engine/drivers/ into each tool's hooks. The outputs are equal for every flow, so flows share them.

import type { RunScripts } from "../../artifacts/agent.ts";
import type { HookedTool, Moment } from "../../drivers/guard-hooks.ts";
import type { Json, Output } from "../../output/outputs.ts";
import type { Hooks } from "../../support/hooks.ts";
import type { EmitContext } from "../target.ts";
import { inFolder, jsonFile } from "./documents.ts";
import { CODEX_NOTICE, COPILOT_NOTICE, GEMINI_NOTICE } from "./hook-consent.ts";
import { runScriptAbove } from "./script-above.ts";

const SCRIPT = "guard/runs.mjs";
const NAME = "skillkiln-runs";
const RUNS = ".skillkiln-runs";

const scriptAt = (path: string, scripts: RunScripts): Output => ({
  type: "file",
  path,
  content: scripts.guardScript(),
});

/** For bash and PowerShell alike. Where Node is missing, some tools would take the shell's status for a refusal. */
const callOf = (script: string, tool: HookedTool, moment: Moment) => `node "${script}" ${tool} ${moment}; exit 0`;

const group = (command: string, matcher?: string, more?: object) => ({
  ...(matcher && { matcher }),
  hooks: [{ type: "command", command, ...more }],
});

function membersOf(path: string, hooks: Record<string, Json[]>, notice: string): Output[] {
  return Object.entries(hooks).flatMap(([event, groups]) =>
    groups.map((value): Output => ({ type: "member", path, pointer: ["hooks", event], value, notice })),
  );
}

/** For the manifest of a Claude Code plugin that has `pluginRunGuard`. */
export function pluginRunHooks(): Hooks {
  const call = (moment: Moment) => callOf(`\${CLAUDE_PLUGIN_ROOT}/${SCRIPT}`, "claude", moment);
  // With `if`, no other command pays for a start of Node.
  const onShell = (moment: Moment) =>
    ["Bash", "PowerShell"].map((shell) => group(call(moment), shell, { if: `${shell}(*run.mjs*)` }));
  return {
    PreToolUse: [group(call("before"), "Agent"), ...onShell("before")],
    PostToolUse: onShell("after"),
    UserPromptSubmit: [group(call("message"))],
    SessionStart: [group(call("compaction"), "compact")],
  };
}

export const pluginRunGuard = (context: EmitContext, scripts: RunScripts): Output[] => [
  scriptAt(inFolder(context, SCRIPT), scripts),
];

/**
 * Claude Code loads a plugin that lies among a project's skills. The hooks of the orchestrator's own skill would be
 * gone after `--resume`, and other tools would run those in settings.json too.
 */
export function claudeRunGuard(context: EmitContext, scripts: RunScripts): Output[] {
  const folder = inFolder(context, `skills/${NAME}`);
  const manifest = {
    name: NAME,
    version: "1.0.0",
    description: "Holds a session to the run that it started.",
    author: { name: "Skillkiln" },
    hooks: pluginRunHooks(),
  };
  const notice = "Claude Code runs the hooks that guard a run only in a folder that you have trusted.";
  return [
    { ...jsonFile(`${folder}/.claude-plugin/plugin.json`, manifest), notice },
    scriptAt(`${folder}/${SCRIPT}`, scripts),
  ];
}

export function codexRunGuard(context: EmitContext, scripts: RunScripts): Output[] {
  const script = inFolder(context, SCRIPT);
  // Codex runs a hook where it was started, which may be below the project's root.
  const call = (moment: Moment) => `node -e "${runScriptAbove(script)}" codex ${moment}`;
  const hooks = {
    PreToolUse: [group(call("before"), "^Bash$|spawn_agent$")],
    PostToolUse: [group(call("after"), "^Bash$")],
    UserPromptSubmit: [group(call("message"))],
    SessionStart: [group(call("compaction"), "compact")],
  };
  return [scriptAt(script, scripts), ...membersOf(inFolder(context, "hooks.json"), hooks, CODEX_NOTICE)];
}

export function geminiRunGuard(context: EmitContext, scripts: RunScripts): Output[] {
  const script = inFolder(context, SCRIPT);
  const call = (moment: Moment) => callOf(script, "gemini", moment);
  const hooks = {
    BeforeTool: [group(call("before"), "^(run_shell_command|invoke_agent)$")],
    AfterTool: [group(call("after"), "^run_shell_command$")],
    BeforeAgent: [group(call("message"))],
  };
  // Gemini CLI reads no file that git ignores, unless .geminiignore says so. This opens the briefs, and not the journal.
  const briefs = `!/${RUNS}/\n/${RUNS}/*/*\n!/${RUNS}/*/\n!/${RUNS}/*/*.md`;
  return [
    scriptAt(script, scripts),
    ...membersOf(inFolder(context, "settings.json"), hooks, GEMINI_NOTICE),
    { type: "block", path: ".geminiignore", id: NAME, text: briefs },
  ];
}

export function copilotRunGuard(context: EmitContext, scripts: RunScripts): Output[] {
  const script = inFolder(context, SCRIPT);
  const handlers = (moment: Moment, matcher?: string) => {
    const command = callOf(script, "copilot", moment);
    return [{ type: "command", matcher, bash: command, powershell: command }];
  };
  const hooks = {
    preToolUse: handlers("before", "bash|powershell|task"),
    postToolUse: handlers("after", "bash|powershell|task"),
    userPromptSubmitted: handlers("message"),
    preCompact: handlers("compaction"),
  };
  return [
    scriptAt(script, scripts),
    { ...jsonFile(inFolder(context, `hooks/${NAME}.json`), { version: 1, hooks }), notice: COPILOT_NOTICE },
  ];
}

export const opencodeRunGuard = (context: EmitContext, scripts: RunScripts): Output[] => [
  { type: "file", path: inFolder(context, `plugins/${NAME}.js`), content: scripts.opencodeGuardPlugin() },
];
