// Every build loads this file, so it imports nothing heavy: the compiler comes in only when there is work for it.
import { resolve } from "node:path";
import type { Query } from "../compile/compiler.ts";
import { type Answer, type BuildOptions, type BuildResult, isOk } from "../compile/results.ts";
import { configIn } from "../files/disk.ts";
import { FILE, SEARCHED } from "../files/ids.ts";
import type { FlowOptions } from "../queries/flow.ts";
import type { Values } from "../run/program.ts";
import type { Id } from "../support/ids.ts";
import { CONFIG_NAMES } from "../support/names.ts";
import { orUndefined } from "../support/or-undefined.ts";
import { relativeTo } from "../support/paths.ts";
import type { Watchable, Watcher, WatchListener, WatchOptions } from "../watch/types.ts";
import type { Builder } from "./build.ts";
import { Checkout } from "./checkout.ts";
import { findsConfigByName, resolveOptions, type TeamOptions } from "./options.ts";
import type { Runs } from "./runs.ts";
import type { QueryOptions, Session } from "./session.ts";

export interface AskOptions {
  /** Takes the sources to be as the last call found them, which spares a look at every file. */
  readonly asLastSeen?: boolean;
}

/** One config with its incremental graph. Calls run one after another, and each sees the disk as it is then. */
export class Team {
  /** The root config's folder. All paths in results are relative to it. */
  readonly root: string;
  /** It follows a rename to another of the usual names, unless the options name the file. */
  configName: string;
  readonly #cwd: string;
  readonly #namesConfig: boolean;
  /** The files of which one is the config. None, if the options name it. */
  readonly #candidates: readonly Id[];
  #checkout: Checkout;
  #session: Session | undefined;
  #builder: Builder | undefined;
  #runs: Runs | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  /** False after a watcher's build, whose results are only in memory. */
  #isSaved = true;
  /** A query renews the stamps of the sources that it reads. After one, fresh stamps do not mean current outputs. */
  #wasAsked = false;

  constructor(options: TeamOptions = {}) {
    const resolved = resolveOptions(options);
    this.root = resolved.root;
    this.configName = resolved.configName;
    this.#cwd = resolved.cwd;
    this.#namesConfig = options.config !== undefined;
    this.#candidates = findsConfigByName(options) ? CONFIG_NAMES.map((name) => FILE.of(name)) : [];
    this.#checkout = new Checkout(resolved);
  }

  /** Brings the outputs up to date, or with `check` only says whether they are. */
  build(options: BuildOptions = {}): Promise<BuildResult> {
    if (this.#checkout.options.draft && !options.check) throw new Error("A draft cannot be written");
    return this.#inTurn(() => {
      if (!this.#followConfig()) this.#checkout.refresh();
      return this.#build(options, false);
    });
  }

  /** Builds, then builds again after every change to a source. */
  async watch(listener: WatchListener, options: WatchOptions = {}): Promise<Watcher> {
    const { startWatching } = await import("../watch/watcher.ts");
    const watchable: Watchable = {
      root: this.root,
      // A watcher need not hear of every new file in the project. Its last build looks at those folders again.
      stampIds: () => [...this.#checkout.stamps.ids.filter((id) => !SEARCHED.has(id)), ...this.#candidates],
      build: ({ isHeld }) => this.build({ ...options, isHeld }),
      warmUp: () => this.#inTurn(async () => (await this.#open()).warmUp()),
      changedAmong: (ids) => this.#inTurn(async () => this.#checkout.refresh(ids)),
      rebuild: (ids, { always, isHeld, isQuiet }) =>
        this.#inTurn(async () => {
          // The save of another source may come while an editor has moved the config aside for a moment.
          const mayBeRenamed = ids.length === 0 || this.#candidates.some((id) => ids.includes(id));
          const changed =
            mayBeRenamed && this.#followConfig() ? [FILE.of(this.configName)] : this.#checkout.refresh(ids);
          if (this.#wasAsked || always) this.#checkout.remember(undefined);
          else if (changed.length === 0) return undefined;
          const result = await this.#build({ ...options, isHeld }, true);
          if (isQuiet) await this.#session?.warmUp();
          return { changed, result };
        }),
    };
    return startWatching(listener, watchable, options.poll);
  }

