// Finds a project's MCP servers, hooks and permissions.

import { SETTINGS_KEYS, type SettingsKey } from "../../config/settings-model.ts";
import { jsonFile } from "../../init/new-files.ts";
import { canonicalText } from "../../support/canonical.ts";
import { isMap, unique } from "../../support/collections.ts";
import { childOf } from "../../support/paths.ts";
import { IGNORED } from "../choose.ts";
import { COPIES } from "../copies.ts";
import { RULESYNC } from "../model.ts";
import { type Plugin, pathFrom } from "../plugins.ts";
import { entriesOf, isRefusal, type Loose, PERSONAL, type Project } from "../project.ts";
import { withLimitedLeft } from "./limited-servers.ts";
import { isAmong, type Settings, settingsIn, usersPartOf } from "./model.ts";
import { repeatedIn } from "./repeated-hooks.ts";
import { rulesyncHooks, rulesyncPermissions } from "./rulesync.ts";
import { convertedServers, SERVER_COPIES } from "./servers.ts";

const CLAUDE_SETTINGS = ".claude/settings.json";
const LOCAL_SETTINGS = ".claude/settings.local.json";
const CLAUDE_MANIFEST = ".claude-plugin/plugin.json";

/** Other tools' files, each with the key that holds its entries. A folder has none, nor has a file that holds nothing else. */
const OF_OTHER_TOOLS = {
  hooks: [
    ".cursor/hooks.json hooks",
    ".codex/hooks.json hooks",
    ".codex/config.toml hooks",
    ".gemini/settings.json hooks",
    ".devin/hooks.v1.json",
    ".devin/config.json hooks",
    ".windsurf/hooks.json hooks",
    ".github/hooks",
    ".kiro/hooks",
    ".opencode/plugins",
  ],
  permissions: [
    ".cursor/cli.json permissions",
    "opencode.json permission",
    "opencode.jsonc permission",
    ".gemini/settings.json tools",
    ".devin/config.json permissions",
    ".codex/rules",
    ".cursorignore",
    `${RULESYNC}/.aiignore`,
  ],
};

const GOOSE_PLUGINS = ".agents/plugins";

const OTHER_FORM = {
  hooks: {
    reason: "has hooks for another tool's events and payloads, which adopt does not convert",
    help: "That tool goes on running them. To give them to every tool, write them under `hooks`.",
  },
  permissions: {
    reason: "has rules that another tool matches in its own way, which adopt does not convert",
    help: "That tool goes on obeying them. To give them to every tool, write them under `permissions`.",
  },
};

/** `listed` are the files and folders that the config names for each key. */
export function findSettings(
  project: Project,
  plugins: readonly Plugin[],
  listed: (kind: SettingsKey) => string[],
): Settings[] {
  return SETTINGS_KEYS.flatMap((kind) => {
    const own = listed(kind).filter((file) => project.stat(file)?.isFile());
    const files = unique([
      ...own,
      ...usualFiles(project, kind),
      ...plugins.flatMap((plugin) => takenFromPlugin(project, kind, plugin, listed(kind))),
    ]);
    const native = files.flatMap((file): Settings | [] => {
      const names = namesOf(kind, entriesIn(project, kind, file));
      if (names.length === 0) return [];
      if (project.isIgnored(file) && !own.includes(file))
        return file === ".mcp.json" ? [] : project.leave(kind, file, IGNORED);
      return {
        kind,
        file,
        names,
        target: file.startsWith(COPIES) ? undefined : file.startsWith(".github/") ? "copilot" : "claude-code",
      };
    });
    if (!own.includes(LOCAL_SETTINGS) && entriesIn(project, kind, LOCAL_SETTINGS) !== undefined)
      project.leave(kind, LOCAL_SETTINGS, PERSONAL);
    if (kind === "mcpServers")
      return withLimitedLeft(project, [...native, ...convertedServers(project, native, own)], own);
    const others = leaveOtherTools(project, kind);
    return [...native, ...fromRulesync(project, kind)].filter(({ file, copy }) => {
      if (kind !== "hooks" || own.includes(file)) return true;
      const hooks: unknown = copy ? JSON.parse(copy[1]).hooks : entriesIn(project, kind, file);
      // Copilot runs Claude Code's own hooks with or without a build.
      const refusal = repeatedIn(
        project,
        others.filter((path) => file !== CLAUDE_SETTINGS || path !== ".github/hooks"),
        hooks,
      );
      if (refusal) project.leave(kind, file, refusal);
      return !refusal;
    });
  });
}

/** Gives the places where other tools have some of the user's own. */
function leaveOtherTools(project: Project, kind: "hooks" | "permissions"): string[] {
  const plugins = kind === "hooks" ? project.list(GOOSE_PLUGINS) : [];
  const places = [
    ...OF_OTHER_TOOLS[kind].map((place) => place.split(" ")),
    ...plugins.map(({ name }) => [`${GOOSE_PLUGINS}/${name}/hooks/hooks.json`, "hooks"]),
  ];
  return places.flatMap(([path = "", key]) => {
    const isUsers =
      key === undefined
        ? holdsUsersSettings(project, path)
        : usersPartOf(project, path, [key], settingsIn(project, kind, path)[key]);
    if (isUsers) project.leave(kind, path, OTHER_FORM[kind]);
    return isUsers ? path : [];
  });
}

