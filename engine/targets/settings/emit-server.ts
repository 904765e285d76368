import { type ProjectServer, wordsOfServer } from "../../artifacts/mcp-server.ts";
import type { McpServer } from "../../config/model.ts";
import type { Output } from "../../output/outputs.ts";
import { withoutWorkspace } from "../../support/workspace-placeholder.ts";
import { fileThatTurnsHooksOff } from "../kit/hook-consent.ts";
import { runScriptAbove } from "../kit/script-above.ts";
import { CLAUDE_TARGETS } from "./claude-settings.ts";
import type { Emission } from "./emission.ts";
import { relocated } from "./scripts.ts";
import type { ServerSpec } from "./settings-spec.ts";

const COMMON_KEYS = ["type", "command", "args", "env", "url", "headers"];
/** These say nothing to any tool. */
const REMARKS = /^(?:description|x-.*|[$_/].*)$/;

export function emitServer(spec: ServerSpec, entry: ProjectServer, emission: Emission): Output[] {
  const place = emission.placeOf(entry, spec.file);
  if (entry.turnedOffBy) return turnedOff(entry.turnedOffBy, place, emission);
  if (place) return twinOf(spec, entry.name, entry.server, emission);
  // No tool has a variable for the project that it expands here, and each starts a server where it was started.
  const moved = relocated(wordsOfServer(entry.server), entry.scripts, emission, {
    root: ".",
    isShell: false,
    folder: spec.scriptsIn,
  });
  if (typeof moved === "string") return emission.lose(moved);
  const words = spec.fillsInWorkspace ? moved.words : moved.words.map(withoutWorkspace);
  const server = moved.checks.reduce(startedBy, withWords(entry.server, words));
  const value = shapeFor(spec, server, emission);
  if (typeof value === "string") return emission.lose(value);
  const settings = spec.isBesideHooks && fileThatTurnsHooksOff(emission.target, emission.context.project);
  if (settings) emission.lose(`${settings} turns off the plugin that has it`, { remedy: "Turn it on there." });
  if (spec.displaces && emission.context.project.ownTextOf(spec.displaces)) {
    const remedy = `Name ${spec.displaces} under \`mcpServers\` too, so that its servers are carried over.`;
    emission.say("stops reading a file for", `it reads ${spec.displaces} only while there is no ${spec.file}`, {
      remedy,
    });
  }
  return [
    emission.entry("key", spec.file, [spec.key, entry.name], value, spec.notice),
    ...twinOf(spec, entry.name, server, emission),
    ...moved.copies,
  ];
}

/** No tool is given such a server. Another that reads it in its `place` may start it all the same. */
function turnedOff(settings: string, place: string | undefined, emission: Emission): Output[] {
  if (!place) return emission.lose(`${settings} turns it off`);
  const remedy = `Take it out of ${place}.`;
  if (!CLAUDE_TARGETS.includes(emission.target))
    emission.say("may start", `it reads ${place}, and ${settings} turns the server off for Claude Code`, { remedy });
  return [];
}

function twinOf({ twin, key }: ServerSpec, name: string, server: McpServer, emission: Emission): Output[] {
  if (!twin) return [];
  const { command, args, env, type, url, headers } = server;
  const value = twin.reshape(command === undefined ? { type, url, headers } : { command, args, env });
  if (typeof value !== "string") return [emission.entry("key", twin.file, [key, name], value)];
  emission.say(`cannot give ${twin.title}`, value, { severity: "hint" });
  return [];
}

function withWords(server: McpServer, [command, ...rest]: readonly string[]): McpServer {
  if (command === undefined) return server;
  const args = server.args?.map(() => rest.shift() as string);
  const env = server.env && Object.fromEntries(Object.keys(server.env).map((name) => [name, rest.shift() as string]));
  return { ...server, command, args, env, cwd: rest.shift() };
}

/** The server behind a check of its package. One that has a folder of its own must look for that script above it. */
function startedBy(server: McpServer, check: string): McpServer {
  const start = server.cwd === undefined ? [`./${check}`] : ["-e", runScriptAbove(check)];
  return { ...server, command: "node", args: [...start, ".", server.command as string, ...(server.args ?? [])] };
}

function shapeFor({ reshape, keeps = [] }: ServerSpec, server: McpServer, emission: Emission) {
  const type = server.command === undefined ? (server.type ?? "http") : server.type;
  if (!reshape) return { ...server, type };
  if (server.disabled === true) return "it is disabled";
  if (!/^(?:stdio|(?:streamable-)?http|sse)$/.test(type ?? "stdio")) return `it has no server of type ${type}`;
  const { command, args, env, url, headers } = server;
  // A server's variables and folder do not say where the project is, so "." stands for it.
  const plain = JSON.stringify(
    command === undefined ? { type: type === "sse" ? type : "http", url, headers } : { command, args, env },
  );
  const shaped = reshape(JSON.parse(plain.replace(/\$\{CLAUDE_PROJECT_DIR(?::-[^}]*)?\}/g, ".")) as McpServer);
  if (typeof shaped === "string") return shaped;
  const others = Object.entries(server).filter(
    ([key, value]) => value !== undefined && value !== false && !COMMON_KEYS.includes(key) && !REMARKS.test(key),
  );
  const lost = others.map(([key]) => key).filter((key) => !keeps.includes(key));
  if (lost.length > 0) emission.say(`drops ${lost.join(", ")} of`, "it has no such setting");
  return { ...Object.fromEntries(others.filter(([key]) => keeps.includes(key))), ...shaped };
}
