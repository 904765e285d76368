// Each tool's place for MCP servers, and its spelling of `${NAME}`.
import type { McpServer } from "../../config/model.ts";
import { unique } from "../../support/collections.ts";
import { WORKSPACE } from "../../support/workspace-placeholder.ts";
import { REFERENCE, variablesIn, withReferencesExpanded } from "../kit/mcp.ts";
import type { Fields } from "../kit/yaml.ts";
import type { ServerSpec } from "./settings-spec.ts";

const unlessEmpty = <Value extends object>(value: Value) => (Object.keys(value).length > 0 ? value : undefined);

/** For a tool that has references, but no defaults in them. A local server with one looks them up as it starts. */
function respelt(server: McpServer, spell: (name: string) => string): McpServer | string {
  const text = JSON.stringify(server);
  const withDefault = [...text.matchAll(REFERENCE)].find(([, , fallback]) => fallback);
  if (!withDefault) return JSON.parse(text.replace(REFERENCE, (_, name: string) => spell(name))) as McpServer;
  if (server.command === undefined) return `it has no default for a variable, as in ${withDefault[0]}`;
  const launched = withReferencesExpanded(server, { expandsEnv: false });
  const passed = Object.fromEntries(variablesIn(server).map((name) => [name, spell(name)]));
  return { ...launched, env: { ...passed, ...launched.env } };
}

function spelling(spell: (name: string) => string, reshape: (server: McpServer) => Fields = (server) => server) {
  return (server: McpServer) => {
    const result = respelt(server, spell);
    return typeof result === "string" ? result : reshape(result);
  };
}

const withEnvPrefix = (name: string) => `\${env:${name}}`;
const inEditor = (name: string) => (`\${${name}}` === WORKSPACE ? WORKSPACE : withEnvPrefix(name));

/** For a tool that has no references. Its servers inherit its environment. */
function withoutReferences(server: McpServer): Fields | string {
  const [variable] = server.command === undefined ? variablesIn(server) : [];
  return variable ? `it leaves \${${variable}} as it is` : withReferencesExpanded(server, { expandsEnv: false });
}

/** Codex expands nothing. It passes on the variables that are listed, and takes whole headers from others. */
function codexServer(server: McpServer): Fields | string {
  const { type, command, url, headers = {} } = server;
  if (command !== undefined)
    return {
      ...withReferencesExpanded(server, { expandsEnv: false }),
      env_vars: unlessEmpty(unique(variablesIn(server))),
    };
  if (type === "sse") return "it has no server of type sse";
  if (variablesIn(url).length > 0) return `it leaves \${${variablesIn(url)[0]}} as it is in a URL`;
  const literal: [header: string, value: string][] = [];
  const named: [header: string, variable: string][] = [];
  let bearer: string | undefined;
  for (const [header, value] of Object.entries(headers)) {
    const [, scheme, variable] = /^(Bearer )?\$\{(\w+)(?::-)?\}$/i.exec(value) ?? [];
    if (variablesIn(value).length === 0) literal.push([header, value]);
    else if (variable && !scheme) named.push([header, variable]);
    else if (variable && header.toLowerCase() === "authorization") bearer = variable;
    else return `it takes only a whole header or a bearer token from a variable, and not a part of ${header}`;
  }
  return {
    url,
    bearer_token_env_var: bearer,
    http_headers: unlessEmpty(Object.fromEntries(literal)),
    env_http_headers: unlessEmpty(Object.fromEntries(named)),
  };
}

export const FOR_CODEX_IN_PLUGIN = "./.codex-plugin/mcp.json";

/** Only a server that starts in the plugin's folder can find a file there. */
function codexPluginServer(server: McpServer): Fields | string {
  const text = JSON.stringify(server);
  const inside = text.replaceAll("${CLAUDE_PLUGIN_ROOT}", ".");
  const shaped = codexServer(JSON.parse(inside) as McpServer);
  return typeof shaped === "string" || inside === text ? shaped : { ...shaped, cwd: "." };
}

/** OpenCode fills in its own placeholders anywhere in its config, and has no way to escape one. */
function opencodeServer(server: McpServer): Fields | string {
  const placeholder = /\{(?:file|env):[^}]*\}/.exec(JSON.stringify(server))?.[0];
  if (placeholder) return `it would replace the text ${placeholder} with what that names`;
  return spelling(
    (name) => `{env:${name}}`,
    ({ command, args = [], env, url, headers }) =>
      command === undefined
        ? { type: "remote", url, headers }
        : { type: "local", command: [command, ...args], environment: env },
  )(server);
}

const IN_PROJECT = {
  file: ".mcp.json",
  key: "mcpServers",
  scriptsIn: ".claude",
  notice:
    "A tool asks before it first starts a project's MCP servers, or starts them only in a folder that you have trusted.",
};
const { key, notice } = IN_PROJECT;

export const SERVERS: Readonly<Record<string, ServerSpec>> = {
  "claude-code": IN_PROJECT,
  copilot: { ...IN_PROJECT, displaces: ".github/mcp.json" },
  plugin: { file: "./.mcp.json", key, twin: { file: FOR_CODEX_IN_PLUGIN, title: "Codex", reshape: codexPluginServer } },
  codex: {
    file: ".codex/config.toml",
    key: "mcp_servers",
    reshape: codexServer,
    keeps: ["cwd", "startup_timeout_sec", "tool_timeout_sec", "enabled_tools", "disabled_tools"],
    notice,
  },
  cursor: {
    file: ".cursor/mcp.json",
    key,
    reshape: spelling(inEditor, (server) => ({ ...server, type: server.command && "stdio" })),
    fillsInWorkspace: true,
  },
  gemini: { file: ".gemini/settings.json", key, reshape: (server) => server, keeps: ["cwd", "timeout"], notice },
  opencode: {
    file: "opencode.json",
    key: "mcp",
    reshape: opencodeServer,
    keeps: ["timeout"],
  },
  windsurf: {
    file: ".devin/mcp_config.json",
    key,
    reshape: spelling(withEnvPrefix, (server) => ({ ...server, type: undefined })),
  },
  "roo-code": {
    file: ".roo/mcp.json",
    key,
    fillsInWorkspace: true,
    reshape: spelling(inEditor, (server) => ({
      ...server,
      type: server.type === "http" ? "streamable-http" : server.type,
    })),
    keeps: ["cwd"],
  },
  kiro: {
    file: ".kiro/settings/mcp.json",
    key,
    reshape: spelling(
      (name) => `\${${name}}`,
      (server) => ({ ...server, type: undefined }),
    ),
  },
  junie: { file: ".junie/mcp/mcp.json", key, reshape: (server) => withoutReferences({ ...server, type: undefined }) },
  goose: {
    file: ".agents/plugins/skillkiln/.mcp.json",
    isBesideHooks: true,
    key,
    reshape: (server) =>
      server.command === undefined ? "a project can give it only local servers" : withoutReferences(server),
    keeps: ["cwd"],
  },
};
