import { LONGEST_NAME, slugOf } from "../../support/names.ts";
import { askedBy, type Setting } from "../kit/agent-losses.ts";
import { defineTarget } from "../kit/define-target.ts";
import { setupOf } from "../setup/tools.ts";
import { claudeAgent, claudeFields, claudeSkill } from "./claude-code.ts";

const SUFFIX = "-team";

/** The skill has a name of its own because claude-code, which may be built too, delegates differently. */
function teamSkillName(orchestrator: string): string {
  return slugOf(orchestrator, LONGEST_NAME - SUFFIX.length) + SUFFIX;
}

// A teammate takes only `tools`, `model` and the body from its file. It can start subagents, but no teammates.
const KEPT: readonly Setting[] = ["tools", "disallowedTools", "access", "model", "color", "delegation", "invocation"];

export const agentTeams = defineTarget({
  name: "agent-teams",
  folder: ".claude",
  setup: setupOf("claude-code"),
  inherits: "claude-code",
  agent: {
    ...claudeAgent,
    keeps: KEPT,
    planIsReadOnly: true,
    lacks: "a teammate takes only its tools, its model and its instructions from its file",
    // The same bytes as claude-code writes to the same path, so that both can be built.
    fields(agent, losses, context) {
      const fields = claudeFields(agent, losses, context, "agent-teams", "a teammate takes no hooks from its file");
      const remedy = "List the `tools` that it may use.";
      if (!fields.tools && askedBy(agent).includes("disallowedTools")) {
        losses.lose("disallowedTools", "a teammate is only known to honour an allow-list", remedy);
      } else if (!fields.tools && agent.leaf) {
        losses.lose("delegation", "a teammate may start subagents unless it has an allow-list", remedy);
      }
      return fields;
    },
  },
  orchestrator: {
    ...claudeSkill,
    path: (name) => claudeSkill.path(teamSkillName(name)),
    fields: (agent, losses, context) => ({
      ...claudeSkill.fields(agent, losses, context),
      name: teamSkillName(agent.name),
    }),
  },
  delegation: () => ({
    howToInvoke:
      "You lead an agent team, which needs `CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS=1`; if you cannot spawn teammates, say so and stop. To invoke an agent, spawn a teammate with that agent type, or message the one that you spawned before. A teammate sees nothing of this conversation, so give it its task and every input, and wait for its report. Create a step's task only when the plan reaches that step, so that no teammate claims it early.",
    howToRunAtOnce: "To run agents at once, give each piece of work its own teammate, then wait for every report.",
    generalAgent: "general-purpose",
    expandsText: true,
    locate: (agent) => agent,
  }),
});
