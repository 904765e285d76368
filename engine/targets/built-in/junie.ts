import type { Agent } from "../../artifacts/agent.ts";
import { atKey, type Finding, warning } from "../../support/diagnostic.ts";
import { command } from "../kit/commands.ts";
import { defineTarget } from "../kit/define-target.ts";
import { FULL_IDS, modelFor } from "../kit/models.ts";
import { standardSkill } from "../kit/skills.ts";
import { isForAgents } from "../kit/tool-names.ts";
import { restrictedBy } from "../kit/tool-policy.ts";
import { nativeTools, type Vocabulary } from "../kit/vocabulary.ts";
import { setupOf } from "../setup/tools.ts";

const GROUPS = ["Read", "Glob", "Grep", "Edit", "Write", "Bash", "WebSearch", "AskUserQuestion"];

const tools: Vocabulary = {
  tools: Object.fromEntries(GROUPS.map((group) => [group, [group]])),
  unnamed: ["WebFetch"],
  denies: true,
};

const NO_NAME_FOR_AGENTS = "it has no name for the tool that starts agents";

function nameFaults({ name, at }: Agent): Finding[] {
  const message = `Junie will not load "${name}": an agent's name must start with a letter`;
  return /^[a-z]/.test(name) ? [] : [warning(atKey(at), { code: "invalid-name", message, help: "Rename it." })];
}

export const junie = defineTarget({
  name: "junie",
  folder: ".junie",
  setup: setupOf("junie"),
  agent: {
    path: (name) => `agents/${name}.md`,
    keeps: ["tools", "disallowedTools", "access", "model", "effort", "maxTurns", "skills"],
    reasons: {
      delegation: NO_NAME_FOR_AGENTS,
      mcpServers: "its agents cannot declare servers",
    },
    planIsReadOnly: true,
    carriers: {
      ...restrictedBy("tools"),
      disallowedTools: "disallowedTools",
      model: "model",
      mcpServers: "mcpServers",
    },
    check: nameFaults,
    fields(agent, losses) {
      const { effort, maxTurns, skills, disallowedTools } = agent.settings;
      if (disallowedTools?.some(isForAgents)) losses.lose("disallowedTools", NO_NAME_FOR_AGENTS);
      const { allow, deny } = nativeTools(agent, losses, tools);
      // An empty allow-list restricts nothing here, so one group is allowed and then denied.
      const none = allow?.length === 0;
      const denied = none ? GROUPS : deny;
      return {
        tools: none ? ["Read"] : allow,
        disallowedTools: denied.length > 0 ? denied : undefined,
        model: modelFor(agent, losses, ["alias", ...FULL_IDS]),
        reasoningLevel: effort,
        maxTurns,
        skills,
      };
    },
  },
  orchestrator: standardSkill,
  manualOrchestrator: {
    ...command((name) => `commands/${name}.md`, "$prompt"),
    fields: () => ({ name: undefined, allowPromptArgument: true }),
  },
  delegation: () => ({
    howToInvoke:
      "To invoke an agent, delegate the step to the subagent of that name, and never do it yourself. It sees nothing of this conversation, so give it its task and every input, and wait for its result.",
    locate: (agent) => agent,
  }),
});
