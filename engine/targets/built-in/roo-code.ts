import type { Agent } from "../../artifacts/agent.ts";
import type { Json } from "../../output/outputs.ts";
import { type AgentLosses, askedBy, isRestriction, type Setting } from "../kit/agent-losses.ts";
import { command } from "../kit/commands.ts";
import { defineTarget } from "../kit/define-target.ts";
import { preamble } from "../kit/documents.ts";
import { standardSkill } from "../kit/skills.ts";
import { isForAgents } from "../kit/tool-names.ts";
import { restrictedBy } from "../kit/tool-policy.ts";
import { nativeTools, type Vocabulary } from "../kit/vocabulary.ts";
import { setupOf } from "../setup/tools.ts";

const groups: Vocabulary = {
  tools: { read: ["Read", "Grep", "Glob"], edit: ["Edit", "Write"], command: ["Bash"] },
  everyMcp: "mcp",
};

const ANY_MODE_DELEGATES = "every mode can start a task in another mode";
const HELD_BY_GROUPS: readonly Setting[] = ["tools", "disallowedTools", "access", "permissionMode"];

/** No group governs `new_task` or `switch_mode`, so a restriction holds only as far as it lets the agent start any other. */
function loseToOtherModes(agent: Agent, losses: AgentLosses): void {
  const { tools = [], disallowedTools = [] } = agent.settings;
  const isDenied = disallowedTools.some(isForAgents);
  const isListed = tools.includes("Agent") || tools.includes("Task");
  const remedy = isDenied || agent.leaf ? undefined : "If it may do that, list `Agent` among its `tools`.";
  for (const setting of askedBy(agent)) {
    if (!HELD_BY_GROUPS.includes(setting) || !isRestriction(setting, agent)) continue;
    if (!isListed || (isDenied && setting === "disallowedTools"))
      losses.lose(setting, `${ANY_MODE_DELEGATES}, which has its own tools`, remedy);
  }
}

/** Every mode has the tool that starts agents, so no entry for it needs a group. */
function groupsOf(agent: Agent, losses: AgentLosses): string[] {
  const others = (entries?: readonly string[]) => entries?.filter((entry) => !isForAgents(entry));
  const { tools, disallowedTools } = agent.settings;
  const settings = { ...agent.settings, tools: others(tools), disallowedTools: others(disallowedTools) };
  return nativeTools({ ...agent, settings }, losses, groups).allow ?? ["read", "edit", "command", "mcp"];
}

export const rooCode = defineTarget({
  name: "roo-code",
  folder: ".roo",
  setup: setupOf("roo-code"),
  agent: {
    path: () => "../.roomodes",
    keeps: ["tools", "disallowedTools", "access"],
    lacks: "its modes have no such setting",
    reasons: { delegation: ANY_MODE_DELEGATES },
    planIsReadOnly: true,
    carriers: restrictedBy("groups"),
    idKey: "slug",
    builtIn: ["code", "architect", "ask", "debug", "orchestrator"],
    fields(agent, losses) {
      loseToOtherModes(agent, losses);
      return { whenToUse: agent.description, groups: groupsOf(agent, losses) };
    },
    serialize({ name, fields, prompt }, context) {
      const roleDefinition = preamble(context, prompt).trimStart() + prompt.text();
      const slug = typeof fields.slug === "string" ? fields.slug : name;
      const mode = Object.assign({ slug }, fields, { slug, roleDefinition: fields.roleDefinition ?? roleDefinition });
      return [{ type: "member", path: ".roomodes", pointer: ["customModes"], value: mode as Json }];
    },
  },
  orchestrator: standardSkill,
  manualOrchestrator: command((name) => `commands/${name}.md`, ""),
  delegation: () => ({
    howToInvoke:
      "To invoke an agent, call `new_task` with `mode` set to its name. The subtask sees nothing of this conversation, so put its task and every input in the message, and tell it to return its results with `attempt_completion`.",
    generalAgent: "code",
    locate: (agent) => agent,
  }),
});
