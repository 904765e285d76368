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

const LIMITS: Record<string, Limit> = {
  ".claude/settings.json": ({ disabledMcpjsonServers }, server) => lists(disabledMcpjsonServers, server),
  ".gemini/settings.json"({ mcp }, server) {
    const { excluded, allowed } = Object(mcp) as Record<string, unknown>;
    return lists(excluded, server) || (Array.isArray(allowed) && !lists(allowed, server));
  },
  "opencode.json": inOpenCode,
  "opencode.jsonc": inOpenCode,
};

/** Leaves each source that has such a server, since the other tools would get it without that limit. */
export function withLimitedLeft(project: Project, found: Settings[], listed: readonly string[]): Settings[] {
  return found.map((settings) => {
    if (settings.refusal || listed.includes(settings.file)) return settings;
    for (const [file, limits] of Object.entries(LIMITS)) {
      const server = settings.names.find((name) => limits(settingsIn(project, "mcpServers", file), name));
      if (server === undefined) continue;
      const reason = `has the server "${server}", which ${file} limits in a way that other tools would not get`;
      return Object.assign(settings, { refusal: { reason, help: AS_BEFORE } });
    }
    return settings;
  });
}
