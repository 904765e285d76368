// Translates a tool policy into another tool's names. Where those are coarser, it grants less rather than more.

import type { Agent } from "../../artifacts/agent.ts";
import type { AgentLosses } from "./agent-losses.ts";
import { guardedBy } from "./scopes.ts";
import { CLAUDE_TOOLS, parseTool } from "./tool-names.ts";
import { toolPolicy } from "./tool-policy.ts";

export interface Vocabulary {
  /** Each of the tool's own names, with the Claude Code tools that it amounts to. */
  readonly tools: Readonly<Record<string, readonly string[]>>;
  /** Claude Code tools that it has under no known name, so that only an allow-list keeps them out. */
  readonly unnamed?: readonly string[];
  /** The name for one tool of an MCP server, or for all of them if `tool` is "*". */
  mcp?(server: string, tool: string): string;
  /** The name for every MCP tool. */
  readonly everyMcp?: string;
  /** The tool has a deny-list. Without one, a denial is written as an allow-list of everything else. */
  readonly denies?: boolean;
  /** Claude Code tools whose scoped entries, such as `Bash(git *)`, the target translates itself. */
  readonly scopes?: readonly string[];
}

interface NativeTools {
  /** Undefined where everything is allowed that is not denied. */
  readonly allow?: string[];
  readonly deny: string[];
  readonly scoped: { tool: string; scope: string; allowed: boolean }[];
}

/** What an agent can do anyway once it has a tool, so that granting these too widens nothing. */
const IMPLIED = new Map([
  ["Read", ["Grep", "Glob"]],
  ["Grep", ["Glob"]],
  ["Edit", ["Write", "NotebookEdit"]],
  ["Write", ["Edit", "NotebookEdit"]],
  ["WebFetch", ["WebSearch"]],
]);

const isMcp = (entry: string) => entry.startsWith("mcp__");

function mcpName(entry: string, vocabulary: Vocabulary): string | undefined {
  const [, server = "*", ...tool] = entry.split("__");
  return server === "*" ? vocabulary.everyMcp : vocabulary.mcp?.(server, tool.join("__") || "*");
}

