// Other tools' MCP servers in Claude Code's format.

import { jsonFile } from "../../init/new-files.ts";
import { canonicalText } from "../../support/canonical.ts";
import { isMap } from "../../support/collections.ts";
import { slugOf } from "../../support/names.ts";
import { IGNORED } from "../choose.ts";
import { keysOf } from "../content.ts";
import { COPIES } from "../copies.ts";
import { RULESYNC } from "../model.ts";
import { AS_BEFORE, entriesOf, type Loose, type Project } from "../project.ts";
import {
  inOneSpelling,
  placeholderIn,
  refusalOfLiteral,
  SPELLINGS,
  withBraces,
  withRelativePaths,
} from "../references.ts";
import { type Settings, settingsIn, usersPartOf } from "./model.ts";

export const SERVER_COPIES = `${COPIES}/mcp`;

interface ServerFile {
  readonly file: string;
  readonly target?: string;
  readonly key?: string;
  /** False if no build writes to it. */
  readonly isBuilt?: false;
  /** Its copy keeps `${workspaceFolder}`, which a build gives back to the tools that fill it in. */
  readonly keepsWorkspace?: true;
  /** The references that its tool fills in. By default, `${NAME}` and `${env:NAME}`. */
  readonly spelling?: RegExp;
  /** Gives its keys Claude Code's names. Those that it does not know stay. */
  readonly respell?: (server: Loose) => Loose;
}

function fromCodex({ env_vars, bearer_token_env_var: token, http_headers, env_http_headers, ...rest }: Loose): Loose {
  const reference = (name: unknown) => `\${${String(name)}}`;
  const passed = [env_vars ?? []].flat().map((name) => [name, reference(name)]);
  const named = entriesOf(env_http_headers).map(([header, name]) => [header, reference(name)]);
  const bearer = token === undefined ? {} : { Authorization: `Bearer ${reference(token)}` };
  return {
    ...rest,
    env: { ...Object.fromEntries(passed), ...Object(rest.env) },
    headers: { ...Object(http_headers), ...Object.fromEntries(named), ...bearer },
  };
}

function fromGemini(server: Loose): Loose {
  const { httpUrl, ...rest } = withBraces(server);
  const env = entriesOf(rest.env).map(([name, value]) => [name, String(value)]);
  return { ...rest, env: Object.fromEntries(env), ...(httpUrl !== undefined && { type: "http", url: httpUrl }) };
}

function fromOpenCode({ command: words, environment: env, ...rest }: Loose): Loose {
  const [command, ...args] = [words].flat();
  return { ...rest, command, args, env };
}

const SERVER_FILES: readonly ServerFile[] = [
  { file: `${RULESYNC}/mcp.jsonc`, isBuilt: false, keepsWorkspace: true, spelling: SPELLINGS.any },
  { file: `${RULESYNC}/mcp.json`, isBuilt: false, keepsWorkspace: true, spelling: SPELLINGS.any },
  // Where git ignores it, it is no source, and may be another generator's copy of one.
  { file: ".mcp.json", target: "claude-code" },
  { file: ".cursor/mcp.json", target: "cursor", keepsWorkspace: true },
  { file: ".roo/mcp.json", target: "roo-code", keepsWorkspace: true },
  { file: ".vscode/mcp.json", target: "copilot", key: "servers", isBuilt: false },
  { file: ".codex/config.toml", target: "codex", key: "mcp_servers", spelling: SPELLINGS.none, respell: fromCodex },
  { file: ".gemini/settings.json", target: "gemini", spelling: SPELLINGS.plain, respell: fromGemini },
  { file: "opencode.json", target: "opencode", key: "mcp", spelling: SPELLINGS.withoutDollar, respell: fromOpenCode },
  { file: "opencode.jsonc", target: "opencode", key: "mcp", spelling: SPELLINGS.withoutDollar, respell: fromOpenCode },
  { file: ".devin/mcp_config.json", target: "windsurf" },
  { file: ".kiro/settings/mcp.json", target: "kiro" },
  { file: ".junie/mcp/mcp.json", target: "junie", spelling: SPELLINGS.none },
];

