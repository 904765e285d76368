// What an agent may use, in Claude Code's tool names, once all its restrictions are combined.

import type { Agent } from "../../artifacts/agent.ts";
import type { AgentSettings } from "../../config/model.ts";
import { atKey, error, type Finding, within } from "../../support/diagnostic.ts";
import { canBlock, mergeHooks } from "../../support/hooks.ts";
import { readToolList } from "../../support/tool-list.ts";
import type { AgentLosses, Setting } from "./agent-losses.ts";
import { canonicalTool, isForAgents, parseTool } from "./tool-names.ts";

interface ToolPolicy {
  /** Undefined where everything is allowed that is not denied. */
  readonly allow?: readonly string[];
  readonly deny: readonly string[];
}

const READERS = ["Read", "Grep", "Glob", "WebFetch", "WebSearch"];
export const EDITORS = ["Edit", "Write", "NotebookEdit"];
// A shell is among them because any command can write.
export const WRITERS = [...EDITORS, "Bash", "PowerShell", "Monitor"];

/** The settings that a list of tools can carry. */
export const TOOL_SETTINGS: readonly Setting[] = ["tools", "disallowedTools", "access", "delegation"];

/** For a format's `carriers`, where one key carries every restriction. */
export function restrictedBy(key: string) {
  return { tools: key, disallowedTools: key, access: key, permissionMode: key };
}

/** The tools in a key's value, or undefined if the key is absent. */
export function toolList(value: unknown): string[] | undefined {
  return value === undefined ? undefined : readToolList(value).tools;
}

/** A restriction is one wherever it is written, so those in the free-form `frontmatter` count for every target. */
function withFrontmatterRestrictions(agent: Agent): Agent {
  const { frontmatter, ...named } = agent.settings;
  if (!frontmatter) return agent;
  const rest = { ...frontmatter };
  for (const key of ["tools", "disallowedTools"] as const) {
    const list = toolList(rest[key]);
    if (!list) continue;
    named[key] = key === "tools" ? (named.tools ?? list) : [...(named[key] ?? []), ...list];
    delete rest[key];
  }
  if (rest.permissionMode === "plan") {
    named.permissionMode ??= "plan";
    delete rest.permissionMode;
  }
  if (canBlock(rest.hooks)) {
    named.hooks = mergeHooks(named.hooks, rest.hooks as AgentSettings["hooks"]);
    delete rest.hooks;
  }
  // No restriction itself, but it brings the tools that a read-only agent must not have.
  if (rest.memory !== undefined && readOnlyBy({ ...agent, settings: named })) {
    named.memory ??= rest.memory as AgentSettings["memory"];
    delete rest.memory;
  }
  return { ...agent, settings: { ...named, frontmatter: rest } };
}

/** The restrictions in `frontmatter` that give way to a wider setting of the same name. */
export function frontmatterConflicts({ name, at, settings }: Agent): Finding[] {
  const { frontmatter, tools, permissionMode = "plan" } = settings;
  if (!frontmatter) return [];
  const allowed = toolList(frontmatter.tools)?.map(canonicalTool);
  const isWider = {
    tools: allowed && !allowed.includes("*") && tools?.some((entry) => !allowed.includes(canonicalTool(entry))),
    permissionMode: frontmatter.permissionMode === "plan" && permissionMode !== "plan",
  };
  return Object.entries(isWider).flatMap(([key, wider]) => {
    if (!wider) return [];
    const message = `"${name}" has \`${key}\` twice, and the stricter one, in \`frontmatter\`, would not hold`;
    return error(atKey(within(at, "frontmatter", key)), {
      code: "invalid-value",
      message,
      help: "Keep one of the two.",
    });
  });
}

/** Whether an allow-list in a tool's own file grants any of these names, as a missing list does. */
export function grants(list: unknown, ...names: string[]): boolean {
  return toolList(list)?.some((entry) => ["*", ...names].includes(parseTool(entry).tool)) ?? true;
}

