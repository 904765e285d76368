import { type Connect, normalizePath, type ViteDevServer } from "vite";
import { DASHBOARD_PATH, Dashboard } from "./dashboard.ts";
import { Overlay } from "./overlay.ts";
import type { Project, ProjectListener } from "./project.ts";
import { assetsOf, contentOf } from "./public-files.ts";
import { hideRuns } from "./runs-folder.ts";

/** Builds the teams, and keeps a dev server's modules, overlay and dashboard in step with them. */
export async function serve(server: ViteDevServer, project: Project): Promise<void> {
  server.middlewares.use(hideRuns);
  const dashboard =
    project.options.dashboard === false ? undefined : new Dashboard(project, server.environments.client);
  if (dashboard) {
    server.middlewares.use(DASHBOARD_PATH, (request, response) => dashboard.handle(request, response));
    project.own(dashboard);
    project.afterBuild = (hosted, event) => dashboard.take(hosted, event);
    announceDashboard(server);
  }
  if (project.options.assets) server.middlewares.use(assetServer(project));
  const overlay = new Overlay(server, project);
  if (server.config.server.watch === null) return project.build();

  const written = hideOwnWrites(server);
  server.watcher.on("unlink", () => project.updateTypes());
  const listener: ProjectListener = {
    onWritten: (paths) => paths.forEach((path) => written.add(path)),
    async onUpdate(modules) {
      overlay.update();
      await update(server, modules);
    },
  };
  await project.watch(listener, { poll: server.config.server.watch?.usePolling });
  const { failure, teams } = project;
  // A fault among the teams is not one of the diagnostics that were logged.
  if (failure && teams.every(({ ok }) => ok)) server.config.logger.error(`[skillkiln] ${failure.message}`);
}

async function update(server: ViteDevServer, ids: readonly string[]): Promise<void> {
  const isVitest = server.config.plugins.some(({ name }) => name.startsWith("vitest"));
  const { client } = server.environments;
  let isPageStale = false;
  for (const environment of Object.values(server.environments)) {
    const modules = ids.flatMap((id) => environment.moduleGraph.getModuleById(id) ?? []);
    isPageStale ||= modules.some(({ id }) => !client.moduleGraph.getModuleById(id as string));
    const neverRan = modules.some((module) => module.isSelfAccepting === undefined && !module.transformResult);
    for (const module of modules) environment.moduleGraph.invalidateModule(module);
    // An import that failed has stopped its importers too, and no update can start them.
    if (neverRan) environment.hot.send({ type: "full-reload" });
    else for (const module of modules) await environment.reloadModule(module);
  }
  // Where a framework renders the pages, only a reload shows what its server alone has imported.
  if (isPageStale && server.config.appType === "custom") client.hot.send({ type: "full-reload" });
  // Vitest reruns tests on the watcher's word alone.
  if (isVitest) for (const id of ids) server.watcher.emit("change", id);
}

/**
 * Vite reloads the page for some files whatever a plugin says, such as a skill's copied HTML or tsconfig.json, and its
 * `ignored` option is read too early to know the outputs. Those that the app imports are let through.
 */
function hideOwnWrites({ watcher, environments }: ViteDevServer): Set<string> {
  const written = new Set<string>();
  const isImported = (path: string) =>
    Object.values(environments).some(({ moduleGraph }) =>
      [...(moduleGraph.getModulesByFile(path) ?? [])].some(({ id }) => id !== null),
    );
  const emit = watcher.emit.bind(watcher);
  watcher.emit = (event: string, ...details: unknown[]) => {
    const path = ["add", "change", "unlink"].includes(event) ? normalizePath(details[0] as string) : "";
    return written.has(path) && !isImported(path) ? false : emit(event, ...details);
  };
  return written;
}

function assetServer(project: Project): Connect.NextHandleFunction {
  return (request, response, next) => {
    const path = request.url?.split("?")[0];
    const assets = path?.endsWith(".md") ? assetsOf(project) : [];
    const asset = Array.isArray(assets) && assets.find(({ fileName }) => project.config.base + fileName === path);
    if (!asset) return next();
    contentOf(asset).then((text) => {
      response.writeHead(text === undefined ? 503 : 200, { "content-type": "text/markdown; charset=utf-8" });
      response.end(text ?? project.failure?.message);
    }, next);
  };
}

function announceDashboard(server: ViteDevServer): void {
  const printUrls = server.printUrls.bind(server);
  server.printUrls = () => {
    printUrls();
    const base = server.resolvedUrls?.local[0] ?? server.resolvedUrls?.network[0];
    if (base) server.config.logger.info(`  ➜  Agents:  ${new URL(`${DASHBOARD_PATH}/`, base).href}`);
  };
}
