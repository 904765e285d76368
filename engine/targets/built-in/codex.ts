import type { Agent } from "../../artifacts/agent.ts";
import type { AgentLosses } from "../kit/agent-losses.ts";
import { announced } from "../kit/commands.ts";
import { defineTarget } from "../kit/define-target.ts";
import { markdown, notice } from "../kit/documents.ts";
import { modelFor } from "../kit/models.ts";
import { codexRunGuard } from "../kit/run-guards.ts";
import { standardSkill } from "../kit/skills.ts";
import { toml } from "../kit/toml.ts";
import { isForAgents, parseTool } from "../kit/tool-names.ts";
import { mayUse } from "../kit/tool-policy.ts";
import { setupOf } from "../setup/tools.ts";

const AGENTS_MD = { path: "AGENTS.md", tool: "Codex", maxFileBytes: 32 * 1024 };

const PARENTS_SANDBOX = "its agents run in their parent's sandbox, with their parent's approvals";
const ALWAYS_DELEGATES = "each of its agents can start others";
const SHELLS = ["Bash", "PowerShell", "Monitor"];
/** Codex does these through its shell. */
const READERS = ["Read", "Grep", "Glob"];

/** The shell is the only tool that Codex can take from an agent, and from those that it starts. */
function keepsShell(agent: Agent, losses: AgentLosses): boolean {
  const { disallowedTools = [] } = agent.settings;
  const isDenied = disallowedTools.includes("Bash");
  const others = disallowedTools.filter((entry) => {
    const { tool } = parseTool(entry);
    return tool !== "Agent" && !(isDenied && [...SHELLS, ...READERS].includes(tool));
  });
  if (others.length > 0)
    losses.lose("disallowedTools", `it can deny only the whole shell, and not ${others.join(", ")}`);
  if (disallowedTools.some(isForAgents)) losses.lose("disallowedTools", ALWAYS_DELEGATES);
  const reads = READERS.some((tool) => mayUse(agent, tool));
  if (isDenied && reads) {
    const remedy = "Pass it all that it must read in its task, and deny Read, Grep and Glob too.";
    losses.narrow(
      "disallowedTools",
      "it reads and searches through the shell, so without one it can read no file",
      remedy,
    );
  }
  return !isDenied && (reads || mayUse(agent, "Bash"));
}

export const codex = defineTarget({
  name: "codex",
  folder: ".codex",
  setup: setupOf("codex"),
  agent: {
    path: (name) => `agents/${name}.toml`,
    keeps: ["disallowedTools", "model", "effort"],
    reasons: {
      tools: "its agents have no list of tools, and get all of their parent's",
      access: PARENTS_SANDBOX,
      permissionMode: PARENTS_SANDBOX,
      delegation: ALWAYS_DELEGATES,
      mcpServers: "its agents get their parent's servers, and no others",
      hooks: "it ignores the hooks in an agent's file",
    },
    carriers: { model: "model", effort: "model_reasoning_effort", disallowedTools: "features" },
    builtIn: ["default", "explorer", "worker"],
    fields: (agent, losses) => ({
      model: modelFor(agent, losses, ["openai", "other"]),
      model_reasoning_effort: agent.settings.effort,
      features: keepsShell(agent, losses) ? undefined : { shell_tool: false },
    }),
    ...toml("developer_instructions"),
  },
  // Not in .agents/skills, where other tools would prefer it to the orchestrator that was written for them.
  orchestrator: { ...standardSkill, serialize: announced(AGENTS_MD) },
  manualOrchestrator: {
    ...standardSkill,
    keeps: [...standardSkill.keeps, "invocation"],
    serialize: (document, context) => [
      ...markdown(document, context),
      {
        path: document.path.replace(/SKILL\.md$/, "agents/openai.yaml"),
        content: `# ${notice(context)}\npolicy:\n  allow_implicit_invocation: false\n`,
      },
    ],
  },
  runGuard: codexRunGuard,
  delegation: () => ({
    howToInvoke:
      'To invoke an agent, call `spawn_agent` with `agent_type` set to its name and `fork_turns` set to "none", so that it sees nothing of this conversation. Give each call a `task_name` that no earlier call had, of lower-case letters, digits and underscores. Put its task and every input in the message, and call `wait_agent` until its final answer has come.',
    howToRunAtOnce:
      "To run agents at once, spawn at most three before you wait. Spawn each of the others when one has finished, and wait until every one has.",
    mostAtOnce: 3,
    generalAgent: "default",
    locate: (agent) => agent,
  }),
});
