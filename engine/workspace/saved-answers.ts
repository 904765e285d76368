// A build's snapshot has only the nodes that the build needed. Counting tokens takes longer than a build, so a question
// that does so keeps its own nodes, and a later process takes each one whose sources are the same.
import type { Compiler } from "../compile/compiler.ts";
import { Pack } from "../graph/pack.ts";
import type { ResolvedOptions } from "./options.ts";
import { Snapshot } from "./snapshot.ts";
import type { Stores } from "./stores.ts";

export class SavedAnswers {
  readonly #compiler: Compiler;
  readonly #options: ResolvedOptions;
  readonly #stores: Stores;
  readonly #asked = new Set<string>();

  constructor(compiler: Compiler, options: ResolvedOptions, stores: Stores) {
    this.#compiler = compiler;
    this.#options = options;
    this.#stores = stores;
  }

  /** Runs a question's pass. Only its first reads and writes, since the graph has the nodes from then on. */
  async around<T>(question: string | undefined, pass: () => Promise<T>): Promise<T> {
    const { cache, draft, configName } = this.#options;
    if (question === undefined || !cache || draft || this.#asked.has(question)) return pass();
    this.#asked.add(question);
    const { graph, nodes } = this.#compiler;
    const snapshot = new Snapshot(cache.dir, { ...this.#options, configName: JSON.stringify([question, configName]) });
    const saved = snapshot.readHead() && snapshot.readGraph();
    if (saved) graph.offer(new Pack(saved), "local");
    const result = await pass();
    // The graph holds the config's values.
    if (graph.counts.computed === 0 || nodes.outline()?.holdsSecrets) return result;
    const pack = graph.pack();
    if (saved || (await this.#stores.makeRoomFor(pack)))
      snapshot.write({ ids: [], stamps: new Float64Array(), sharing: { unshared: 0 } }, pack);
    return result;
  }
}
