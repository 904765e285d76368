import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { ResolvedConfig } from "vite";
import {
  type BuildResult,
  formatAdvice,
  printable,
  type TeamOptions,
  unheard,
  type WatchEvent,
  type Watcher,
  type WatchOptions,
} from "../engine/index.ts";
import { faultInOptions } from "../engine/support/option-kinds.ts";
import { type LocatedError, unlocated } from "./errors.ts";
import { HostedTeam } from "./hosted-team.ts";
import { ListFilter } from "./list-filter.ts";
import { VirtualModules } from "./modules.ts";
import type { SkillkilnOptions } from "./options.ts";
import { folderHolds, publishedByVite } from "./public-files.ts";
import { TypesWriter } from "./types-writer.ts";

export interface ProjectListener {
  /** Called at once, before any watcher can hear of these files. */
  onWritten?(paths: readonly string[]): void;
  /** `modules` are the resolved ids of the virtual modules that are now out of date. */
  onUpdate(modules: readonly string[]): void | Promise<void>;
}

/** The teams of one Vite config, however many environments it has. */
export class Project {
  readonly config: ResolvedConfig;
  readonly options: SkillkilnOptions;
  readonly teams: readonly HostedTeam[];
  readonly modules: VirtualModules;
  readonly lists: ListFilter;
  /** Hears of each build of each team, once the team has taken it in. */
  afterBuild: ((hosted: HostedTeam, event: WatchEvent) => Promise<void>) | undefined;
  readonly #owned: { close(): unknown }[] = [];
  readonly #watchers: Watcher[] = [];
  readonly #types: TypesWriter | undefined;
  #queue: Promise<void> = Promise.resolve();
  #isWatching = false;
  #hasStarted = false;

