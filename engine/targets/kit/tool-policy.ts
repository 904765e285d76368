// What an agent may use, in Claude Code's tool names, once all its restrictions are combined.
import type { TargetAgent } from "../target.ts";
import type { Losses } from "./losses.ts";

export interface ToolPolicy {
  /** Undefined where everything is allowed that is not denied. */
  readonly allow?: readonly string[];
  readonly deny: readonly string[];
}

const READERS = ["Read", "Grep", "Glob", "WebFetch", "WebSearch"];
// A shell is among them because any command can write.
const WRITERS = ["Write", "Edit", "MultiEdit", "NotebookEdit", "Bash", "PowerShell", "Monitor"];

/** `Bash(git *)` is the tool `Bash` with the scope `git *`. `Task` is the former name of `Agent`. */
export function parseTool(entry: string): { tool: string; scope?: string } {
  const [, tool = entry, scope] = /^([^(]+)\((.*)\)$/s.exec(entry) ?? [];
  return { tool: tool === "Task" ? "Agent" : tool, scope };
}

export function mayUse({ settings }: TargetAgent, tool: string): boolean {
  const denied = settings.disallowedTools?.map(parseTool).some((entry) => entry.tool === tool && !entry.scope);
  return !denied && (settings.tools?.some((entry) => entry === "*" || parseTool(entry).tool === tool) ?? true);
}

/** The setting that makes an agent read-only. Where a tool has no plan mode, read-only tools stand in for it. */
export function readOnlyBy({ settings }: TargetAgent, hasPlanMode = false): "access" | "permissionMode" | undefined {
  if (settings.access === "read-only") return "access";
  return settings.permissionMode === "plan" && !hasPlanMode ? "permissionMode" : undefined;
}

export function toolPolicy(agent: TargetAgent, losses: Losses, hasPlanMode = false): ToolPolicy {
  const { tools, disallowedTools = [], mcpServers = {} } = agent.settings;
  let allow = tools?.includes("*") ? undefined : tools;
  const readOnly = readOnlyBy(agent, hasPlanMode);
  if (readOnly) {
    const writers = allow?.filter((entry) => WRITERS.includes(parseTool(entry).tool)) ?? [];
    if (writers.length > 0)
      losses.narrow("tools", `its ${readOnly} makes it read-only, and ${writers.join(", ")} can write`);
    allow = allow?.filter((entry) => !writers.includes(entry)) ?? [
      ...READERS.filter((tool) => !disallowedTools.includes(tool)),
      ...(agent.orchestrates ? ["Agent"] : []),
      ...Object.keys(mcpServers).map((server) => `mcp__${server}`),
    ];
  }
  if (!agent.leaf) return { allow, deny: disallowedTools };
  if (allow) return { allow: allow.filter((entry) => parseTool(entry).tool !== "Agent"), deny: disallowedTools };
  return { deny: [...new Set([...disallowedTools, "Agent"])] };
}
