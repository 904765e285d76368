import type { McpServer } from "../../config/model.ts";
import type { TargetAgent } from "../target.ts";
import type { Fields } from "./yaml.ts";

/** The agent's MCP servers by name, each in a tool's own shape. */
export function mcpServersOf({ settings }: TargetAgent, reshape: (server: McpServer) => Fields): Fields | undefined {
  const servers = Object.entries(settings.mcpServers ?? {});
  return servers.length > 0 ? Object.fromEntries(servers.map(([name, server]) => [name, reshape(server)])) : undefined;
}
