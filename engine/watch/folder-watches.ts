// Watching libraries hold back or drop a second change within 50 ms, which is several rebuilds' time.
// So this watches folders directly, and leaves it to the stamps to say what really changed.

import { type FSWatcher, realpathSync, watch } from "node:fs";
import { basename, dirname, join } from "node:path";
import { statOf } from "../files/disk.ts";
import { FOLDER, isSourceId, SHARED_FOLDER } from "../files/ids.ts";
import { LinkFollower } from "../files/link-follower.ts";
import { argumentOf, type Id } from "../support/ids.ts";
import { orUndefined } from "../support/or-undefined.ts";

const isListing = (id: Id) => FOLDER.has(id) || SHARED_FOLDER.has(id);

interface Watched {
  readonly watcher: FSWatcher;
  readonly inode: number;
}

/** Watches the folders that hold a set of stamped paths. Folders, since editors save by renaming over the file. */
export class FolderWatches {
  readonly #root: string;
  readonly #onChange: (ids: readonly Id[], path: string) => void;
  readonly #watched = new Map<string, Watched>();
  /** Stamp ids by the absolute path whose change concerns them. */
  #concerns = new Map<string, Id[]>();
  /** Some folder could not be watched, so its changes are found only by looking. */
  incomplete = false;

  constructor(root: string, onChange: (ids: readonly Id[], path: string) => void) {
    this.#root = root;
    this.#onChange = onChange;
  }

  /** Returns whether it began to watch any folder, in which something may have happened unseen. */
  follow(ids: readonly Id[]): boolean {
    const concerns = new Map<string, Id[]>();
    const folders = new Map<string, number>();
    const watchAt = (folder: string): void => {
      if (folders.has(folder)) return;
      const stats = statOf(folder);
      const exists = stats?.isDirectory();
      if (stats && exists) folders.set(folder, stats.ino);
      // Watches follow a folder when it is moved, and only its parent gets an event, so the parent is watched too.
      const holdsRoot = join(this.#root, "/").startsWith(join(folder, "/"));
      if (!(exists && holdsRoot) && dirname(folder) !== folder) concern(folder, undefined);
    };
    const concern = (path: string, id: Id | undefined): void => {
      const known = concerns.get(path) ?? [];
      concerns.set(path, id === undefined ? known : [...known, id]);
      watchAt(dirname(path));
    };
    const follower = new LinkFollower();
    for (const id of ids) {
      const path = join(this.#root, argumentOf(id));
      concern(path, id);
      if (isListing(id)) watchAt(path);
      if (!isSourceId(id) || orUndefined(() => realpathSync.native(path)) === path) continue;
      // A change behind a link shows only in the folder where that leads, even while nothing is there.
      const end = follower.follow(path);
      if (end !== path) concern(end, id);
    }
    for (const link of follower.links) concern(link, undefined);
    this.#concerns = concerns;

    for (const [folder, { watcher, inode }] of this.#watched) {
      if (folders.get(folder) === inode) continue;
      watcher.close();
      this.#watched.delete(folder);
    }
    const added = [...folders].filter(([folder]) => !this.#watched.has(folder));
    const opened = added.filter(([folder, inode]) => this.#open(folder, inode));
    this.incomplete = opened.length < added.length;
    return opened.length > 0;
  }

  close(): void {
    this.follow([]);
  }

  #open(folder: string, inode: number): boolean {
    try {
      const watcher = watch(folder, (event, name) => {
        const path = join(folder, name ?? "");
        // A folder that is deleted and made again can get its old inode back, but not its old watch.
        if (event === "rename") this.#lose(path);
        // A watched folder that is removed reports a rename under its own name.
        if (event === "rename" && name === basename(folder)) this.#lose(folder);
        const own = this.#concerns.get(path);
        const listing = event === "rename" ? this.#concerns.get(folder)?.filter(isListing) : undefined;
        if (own || listing?.length || name === null) this.#onChange([...(own ?? []), ...(listing ?? [])], path);
      });
      watcher.on("error", () => this.#lose(folder));
      this.#watched.set(folder, { watcher, inode });
      return true;
    } catch {
      return false;
    }
  }

  #lose(path: string): void {
    if (!this.#watched.has(path)) return;
    for (const [folder, { watcher }] of this.#watched) {
      if (folder !== path && !folder.startsWith(join(path, "/"))) continue;
      watcher.close();
      this.#watched.delete(folder);
    }
    this.#onChange([], path);
  }
}