  /** Every check of a build, and hints besides. It writes nothing. */
  async validate() {
    const { validate } = await import("../queries/validate.ts");
    return this.#ask(validate, { wholeTeam: true, withHints: true });
  }

  /** The skills, agents, state and flow that the config declares. */
  async list() {
    return this.#ask((await import("../queries/listing.ts")).listing);
  }

  /** The team's agents, flow and state types, without any skill's text. */
  async overview(options?: AskOptions) {
    return this.#ask((await import("../queries/overview.ts")).overview, options);
  }

  /** Prompts and settings for an agent SDK: those of the named agents, or all. */
  async agents(names?: readonly string[], options?: AskOptions) {
    return this.#ask((await import("../queries/agents.ts")).agents(names), options);
  }

  /** The texts of the shipped skills, the commands and the rules: those with these ids, such as `rules/style`, or all. */
  async texts(ids?: readonly string[], options?: AskOptions) {
    return this.#ask((await import("../queries/texts.ts")).texts(ids), options);
  }

  /** Fails if a private value is in one of these, such as `agents/engineer`, `rules/style`, or `team` for the overview and the programs. */
  async publishable(ids: readonly string[], options?: AskOptions) {
    return this.#ask((await import("../queries/publishable.ts")).publishable(ids), options);
  }

  /** An agent's prompt in sections, each with its source and its tokens. */
  async anatomy(name: string, options?: AskOptions) {
    return this.#ask((await import("../queries/agents.ts")).anatomy(name), options);
  }

  /** The files that hold each agent's text, for each target. */
  async agentFiles(options?: AskOptions) {
    return this.#ask((await import("../queries/agent-files.ts")).agentFiles, options);
  }

  /** Tokens per agent and per skill. */
  async stats() {
    return this.#ask((await import("../queries/stats.ts")).stats, { savedAs: "stats" });
  }

  /** Every artifact against every tool: its file, its losses, and the tokens that it adds to every conversation. */
  async setup(options?: AskOptions) {
    return this.#ask((await import("../queries/setup.ts")).setup, { ...options, savedAs: "setup" });
  }

  /** What an output is made from and why it was last built, or which outputs a source goes into. */
  async why(file: string) {
    return this.#ask((await import("../queries/why.ts")).why(this.#fromRoot(file)), { wholeTeam: true });
  }

