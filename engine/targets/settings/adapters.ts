// The tools that get hooks through guard/hook.mjs: their events, their names for tools, and where a hook is listed.

import type { Output } from "../../output/outputs.ts";
import { CODEX_NOTICE, COPILOT_NOTICE, GEMINI_NOTICE } from "../kit/hook-consent.ts";
import { refusingIfGone, runScriptAbove } from "../kit/script-above.ts";
import type { Emission } from "./emission.ts";

/** One entry of a tool's hooks, which runs one task. */
export interface Listing {
  /** In Claude Code's name and in the tool's. */
  readonly event: string;
  readonly ownEvent: string;
  /** The tool's own matcher, which only spares it starting the script in vain. */
  readonly matcher?: string;
  /** The script's path from the project, and its argument. */
  readonly script: string;
  readonly task: string;
  readonly seconds: number;
}

export interface Adapter {
  readonly tool: string;
  readonly folder: string;
  /** `folder` is a plugin, which is installed outside the project and serves several tools. */
  readonly isInPlugin?: boolean;
  /** The tool's name for each of Claude Code's events that it has. */
  readonly events: Readonly<Record<string, string>>;
  /** Those that a hook can block in Claude Code, and only observe here. */
  readonly cannotBlock?: readonly string[];
  /** Those at which Claude Code passes what a hook prints on to the model, and it does not. */
  readonly ignoresOutputAt?: readonly string[];
  /** Claude Code's name for each of its tools. */
  readonly names: Readonly<Record<string, string>>;
  /** Claude Code's tools whose work it does without telling a hook, or without saying that it is theirs. */
  readonly unseen?: readonly string[];
  /** A hook can have it ask the user. */
  readonly canAsk?: boolean;
  /** Its matchers take the keys of `names`. */
  readonly hasMatchers?: boolean;
  readonly list?: (listing: Listing, emission: Emission) => Output[];
}

const same = (events: string) => Object.fromEntries(events.split(" ").map((event) => [event, event]));
const COMMON = "SessionStart UserPromptSubmit PreToolUse PostToolUse SubagentStart SubagentStop Stop";

/** Before a tool call, a script that cannot start refuses that call. */
const orRefuse = ({ event }: Listing) => (event === "PreToolUse" ? " || exit 2" : "");

/** PowerShell has no `||`, so here Node itself gives the status that refuses a call when the script is gone. */
function inAnyShell(listing: Listing, run = runScriptAbove(listing.script)): string {
  return `node -e "${orRefuse(listing) ? refusingIfGone(run) : run}" ${listing.task}`;
}

/** Codex runs a hook in the folder where it was started, and has no variable for the project. */
export function codexGroup(listing: Listing, run = runScriptAbove(listing.script)) {
  const { ownEvent, matcher, task, seconds } = listing;
  const command = `node -e "${run}" ${task}${orRefuse(listing)}`;
  const commandWindows = orRefuse(listing) ? inAnyShell(listing, run) : undefined;
  const timeout = ownEvent === "SessionEnd" ? undefined : seconds;
  return { matcher, hooks: [{ type: "command", command, commandWindows, timeout }] };
}

export const CODEX: Adapter = {
  tool: "codex",
  folder: ".codex",
  events: same(`${COMMON} SessionEnd PreCompact PostCompact`),
  cannotBlock: ["PreCompact"],
  names: { Bash: "Bash", apply_patch: "Edit", collaborationspawn_agent: "Agent", spawn_agent: "Agent" },
  unseen: ["Read", "Grep", "Glob", "WebFetch", "WebSearch", "Skill"],
  hasMatchers: true,
  list: (listing, emission) => [
    emission.entry("member", ".codex/hooks.json", ["hooks", listing.ownEvent], codexGroup(listing), CODEX_NOTICE),
  ],
};

