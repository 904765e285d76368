// Every build loads this file, so it imports nothing heavy.
import { crc32 } from "node:zlib";
import { Stamps } from "../files/stamps.ts";
import { gitVariables } from "../repository/git-variables.ts";
import type { Id } from "../support/ids.ts";
import type { ResolvedOptions } from "./options.ts";
import { type LastOutcome, type Sharing, Snapshot, type SnapshotHead } from "./snapshot.ts";

/** What is known of one config's files on this disk: their stamps, and whether the last build still holds. */
export class Checkout {
  readonly options: ResolvedOptions;
  readonly stamps: Stamps;
  readonly sharing: Sharing;
  readonly #snapshot: Snapshot | undefined;
  readonly #savedPatch: Buffer | undefined;
  #lastOutcome: LastOutcome | undefined;
  #changes = new Set<Id>();

  constructor(options: ResolvedOptions) {
    this.options = options;
    this.#snapshot = options.cache && new Snapshot(options.cache.dir, options);
    const head = this.#snapshot?.readHead();
    this.#lastOutcome = head?.lastOutcome;
    this.#savedPatch = head?.patch;
    this.sharing = head?.sharing ?? { unshared: 0 };
    this.stamps = new Stamps(options.root, head?.ids as Id[] | undefined, head?.stamps);
  }

  /** The last build's outcome, if the graph's inputs and outputs are as it left them. Call `refresh` first. */
  get lastOutcome(): LastOutcome | undefined {
    const last = this.options.draft ? undefined : this.#lastOutcome;
    return last && last.request === this.#request() ? last : undefined;
  }

  /** Undefined says that the next build has work to do, whatever the stamps say. */
  remember(outcome: Omit<LastOutcome, "request"> | undefined): void {
    this.#lastOutcome = outcome && { ...outcome, request: this.#request() };
  }

  /** Checks the stamps against the disk, all of them or only some. Returns the ids of those that changed. */
  refresh(only?: Iterable<Id>): Id[] {
    const changed = this.stamps.changed(only);
    for (const id of changed) this.#changes.add(id);
    if (changed.length > 0) this.#lastOutcome = undefined;
    return changed;
  }

  takeChanges(): ReadonlySet<Id> {
    const changes = this.#changes;
    this.#changes = new Set();
    return changes;
  }

  savedGraph(): { pack: Buffer; patch: Buffer | undefined } | undefined {
    const pack = this.#snapshot?.readGraph();
    return pack && { pack, patch: this.#savedPatch };
  }

  /** The remote to which this machine uploads, without any credentials. */
  get uploadsTo(): string | undefined {
    const { cache, offline } = this.options;
    return cache?.remote?.canWrite && !offline ? cache.remote.url.replace(/(?<=\/\/).*@|\?.*/g, "") : undefined;
  }

  save(graph: Buffer, onFailure: (thrown: unknown) => void): void {
    this.#snapshot?.write(this.#head(), graph, onFailure);
  }

  /** False if the snapshot no longer has the graph that this is a patch for. */
  savePatch(patch: Buffer): boolean {
    return this.#snapshot?.writeHead({ ...this.#head(), patch }) ?? false;
  }

  #head(): SnapshotHead {
    const { ids, values } = this.stamps;
    return { ids, stamps: values, lastOutcome: this.#lastOutcome, sharing: this.sharing };
  }

  /**
   * What an outcome depends on besides files. A machine that gains a signing key, for one, now has results to upload.
   */
  #request(): string {
    const { targets, customTargets, cache, published, shared } = this.options;
    const codes = customTargets.map(({ code }) => code);
    return JSON.stringify([targets, codes, published, shared, this.uploadsTo, cache?.problem, crc32(gitVariables())]);
  }
}