  /** The agents and files that differ from a git base, and why. Without `config`, of every team under `cwd`. */
  async affected(base: string) {
    const [{ affected }, { teamAccess }] = await Promise.all([
      import("../affected/index.ts"),
      import("./team-access.ts"),
    ]);
    const { options } = this.#checkout;
    const teams = teamAccess({ ...options, pool: options.pool ?? new Map() });
    return affected(base, teams, { ...options, isNamed: this.#namesConfig });
  }

  /** The flows as one Mermaid diagram, also when they have faults. */
  async mermaid(options: FlowOptions = {}) {
    return this.#ask((await import("../queries/flow.ts")).mermaid(options));
  }

  /** Each flow's run plan: stages, agent counts and caps. */
  async plan(options: FlowOptions = {}) {
    return this.#ask((await import("../queries/flow.ts")).runPlan(options));
  }

  /** Walks the flows with the scripted results in a YAML file. */
  async simulate(script: string, options: FlowOptions = {}) {
    return this.#ask((await import("../queries/flow.ts")).simulate(this.#fromRoot(script), options));
  }

  /** A flow as `skillkiln/run` takes it: the named one, or the first. `State` is the type of its state. */
  async program<State = Values>(options: FlowOptions & AskOptions = {}) {
    return this.#ask((await import("../queries/programs.ts")).program<State>(options), options);
  }

  /** The project's saved runs, newest first. */
  async runs(options?: AskOptions) {
    return (await this.#openRuns()).list(this.#knownOutputRoot(options));
  }

  /** One run, by its id or as `latest`, with its report and each ticket's values. */
  async run(id: string, options?: AskOptions) {
    return (await this.#openRuns()).details(id, this.#knownOutputRoot(options));
  }

  /** A run that is over, as a script for `simulate`. */
  async scenario(id: string) {
    return (await this.#openRuns()).scenario(id);
  }

  /** The roles that these signals select. */
  async triage(signals: readonly string[], category?: string) {
    return this.#ask((await import("../queries/flow.ts")).triage(signals, category));
  }

  /** Moves the lockfile's pins: those of the named skills, or all. */
  async update(names: readonly string[] = []) {
    const { update } = await import("./update.ts");
    return this.#withSession((session) => update(session, names));
  }

  /** Lists a source under `skills.standalone` in the config, and pins it. A path is relative to `cwd`. */
  async add(source: string) {
    const { add } = await import("./add.ts");
    return this.#withSession((session) => add(session, source));
  }

  async #openRuns(): Promise<Runs> {
    const { Runs } = await import("./runs.ts");
    return (this.#runs ??= new Runs(this.#checkout.options, (query) => this.#ask(query)));
  }

  #knownOutputRoot({ asLastSeen }: AskOptions = {}): string | undefined {
    return asLastSeen ? this.#session?.compiler.outputRoot.folder : undefined;
  }

  #ask<Value>(query: Query<Value>, options?: AskOptions & QueryOptions): Promise<Answer<Value>> {
    return this.#withSession((session) => session.ask(query, options), options);
  }

  #withSession<T>(work: (session: Session) => Promise<T>, { asLastSeen }: AskOptions = {}): Promise<T> {
    return this.#inTurn(async () => {
      if ((!asLastSeen || !this.#session) && !this.#followConfig()) this.#checkout.refresh();
      this.#wasAsked = true;
      return work(await this.#open());
    });
  }

  /** Starts afresh, as a new process would, if the folder's config now has another name. Returns whether it did. */
  #followConfig(): boolean {
    const { options } = this.#checkout;
    const configName = this.#candidates.length > 0 && !options.draft && orUndefined(() => configIn(this.root));
    if (!configName || configName === options.configName) return false;
    this.configName = configName;
    this.#checkout = new Checkout({ ...options, configName });
    this.#checkout.refresh();
    this.#checkout.remember(undefined);
    [this.#session, this.#builder, this.#runs] = [undefined, undefined, undefined];
    return true;
  }

  async #build(options: BuildOptions, hot: boolean): Promise<BuildResult> {
    const { lastOutcome } = this.#checkout;
    if (lastOutcome && this.#isSaved) {
      const { diagnostics, files, nodes, override, acceptLoss } = lastOutcome;
      return {
        ok: isOk(diagnostics, this.#checkout.options.strict),
        diagnostics,
        files: { written: [], removed: [], unchanged: files },
        nodes: { computed: 0, local: nodes, remote: 0 },
        computed: [],
        ...(override && { override }),
        ...(acceptLoss && { acceptLoss }),
      };
    }
    this.#builder ??= new (await import("./build-entry.ts")).Builder(await this.#open());
    this.#isSaved = !hot;
    this.#wasAsked = false;
    return this.#builder.build(options, hot);
  }

  async #open(): Promise<Session> {
    this.#session ??= new (await import("./build-entry.ts")).Session(this.#checkout);
    return this.#session;
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => {});
    return result;
  }

  #fromRoot(path: string): string {
    return relativeTo(this.root, resolve(this.#cwd, path));
  }
}

export function openTeam(options?: TeamOptions): Team {
  return new Team(options);
}

/** One build, for callers that keep nothing in memory. */
export function build(options: TeamOptions & BuildOptions = {}): Promise<BuildResult> {
  return new Team(options).build(options);
}