export const GEMINI: Adapter = {
  tool: "gemini",
  folder: ".gemini",
  events: {
    ...same("SessionStart SessionEnd"),
    UserPromptSubmit: "BeforeAgent",
    PreToolUse: "BeforeTool",
    PostToolUse: "AfterTool",
    Stop: "AfterAgent",
  },
  names: {
    run_shell_command: "Bash",
    read_file: "Read",
    read_many_files: "Grep",
    grep_search: "Grep",
    glob: "Glob",
    list_directory: "Glob",
    replace: "Edit",
    write_file: "Write",
    web_fetch: "WebFetch",
    google_web_search: "WebSearch",
    invoke_agent: "Agent",
    activate_skill: "Skill",
    write_todos: "TodoWrite",
  },
  // A hook can have it ask, but with -p it then waits for ever.
  hasMatchers: true,
  list({ event, ownEvent, matcher, script, task, seconds }, emission) {
    // PowerShell has no `||`.
    const start = event === "PreToolUse" ? `-e "${refusingIfGone(`import('./${script}')`)}"` : script;
    const hooks = [{ type: "command", name: task, command: `node ${start} ${task}`, timeout: seconds * 1000 }];
    return [emission.entry("member", ".gemini/settings.json", ["hooks", ownEvent], { matcher, hooks }, GEMINI_NOTICE)];
  },
};

/** Copilot prefers these keys to `command`, and Claude Code ignores them. */
export function copilotCommands(listing: Listing, start = listing.script) {
  const command = `node ${start} ${listing.task}`;
  return { bash: command + orRefuse(listing), powershell: command };
}

export const COPILOT: Adapter = {
  tool: "copilot",
  folder: ".github",
  // Under these names of events, its CLI gives most tools Claude Code's names. The longer ones are those of VS Code.
  events: same(`${COMMON} SessionEnd PreCompact`),
  cannotBlock: ["PreCompact"],
  names: {
    ...same("Bash Read Write Edit Grep Glob WebFetch WebSearch Agent Skill"),
    apply_patch: "Edit",
    powershell: "Bash",
    rg: "Grep",
    web_fetch: "WebFetch",
    web_search: "WebSearch",
    skill: "Skill",
    Task: "Agent",
    run_in_terminal: "Bash",
    read_file: "Read",
    create_file: "Write",
    replace_string_in_file: "Edit",
    fetch_webpage: "WebFetch",
  },
  canAsk: true,
  list(listing, emission) {
    const file = ".github/hooks/skillkiln.json";
    const handler = { type: "command", ...copilotCommands(listing), timeoutSec: listing.seconds };
    return [
      emission.entry("key", file, ["version"], 1),
      emission.entry("member", file, ["hooks", listing.ownEvent], handler, COPILOT_NOTICE),
    ];
  },
};

export const CURSOR: Adapter = {
  tool: "cursor",
  folder: ".cursor",
  events: {
    SessionStart: "sessionStart",
    SessionEnd: "sessionEnd",
    UserPromptSubmit: "beforeSubmitPrompt",
    PreToolUse: "preToolUse",
    PostToolUse: "postToolUse",
    SubagentStart: "subagentStart",
    SubagentStop: "subagentStop",
    Stop: "stop",
    PreCompact: "preCompact",
  },
  cannotBlock: ["PreCompact"],
  names: {
    ...same("Read Write Grep Glob WebFetch WebSearch"),
    Shell: "Bash",
    StrReplace: "Edit",
    Delete: "Edit",
    Task: "Agent",
  },
  // It names an MCP tool without its server.
  unseen: ["Skill", "mcp__"],
  list({ event, ownEvent, script, task, seconds }, emission) {
    const file = ".cursor/hooks.json";
    const handler = {
      command: `node ${script} ${task}`,
      timeout: seconds,
      failClosed: event === "PreToolUse" || undefined,
    };
    const notice = "Cursor runs a project's hooks only in a workspace that you have trusted.";
    return [
      emission.entry("key", file, ["version"], 1),
      emission.entry("member", file, ["hooks", ownEvent], handler, notice),
    ];
  },
};

export const OPENCODE: Adapter = {
  tool: "opencode",
  folder: ".opencode",
  events: same(COMMON),
  cannotBlock: ["Stop", "SubagentStop"],
  names: {
    bash: "Bash",
    read: "Read",
    write: "Write",
    edit: "Edit",
    apply_patch: "Edit",
    grep: "Grep",
    glob: "Glob",
    list: "Glob",
    webfetch: "WebFetch",
    websearch: "WebSearch",
    task: "Agent",
    skill: "Skill",
    todowrite: "TodoWrite",
    question: "AskUserQuestion",
  },
};

