import type { Agent } from "../../artifacts/agent.ts";
import type { Delegation } from "../../plan/delegation.ts";
import { mergeHooks } from "../../support/hooks.ts";
import type { AgentFormat } from "../kit/agent-format.ts";
import { type AgentLosses, LOSABLE } from "../kit/agent-losses.ts";
import { defineTarget } from "../kit/define-target.ts";
import { mcpServersOf, variablesIn, withReferencesExpanded } from "../kit/mcp.ts";
import { modelFor } from "../kit/models.ts";
import { overridesOf } from "../kit/overrides.ts";
import { claudeRunGuard } from "../kit/run-guards.ts";
import { entriesOf, type ScopeRules } from "../kit/scopes.ts";
import { guardedSkill, isForUsersOnly } from "../kit/skills.ts";
import { grants, readOnlyBy, restrictedBy, toolList } from "../kit/tool-policy.ts";
import type { Fields } from "../kit/yaml.ts";
import { setupOf } from "../setup/tools.ts";
import type { EmitContext } from "../target.ts";
import {
  beforeTools,
  findingSupportFiles,
  type GuardPlace,
  guardFilesFor,
  guardHandler,
  IN_PROJECT,
  scopeHook,
} from "./claude-guard.ts";
import { claudeTools } from "./claude-tools.ts";

function claudeModel(agent: Agent, losses: AgentLosses): string | undefined {
  return agent.settings.model === "inherit" ? "inherit" : modelFor(agent, losses, ["alias", "anthropic", "other"]);
}

export function overFrontmatter({ name, description, settings }: Agent, named: Fields): Fields {
  if (!settings.frontmatter) return named;
  const set = Object.entries(named).filter(([, value]) => value !== undefined);
  return { ...settings.frontmatter, name, description, ...Object.fromEntries(set) };
}

/** An agent's keys but for its hooks, with what only a hook could enforce. `target` is whose overrides apply. */
export function claudeSettings(agent: Agent, losses: AgentLosses, target: string) {
  const { settings } = agent;
  const overrides = overridesOf({ name: target, inherits: "claude-code" }, agent);
  const { tools, disallowedTools, scopes } = claudeTools(agent, losses, toolList(overrides.tools ?? undefined));
  const forgets = settings.memory && readOnlyBy(agent);
  if (forgets) {
    const remedy = "Remove `memory`, or let the agent write.";
    losses.lose("memory", "it would give this read-only agent the Write and Edit tools", remedy);
  }
  const memory = forgets ? undefined : settings.memory;
  const fields = {
    tools,
    disallowedTools,
    model: claudeModel(agent, losses),
    permissionMode: settings.permissionMode,
    effort: settings.effort,
    maxTurns: settings.maxTurns,
    isolation: settings.isolation === "worktree" ? "worktree" : undefined,
    memory: memory === true ? "project" : memory || undefined,
    background: settings.background,
    color: settings.color,
    skills: settings.skills,
  };
  return { fields, scopes, name: typeof overrides.name === "string" ? overrides.name : agent.name };
}

/** Claude Code takes a list, with one server in each item. Of the references in it, it expands only those in headers. */
function claudeServers(agent: Agent, losses: AgentLosses): Fields[] | undefined {
  const servers = mcpServersOf(agent, (server, name) => {
    const [variable] = variablesIn(server.url);
    const remedy = "Write the URL out, or declare that server in .mcp.json, where it is expanded.";
    if (variable) losses.lose("mcpServers", `it leaves \${${variable}} as it is in the URL of "${name}"`, remedy);
    return withReferencesExpanded(server, { expandsEnv: false });
  });
  return servers && Object.entries(servers).map(([name, server]) => ({ [name]: server }));
}

