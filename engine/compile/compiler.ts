import { deletedRootReader } from "../files/deleted-root.ts";
import { statOf } from "../files/disk.ts";
import { diskReader } from "../files/disk-reader.ts";
import { draftReader } from "../files/draft-reader.ts";
import { FILE } from "../files/ids.ts";
import type { Reader } from "../files/reader.ts";
import { Stamps } from "../files/stamps.ts";
import { TrackedFiles } from "../files/tracked-files.ts";
import { Graph } from "../graph/graph.ts";
import { untilReady } from "../graph/suspend.ts";
import type { OutputRoot } from "../output/output-root.ts";
import type { FetchOptions } from "../sources/fetched-sources.ts";
import type { Finding } from "../support/diagnostic.ts";
import { type Id, kindNameOf } from "../support/ids.ts";
import { LOCKFILE_NAME } from "../support/names.ts";
import { Analyzer } from "./analyzer.ts";
import type { PlacedTarget } from "./choose-targets.ts";
import type { CompilerOptions } from "./compiler-options.ts";
import { defineNodes, type Nodes } from "./nodes.ts";
import { type OutputFolders, outputFoldersOf } from "./output-folders.ts";
import { parseAhead } from "./parse-ahead.ts";
import { dependsOnPins, Pins } from "./pins.ts";

/**
 * A question for the graph, which may add findings of its own. It must have no side effects: if a node has to wait for
 * a module or a fetch, the query runs again from its start.
 */
export type Query<Value> = (compiler: Compiler, findings: Finding[]) => Value | undefined;

/** The kinds of inputs that change with the output folders, besides those that every pass probes again. */
const FROM_OUTPUT_FOLDERS = ["target", "own-places", "config-folder"];

/** One team's graph with its nodes, and the passes over it. It reads sources, and knows of no cache and no output on disk. */
export class Compiler {
  readonly options: CompilerOptions;
  readonly graph = new Graph<Finding>();
  readonly nodes: Nodes;
  readonly pins: Pins;
  readonly #analyzer: Analyzer;
  readonly #untracked: Reader;
  #outputFolders: OutputFolders;
  #otherOutputFolders: OutputFolders | undefined;

  /** Every source that is read gets a stamp in `stamps`. `stores` are where fetched sources are kept. */
  constructor(options: CompilerOptions, stamps: Stamps, stores: FetchOptions["stores"]) {
    const { root, draft } = options;
    const { graph } = this;
    this.options = options;
    this.#outputFolders = outputFoldersOf(options, undefined);
    this.#analyzer = new Analyzer(options.pool);

    const readerWith = (own: Stamps) =>
      draft
        ? draftReader(root, statOf(root) ? diskReader(root, own) : deletedRootReader(root), draft)
        : diskReader(root, own);
    // A stamp says that the graph has seen a file as it is, so reads that bypass the graph get stamps of their own.
    this.#untracked = readerWith(new Stamps(root));
    const pins = new Pins(options, stores, () => this.untrackedText(LOCKFILE_NAME));
    this.pins = pins;
    const files = new TrackedFiles(graph, pins.over(readerWith(stamps)), (request) => pins.resolve(request));
    this.nodes = defineNodes(
      { graph, files, report: (finding) => graph.note(finding) },
      {
        team: options,
        stamps,
        reader: this.#untracked,
        outputFolders: () => this.#outputFolders,
        outputFoldersFor: (outDir) => this.#outputFoldersFor(outDir),
        analyzer: this.#analyzer,
        fetchAll: (requests) => pins.fetchAll(requests),
      },
    );
  }

  /** As the last pass found them. Before the first, they are those of a config with no `outDir`. */
  get outputFolders(): OutputFolders {
    return this.#outputFolders;
  }

  get outputRoot(): OutputRoot {
    return this.#outputFolders.outputRoot;
  }

  get targets(): ReadonlyMap<string, PlacedTarget> {
    return this.#outputFolders.targets;
  }

  /** Where git ignores the root config too, it is the whole project that is left out, and no source of it is special. */
  isProjectIgnored(): boolean {
    return this.nodes.isIgnoredFile(this.options.configName);
  }

  /** A file's text, without making it an input. */
  untrackedText(path: string): string | undefined {
    const content = this.#untracked.file(path);
    return content.kind === "file" ? content.bytes.toString() : undefined;
  }

  /** Has the next pass read these inputs again. */
  invalidate(changed: ReadonlySet<Id>): void {
    for (const id of changed) this.graph.invalidate(id);
    if (changed.has(FILE.of(LOCKFILE_NAME)) || this.pins.failed) this.resetPins();
  }

  /** Starts again from the lockfile, letting the given pins move. */
  resetPins(update?: true | readonly string[]): void {
    this.pins.reset(update);
    this.graph.invalidateAll(dependsOnPins);
  }

  /** `fromNothing` says that the query will compile the whole team, and that no earlier result is at hand. */
  async pass<Value>(
    query: Query<Value>,
    fromNothing = false,
  ): Promise<{ value: Value | undefined; findings: Finding[] }> {
    this.graph.startPass();
    this.nodes.forgetRendered();
    this.nodes.surveyAgain();
    try {
      if (fromNothing) await parseAhead(this.nodes, this.#analyzer, this.options, () => this.#settleOutputFolders());
      return await untilReady(() => {
        this.#settleOutputFolders();
        const findings: Finding[] = [];
        return { value: query(this, findings), findings };
      });
    } finally {
      this.#analyzer.stopThread();
    }
  }

  #outputFoldersFor(outDir: string | undefined): OutputFolders {
    if (outDir === this.#outputFolders.configured) return this.#outputFolders;
    if (!this.#otherOutputFolders || outDir !== this.#otherOutputFolders.configured)
      this.#otherOutputFolders = outputFoldersOf(this.options, outDir);
    return this.#otherOutputFolders;
  }

  /** The config's own nodes read no input that depends on the output folders, so none has been used in this pass. */
  #settleOutputFolders(): void {
    const outputFolders = this.#outputFoldersFor(this.nodes.outDir() ?? undefined);
    if (outputFolders === this.#outputFolders) return;
    this.#outputFolders = outputFolders;
    this.graph.invalidateAll((id) => FROM_OUTPUT_FOLDERS.includes(kindNameOf(id)));
  }
}
