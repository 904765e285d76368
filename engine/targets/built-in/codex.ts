import { announced } from "../kit/commands.ts";
import { defineTarget } from "../kit/define-target.ts";
import { markdown, notice } from "../kit/documents.ts";
import { modelFor } from "../kit/models.ts";
import { standardSkill } from "../kit/skills.ts";
import { toml } from "../kit/toml.ts";

const AGENTS_MD = { path: "AGENTS.md", tool: "Codex", maxFileBytes: 32 * 1024 };

export const codex = defineTarget({
  name: "codex",
  folder: ".codex",
  agent: {
    path: (name) => `agents/${name}.toml`,
    keeps: ["disallowedTools", "model", "effort", "delegation"],
    lacks: "its agents have no such setting, and run with their parent's tools and sandbox",
    carriers: { model: "model", effort: "model_reasoning_effort", disallowedTools: "features" },
    builtIn: ["default", "explorer", "worker"],
    fields(agent, losses) {
      const { effort, disallowedTools = [] } = agent.settings;
      if (disallowedTools.some((tool) => tool !== "Bash" && tool !== "Agent")) {
        losses.lose("disallowedTools", "the shell is the only tool that it can take from an agent");
      }
      if (effort === "max") losses.lose("effort", "its highest is xhigh, which is written instead");
      return {
        model: modelFor(agent, losses, ["openai", "other"]),
        model_reasoning_effort: effort === "max" ? "xhigh" : effort,
        features: disallowedTools.includes("Bash") ? { shell_tool: false } : undefined,
      };
    },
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
  delegation: () => ({
    howToInvoke:
      "To invoke an agent, call `spawn_agent` with `agent_type` set to its name, and put its task and every input in the message. Wait for its result, then close it.",
    howToRunAtOnce: "To run agents at once, spawn them all before you wait, then wait until every one has finished.",
    locate: (agent) => agent,
  }),
});
