import { posix } from "node:path";
import type { WholeTeam } from "../../artifacts/team.ts";
import type { Marketplace } from "../../config/model.ts";
import type { Json, Output } from "../../output/outputs.ts";
import { warning } from "../../support/diagnostic.ts";
import { mergeHooks } from "../../support/hooks.ts";
import { slugOf } from "../../support/names.ts";
import { defineTarget } from "../kit/define-target.ts";
import { inFolder, jsonFile } from "../kit/documents.ts";
import { leadsRuns } from "../kit/run-files.ts";
import { pluginRunGuard, pluginRunHooks } from "../kit/run-guards.ts";
import { supportPathOf } from "../kit/support.ts";
import { HOOKS_FOR_CODEX } from "../settings/packaged-hooks.ts";
import { FOR_CODEX_IN_PLUGIN } from "../settings/server-tools.ts";
import { setupOf } from "../setup/tools.ts";
import type { EmitContext, TeamInfo } from "../target.ts";
import { claudeAgent, claudeDelegation, claudeSkillWith, overFrontmatter } from "./claude-code.ts";
import { IN_PLUGIN } from "./claude-guard.ts";
import { manifestHooks, pluginAgent } from "./plugin-hooks.ts";

const IGNORED = { hooks: undefined, mcpServers: undefined, permissionMode: undefined };

const pluginName = ({ team }: Pick<EmitContext, "team">) => slugOf(team.name) || "team";

const subfolder = (team: TeamInfo) => team.marketplace && `plugins/${pluginName({ team })}`;

/** Each team owns its own member of the list, and all of them the other keys. */
function marketplaceEntries({ name, owner, description }: Marketplace, listed: Json, context: EmitContext): Output[] {
  const path = posix.join(context.folder, "../../.claude-plugin/marketplace.json");
  const keys = { name: slugOf(name) || "teams", description };
  return [
    ...Object.entries(keys).flatMap(([key, value]): Output | [] =>
      value ? { type: "key", path, pointer: [key], value } : [],
    ),
    { type: "key", path, pointer: ["owner", "name"], value: owner ?? name, isDefault: owner === undefined },
    { type: "member", path, pointer: ["plugins"], value: listed },
  ];
}

/** Codex expands nothing in a plugin's servers, and gives hooks its own arguments, so it gets files in its own shape. */
function codexManifest(
  { name, version, description }: Readonly<Record<string, unknown>>,
  context: EmitContext,
): Output[] {
  const mcpServers = context.plan("mcpServer") === true ? FOR_CODEX_IN_PLUGIN : undefined;
  const hooks = context.plan("hook") === true ? HOOKS_FOR_CODEX : undefined;
  if (!mcpServers && !hooks) return [];
  const keys = { name, version, description, mcpServers, hooks };
  const manifest = jsonFile(inFolder(context, ".codex-plugin/plugin.json"), keys);
  if (!hooks) return [manifest];
  // The file that the manifest names must exist, even if Codex can run none of the hooks.
  const path = posix.join(context.folder, hooks);
  return [
    manifest,
    { type: "key", path, pointer: ["description"], value: "The plugin's hooks, translated for Codex." },
  ];
}

const hasShared = (all: () => readonly { isPersonal: boolean }[]) => all().some(({ isPersonal }) => !isPersonal);

function emitManifests({ at, agents }: WholeTeam, context: EmitContext): Output[] {
  const { team } = context;
  const name = pluginName(context);
  const description = team.description ?? `The agents of ${team.name}`;
  const author = { name: team.author ?? team.name };
  const { hooks: ofAgents, files: guardFiles } = manifestHooks(agents(), name, context);
  const hooks = mergeHooks(ofAgents, agents().some(leadsRuns) ? pluginRunHooks() : undefined);
  // Copilot CLI reads hooks/hooks.json only if the manifest has no hooks.
  const hasOwnHooks = context.plan("hook") === true;
  const path = inFolder(context, "hooks/hooks.json");
  const besideOwn = Object.entries((hasOwnHooks && hooks) || {}).flatMap(([event, groups]) =>
    groups.map(
      (group): Output => ({ type: "member", path, pointer: ["hooks", event], value: group as unknown as Json }),
    ),
  );
  const listed = { name, source: `./${subfolder(team) ?? ""}`, description, version: team.version };
  const manifests = {
    plugin: { name, version: team.version, description, author, hooks: hasOwnHooks ? undefined : hooks },
    ...(!team.marketplace && { marketplace: { name, description, owner: author, plugins: [listed] } }),
  };
  if (team.version === undefined) {
    const message = "The plugin has no version, because the team has none";
    const help = "Add `version: 1.0.0` to the config, and raise it with each release.";
    context.report(warning(at, { code: "missing-version", message, help }));
  }
  const files = Object.entries(manifests).map(([file, manifest]) =>
    jsonFile(inFolder(context, `.claude-plugin/${file}.json`), manifest),
  );
  return [
    ...files,
    ...guardFiles,
    ...besideOwn,
    ...codexManifest(manifests.plugin, context),
    ...(team.marketplace ? marketplaceEntries(team.marketplace, listed, context) : []),
  ];
}

export const plugin = defineTarget({
  name: "plugin",
  folder: "plugin",
  setup: setupOf("plugin"),
  movable: true,
  subfolder,
  inherits: "claude-code",
  agent: {
    ...claudeAgent,
    keeps: claudeAgent.keeps.filter((setting) => setting === "hooks" || !(setting in IGNORED)),
    lacks: "Claude Code ignores it in a plugin's agents",
    planIsReadOnly: true,
    carriers: { ...claudeAgent.carriers, hooks: undefined, mcpServers: undefined },
    breaks: { ...claudeAgent.breaks, permissionMode: claudeAgent.breaks.access },
    fields: (agent, losses, context) => ({
      ...overFrontmatter(agent, pluginAgent(agent, losses, pluginName(context), context).fields),
      ...IGNORED,
    }),
    notice: undefined,
  },
  orchestrator: claudeSkillWith(IN_PLUGIN),
  nests: true,
  workflows: "workflows",
  support: (_, context) => ({
    supportFolder: inFolder(context, supportPathOf(context.team)),
    supportPrefix: `\${CLAUDE_PLUGIN_ROOT}/${supportPathOf(context.team)}`,
  }),
  runGuard: pluginRunGuard,
  delegation: (context) => ({ ...claudeDelegation, locate: (agent) => `${pluginName(context)}:${agent}` }),
  emit: { team: emitManifests },
  plan: { hook: hasShared, mcpServer: hasShared },
});