/** A file into which a build put every entry is no more the user's than one that it wrote whole. */
function holdsUsersSettings(project: Project, path: string): boolean {
  if (project.stat(path)?.isDirectory() && project.realOf(path) === path)
    return project.list(path).some(({ name }) => holdsUsersSettings(project, `${path}/${name}`));
  if (!project.holdsUsersFiles(path)) return false;
  const read = path.endsWith(".json") ? project.json(path) : undefined;
  return !read || isRefusal(read) || usersPartOf(project, path, [], read.value) !== undefined;
}

function usualFiles(project: Project, kind: SettingsKey): string[] {
  if (kind !== "mcpServers") return [CLAUDE_SETTINGS, `${COPIES}/${kind}.json`];
  return [
    ".mcp.json",
    ".github/mcp.json",
    ...project.list(SERVER_COPIES).map(({ name }) => `${SERVER_COPIES}/${name}`),
  ];
}

/**
 * A plugin's hooks and servers run only for those who install it, and a build would run them for everyone. So they
 * are taken only from the plugin that is being adopted itself, and servers also from one that the project enables.
 */
function takenFromPlugin(project: Project, kind: SettingsKey, plugin: Plugin, listed: readonly string[]): string[] {
  const isEnabled = entriesOf(settingsIn(project, kind, CLAUDE_SETTINGS).enabledPlugins).some(
    ([id, isOn]) => isOn === true && id.startsWith(`${plugin.name}@`),
  );
  const twice = {
    reason: `belongs to a plugin that ${CLAUDE_SETTINGS} enables, so a build would make its hooks fire twice`,
    help: `To give them to every tool, disable the plugin there, and list the file under \`${kind}\`.`,
  };
  const unasked = {
    reason: "is for those who install its plugin, and a build would turn it on for the whole project",
    help: `If you want that, list it under \`${kind}\`.`,
  };
  const refusal = isEnabled ? kind === "hooks" && twice : plugin.folder !== "." && unasked;
  return filesOfPlugin(project, kind, plugin).flatMap((file) => {
    if (!refusal || isAmong(listed, file)) return file;
    return entriesIn(project, kind, file) === undefined ? [] : project.leave(kind, file, refusal);
  });
}

function filesOfPlugin(project: Project, kind: SettingsKey, { folder, manifests }: Plugin): string[] {
  if (kind === "permissions") return [];
  const usual = manifests.length > 0 ? [childOf(folder, kind === "hooks" ? "hooks/hooks.json" : ".mcp.json")] : [];
  const named = manifests.flatMap(({ file, value }) =>
    [value[kind] ?? []].flat().flatMap((item) => {
      const path = isMap(item) ? Object.keys(item).length > 0 && file : pathFrom(folder, item);
      if (!path || usual.includes(path)) return [];
      if (file.endsWith(CLAUDE_MANIFEST) || (kind === "mcpServers" && path !== file)) return path;
      const help = `To build them, put them under \`${kind}\` in Claude Code's format.`;
      return project.leave(kind, path, {
        reason: "is for another tool's plugin, or stands in a marketplace's entry",
        help,
      });
    }),
  );
  return [...usual, ...named];
}

function entriesIn(project: Project, kind: SettingsKey, file: string): unknown {
  const top = settingsIn(project, kind, file);
  // The file of a plugin may leave out the key around its entries.
  const isBare = !(kind in top) && !/(?:settings(?:\.local)?|plugin)\.json$/.test(file);
  return usersPartOf(
    project,
    file,
    [kind],
    isBare ? Object.fromEntries(entriesOf(top).filter(([, value]) => typeof value === "object")) : top[kind],
  );
}

function namesOf(kind: SettingsKey, value: unknown): string[] {
  return entriesOf(value).flatMap(([key, inner]) => {
    if (kind === "mcpServers" || !Array.isArray(inner)) return key;
    if (kind === "permissions") return inner.map((rule) => `${key} ${String(rule)}`);
    return inner.flatMap((group) => [Object(group).hooks].flat().map(() => key));
  });
}

function fromRulesync(project: Project, kind: "hooks" | "permissions"): Settings[] {
  const file = [`${RULESYNC}/${kind}.jsonc`, `${RULESYNC}/${kind}.json`].find((each) => project.has(each));
  if (file === undefined) return [];
  const generated = project.isIgnored(CLAUDE_SETTINGS) ? undefined : entriesIn(project, kind, CLAUDE_SETTINGS);
  const translate = kind === "hooks" ? rulesyncHooks : rulesyncPermissions;
  const { value, unkept } = translate(settingsIn(project, kind, file), generated);
  if (unkept.length > 0) {
    const reason = `has ${unique(unkept)
      .map((key) => `\`${key}\``)
      .join(", ")}, for which there is no counterpart`;
    project.leave(kind, file, { reason, help: "The rest is taken. Keep those in each tool's own settings." });
  }
  const [path, names] = [`${COPIES}/${kind}.json`, namesOf(kind, value)];
  const content: Loose = { [kind]: value };
  if (names.length === 0) return [];
  if (project.isIgnored(file)) return project.leave(kind, file, IGNORED);
  if (!project.has(path)) return [{ kind, file, names, copy: jsonFile(path, content) }];
  if (canonicalText(settingsIn(project, kind, path)) === canonicalText(content)) return [];
  const help = "If this file has the change, make it there too.";
  return project.leave(kind, file, { reason: `differs from its copy in ${path}`, help });
}