/** A project's agent. `whyNoHook` says why a hook in its file cannot be relied on. */
export function claudeFields(
  agent: Agent,
  losses: AgentLosses,
  context: EmitContext,
  target: string,
  whyNoHook: string,
): Fields {
  const { fields, scopes, name } = claudeSettings(agent, losses, target);
  const loseScopes = (setting: "tools" | "disallowedTools", lost: ScopeRules["allow"]) => {
    if (!lost) return;
    const remedy = `${setting === "tools" ? "Leave that tool out" : "Deny the whole tool"}, or build the \`plugin\` target, where a scope holds.`;
    losses.loseEvenIfOverridden(
      setting,
      `only a hook can hold it to the scope of ${entriesOf(lost)}, and ${whyNoHook}`,
      remedy,
    );
  };
  loseScopes("tools", scopes?.allow);
  loseScopes("disallowedTools", scopes?.deny);
  const isUserOnly = isForUsersOnly(agent, losses);
  if (isUserOnly) {
    const remedy = "Build the `plugin` target, where that holds.";
    losses.lose("invocation", `only a hook can stop a model that starts it, and ${whyNoHook}`, remedy);
  }
  const hooks = mergeHooks(
    isUserOnly ? beforeTools("*", guardHandler(IN_PROJECT, { task: "userOnly", name })) : undefined,
    scopes && scopeHook(IN_PROJECT, name, scopes),
    findingSupportFiles(IN_PROJECT, agent.settings.hooks ?? agent.settings.frontmatter?.hooks, context),
  );
  return overFrontmatter(agent, { ...fields, hooks, mcpServers: claudeServers(agent, losses) });
}

export const claudeAgent = {
  path: (name) => `agents/${name}.md`,
  keeps: LOSABLE.filter((setting) => !["license", "allowed-tools", "user-invocable"].includes(setting)),
  carriers: {
    ...restrictedBy("tools"),
    disallowedTools: "disallowedTools",
    model: "model",
    hooks: "hooks",
    mcpServers: "mcpServers",
  },
  breaks: {
    access: ({ memory }) => Boolean(memory),
    permissionMode: ({ memory, permissionMode }) => Boolean(memory) && permissionMode === "plan",
    delegation: ({ tools, disallowedTools }) =>
      grants(tools, "Agent") && !toolList(disallowedTools)?.some((entry) => entry === "Agent" || entry === "Task"),
  },
  fields: (agent, losses, context) =>
    claudeFields(agent, losses, context, "claude-code", "it skips an agent's hooks in a folder that is not trusted"),
  companions: guardFilesFor,
  notice: ({ hooks }) =>
    hooks === undefined
      ? undefined
      : "Claude Code runs an agent's hooks only in a folder that you have trusted. Open `claude` here and do so, before any run with -p.",
} satisfies AgentFormat;

/** An orchestrator's skill, whose hooks find our script in that place. */
export function claudeSkillWith(place: GuardPlace) {
  return {
    ...guardedSkill,
    keeps: [...guardedSkill.keeps, "model", "effort", "hooks", "frontmatter"],
    carriers: { model: "model", hooks: "hooks" },
    fields(agent, losses, context) {
      const { effort } = agent.settings;
      const hooks = findingSupportFiles(place, agent.settings.hooks, context);
      return overFrontmatter(agent, {
        ...guardedSkill.fields(agent),
        model: claudeModel(agent, losses),
        effort,
        hooks,
      });
    },
    companions: guardFilesFor,
  } satisfies AgentFormat;
}

export const claudeSkill = claudeSkillWith(IN_PROJECT);

export const claudeDelegation: Delegation = {
  howToInvoke:
    "To invoke an agent, call the Agent tool with `subagent_type` set to its name. It sees nothing of this conversation, so put its task and every input in the prompt, and wait for its result.",
  howToRunAtOnce: "To run agents at once, make all their Agent calls in one message, then wait for every result.",
  generalAgent: "general-purpose",
  expandsText: true,
  locate: (agent) => agent,
};

export const claudeCode = defineTarget({
  name: "claude-code",
  folder: ".claude",
  setup: setupOf("claude-code"),
  agent: claudeAgent,
  orchestrator: claudeSkill,
  nests: true,
  workflows: "workflows",
  runGuard: claudeRunGuard,
  delegation: () => claudeDelegation,
});
