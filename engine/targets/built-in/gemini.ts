import type { Agent, Prompt } from "../../artifacts/agent.ts";
import type { WholeTeam } from "../../artifacts/team.ts";
import type { McpServer } from "../../config/model.ts";
import type { Output } from "../../output/outputs.ts";
import type { AgentLosses } from "../kit/agent-losses.ts";
import { command } from "../kit/commands.ts";
import { defineTarget } from "../kit/define-target.ts";
import { inFolder, promptOf, type Serializer } from "../kit/documents.ts";
import { mcpServersOf, variablesIn, withReferencesExpanded } from "../kit/mcp.ts";
import { modelFor } from "../kit/models.ts";
import { geminiRunGuard } from "../kit/run-guards.ts";
import { standardSkill } from "../kit/skills.ts";
import { supportPathOf } from "../kit/support.ts";
import { toml } from "../kit/toml.ts";
import { restrictedBy, TOOL_SETTINGS } from "../kit/tool-policy.ts";
import { nativeTools, type Vocabulary } from "../kit/vocabulary.ts";
import type { Fields } from "../kit/yaml.ts";
import { setupOf } from "../setup/tools.ts";
import type { EmitContext } from "../target.ts";

export const geminiTools: Vocabulary = {
  tools: {
    read_file: ["Read"],
    list_directory: ["Glob"],
    glob: ["Glob"],
    grep_search: ["Grep"],
    replace: ["Edit"],
    write_file: ["Write"],
    run_shell_command: ["Bash"],
    web_fetch: ["WebFetch"],
    google_web_search: ["WebSearch"],
    activate_skill: ["Skill"],
    write_todos: ["TodoWrite"],
  },
  mcp: (server, tool) => `mcp_${server}_${tool}`,
  everyMcp: "mcp_*",
};

/** Gemini CLI has no escape for `${name}`: it fills in a name that it knows, and fails on any other. */
function placeholdersIn(prompt: Prompt): string[] {
  return [...new Set(prompt.text().match(/\$\{\w+\}/g))];
}

/** The variables that Gemini CLI takes for secrets, and hides from an agent's servers. */
const HIDDEN =
  /^(?!GEMINI_CLI_|GIT_CONFIG_)(?:.*(?:TOKEN|SECRET|PASSWORD|PASSWD|KEY|AUTH|CREDENTIAL|CREDS|PRIVATE|CERT)|(?:CLIENT_ID|DB_URI|CONNECTION_STRING|DATABASE_URL|AWS_DEFAULT_REGION|AZURE_(?:CLIENT|TENANT)_ID|SLACK_WEBHOOK_URL|TWILIO_ACCOUNT_SID|GOOGLE_CLOUD_(?:PROJECT|ACCOUNT)|FIREBASE_PROJECT_ID)$)/i;

/** Gemini CLI expands references only in `env` and `headers`. */
function geminiServer({ type, ...server }: McpServer, name: string, losses: AgentLosses): Fields {
  const inSettings = "declare that server in .gemini/settings.json";
  const hidden = variablesIn({ ...server, url: undefined }).find((variable) => HIDDEN.test(variable));
  if (hidden) {
    const reason = `it hides ${hidden} from an agent's servers, so "${name}" would not get its value`;
    losses.lose("mcpServers", reason, `Rename the variable to GEMINI_CLI_${hidden}, or ${inSettings}.`);
  }
  const [inUrl] = variablesIn(server.url);
  if (inUrl)
    losses.lose(
      "mcpServers",
      `it leaves \${${inUrl}} as it is in the URL of "${name}"`,
      `Write the URL out, or ${inSettings}.`,
    );
  return {
    type: type === "sse" || type === "http" ? type : undefined,
    ...withReferencesExpanded(server, { expandsEnv: true }),
  };
}

const COMMAND = toml("prompt");

/** The instructions stand in the command, since Gemini CLI refuses to read a file that git ignores. */
const wholeCommand: Serializer = (document, context) => {
  // There is no escape for `!{…}`, `@{…}` or `{{args}}`. But `!{}` comes to nothing, and can stand inside them.
  const text = document.prompt.text().replace(/(?<=[!@])(?=\{)|(?<=\{\{args\})(?=\})/g, "!{}");
  return COMMAND.serialize({ ...document, prompt: promptOf(`${text}\nThe user's request: {{args}}\n`) }, context);
};

/** Gemini CLI reads no file that git ignores, unless .geminiignore says so. This opens the support files, and no others. */
function readableSupport({ agents }: WholeTeam, context: EmitContext): Output[] {
  const { folder, project, team } = context;
  const support = inFolder(context, "support");
  const isIgnored = (path: string) => project.isIgnored(`${path}/any-file`);
  if (!isIgnored(inFolder(context, supportPathOf(team)))) return [];
  const isPromptMoved = (agent: Agent) =>
    !agent.orchestrates && placeholdersIn(agent.prompt({ supportFolder: support, supportPrefix: support })).length > 0;
  const readsSupport = (agent: Agent) => agent.terms.hasSupportFiles || agent.markdown || isPromptMoved(agent);
  if (!agents().some(readsSupport)) return [];
  // Nothing in an ignored folder can be let in, so the folder is let in and its contents are ignored again.
  const lines = [...(isIgnored(folder) ? [`!/${folder}/`, `/${folder}/*`] : []), `!/${support}/`, `!/${support}/**`];
  return [{ type: "block", path: ".geminiignore", id: supportPathOf(team), text: lines.join("\n") }];
}

export const gemini = defineTarget({
  name: "gemini",
  folder: ".gemini",
  setup: setupOf("gemini"),
  agent: {
    path: (name) => `agents/${name}.md`,
    keeps: [...TOOL_SETTINGS, "model", "maxTurns", "mcpServers"],
    planIsReadOnly: true,
    carriers: { ...restrictedBy("tools"), model: "model", mcpServers: "mcp_servers" },
    accepts: "kind name description display_name tools mcp_servers model temperature max_turns timeout_mins".split(" "),
    placeholdersIn,
    notice: () =>
      "Gemini CLI starts a new or changed agent only after a person acknowledges it. Open `gemini` here and do so, before any run with -p.",
    fields: (agent, losses) => ({
      tools: nativeTools(agent, losses, geminiTools).allow,
      model: modelFor(agent, losses, ["google", "other"]),
      max_turns: agent.settings.maxTurns,
      mcp_servers: mcpServersOf(agent, (server, name) => geminiServer(server, name, losses)),
    }),
  },
  emit: { team: readableSupport },
  orchestrator: standardSkill,
  manualOrchestrator: {
    ...command((name) => `commands/${name}.toml`, "{{args}}"),
    ...COMMAND,
    serialize: wholeCommand,
  },
  runGuard: geminiRunGuard,
  delegation: () => ({
    howToInvoke:
      "To invoke an agent, call `invoke_agent` with its name. It sees nothing of this conversation, so put its task and every input in the prompt, and wait for its result.",
    howToRunAtOnce:
      "To run agents at once, make all their `invoke_agent` calls in one turn, then wait for every result.",
    generalAgent: "generalist",
    locate: (agent) => agent,
  }),
});
