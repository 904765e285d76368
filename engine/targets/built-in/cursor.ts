import type { Agent } from "../../artifacts/agent.ts";
import type { AgentLosses } from "../kit/agent-losses.ts";
import { defineTarget } from "../kit/define-target.ts";
import { FULL_IDS, modelFor } from "../kit/models.ts";
import { guardedSkill } from "../kit/skills.ts";
import { EDITORS, hasWhole, readOnlyBy, WRITERS } from "../kit/tool-policy.ts";
import { setupOf } from "../setup/tools.ts";

/** `readonly` is its only restriction. It is also the nearest thing to lists that leave nothing to write with. */
function isReadOnly(agent: Agent, losses: AgentLosses): boolean {
  const { tools, disallowedTools = [] } = agent.settings;
  const isImplied = readOnlyBy(agent) !== undefined || (tools !== undefined && !hasWhole(agent, ...WRITERS));
  const isDeniedEditing = disallowedTools.includes("Edit") && disallowedTools.includes("Write");
  const unmet = disallowedTools.filter((entry) => !((isImplied || isDeniedEditing) && EDITORS.includes(entry)));
  if (unmet.length > 0)
    losses.lose("disallowedTools", `it cannot deny ${unmet.join(", ")}, and can only make an agent read-only`);
  else if (isDeniedEditing && !isImplied) {
    const reason = "only `readonly` takes Edit and Write away, and it also stops commands that change anything";
    losses.narrow("disallowedTools", reason, "If it need only read, add `access: read-only`.");
  }
  return isImplied || isDeniedEditing;
}

export const cursor = defineTarget({
  name: "cursor",
  folder: ".cursor",
  setup: setupOf("cursor"),
  agent: {
    path: (name) => `agents/${name}.md`,
    keeps: ["access", "disallowedTools", "model", "background"],
    reasons: {
      tools: "it has no list of tools, and can only make an agent read-only",
      delegation: "each of its agents can start others",
    },
    planIsReadOnly: true,
    carriers: { model: "model", access: "readonly", permissionMode: "readonly", disallowedTools: "readonly" },
    fields: (agent, losses) => ({
      model: modelFor(agent, losses, FULL_IDS),
      readonly: isReadOnly(agent, losses) || undefined,
      is_background: agent.settings.background,
    }),
  },
  orchestrator: guardedSkill,
  delegation: () => ({
    howToInvoke:
      "To invoke an agent, start the subagent of that name with the Task tool. It sees nothing of this conversation, so put its task and every input in the prompt, and wait for its result.",
    howToRunAtOnce: "To run agents at once, make all their Task calls in one message, then wait for every result.",
    generalAgent: "generalPurpose",
    locate: (agent) => agent,
  }),
});
