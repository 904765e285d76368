// Where each tool keeps its agents, and which portable settings their keys suggest. A guess may be rough or
// invalid: it is checked, and whatever it does not reproduce is kept in `overrides`.
import { claudeCode } from "../targets/built-in/claude-code.ts";
import { codex } from "../targets/built-in/codex.ts";
import { copilot, copilotTools } from "../targets/built-in/copilot.ts";
import { cursor } from "../targets/built-in/cursor.ts";
import { gemini, geminiTools } from "../targets/built-in/gemini.ts";
import { opencode, opencodeTools } from "../targets/built-in/opencode.ts";
import type { DefinedTarget } from "../targets/index.ts";
import { toolList } from "../targets/kit/tool-policy.ts";
import type { Vocabulary } from "../targets/kit/vocabulary.ts";
import { entriesOf, isMap, type Loose } from "./project.ts";

export interface Tool {
  readonly target: DefinedTarget;
  /** Inside the target's folder. */
  readonly folders: readonly string[];
  readonly extension: RegExp;
  /** The tool loads subfolders too. */
  readonly nested?: boolean;
  /** Files that are agents even without frontmatter. */
  readonly bare?: RegExp;
  /** The same keys as the target would spell them. */
  respell?(fields: Loose): Loose;
  guess(fields: Loose): Loose;
}

/** The tool knows an agent by its file, and `name` is only a label. */
export const isNamedByFile = ({ target }: Tool): boolean => target.spec.agent.idKey === null;

const MARKDOWN = /\.md$/i;
const CLAUDE_KEYS =
  "tools disallowedTools permissionMode model effort maxTurns isolation memory background color skills hooks".split(
    " ",
  );

function portableTools(names: readonly string[] | undefined, { tools }: Vocabulary): string[] | undefined {
  if (names === undefined || names.includes("*")) return undefined;
  const natives = new Map(Object.entries(tools));
  return [...new Set(names.flatMap((name) => natives.get(name.toLowerCase()) ?? []))];
}

function withLists(fields: Loose, ...keys: string[]): Loose {
  const lists = keys.flatMap((key) => (typeof fields[key] === "string" ? [[key, toolList(fields[key])]] : []));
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

export const tools: readonly Tool[] = [
  {
    target: claudeCode,
    folders: ["agents"],
    extension: MARKDOWN,
    nested: true,
    respell: (fields) => withLists(fields, "tools", "disallowedTools", "skills"),
    guess({ mcpServers, ...fields }) {
      const kept = Object.entries(fields).filter(([key]) => CLAUDE_KEYS.includes(key));
      const servers = Array.isArray(mcpServers) ? mcpServers.flatMap(entriesOf) : entriesOf(mcpServers);
      return { ...Object.fromEntries(kept), mcpServers: servers.length > 0 ? Object.fromEntries(servers) : undefined };
    },
  },
  {
    target: copilot,
    folders: ["agents"],
    extension: /(?:\.agent)?\.md$/i,
    bare: /\.agent\.md$/i,
    respell: (fields) => withLists(fields, "tools"),
    guess: (fields) => ({ tools: portableTools(toolList(fields.tools), copilotTools), model: fields.model }),
  },
  {
    target: cursor,
    folders: ["agents"],
    extension: MARKDOWN,
    bare: MARKDOWN,
    guess: (fields) => ({
      access: fields.readonly === true ? "read-only" : undefined,
      model: fields.model,
      background: fields.is_background,
    }),
  },
  {
    target: gemini,
    folders: ["agents"],
    extension: MARKDOWN,
    // Gemini's docs show `mcpServers`, which its loader refuses.
    respell: ({ mcpServers, ...fields }) => ({
      ...(mcpServers !== undefined && { mcp_servers: mcpServers }),
      ...withLists(fields, "tools"),
    }),
    guess: (fields) => ({
      tools: portableTools(toolList(fields.tools), geminiTools),
      model: fields.model,
      maxTurns: fields.max_turns,
      mcpServers: fields.mcp_servers,
    }),
  },
  {
    target: codex,
    folders: ["agents"],
    extension: /\.toml$/i,
    guess: (fields) => ({
      access: fields.sandbox_mode === "read-only" ? "read-only" : undefined,
      disallowedTools: isMap(fields.features) && fields.features.shell_tool === false ? ["Bash"] : undefined,
      model: fields.model,
      effort: fields.model_reasoning_effort,
    }),
  },
  {
    target: opencode,
    folders: ["agents", "agent"],
    extension: MARKDOWN,
    nested: true,
    bare: MARKDOWN,
    guess: (fields) => ({ ...opencodeRestrictions(fields), model: fields.model, maxTurns: fields.steps }),
  },
];
