// Which portable settings the keys of each tool's agents suggest. A guess may be rough or
// invalid: it is checked, and whatever it does not reproduce is kept in `overrides`.

import { isMap, unique } from "../../support/collections.ts";
import { codex } from "../../targets/built-in/codex.ts";
import { copilot, copilotTools } from "../../targets/built-in/copilot.ts";
import { cursor } from "../../targets/built-in/cursor.ts";
import { gemini, geminiTools } from "../../targets/built-in/gemini.ts";
import { junie } from "../../targets/built-in/junie.ts";
import { opencode, opencodeTools } from "../../targets/built-in/opencode.ts";
import type { DefinedTarget } from "../../targets/index.ts";
import { toolList } from "../../targets/kit/tool-policy.ts";
import type { Vocabulary } from "../../targets/kit/vocabulary.ts";
import { entriesOf, type Loose } from "../project.ts";
import { withBraces } from "../references.ts";

export interface AgentTool {
  readonly target: DefinedTarget;
  /** The same keys as the target would spell them. */
  respell?(fields: Loose): Loose;
  guess(fields: Loose): Loose;
}

/** VS Code's names for single tools, under the groups that have them. Many also come with the group before them. */
const COPILOT_GROUPS = Object.entries({
  read: "readFile view",
  search: "codebase fileSearch textSearch listDirectory grep glob",
  edit: "editFiles write",
  execute: "runCommands runInTerminal shell bash",
  web: "fetch webFetch webSearch",
  agent: "runSubagent custom-agent task",
  todo: "todos",
}).flatMap(([group, names]) => names.split(" ").map((name) => [name.toLowerCase(), group] as const));

function copilotSettings({ tools, model }: Loose): Loose {
  const groups = new Map(COPILOT_GROUPS);
  const own = (name: string) => name.replace(/^(?:read|search|edit|execute|web|agent|runCommands)\//, "").toLowerCase();
  const names = toolList(tools)?.map((name) => groups.get(own(name)) ?? name);
  return { tools: portableTools(names, copilotTools), model };
}

function portableTools(names: readonly string[] | undefined, { tools }: Vocabulary): string[] | undefined {
  if (names === undefined || names.includes("*")) return undefined;
  const natives = new Map(Object.entries(tools));
  return unique(names.flatMap((name) => natives.get(name.toLowerCase()) ?? []));
}

function withLists(fields: Loose, ...keys: string[]): Loose {
  // A key with no value is an empty list, and must not become no list at all.
  const isWritten = (key: string) => typeof fields[key] === "string" || fields[key] === null;
  const lists = keys.filter(isWritten).map((key) => [key, toolList(fields[key])]);
  return { ...fields, ...Object.fromEntries(lists) };
}

function opencodeRestrictions({ permission, tools }: Loose): Loose {
  const legacy = entriesOf(tools).map(
    ([name, on]) => [name === "write" ? "edit" : name, on ? "allow" : "deny"] as const,
  );
  const rules = [...legacy, ...entriesOf(typeof permission === "string" ? { "*": permission } : permission)];
  const actionOf = (rule: unknown) => (isMap(rule) ? rule["*"] : rule);
  const named = (...actions: unknown[]) =>
    rules.filter(([, rule]) => actions.includes(actionOf(rule))).map(([name]) => name);
  const denied = portableTools(named("deny"), opencodeTools);
  if (denied) return { disallowedTools: denied.length > 0 ? denied : undefined };
  return { tools: portableTools(named("allow", "ask"), opencodeTools) };
}

/** In an agent's file, Gemini CLI fills in `$NAME` only in a server's `env` and `headers`. */
function geminiServers(servers: Loose): Loose {
  const respelt = (server: unknown) => {
    const expanded = entriesOf(server).filter(([key]) => key === "env" || key === "headers");
    return isMap(server) ? { ...server, ...withBraces(Object.fromEntries(expanded)) } : server;
  };
  return Object.fromEntries(entriesOf(servers).map(([name, server]) => [name, respelt(server)]));
}

export const AGENT_TOOLS = {
  copilot: { target: copilot, respell: (fields) => withLists(fields, "tools"), guess: copilotSettings },
  cursor: {
    target: cursor,
    guess: (fields) => ({
      access: fields.readonly === true ? "read-only" : undefined,
      model: fields.model,
      background: fields.is_background,
    }),
  },
  gemini: {
    target: gemini,
    // Gemini's docs show `mcpServers`, which its loader refuses.
    respell: ({ mcpServers, ...fields }) => ({
      ...(mcpServers !== undefined && { mcp_servers: mcpServers }),
      ...withLists(fields, "tools"),
    }),
    guess: (fields) => ({
      tools: portableTools(toolList(fields.tools), geminiTools),
      model: fields.model,
      maxTurns: fields.max_turns,
      mcpServers: isMap(fields.mcp_servers) ? geminiServers(fields.mcp_servers) : fields.mcp_servers,
    }),
  },
  codex: {
    target: codex,
    guess: (fields) => ({
      access: fields.sandbox_mode === "read-only" ? "read-only" : undefined,
      disallowedTools: isMap(fields.features) && fields.features.shell_tool === false ? ["Bash"] : undefined,
      model: fields.model,
      effort: fields.model_reasoning_effort,
    }),
  },
  opencode: {
    target: opencode,
    guess: (fields) => ({ ...opencodeRestrictions(fields), model: fields.model, maxTurns: fields.steps }),
  },
  junie: {
    target: junie,
    respell: (fields) => withLists(fields, "tools", "disallowedTools"),
    guess: ({ tools, disallowedTools, model, reasoningLevel, maxTurns }) => ({
      // An empty list restricts nothing there.
      tools: toolList(tools)?.length ? tools : undefined,
      disallowedTools,
      model,
      effort: reasoningLevel,
      maxTurns,
    }),
  },
} satisfies Record<string, AgentTool>;