export const WINDSURF: Adapter = {
  tool: "windsurf",
  folder: ".devin",
  events: {
    ...same("SessionStart SessionEnd UserPromptSubmit PreToolUse PostToolUse Stop"),
    PostCompact: "PostCompaction",
  },
  names: {
    exec: "Bash",
    read: "Read",
    write: "Write",
    edit: "Edit",
    apply_patch: "Edit",
    notebook_edit: "NotebookEdit",
    grep: "Grep",
    glob: "Glob",
    webfetch: "WebFetch",
    web_search: "WebSearch",
    run_subagent: "Agent",
    skill: "Skill",
    todo_write: "TodoWrite",
  },
  hasMatchers: true,
  list(listing, emission) {
    const { ownEvent, matcher, seconds } = listing;
    const hooks = [{ type: "command", command: inAnyShell(listing), timeout: seconds }];
    const notice = "Windsurf runs a project's hooks only in a workspace that you have trusted.";
    return [emission.entry("member", ".devin/hooks.v1.json", [ownEvent], { matcher, hooks }, notice)];
  },
};

/** As in its IDE 1 and its CLI 3. Earlier releases do not read this file. */
export const KIRO: Adapter = {
  tool: "kiro",
  folder: ".kiro",
  events: same("SessionStart UserPromptSubmit PreToolUse PostToolUse Stop"),
  // Its IDE sends a refused prompt all the same, and not each of its clients lets a hook keep it from stopping.
  cannotBlock: ["UserPromptSubmit", "Stop"],
  ignoresOutputAt: ["PostToolUse"],
  names: {
    execute_bash: "Bash",
    execute_pwsh: "Bash",
    control_bash_process: "Bash",
    control_pwsh_process: "Bash",
    read_file: "Read",
    read_files: "Read",
    read_code: "Read",
    fs_write: "Write",
    fs_append: "Edit",
    str_replace: "Edit",
    delete_file: "Edit",
    edit_code: "Edit",
    semantic_rename: "Edit",
    smart_relocate: "Edit",
    create_hook: "Write",
    grep_search: "Grep",
    file_search: "Glob",
    list_directory: "Glob",
    web_fetch: "WebFetch",
    remote_web_search: "WebSearch",
  },
  // Its names for these differ from release to release.
  unseen: ["Agent", "Skill", "mcp__"],
  hasMatchers: true,
  list(listing, emission) {
    const { task: name, ownEvent: trigger, matcher, seconds: timeout } = listing;
    const file = ".kiro/hooks/skillkiln.json";
    const hook = { name, trigger, matcher, timeout, action: { type: "command", command: inAnyShell(listing) } };
    const notice = "Kiro runs these hooks from release 1 of its IDE, and from release 3 of its CLI.";
    return [emission.entry("key", file, ["version"], "v1"), emission.entry("member", file, ["hooks"], hook, notice)];
  },
};

/** Some releases of Goose put an extension's name before those of its tools. */
const ofExtension = (extension: string, names: Adapter["names"]) => ({
  ...names,
  ...Object.fromEntries(Object.entries(names).map(([own, name]) => [`${extension}__${own}`, name])),
});

export const GOOSE: Adapter = {
  tool: "goose",
  folder: ".goose",
  events: same("SessionStart SessionEnd UserPromptSubmit PreToolUse PostToolUse Stop"),
  cannotBlock: ["UserPromptSubmit"],
  ignoresOutputAt: ["SessionStart", "UserPromptSubmit", "PostToolUse"],
  names: {
    ...ofExtension("developer", { shell: "Bash", write: "Write", edit: "Edit", read_image: "Read", tree: "Glob" }),
    ...ofExtension("summon", { delegate: "Agent" }),
  },
  unseen: ["Read", "Grep", "Glob", "WebFetch", "WebSearch", "Skill"],
  hasMatchers: true,
  list({ event, ownEvent, matcher, script, task, seconds }, emission) {
    const command = `node "\${PLUGIN_ROOT}/../../../${script}" ${task}`;
    const onFailure = event === "PreToolUse" ? "block" : undefined;
    const hooks = [{ type: "command", command, timeout: seconds, on_failure: onFailure }];
    const file = ".agents/plugins/skillkiln/hooks/hooks.json";
    return [emission.entry("member", file, ["hooks", ownEvent], { matcher, hooks })];
  },
};
