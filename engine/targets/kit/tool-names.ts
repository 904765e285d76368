// Claude Code's tool names, in which settings are written.
import { folded, nearMissOf } from "../../support/spelling.ts";

export const CLAUDE_TOOLS: ReadonlySet<string> = new Set(
  "Read Grep Glob Edit Write NotebookEdit Bash PowerShell Monitor WebFetch WebSearch Agent Skill TodoWrite AskUserQuestion LSP".split(
    " ",
  ),
);

const FORMER_NAMES = new Map([
  ["Task", "Agent"],
  ["MultiEdit", "Edit"],
  ["LS", "Glob"],
]);

const KNOWN = new Map([...CLAUDE_TOOLS, ...FORMER_NAMES.keys()].map((name) => [folded(name), name]));
/** Too many real words are one edit away from a shorter name. */
const GUESSES = [...KNOWN.values()].filter(({ length }) => length >= 4);

function split(entry: string): { name: string; scope?: string } {
  const [, name = entry, scope] = /^([^(]+)\((.*)\)$/s.exec(entry) ?? [];
  return { name, scope };
}

/** `Bash(git *)` is the tool `Bash` with the scope `git *`. `Bash(*)` is the whole tool. */
export function parseTool(entry: string): { tool: string; scope?: string } {
  const { name, scope } = split(entry);
  return { tool: FORMER_NAMES.get(name) ?? name, scope: scope === "*" ? undefined : scope };
}

/** Whether an entry is for the tool that starts agents, with or without a scope. */
export const isForAgents = (entry: string): boolean => parseTool(entry).tool === "Agent";

/** `bash` and `web_fetch` can only mean `Bash` and `WebFetch`, but Claude Code would match them with nothing. */
export function canonicalTool(entry: string): string {
  const { name, scope } = split(entry);
  return (KNOWN.get(folded(name)) ?? name) + (scope === "*" ? "" : entry.slice(name.length));
}

/** The entry that an unknown one is probably a slip for. New tools, MCP tools and patterns have none. */
export function intendedTool(entry: string): string | undefined {
  const { name } = split(entry);
  const written = folded(name);
  if (KNOWN.has(written) || !/^[a-z ]+$/.test(written)) return undefined;
  const meant = nearMissOf(written, GUESSES);
  return meant && meant + entry.slice(name.length);
}
