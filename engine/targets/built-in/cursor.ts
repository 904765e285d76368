import { defineTarget } from "../kit/define-target.ts";
import { FULL_IDS, modelFor } from "../kit/models.ts";
import { guardedSkill } from "../kit/skills.ts";
import { readOnlyBy } from "../kit/tool-policy.ts";

export const cursor = defineTarget({
  name: "cursor",
  folder: ".cursor",
  agent: {
    path: (name) => `agents/${name}.md`,
    keeps: ["access", "model", "background"],
    planIsReadOnly: true,
    carriers: { model: "model", access: "readonly", permissionMode: "readonly" },
    fields: (agent, losses) => ({
      model: modelFor(agent, losses, FULL_IDS),
      readonly: readOnlyBy(agent) && true,
      is_background: agent.settings.background,
    }),
  },
  orchestrator: guardedSkill,
  delegation: () => ({
    howToInvoke:
      "To invoke an agent, start the subagent of that name with the Task tool. It sees nothing of this conversation, so put its task and every input in the prompt, and wait for its result.",
    howToRunAtOnce: "To run agents at once, make all their Task calls in one message, then wait for every result.",
    locate: (agent) => agent,
  }),
});
