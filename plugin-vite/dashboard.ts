import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { relative } from "node:path";
import { text } from "node:stream/consumers";
import type { DevEnvironment } from "vite";
import { type Diagnostic, frameOf, type WatchEvent } from "../engine/index.ts";
import { pageOf } from "../viewer/page.ts";
import {
  keepingFlows,
  type LiveTeam,
  type SetupView,
  setupViewOf,
  type TeamShape,
  teamViewOf,
} from "../viewer/protocol.ts";
import { AgentTexts } from "./agent-texts.ts";
import { AS_LAST_SEEN, type HostedTeam } from "./hosted-team.ts";
import type { Project } from "./project.ts";
import { RebuildLog } from "./rebuild-log.ts";
import { runListOf, runOutlineOf, valuesOf } from "./run-feed.ts";
import { Scratch } from "./scratch.ts";
import { textOf } from "./text-of.ts";

export const DASHBOARD_PATH = "/__skillkiln";
const LARGEST_DRAFT = 16 * 1024 * 1024;
const LOOPBACK = /^(?:(?:::ffff:)?127\.|::1$)/;
const HEADERS = {
  "cache-control": "no-store",
  "x-content-type-options": "nosniff",
  "x-frame-options": "DENY",
  "cross-origin-resource-policy": "same-origin",
};

/** What the dashboard keeps of one team between builds. */
interface Memory {
  readonly texts: AgentTexts;
  readonly rebuilds: RebuildLog;
  /** As it was last drawn, or would have been. */
  shape?: TeamShape;
  setup?: SetupView;
}

/** The page, and the endpoints that feed it. Vite has checked the Host header by the time it is asked. */
export class Dashboard {
  readonly #project: Project;
  readonly #scratch: Scratch;
  readonly #memories: ReadonlyMap<HostedTeam, Memory>;
  /** Changes with every build, and with a restart. Open pages ask for it, to know when to ask for the rest. */
  #latest = randomUUID();

  constructor(project: Project, client: DevEnvironment) {
    this.#scratch = new Scratch(project, client);
    this.#project = project;
    this.#memories = new Map(
      project.teams.map((hosted) => [hosted, { texts: new AgentTexts(hosted), rebuilds: new RebuildLog() }]),
    );
  }

  async take(hosted: HostedTeam, event: WatchEvent): Promise<void> {
    const memory = this.#memories.get(hosted) as Memory;
    memory.rebuilds.add(event);
    const errors = event.result.diagnostics.filter(({ severity }) => severity === "error").slice(0, 1);
    const now = teamViewOf(hosted.overview, errors, (each) => ({ ...each, frame: "" }));
    memory.shape = keepingFlows(now, memory.shape).team;
    await memory.texts.update();
    this.#latest = randomUUID();
  }

  close(): void {
    this.#scratch.stop();
  }

  handle(request: IncomingMessage, response: ServerResponse): void {
    this.#route(request, response).catch((error: unknown) => send(response, 500, "text/plain", String(error)));
  }

  async #route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { pathname, searchParams } = new URL(`http://dashboard${request.url}`);
    const refuse = (status: number, reason: string) => send(response, status, "text/plain", reason);
    const json = (value: unknown) => send(response, 200, "application/json", JSON.stringify(value ?? null));
    const route = `${request.method} ${pathname}`;

    // With `--host`, the whole network could otherwise read the prompts, the config and the runs.
    if (this.#project.options.dashboard !== true && !LOOPBACK.test(request.socket.remoteAddress ?? ""))
      return refuse(403, "The dashboard answers only this machine. To open it to others, set `dashboard: true`.");
    // The page holds nothing of the team, so a link from anywhere may lead to it.
    if (route === "GET /") return send(response, 200, "text/html", pageOf({ api: `${DASHBOARD_PATH}/api` }));
    if (!isSameOrigin(request)) return refuse(403, "The dashboard answers only its own page.");
    const { teams } = this.#project;
    if (route === "GET /api/events") return json({ latest: this.#latest, teams: teams.length });
    const hosted = teams[Number(searchParams.get("team"))];
    const memory = hosted && this.#memories.get(hosted);
    if (!hosted || !memory) return refuse(404, "There is no such team.");

    switch (route) {
      case "GET /api/team":
        return json(this.#describe(hosted, memory));
      case "GET /api/agent":
        return json(await memory.texts.of(searchParams.get("name") ?? ""));
      case "GET /api/setup":
        memory.setup = setupViewOf(await hosted.team.setup(AS_LAST_SEEN), memory.setup);
        return json(memory.setup);
      case "GET /api/rebuild":
        return json(memory.rebuilds.find(Number(searchParams.get("id"))));
      case "GET /api/runs":
        return json(await runListOf(hosted.team, searchParams.get("known")));
      case "GET /api/run":
        return json(await runOutlineOf(hosted.team, searchParams.get("id") ?? "", searchParams.get("known")));
      case "GET /api/values":
        return json(await valuesOf(hosted.team, searchParams.get("id") ?? "", searchParams.get("ticket")));
      case "GET /api/config":
        // If it cannot be read, the team's own diagnostics say why.
        return json(textOf(hosted.configPath) ?? "");
      case "POST /api/draft": {
        if (!(Number(request.headers["content-length"]) <= LARGEST_DRAFT))
          return refuse(413, "A draft must state its length, which is at most 16 MiB.");
        const hidden = searchParams.get("override") === "off" ? hosted.override : undefined;
        return json(await this.#scratch.check(hosted, await text(request), hidden));
      }
      default:
        return refuse(404, "There is no such page.");
    }
  }

  #describe(hosted: HostedTeam, { shape, rebuilds }: Memory): LiveTeam {
    const { team, latest, configPath, override } = hosted;
    const { teams, failure } = this.#project;
    const present = (each: Diagnostic) => ({ ...each, frame: frameOf(each, team.root) });
    return {
      ...teamViewOf(undefined, latest?.result.diagnostics ?? [], present),
      team: shape,
      configName: team.configName,
      configKey: configPath,
      override,
      teams: [...this.#memories].map(([each, memory]) => ({
        name: memory.shape?.name ?? relative(this.#project.config.root, each.configPath),
        isFailing: !each.ok,
      })),
      notice: latest?.held ?? (teams.every(({ ok }) => ok) ? failure?.message : undefined),
      rebuilds: rebuilds.summaries,
    };
  }
}

/** Vite's own CORS rule lets in every port of localhost, which is too wide for prompts. */
function isSameOrigin({ headers }: IncomingMessage): boolean {
  const site = headers["sec-fetch-site"];
  if (site !== undefined) return site === "same-origin" || site === "none";
  const { origin } = headers;
  return origin === undefined || (URL.canParse(origin) && new URL(origin).host === headers.host);
}

function send(response: ServerResponse, status: number, type: string, body: string): void {
  response.writeHead(status, { ...HEADERS, "content-type": `${type}; charset=utf-8` }).end(body);
}
