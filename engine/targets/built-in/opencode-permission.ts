// An agent's rules come last and win, so an "allow" in its file would lift a denial of the project's own. The file
// therefore holds only denials, and guard/opencode.mjs does what denials cannot.
import type { Agent } from "../../artifacts/agent.ts";
import type { Output } from "../../output/outputs.ts";
import plugin from "../guard/opencode.mjs?raw";
import { AgentLosses } from "../kit/agent-losses.ts";
import { inFolder, jsonFile } from "../kit/documents.ts";
import { overridesOf } from "../kit/overrides.ts";
import { scopeRulesOf, scopesFile } from "../kit/scopes.ts";
import { nativeTools, type Vocabulary } from "../kit/vocabulary.ts";
import type { Fields } from "../kit/yaml.ts";
import type { EmitContext } from "../target.ts";

const EVERY_MCP = "*_*";

export const opencodeTools: Vocabulary = {
  tools: {
    read: ["Read"],
    grep: ["Grep"],
    glob: ["Glob"],
    list: ["Glob"],
    edit: ["Edit", "Write"],
    bash: ["Bash"],
    webfetch: ["WebFetch"],
    websearch: ["WebSearch"],
    task: ["Agent"],
    skill: ["Skill"],
    todowrite: ["TodoWrite"],
    question: ["AskUserQuestion"],
  },
  mcp: (server, tool) => `${server}_${tool}`,
  everyMcp: EVERY_MCP,
  denies: true,
  scopes: ["Bash", "Agent"],
};

const TARGET = { name: "opencode" };
const BUILT_IN = [...Object.keys(opencodeTools.tools), "lsp"];
/** The tools that the permission `edit` governs. Which of them an agent has depends on its model. */
const EDITORS = ["edit", "write", "apply_patch"];
/** A subagent has these only if some rule names them. */
const ONLY_IF_NAMED = ["task", "todowrite"];

const permissionFor = (tool: string) => (tool === "Bash" ? "bash" : "task");

/** The agent's `permission`, and what the plugin must do besides, if anything. */
export function permissionOf(agent: Agent, losses: AgentLosses): { permission?: Fields; guard?: Fields } {
  const { allow, deny, scoped } = nativeTools(agent, losses, opencodeTools);
  const usable = scoped.filter(({ tool }) => !deny.includes(permissionFor(tool)));
  const limited = usable.flatMap(({ tool, allowed }) =>
    allowed && !allow?.includes(permissionFor(tool)) ? permissionFor(tool) : [],
  );
  const granted = allow && [...new Set([...allow, ...limited])];
  const rules = new Map<string, string | Record<string, string>>();
  for (const name of granted ? ONLY_IF_NAMED : []) rules.set(name, { "(none)": "deny" });
  for (const { tool, scope } of usable.filter(({ allowed }) => !allowed)) {
    const patterns = tool === "Bash" ? [scope.replace(/:\*$/, " *")] : scope.split(",").map((one) => one.trim());
    const before = rules.get(permissionFor(tool)) as Record<string, string> | undefined;
    rules.set(permissionFor(tool), { ...before, ...Object.fromEntries(patterns.map((pattern) => [pattern, "deny"])) });
  }
  for (const name of [...BUILT_IN.filter((each) => granted && !granted.includes(each)), ...deny])
    rules.set(name, "deny");

  // Denials cannot say "all but these". So the file denies all, under a key of its own, and the plugin lifts that.
  const lifts = [...new Set(limited)].map((name) => `${name}*`);
  for (const key of lifts) rules.set(key, "deny");
  // OpenCode matches only a command's start, and so misses `A=1 rm`. The plugin finds those without denying as much.
  const commands = rules.get("bash");
  if (typeof commands === "object" && !lifts.includes("bash*")) {
    const anywhere = Object.keys(commands).map((pattern) => [`*${pattern}`, "deny"]);
    rules.set("bash*", Object.fromEntries(anywhere));
    lifts.push("bash*");
  }
  if (granted && !granted.includes(EVERY_MCP)) {
    rules.set(EVERY_MCP, "deny");
    if (granted.some((name) => name.includes("_")) && !deny.includes(EVERY_MCP)) lifts.push(EVERY_MCP);
  }

  const entries = (isAllowed: boolean) =>
    usable.flatMap(({ tool, scope, allowed }) =>
      allowed === isAllowed && (!allowed || limited.includes(permissionFor(tool))) ? `${tool}(${scope})` : [],
    );
  const scopes = scopeRulesOf(entries(true), entries(false));
  const guard = {
    // A project's own tools can have any name, so no denial covers them all.
    tools: granted?.flatMap((name) => (name === "edit" ? EDITORS : name)),
    ...scopes,
    lifts: lifts.length > 0 ? lifts : undefined,
    delegates: typeof rules.get("task") === "object" || undefined,
  };
  return {
    permission: rules.size > 0 ? Object.fromEntries(rules) : undefined,
    guard: granted || scopes ? guard : undefined,
  };
}

/** The plugin and the agent's rules for it, if it needs any. */
export function guardFiles(fields: Fields, context: EmitContext, agent: Agent): Output[] {
  const overrides = overridesOf(TARGET, agent);
  // The agent's own file reports its losses. An override of `permission` is the user's own, and stays as it is.
  const { guard } = "permission" in overrides ? {} : permissionOf(agent, new AgentLosses(agent, TARGET, context));
  const userOnly = (fields.disable === true && !("disable" in overrides)) || undefined;
  if (!guard && !userOnly) return [];
  const rules = { agent: fields.name ?? agent.name, userOnly, ...guard };
  return [
    jsonFile(inFolder(context, `guard/agents/${agent.name}.json`), rules),
    { type: "file", path: inFolder(context, "plugins/skillkiln-guard.js"), content: plugin },
    scopesFile(context),
  ];
}

export function mayDelegate({ permission }: Fields): boolean {
  const rules: [string, unknown][] =
    typeof permission === "string" ? [["*", permission]] : Object.entries(permission ?? {});
  return rules.findLast(([name]) => name === "task" || name === "*")?.[1] !== "deny";
}
