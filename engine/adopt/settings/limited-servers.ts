// A tool's settings can switch a server off, or some of its tools, away from the server's own entry.

import { AS_BEFORE, entriesOf, type Project } from "../project.ts";
import { type Settings, settingsIn } from "./model.ts";

type Limit = (settings: Record<string, unknown>, server: string) => boolean;

const lists = (value: unknown, server: string) => Array.isArray(value) && value.includes(server);

const inOpenCode: Limit = ({ tools, permission }, server) =>
  [...entriesOf(tools), ...entriesOf(permission)].some(
    ([pattern, value]) =>
      value !== true && value !== "allow" && [`${server}_`, `${server}*`].some((start) => pattern.startsWith(start)),
  );

const CLAUDE_SETTINGS = ".claude/settings.json";

const LIMITS: Record<string, Limit> = {
  [CLAUDE_SETTINGS]: ({ disabledMcpjsonServers }, server) => lists(disabledMcpjsonServers, server),
  ".gemini/settings.json"({ mcp }, server) {
    const { excluded, allowed } = Object(mcp) as Record<string, unknown>;
    return lists(excluded, server) || (Array.isArray(allowed) && !lists(allowed, server));
  },
  "opencode.json": inOpenCode,
  "opencode.jsonc": inOpenCode,
};

/** A build itself keeps from the other tools what Claude Code turns off in .mcp.json, so the rest of it can be taken. */
function leaveTurnedOff(project: Project, settings: Settings): void {
  const { disabledMcpjsonServers } = settingsIn(project, "mcpServers", CLAUDE_SETTINGS);
  const names = settings.names.filter((name) => !lists(disabledMcpjsonServers, name));
  // A build takes such a file for a plugin's, to which the project's settings do not apply.
  const isOfPlugin = JSON.stringify(settingsIn(project, "mcpServers", settings.file)).includes("CLAUDE_PLUGIN_ROOT");
  if (names.length === 0 || isOfPlugin) return;
  for (const name of settings.names.filter((each) => !names.includes(each)))
    project.leave("mcpServers", settings.file, {
      reason: `has the server "${name}", which ${CLAUDE_SETTINGS} turns off`,
      help: "No other tool gets it while it is off.",
    });
  Object.assign(settings, { names });
}

/** Leaves each source that has such a server, since the other tools would get it without that limit. */
export function withLimitedLeft(project: Project, found: Settings[], listed: readonly string[]): Settings[] {
  return found.map((settings) => {
    if (settings.refusal) return settings;
    if (settings.file === ".mcp.json" && !settings.original) leaveTurnedOff(project, settings);
    if (listed.includes(settings.file)) return settings;
    for (const [file, limits] of Object.entries(LIMITS)) {
      const server = settings.names.find((name) => limits(settingsIn(project, "mcpServers", file), name));
      if (server === undefined) continue;
      const reason = `has the server "${server}", which ${file} limits in a way that other tools would not get`;
      return Object.assign(settings, { refusal: { reason, help: AS_BEFORE } });
    }
    return settings;
  });
}
