import { Compiler, type Query } from "../compile/compiler.ts";
import { markdownModule } from "../compile/modules.ts";
import { type Answer, CACHE_WARNING, isOk } from "../compile/results.ts";
import { FILE } from "../files/ids.ts";
import { SourceChanged } from "../files/tracked-files.ts";
import { lazy, untilReady } from "../graph/suspend.ts";
import { acceptLossFor } from "../report/advice.ts";
import { type Finding, startOf, warning } from "../support/diagnostic.ts";
import type { Id } from "../support/ids.ts";
import { overrideFileOf } from "../support/names.ts";
import type { Checkout } from "./checkout.ts";
import { SavedAnswers } from "./saved-answers.ts";
import { SavedResults } from "./saved-results.ts";
import { Stores } from "./stores.ts";

const MOST_RESTARTS = 20;

const typesModule = lazy(() => Promise.all([import("../queries/overview.ts"), import("../app/module-types.ts")]));

export interface QueryOptions {
  /** The query compiles the whole team, so a second thread may be worth starting. */
  readonly wholeTeam?: boolean;
  readonly withHints?: boolean;
  /** The name under which its nodes are kept for later processes. */
  readonly savedAs?: string;
}

/** A compiler that is kept in step with one checkout's disk, and with the caches. */
export class Session {
  readonly checkout: Checkout;
  readonly compiler: Compiler;
  readonly savedResults: SavedResults;
  /** The types of Vite's modules, for a file. It is a node, so that a skill edit need not work them out again. */
  readonly moduleTypes: (file: string) => string | null;
  readonly #stores: Stores;
  readonly #savedAnswers: SavedAnswers;

  constructor(checkout: Checkout) {
    const { options, stamps } = checkout;
    this.checkout = checkout;
    this.#stores = new Stores(options.cache, options.offline || options.draft !== undefined);
    this.compiler = new Compiler(options, stamps, () => this.#stores.open());
    this.moduleTypes = this.compiler.graph.view("module-types", (file) => {
      const [{ overview }, { moduleTypesOf }] = typesModule();
      const team = overview(this.compiler, []);
      return team ? moduleTypesOf([team], () => this.compiler.nodes.wouldAdd(file)) : null;
    });
    this.savedResults = new SavedResults(this.compiler, checkout, this.#stores);
    this.#savedAnswers = new SavedAnswers(this.compiler, options, this.#stores);
  }

  /** Runs one pass, and gives its diagnostics with its answer. */
  async ask<Value>(query: Query<Value>, { wholeTeam, withHints, savedAs }: QueryOptions = {}): Promise<Answer<Value>> {
    const { nodes } = this.compiler;
    const { configName, strict } = this.checkout.options;
    await this.takeInChanges({ lookUp: true });
    const pass = () => this.restarting(() => this.pass(query, wholeTeam));
    const { value, findings } = await this.#savedAnswers.around(savedAs, pass);
    findings.push(...(await this.closeStores()).findings);
    const diagnostics = await this.restarting(() => untilReady(() => nodes.diagnostics(findings, withHints)));
    const override = overrideFileOf(configName, nodes.files);
    const losses = acceptLossFor(diagnostics, () => nodes.teamInfo().acceptLoss);
    nodes.forgetRendered();
    return { ok: isOk(diagnostics, strict), diagnostics, value, ...(override && { override }), ...losses };
  }

  /** Tells the graph which files the checkout has found changed. With `lookUp`, it may also ask the stores for results. */
  async takeInChanges({ lookUp }: { lookUp: boolean }): Promise<void> {
    const changed = this.checkout.takeChanges();
    this.compiler.invalidate(changed);
    if (lookUp) await this.savedResults.lookUp(changed);
  }

  pass<Value>(query: Query<Value>, wholeTeam = false) {
    return this.compiler.pass(query, wholeTeam && this.savedResults.beginWholeTeam());
  }

  /** Runs `work` again for as long as sources change under it. It must leave nothing half done when it throws. */
  async restarting<T>(work: () => Promise<T>): Promise<T> {
    for (let restarts = 0; ; restarts++) {
      try {
        return await work();
      } catch (thrown) {
        if (!(thrown instanceof SourceChanged)) throw thrown;
        if (restarts === MOST_RESTARTS) throw new Error(`${thrown.path} keeps changing while it is being read`);
        this.compiler.graph.invalidate(FILE.of(thrown.path));
        this.checkout.refresh();
        await this.takeInChanges({ lookUp: false });
      }
    }
  }

  /** Does ahead of time what would slow a watcher's next rebuild. Call it straight after a build. */
  async warmUp(): Promise<void> {
    this.compiler.graph.settle();
    await untilReady(markdownModule);
  }

  /** Drops the nodes, texts and stamps that the last pass did not need. `outputs` are stamps to keep besides. */
  forgetUnused(outputs: ReadonlySet<Id>): void {
    const { graph, nodes } = this.compiler;
    if (graph.collect()) nodes.files.retainTexts((path) => graph.has(FILE.of(path)));
    this.checkout.stamps.retain((id) => outputs.has(id) || graph.has(id));
  }

  async closeStores(): Promise<{ findings: Finding[]; remoteFailed: boolean }> {
    const { problems, remoteFailed } = await this.#stores.close();
    const help = "The result is the same without it, only slower.";
    const at = startOf(this.checkout.options.configName);
    return { findings: problems.map((message) => warning(at, { code: CACHE_WARNING, message, help })), remoteFailed };
  }
}
