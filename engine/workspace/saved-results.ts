import type { Digest } from "../../cache/digest.ts";
import type { Compiler } from "../compile/compiler.ts";
import { FILE } from "../files/ids.ts";
import { Pack } from "../graph/pack.ts";
import type { Id } from "../support/ids.ts";
import type { Checkout } from "./checkout.ts";
import { offerPacks, packIndexKey, sharePack } from "./shared-packs.ts";
import type { Stores } from "./stores.ts";

// Opening the store costs about as much as compiling this many files or nodes, so smaller changes go without it.
const FEWEST_CHANGES_WORTH_A_LOOKUP = 40;
const FEWEST_NODES_WORTH_SHARING = 200;

/** The cache's policy: when a graph takes results from the snapshot and the stores, and when it gives them its own. */
export class SavedResults {
  readonly #compiler: Compiler;
  readonly #checkout: Checkout;
  readonly #stores: Stores;
  #hasSnapshot: boolean;
  /** Whether there are earlier results to build on. Without a snapshot, that is unknown until the stores are asked. */
  #start: "unknown" | "cold" | "warm";

  /** Fills the compiler's graph from the checkout's snapshot. */
  constructor(compiler: Compiler, checkout: Checkout, stores: Stores) {
    this.#compiler = compiler;
    this.#checkout = checkout;
    this.#stores = stores;
    const saved = checkout.savedGraph();
    // A draft's files differ from the disk's whatever their stamps say.
    const isCurrent = (id: Id) => !checkout.options.draft && checkout.stamps.isTrusted(id);
    if (saved) compiler.graph.restore(new Pack(saved.pack), saved.patch && new Pack(saved.patch), isCurrent);
    this.#hasSnapshot = saved !== undefined;
    this.#start = saved ? "warm" : "unknown";
  }

  /** For a new checkout, or after a large change, offers the graph what other checkouts and machines have built. */
  async lookUp(changed: ReadonlySet<Id>): Promise<void> {
    const { cache, draft } = this.#checkout.options;
    if (!cache || draft || (this.#start !== "unknown" && !this.#differsWidely(changed))) return;
    const found = await offerPacks(this.#compiler.graph, this.#indexKey(), await this.#stores.open());
    if (this.#start !== "unknown") return;
    this.#start = found ? "warm" : "cold";
    // A checkout's first results are worth keeping however few they are, unless the local store has them already.
    if (found !== "local") this.#checkout.sharing.unshared = FEWEST_NODES_WORTH_SHARING;
  }

  /** Call it before compiling the whole team. Returns whether that starts from nothing. */
  beginWholeTeam(): boolean {
    const fromNothing = this.#start !== "warm";
    this.#start = "warm";
    return fromNothing;
  }

  /** Notes how much of the last pass no store has yet. */
  countUnshared(): void {
    const { computed, remote } = this.#compiler.graph.counts;
    const { sharing, uploadsTo } = this.#checkout;
    sharing.unshared += computed + remote;
    if (computed + remote > 0) sharing.uploadedTo = computed > 0 ? undefined : uploadsTo;
  }

  /** Keeps the graph of the build that just ended for later processes, and shares it if that is worth its cost. */
  async save(succeeded: boolean): Promise<void> {
    const { graph, nodes } = this.#compiler;
    const { sharing, uploadsTo, options } = this.#checkout;
    if (!options.cache) return;
    // The graph holds the config's values. Stamps alone still spare a build that has nothing to do.
    const isKept = !nodes.outline()?.holdsSecrets;
    const uploads = succeeded && uploadsTo !== undefined && sharing.uploadedTo !== uploadsTo;
    const isShared = isKept && (uploads || sharing.unshared >= FEWEST_NODES_WORTH_SHARING);
    const patch = isKept && !isShared ? graph.patch() : undefined;
    if (patch && this.#checkout.savePatch(patch)) return;
    const pack = isKept ? graph.pack() : Buffer.alloc(0);
    graph.markSaved();
    if (isShared) {
      const { local, remote } = await this.#stores.open();
      await sharePack(graph, nodes.targetIds, this.#indexKey(), pack, [local, uploads ? remote : undefined]);
      sharing.unshared = 0;
      if (uploads) sharing.uploadedTo = uploadsTo;
    }
    // A snapshot that replaces another takes about the same room, so only a checkout's first is accounted for.
    this.#hasSnapshot ||= await this.#stores.makeRoomFor(pack);
    if (this.#hasSnapshot) this.#checkout.save(pack, this.#stores.noteFailedWrite);
  }

  #indexKey(): Digest {
    const { configName } = this.#checkout.options;
    return packIndexKey(configName, this.#compiler.untrackedText(configName));
  }

  /** A branch switch changes the stamps of many files, but often the content of few. */
  #differsWidely(changed: ReadonlySet<Id>): boolean {
    if (changed.size < FEWEST_CHANGES_WORTH_A_LOOKUP) return false;
    let differing = 0;
    for (const id of changed) {
      if (FILE.has(id) && this.#compiler.graph.hasChanged(id) && ++differing >= FEWEST_CHANGES_WORTH_A_LOOKUP)
        return true;
    }
    return false;
  }
}
