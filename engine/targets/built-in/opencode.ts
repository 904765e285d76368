import type { Agent } from "../../artifacts/agent.ts";
import type { AgentLosses } from "../kit/agent-losses.ts";
import { command } from "../kit/commands.ts";
import { defineTarget } from "../kit/define-target.ts";
import { providerModelOf } from "../kit/models.ts";
import { opencodeRunGuard } from "../kit/run-guards.ts";
import { isForUsersOnly, standardSkill } from "../kit/skills.ts";
import { restrictedBy, TOOL_SETTINGS } from "../kit/tool-policy.ts";
import { setupOf } from "../setup/tools.ts";
import { configuredRules, reportLifts } from "./opencode-lifts.ts";
import { guardFiles, mayDelegate, permissionOf } from "./opencode-permission.ts";

export { opencodeTools } from "./opencode-permission.ts";

const COLORS = new Map([
  ["red", "#E5484D"],
  ["blue", "#0090FF"],
  ["green", "#30A46C"],
  ["yellow", "#FFC53D"],
  ["purple", "#8E4EC6"],
  ["orange", "#F76B15"],
  ["pink", "#D6409F"],
  ["cyan", "#00A2C7"],
]);

function model({ settings: { model } }: Agent, losses: AgentLosses): string | undefined {
  if (model === undefined || model === "inherit") return undefined;
  const named = providerModelOf(model);
  if (named === undefined) losses.lose("model", "it names models as provider/id");
  return named;
}

// One invalid colour makes OpenCode refuse the whole project.
function color({ settings: { color } }: Agent, losses: AgentLosses): string | undefined {
  if (color === undefined || /^#[\da-f]{6}$/i.test(color)) return color;
  if (!COLORS.has(color)) losses.lose("color", "it knows no colour by that name");
  return COLORS.get(color);
}

export const opencode = defineTarget({
  name: "opencode",
  folder: ".opencode",
  setup: setupOf("opencode"),
  plan: { permission: configuredRules },
  agent: {
    path: (name) => `agents/${name}.md`,
    keeps: [...TOOL_SETTINGS, "model", "maxTurns", "color", "invocation"],
    planIsReadOnly: true,
    carriers: { ...restrictedBy("permission"), model: "model", color: "color", effort: "variant" },
    breaks: { delegation: mayDelegate, invocation: ({ disable }) => disable !== true },
    companions(fields, context, agent) {
      reportLifts(agent, context);
      return guardFiles(fields, context, agent);
    },
    builtIn: ["build", "plan", "general", "explore", "compaction", "title", "summary"],
    fields: (agent, losses) => ({
      // A model can start a primary agent too. So it is disabled, until the plugin that stops this enables it.
      ...(isForUsersOnly(agent, losses) ? { mode: "primary", disable: true } : { mode: "subagent" }),
      model: model(agent, losses),
      steps: agent.settings.maxTurns,
      color: color(agent, losses),
      permission: permissionOf(agent, losses).permission,
    }),
  },
  orchestrator: standardSkill,
  manualOrchestrator: command((name) => `commands/${name}.md`, "$ARGUMENTS"),
  runGuard: opencodeRunGuard,
  delegation: () => ({
    howToInvoke:
      "To invoke an agent, call the `task` tool with `subagent_type` set to its name. It sees nothing of this conversation, so put its task and every input in the prompt, and wait for its result.",
    howToRunAtOnce: "To run agents at once, make all their `task` calls in one message, then wait for every result.",
    generalAgent: "general",
    locate: (agent) => agent,
  }),
});