export function nativeTools(agent: Agent, losses: AgentLosses, vocabulary: Vocabulary): NativeTools {
  const natives = new Map(Object.entries(vocabulary.tools));
  const portable = (entries?: readonly string[]) =>
    entries?.flatMap((entry) => (CLAUDE_TOOLS.has(entry) ? entry : (natives.get(entry) ?? entry)));
  const { tools, disallowedTools } = agent.settings;
  const settings = { ...agent.settings, tools: portable(tools), disallowedTools: portable(disallowedTools) };
  const policy = toolPolicy({ ...agent, settings }, losses);

  const scoped: NativeTools["scoped"] = [];
  const whole = (entries: readonly string[], allowed: boolean) =>
    entries.flatMap((entry) => {
      const { tool, scope } = parseTool(entry);
      if (scope === undefined) return tool;
      if (vocabulary.scopes?.includes(tool)) {
        scoped.push({ tool, scope, allowed });
        return [];
      }
      losses.leaveOut(entry, allowed);
      return allowed ? [] : tool;
    });
  const allowed = policy.allow && whole(policy.allow, true);
  const denied = whole(policy.deny, false);

  // Taking the whole tool away does not keep a path from the other tools that can reach it.
  for (const entry of policy.deny) {
    const { tool, scope } = parseTool(entry);
    const isKept = (other: string) =>
      !denied.includes(other) && (policy.allow?.some((each) => parseTool(each).tool === other) ?? true);
    const others = scope === undefined || tool === "Bash" ? [] : guardedBy(tool).filter(isKept);
    // A target's tool for editing covers those for writing, so it goes with them.
    const open = others.filter((other) =>
      [...natives.values()].some((covers) => covers.includes(other) && !covers.some((each) => denied.includes(each))),
    );
    if (open.length === 0) continue;
    const remedy = `Deny ${open.join(", ")} too, or list its \`tools\` without.`;
    losses.lose(
      "disallowedTools",
      `it has no scope for ${entry}, and ${open.join(", ")} can reach those paths too`,
      remedy,
    );
  }

  // Denying a tool that the target lacks needs nothing. A name that is no known tool may be a typo, so it is reported.
  const unknown = denied.filter((tool) => !CLAUDE_TOOLS.has(tool) && !isMcp(tool));
  if (unknown.length > 0) {
    const remedy = "List the `tools` that it may use in place of that denial, or correct the name.";
    losses.lose("disallowedTools", `it has no name for ${unknown.join(", ")}`, remedy);
  }
  const barred = [...natives].filter(([, covers]) => covers.some((tool) => denied.includes(tool)));
  const deny = barred.map(([name]) => name);
  const deniedMcp = denied.filter(isMcp);
  if (vocabulary.denies && vocabulary.mcp) deny.push(...deniedMcp.flatMap((tool) => mcpName(tool, vocabulary) ?? []));
  const mcpBarred = (entry: string) =>
    !(vocabulary.denies && vocabulary.mcp) && deniedMcp.some((other) => overlap(entry, other));
  const open = [...natives].filter(([name]) => !deny.includes(name));

  if (!allowed) {
    const collateral = barred.flatMap(([, covers]) => covers).filter((tool) => !denied.includes(tool));
    if (collateral.length > 0) {
      const names = collateral.join(", ");
      losses.narrow("disallowedTools", `the denial takes ${names} with it`, `If it can do without, deny ${names} too.`);
    }
    const nameless = mcpBarred("mcp__*") || denied.some((tool) => vocabulary.unnamed?.includes(tool));
    if (!nameless && (vocabulary.denies || deny.length === 0)) return { deny, scoped };
    const everyMcp = mcpBarred("mcp__*") ? undefined : vocabulary.everyMcp;
    if (everyMcp === undefined) {
      const reason =
        "an allow-list of its own tools has to stand in, which leaves out all others, such as those of MCP servers";
      const cause = disallowedTools?.length ? "disallowedTools" : agent.leaf ? "delegation" : "hooks";
      losses.narrow(cause, reason, "List its `tools`, with each one that it needs.");
    }
    return { allow: [...open.map(([name]) => name), ...(everyMcp ? [everyMcp] : [])], deny, scoped };
  }

  const wanted = allowed.filter((tool) => !denied.includes(tool));
  const granted = open.filter(([, covers]) => covers.some((tool) => wanted.includes(tool)));
  const covered = granted.flatMap(([, covers]) => covers);
  const extra = covered.filter((tool) => !withImplied(wanted).includes(tool));
  if (extra.length > 0) {
    const names = extra.join(", ");
    losses.lose(
      "tools",
      `its nearest tools also grant ${names}`,
      `If the agent may have ${names}, add that to \`tools\`.`,
    );
  }
  const allow = granted.map(([name]) => name);
  const missing = wanted.filter((tool) => {
    const name = isMcp(tool) && !mcpBarred(tool) ? mcpName(tool, vocabulary) : undefined;
    if (name !== undefined) allow.push(name);
    return name === undefined && !withImplied(covered).includes(tool);
  });
  // A read-only agent without a list of its own asked for no tool in particular.
  const unmet = tools ? missing : missing.filter(isMcp);
  if (unmet.length > 0) {
    const remedy = tools && `If it can do without, remove ${unmet.join(", ")} from \`tools\`.`;
    losses.narrow(tools ? "tools" : "mcpServers", `it cannot grant ${unmet.join(", ")}`, remedy);
  }
  return { allow: [...new Set(allow)], deny, scoped };
}

function withImplied(tools: readonly string[]): string[] {
  return tools.flatMap((tool) => [tool, ...(IMPLIED.get(tool) ?? [])]);
}

/** Whether two MCP entries, either of which may stand for a whole server or for all, share a tool. */
function overlap(one: string, other: string): boolean {
  const [a, b] = [one, other].map((entry) => `${entry.replace(/__\*$/, "")}__`) as [string, string];
  return a.startsWith(b) || b.startsWith(a);
}