  constructor(config: ResolvedConfig, options: SkillkilnOptions) {
    this.config = config;
    this.options = options;
    const { root, logger } = config;
    this.teams = [options.config].flat().map((path) => new HostedTeam(this.teamOptions(path)));
    this.lists = new ListFilter(config);
    this.modules = new VirtualModules(this.teams, this.lists, () => this.#catchUp());
    // A framework such as Nuxt has Vite's root in a subfolder of the project, which is where its tsconfig.json looks.
    const isAbove = options.config === undefined && !folderHolds(root, (this.teams[0] as HostedTeam).team.root);
    const project = isAbove ? (packageAround(root) ?? root) : root;
    if (options.dts === false) return;
    this.#types = new TypesWriter(project, options.dts && resolve(root, options.dts), logger);
    this.own(this.#types);
  }

  teamOptions(config: string | undefined): TeamOptions {
    const { targets, outDir, customTargets, cache, strict, frozen, offline } = this.options;
    const { root, logger } = this.config;
    return {
      targets,
      outDir,
      customTargets,
      strict,
      frozen,
      offline,
      config,
      cwd: root,
      published: publishedByVite(this.config),
      cache: cache && cache.dir !== undefined ? { ...cache, dir: resolve(root, cache.dir) } : cache,
      onProgress: (message) => logger.info(`[skillkiln] ${message}`),
    };
  }

  get failure(): LocatedError | undefined {
    const broken = this.teams.find(({ ok }) => !ok);
    const fault = broken?.latest && this.#faultInOptions(broken.latest.result);
    if (broken) return fault === undefined ? broken.failure : unlocated(fault);
    const names = this.teams.flatMap(({ lastGood }) => lastGood?.name ?? []);
    const repeated = names.find((name, index) => names.indexOf(name) !== index);
    if (repeated === undefined) return undefined;
    return unlocated(`Two configs are named "${repeated}". Give each a \`name\` of its own.`);
  }

  /** Whether the latest build was refused because it would have published the prompts. */
  get isExposing(): boolean {
    return this.teams.some(({ latest }) => latest?.result.diagnostics.some(({ code }) => code === "published-output"));
  }

  async build(): Promise<void> {
    for (const hosted of this.teams) {
      const started = performance.now();
      const result = await hosted.team.build();
      await this.#take(hosted, { result, changed: [], milliseconds: performance.now() - started });
    }
    await this.modules.refresh();
  }

  /** Resolves after the first build. The files are written before any of the plugin's own work begins. */
  async watch(listener: ProjectListener, options?: WatchOptions): Promise<void> {
    const onError = (error: unknown) => this.config.logger.error(`[skillkiln] ${String(error)}`, { timestamp: true });
    this.#isWatching = true;
    for (const hosted of this.teams) {
      const onBuild = (event: WatchEvent) => {
        const { written, removed } = event.result.files;
        listener.onWritten?.([...written, ...removed].map((file) => hosted.pathOf(file)));
        const announce = async () => {
          await this.#take(hosted, event);
          if (this.#hasStarted) await listener.onUpdate(await this.modules.refresh());
        };
        this.#queue = this.#queue.then(announce).catch(onError);
      };
      const watcher = await hosted.team.watch({ onBuild, onError }, options);
      this.#watchers.push(watcher);
      this.own(watcher);
    }
    await this.#queue;
    this.#hasStarted = true;
  }

  /** Writes the types, if they have changed or are missing. */
  updateTypes(): void {
    const overviews = this.teams.flatMap(({ lastGood }) => lastGood ?? []);
    if (overviews.length < this.teams.length) return;
    // The first build has only just read the disk, and the types must be there when the server starts.
    const catchUp = async () => (this.#hasStarted ? this.#catchUp() : undefined);
    this.#types?.update(overviews, this.#isWatching ? catchUp : undefined);
  }

  /** Has it closed with the project. */
  own(resource: { close(): unknown }): void {
    this.#owned.push(resource);
  }

  async close(): Promise<void> {
    for (const resource of this.#owned) await resource.close();
    await this.#queue;
  }

  async #catchUp(): Promise<void> {
    for (const watcher of this.#watchers) await watcher.catchUp();
    await this.#queue;
  }

  async #take(hosted: HostedTeam, event: WatchEvent): Promise<void> {
    this.#log(hosted, event, hosted.latest?.result);
    await hosted.take(event);
    this.updateTypes();
    await this.afterBuild?.(hosted, event);
  }

  #faultInOptions({ diagnostics }: BuildResult): string | undefined {
    return faultInOptions(diagnostics, this.options);
  }

  #log(hosted: HostedTeam, { result, changed, milliseconds, held }: WatchEvent, before: BuildResult | undefined): void {
    const { logger, command } = this.config;
    const timestamp = command === "serve";
    if (result.override !== undefined && result.override !== before?.override)
      logger.info(`[skillkiln] Using the local override ${result.override}.`, { timestamp });
    const errors = result.diagnostics.filter(({ severity }) => severity === "error");
    const fresh = unheard(result.diagnostics, before?.diagnostics).filter(({ severity }) => severity !== "error");
    if (fresh.length > 0) logger.warn(hosted.format(fresh), { timestamp });
    // A build reports its failure by throwing.
    if (errors.length > 0 && command === "serve") {
      const fault = this.#faultInOptions(result);
      logger.error(fault === undefined ? hosted.format(errors) : `[skillkiln] ${fault}`, { timestamp });
    }
    const advice = formatAdvice({ ...result, diagnostics: [...errors, ...fresh] }).trim();
    if (advice) logger.warn(advice, { timestamp });
    if (held !== undefined) logger.warn(printable(`[skillkiln] ${held}`), { timestamp });

    const { written, removed } = result.files;
    if (written.length + removed.length === 0) return;
    const cause = changed.length === 0 ? "" : `${changed[0]}${changed.length > 1 ? " and others" : ""}: `;
    const outcome = `${written.length} written, ${removed.length} removed in ${Math.round(milliseconds)} ms`;
    logger.info(printable(`[skillkiln] ${cause}${outcome}`), { timestamp });
  }
}

function packageAround(folder: string): string | undefined {
  if (existsSync(join(folder, "package.json"))) return folder;
  return dirname(folder) === folder || existsSync(join(folder, ".git")) ? undefined : packageAround(dirname(folder));
}