/** The agent with all its restrictions among its named settings, and its tools spelt as Claude Code spells them. */
export function withAllRestrictions(declared: Agent): Agent {
  const agent = withFrontmatterRestrictions(declared);
  const { tools, disallowedTools = [] } = agent.settings;
  const denied = [...disallowedTools, ...(agent.terms.disallowedTools ?? [])];
  const hooks = agent.terms.hooks && { hooks: mergeHooks(agent.settings.hooks, agent.terms.hooks) };
  if (!tools && denied.length === 0 && !hooks) return agent;
  const spelt = (entries: readonly string[]) => [...new Set(readToolList(entries).tools.map(canonicalTool))];
  const lists = { ...(tools && { tools: spelt(tools) }), ...(denied.length > 0 && { disallowedTools: spelt(denied) }) };
  return { ...agent, settings: { ...agent.settings, ...lists, ...hooks } };
}

export function mayUse({ settings }: Agent, tool: string): boolean {
  const denied = settings.disallowedTools?.map(parseTool).some((entry) => entry.tool === tool && !entry.scope);
  return !denied && (settings.tools?.some((entry) => entry === "*" || parseTool(entry).tool === tool) ?? true);
}

/** The setting that makes an agent read-only. No tool's plan mode holds under a permissive parent, so it counts. */
export function readOnlyBy({ settings }: Agent): "access" | "permissionMode" | undefined {
  if (settings.access === "read-only") return "access";
  return settings.permissionMode === "plan" ? "permissionMode" : undefined;
}

/** Whether its lists leave it any of these tools whole, and not merely within a scope. */
export function hasWhole({ settings }: Agent, ...tools: readonly string[]): boolean {
  const wholeIn = (entries: readonly string[]) =>
    entries.map(parseTool).flatMap(({ tool, scope }) => (scope === undefined ? tool : []));
  const [granted, denied] = [wholeIn(settings.tools ?? ["*"]), wholeIn(settings.disallowedTools ?? [])];
  return tools.some((tool) => !denied.includes(tool) && (granted.includes("*") || granted.includes(tool)));
}

export function ownServersOf({ settings }: Agent): string[] {
  return Object.keys(settings.mcpServers ?? {}).map((server) => `mcp__${server}`);
}

/**
 * An agent could get round a denial or a hook by starting one that has every tool. So it may start agents only if it
 * is meant to: it orchestrates, lists `Agent`, or is denied only certain agents.
 */
function mustNotDelegate({ leaf, orchestrates, settings, terms }: Agent): boolean {
  if (leaf || orchestrates) return leaf;
  if (settings.tools && !settings.tools.includes("*")) return false;
  return terms.hooks !== undefined || (settings.disallowedTools ?? []).some((entry) => !isForAgents(entry));
}

export function toolPolicy(agent: Agent, losses: AgentLosses): ToolPolicy {
  const { tools, disallowedTools = [] } = agent.settings;
  let allow = tools?.includes("*") ? undefined : tools;
  const readOnly = readOnlyBy(agent);
  if (readOnly) {
    const writers = allow?.filter((entry) => WRITERS.includes(parseTool(entry).tool)) ?? [];
    if (writers.length > 0) {
      const reason = `its ${readOnly} makes it read-only, and ${writers.join(", ")} can write`;
      losses.narrow(
        "tools",
        reason,
        `Remove ${writers.length > 1 ? "those" : "that"} from \`tools\`, or remove \`${readOnly}\`.`,
      );
    }
    allow = allow?.filter((entry) => !writers.includes(entry)) ?? [
      ...READERS,
      ...(agent.orchestrates ? ["Agent"] : []),
      ...ownServersOf(agent),
    ];
  }
  // Some loaders read only the allow-list.
  if (disallowedTools.length > 0)
    allow = allow?.filter(
      (entry) => !disallowedTools.includes(entry) && !disallowedTools.includes(parseTool(entry).tool),
    );
  if (!mustNotDelegate(agent)) return { allow, deny: disallowedTools };
  if (allow) return { allow: allow.filter((entry) => !isForAgents(entry)), deny: disallowedTools };
  return { deny: [...new Set([...disallowedTools, "Agent"])] };
}