const isEmpty = (value: unknown) => typeof value === "object" && Object.keys(value ?? {}).length === 0;

/** In one spelling, so that equal servers look equal. `others` are the keys that say more than that. */
function normalized(written: Loose): { server: Loose; others: string[] } {
  const { type, command, args, env, url, headers, ...rest } = inOneSpelling(written);
  const shape = command === undefined ? { type: type === "sse" ? type : "http", url, headers } : { command, args, env };
  const saysNothing = (key: string) =>
    key === "description" ||
    isEmpty(rest[key]) ||
    ["enabled true", "disabled false", "targets *"].includes(`${key} ${String(rest[key])}`);
  const others = keysOf(rest).filter((key) => !saysNothing(key));
  const server = Object.fromEntries(
    Object.entries(shape).filter(([, value]) => value !== undefined && !isEmpty(value)),
  );
  return { server, others };
}

/** `native` are the sources of servers that are in Claude Code's format already, and `listed` those of the config. */
export function convertedServers(project: Project, native: readonly Settings[], listed: readonly string[]): Settings[] {
  const known = new Map<string, { readonly settings: Settings; readonly server: Loose }>();
  for (const settings of native) {
    const top = settingsIn(project, "mcpServers", settings.file);
    for (const [name, server] of entriesOf(top.mcpServers ?? top))
      if (settings.names.includes(name) && isMap(server) && !known.has(name))
        known.set(name, { settings, server: normalized(server).server });
  }
  const paths = new Set(native.map(({ file }) => file));
  return SERVER_FILES.filter(({ file }) => !paths.has(file)).flatMap(
    ({ file, target, key = "mcpServers", spelling = SPELLINGS.afterDollar, respell, isBuilt, keepsWorkspace }) =>
      entriesOf(settingsIn(project, "mcpServers", file)[key]).flatMap(([name, value]): Settings | [] => {
        if (!isMap(value) || usersPartOf(project, file, [key, name], value) === undefined) return [];
        const found = {
          kind: "mcpServers",
          file,
          target,
          names: [name],
          original: isBuilt === false ? undefined : { pointer: [key, name], value },
        } as const;
        const { server: written, others } = normalized(respell?.(value) ?? value);
        // To a remote server, a relative path would mean nothing.
        const isKept = keepsWorkspace === true && written.command !== undefined;
        const asBuilt = (each: Loose) => (isKept ? each : withRelativePaths(each));
        const placeholder = placeholderIn(value, isKept || isBuilt === false);
        if (placeholder !== undefined) others.push(placeholder);
        if (others.length > 0) {
          const reason = `has the server "${name}" with ${others.join(", ")}, which a build could not write back`;
          return { ...found, refusal: { reason, help: AS_BEFORE } };
        }
        const [server, renamed] = [asBuilt(written), `${name}-${target ?? "rulesync"}`];
        const isTwin = (other: Loose | undefined) => other && canonicalText(asBuilt(other)) === canonicalText(server);
        const twin = [name, renamed].find((each) => isTwin(known.get(each)?.server));
        if (twin !== undefined) return { ...found, names: [twin], sameAs: known.get(twin)?.settings };
        if (project.isIgnored(file)) return { ...found, refusal: IGNORED };
        const refusal = refusalOfLiteral(name, value, spelling);
        if (refusal) return { ...found, refusal };
        const differsFrom = known.get(name)?.settings;
        const own = differsFrom ? renamed : name;
        const path = `${SERVER_COPIES}/${slugOf(own) || "server"}.json`;
        // A source that was adopted earlier has most likely been edited since, which makes no second server.
        if (paths.has(path) || project.has(path) || listed.includes(differsFrom?.file ?? "")) {
          const reason = `has the server "${name}", which differs from its source in ${differsFrom?.file ?? path}`;
          return { ...found, refusal: { reason, help: "Make the two agree, or delete one." } };
        }
        const settings = {
          ...found,
          names: [own],
          differsFrom,
          copy: jsonFile(path, { mcpServers: { [own]: server } }),
        };
        paths.add(path);
        known.set(own, { settings, server });
        return settings;
      }),
  );
}
