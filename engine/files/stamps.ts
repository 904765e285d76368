// Every build loads this file, so it imports nothing heavy.
import type { Stats } from "node:fs";
import { crc32 } from "node:zlib";
import { groupBy } from "../support/collections.ts";
import { argumentOf, type Id } from "../support/ids.ts";
import { realPathOf, statOf } from "./disk.ts";
import { REAL_PATH } from "./ids.ts";

const FIELDS = 4;
const MISSING = -1;
// In the place of a size, for a stamp that watches only where a path leads.
const PLACE_ONLY = -2;
const UNTRUSTED = Number.NaN;
const MOST_INODE_SEARCHES = 16;

// A second save within one tick of the file system's clock leaves the stamp as it was.
const FINE_TICK_MS = 25;
const COARSE_TICK_MS = 2100;

function isTrustworthy(id: Id, stats: Stats | undefined): boolean {
  if (!stats || REAL_PATH.has(id)) return true;
  return stats.ctimeMs + (stats.ctimeMs % 1000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS) < Date.now();
}

/**
 * Size, times and inode of files as they were when we last knew their content. They spare hashing, and only that.
 */
export class Stamps {
  readonly #root: string;
  #ids: Id[];
  #values: Float64Array;
  #positions: Map<Id, number> | undefined;

  constructor(root: string, ids: Id[] = [], values: Float64Array = new Float64Array(64 * FIELDS)) {
    this.#root = `${root}/`;
    this.#ids = ids;
    this.#values = values;
  }

  get ids(): readonly Id[] {
    return this.#ids;
  }

  get values(): Float64Array {
    return this.#values.subarray(0, this.#ids.length * FIELDS);
  }

  /** Looks at the disk, and stops trusting what differs. With `only`, all other stamps are taken as they are. */
  changed(only?: Iterable<Id>): Id[] {
    const changed: Id[] = [];
    const ids = this.#ids;
    const values = this.#values;
    const check = (position: number) => {
      const id = ids[position] as Id;
      const stats = statOf(this.#root + argumentOf(id));
      const at = position * FIELDS;
      const same = !stats
        ? values[at] === MISSING
        : values[at + 3] === stats.ino &&
          (values[at] === PLACE_ONLY
            ? values[at + 1] === this.#placeOf(id)
            : values[at] === stats.size && values[at + 1] === stats.mtimeMs && values[at + 2] === stats.ctimeMs);
      if (same) return;
      values[at] = UNTRUSTED;
      changed.push(id);
    };
    if (!only) for (let position = 0; position < ids.length; position++) check(position);
    for (const id of only ?? []) {
      const position = this.#index().get(id);
      if (position !== undefined) check(position);
    }
    return changed;
  }

  isTrusted(id: Id): boolean {
    const position = this.#index().get(id);
    return position !== undefined && !Number.isNaN(this.#values[position * FIELDS]);
  }

  /** Call it before reading the content. One that changed too recently is not trusted, and so is read again. */
  take(id: Id): Stats | undefined {
    const stats = statOf(this.#root + argumentOf(id));
    this.#set(id, stats, isTrustworthy(id, stats));
    return stats;
  }

  /**
   * Like `take`, for a file whose content has yet to be verified. The stamp is not trusted until `confirm` is called,
   * so work that fails half-way cannot leave a stamp that vouches for a file it never compared. A caller that has
   * just looked at the file may pass its `stats`.
   */
  observe(id: Id, stats = statOf(this.#root + argumentOf(id))): { stats: Stats | undefined; confirm: () => void } {
    const trusted = isTrustworthy(id, stats);
    this.#set(id, stats, false);
    return { stats, confirm: () => this.#set(id, stats, trusted) };
  }

  /** Whether anything was there when it was last looked at. */
  isPresent(id: Id): boolean {
    return (this.inodeOf(id) ?? MISSING) !== MISSING;
  }

  /** The inode that the file had when it was last looked at. */
  inodeOf(id: Id): number | undefined {
    const position = this.#index().get(id);
    return position === undefined ? undefined : this.#values[position * FIELDS + 3];
  }

  /**
   * For a file that we have just written. This could miss an edit in the same instant, but a file is always read
   * before it is replaced.
   */
  takeWritten(id: Id): void {
    const stats = statOf(this.#root + argumentOf(id));
    this.#set(id, stats, !stats || stats.ctimeMs % 1000 !== 0);
  }

  distrust(id: Id): void {
    this.#set(id, undefined, false);
  }

  /** Finds the ids with an inode. A save asks for one or two, and only many questions are worth an index. */
  inodeFinder(): (inode: number) => readonly Id[] {
    let asked = 0;
    let index: Map<number | undefined, Id[]> | undefined;
    return (inode) => {
      const { ids, values } = this;
      if (++asked > MOST_INODE_SEARCHES)
        return (index ??= groupBy(ids, (_, position) => values[position * FIELDS + 3])).get(inode) ?? [];
      const found: Id[] = [];
      for (let at = values.indexOf(inode); at !== -1; at = values.indexOf(inode, at + 1))
        if (at % FIELDS === 3) found.push(ids[(at - 3) / FIELDS] as Id);
      return found;
    };
  }

  retain(keep: (id: Id) => boolean): void {
    const index = this.#index();
    for (let position = this.#ids.length - 1; position >= 0; position--) {
      const id = this.#ids[position] as Id;
      if (keep(id)) continue;
      const last = this.#ids.pop() as Id;
      index.delete(id);
      if (last === id) continue;
      this.#ids[position] = last;
      index.set(last, position);
      this.#values.copyWithin(position * FIELDS, this.#ids.length * FIELDS, (this.#ids.length + 1) * FIELDS);
    }
  }

  #set(id: Id, stats: Stats | undefined, trusted: boolean): void {
    const index = this.#index();
    let position = index.get(id);
    if (position === undefined) {
      position = this.#ids.push(id) - 1;
      index.set(id, position);
      if (this.#values.length < this.#ids.length * FIELDS) {
        const larger = new Float64Array(this.#ids.length * FIELDS * 2);
        larger.set(this.#values);
        this.#values = larger;
      }
    }
    const at = position * FIELDS;
    this.#values[at] = !trusted ? UNTRUSTED : !stats ? MISSING : REAL_PATH.has(id) ? PLACE_ONLY : stats.size;
    this.#values[at + 1] = this.#values[at] === PLACE_ONLY ? this.#placeOf(id) : (stats?.mtimeMs ?? 0);
    this.#values[at + 2] = stats?.ctimeMs ?? 0;
    this.#values[at + 3] = stats?.ino ?? MISSING;
  }

  /** The inode would not do: a folder that is moved, and linked to from its old place, keeps it. */
  #placeOf(id: Id): number {
    return crc32(realPathOf(this.#root + argumentOf(id)));
  }

  #index(): Map<Id, number> {
    if (!this.#positions) {
      const positions = new Map<Id, number>();
      for (let position = 0; position < this.#ids.length; position++)
        positions.set(this.#ids[position] as Id, position);
      this.#positions = positions;
    }
    return this.#positions;
  }
}
