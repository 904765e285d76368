// Keeps the cache folder within its bound. There is no lock: to a build that runs beside an eviction,
// a file that goes is a miss. Only files with our own names are touched, as the folder may hold other things.
import { appendFileSync, lstatSync, mkdirSync, readdirSync, rmdirSync, unlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isSnapshot, isStored, snapshotFolder, storeFolder, tallyPath } from "./layout.ts";
import type { CacheSettings } from "./settings.ts";

type Folder = Pick<CacheSettings, "dir" | "maxBytes">;

interface Usage {
  readonly files: number;
  readonly bytes: number;
}

export interface CacheStats extends Usage {
  readonly dir: string;
  readonly maxBytes: number;
  /** How many of the files are snapshots of a checkout. */
  readonly snapshots: number;
}

export interface Pruned {
  readonly removed: Usage;
  readonly kept: Usage;
  /** Files that were due to go but could not be deleted. */
  readonly failed: number;
}

interface CachedFile {
  readonly path: string;
  readonly bytes: number;
  readonly usedAt: number;
}

const BLOCK = 4096;
// Evicting more than is needed keeps evictions rare.
const SHARE_KEPT = 0.8;

export function cacheStats({ dir, maxBytes }: Folder): CacheStats {
  const snapshots = snapshotsIn(dir);
  return { dir, maxBytes, ...usageOf([...storedIn(dir), ...snapshots]), snapshots: snapshots.length };
}

/** Removes the least recently used files until at most `keepBytes` are left. */
export function pruneCache({ dir }: Folder, keepBytes: number): Pruned {
  const stored = new Set(storedIn(dir));
  const files = [...stored, ...snapshotsIn(dir)].sort((a, b) => a.usedAt - b.usedAt);
  const before = usageOf(files);
  const removed: CachedFile[] = [];
  let excess = before.bytes - keepBytes;
  let failed = 0;
  for (const file of files) {
    if (excess <= 0) break;
    if (!succeeds(() => unlinkSync(file.path)) && statOf(file.path)) {
      failed++;
      continue;
    }
    removed.push(file);
    excess -= file.bytes;
    if (stored.delete(file)) removeEmptyParents(file.path, storeFolder(dir));
  }
  succeeds(() => writeFileSync(tallyPath(dir), tallyOf(usageOf([...stored]).bytes)));
  const gone = usageOf(removed);
  return { removed: gone, kept: { files: before.files - gone.files, bytes: before.bytes - gone.bytes }, failed };
}

/**
 * Spares a walk of the folder on each write. Every writer appends one byte per stored block to a tally file,
 * so one stat gives the total, however many builds write at once. Each eviction recounts.
 */
export class SizeBound {
  readonly #folder: Folder;
  #snapshotBytes: number | undefined;

  constructor(folder: Folder) {
    this.#folder = folder;
  }

  /** Accounts for a file that is about to be written, unless it could never fit. */
  makeRoom(size: number): boolean {
    const { dir, maxBytes } = this.#folder;
    const bytes = inBlocks(size);
    if (bytes > maxBytes) return false;
    this.#snapshotBytes ??= usageOf(snapshotsIn(dir)).bytes;
    const tally = statOf(tallyPath(dir));
    if (!tally || tally.size * BLOCK + this.#snapshotBytes + bytes > maxBytes) {
      mkdirSync(dir, { recursive: true });
      pruneCache(this.#folder, Math.max(0, maxBytes * SHARE_KEPT - bytes));
      this.#snapshotBytes = undefined;
    }
    appendFileSync(tallyPath(dir), tallyOf(bytes));
    return true;
  }
}

function tallyOf(bytes: number): Buffer {
  return Buffer.alloc(bytes / BLOCK, ".");
}

function inBlocks(size: number): number {
  return Math.max(1, Math.ceil(size / BLOCK)) * BLOCK;
}

function usageOf(files: readonly CachedFile[]): Usage {
  return { files: files.length, bytes: files.reduce((sum, { bytes }) => sum + bytes, 0) };
}

function snapshotsIn(dir: string): CachedFile[] {
  return filesUnder(snapshotFolder(dir)).filter(({ path }) => isSnapshot(dir, path));
}

function storedIn(dir: string): CachedFile[] {
  return filesUnder(storeFolder(dir)).filter(({ path }) => isStored(dir, path));
}

function filesUnder(path: string): CachedFile[] {
  const stats = statOf(path);
  if (!stats) return [];
  if (!stats.isDirectory()) return [{ path, bytes: inBlocks(stats.size), usedAt: stats.mtimeMs }];
  return (orUndefined(() => readdirSync(path)) ?? []).flatMap((name) => filesUnder(join(path, name)));
}

function removeEmptyParents(path: string, top: string): void {
  const parent = dirname(path);
  if (parent.length > top.length && succeeds(() => rmdirSync(parent))) removeEmptyParents(parent, top);
}

function statOf(path: string) {
  return orUndefined(() => lstatSync(path));
}

function succeeds(action: () => void): boolean {
  return orUndefined(() => (action(), true)) ?? false;
}

function orUndefined<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
