// Claude Code ignores the hooks in a plugin's agents, so they stand in its manifest, each for one agent.
// It loads them whenever it loads the agents, also in a folder that is not trusted.
import type { Agent } from "../../artifacts/agent.ts";
import type { Output } from "../../output/outputs.ts";
import { type Hooks, handlersIn, isHooks, mapHandlers, mergeHooks } from "../../support/hooks.ts";
import { AgentLosses } from "../kit/agent-losses.ts";
import { overridesOf } from "../kit/overrides.ts";
import type { ScopeRules } from "../kit/scopes.ts";
import { isForUsersOnly } from "../kit/skills.ts";
import { supportPathOf } from "../kit/support.ts";
import { withAllRestrictions } from "../kit/tool-policy.ts";
import type { EmitContext } from "../target.ts";
import { claudeSettings } from "./claude-code.ts";
import {
  beforeTools,
  guardFilesFor,
  guardHandler,
  IN_PLUGIN,
  scopeHook,
  throughGuard,
  withTasksInFile,
} from "./claude-guard.ts";

const TARGET = { name: "plugin", inherits: "claude-code" };

const NEEDS_NODE =
  "The plugin's hooks need Node. Where it is missing, Claude Code refuses each call that they would check.";

/** The events that say which agent they are about. */
const OF_ONE_AGENT = /^(?:PreToolUse|PermissionRequest|PostToolUse|PostToolUseFailure|SubagentStop|Stop)$/;

function ownHooks({ settings }: Agent, losses: AgentLosses, id: string, context: EmitContext): Hooks | undefined {
  const { hooks } = settings;
  if (hooks === undefined) return undefined;
  if (!isHooks(hooks)) return void losses.lose("hooks", "they are not in Claude Code's format");
  const { Stop, ...others } = mapHandlers(hooks, (handler, event) => {
    if (!OF_ONE_AGENT.test(event)) return void losses.lose("hooks", `a plugin's ${event} hook cannot be for one agent`);
    if (handler.type === "command") return throughGuard(IN_PLUGIN, handler, event, context, id);
    const reason = `a plugin's hook of type ${handler.type} cannot be for one agent`;
    return void losses.lose("hooks", reason, "Make it a hook of type command.");
  });
  return Stop ? mergeHooks(others, { Stop, SubagentStop: Stop }) : others;
}

/** In a plugin, the team's agents have its name before theirs. */
function qualified(rules: ScopeRules, plugin: string): ScopeRules {
  const withPrefix = (scopes: ScopeRules["allow"]) =>
    scopes?.Agent
      ? { ...scopes, Agent: scopes.Agent.flatMap((names) => [names, names.replace(/(?<=^|,)\s*/g, `${plugin}:`)]) }
      : scopes;
  return { allow: withPrefix(rules.allow), deny: withPrefix(rules.deny) };
}

/** An agent's keys, and its share of the manifest's hooks. */
export function pluginAgent(agent: Agent, losses: AgentLosses, plugin: string, context: EmitContext) {
  const { fields, scopes, name } = claudeSettings(agent, losses, TARGET.name);
  const id = `${plugin}:${name}`;
  const userOnly = isForUsersOnly(agent, losses) ? guardHandler(IN_PLUGIN, { task: "userOnly", name: id }) : undefined;
  const hooks = mergeHooks(
    userOnly && beforeTools("Agent|Workflow", userOnly),
    scopes && scopeHook(IN_PLUGIN, id, qualified(scopes, plugin)),
    ownHooks(agent, losses, id, context),
  );
  return { fields, hooks };
}

/** Claude Code asks before it reads outside the project, and with -p refuses. */
function supportHook(context: EmitContext): Hooks {
  const folder = supportPathOf(context.team);
  return beforeTools("Read", {
    if: `Read(//**/${folder}/**)`,
    ...guardHandler(IN_PLUGIN, { task: "support", folder }, false),
  });
}

/** The hooks for the manifest, with the files that they need. */
export function manifestHooks(
  all: readonly Agent[],
  plugin: string,
  context: EmitContext,
): { hooks?: Hooks; files: Output[] } {
  const emitted = all.filter((agent) => overridesOf(TARGET, agent).emit !== false);
  // An orchestrator that is generated, or for users only, is a skill and has no agent's file.
  const agents = emitted.filter(
    ({ orchestrates, terms }) => !orchestrates || !(orchestrates.generated || terms.userOnly),
  );
  const hooks = mergeHooks(
    emitted.some(({ terms }) => terms.hasSupportFiles) ? supportHook(context) : undefined,
    // The agent's own file reports its losses.
    ...agents
      .map(withAllRestrictions)
      .map((agent) => pluginAgent(agent, new AgentLosses(agent, TARGET, context), plugin, context).hooks),
  );
  if (!hooks || Object.keys(hooks).length === 0) return { files: [] };
  const inFile = withTasksInFile(hooks, context);
  const canRefuse = handlersIn(hooks).some(({ onFailure }) => onFailure);
  const notice = canRefuse ? NEEDS_NODE : undefined;
  return { hooks: inFile.hooks, files: [{ ...inFile.file, notice }, ...guardFilesFor({ hooks }, context)] };
}
