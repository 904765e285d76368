import type { Resolved } from "../files/files.ts";
import { FETCHED, isSourceId } from "../files/ids.ts";
import { MISSING, type Reader } from "../files/reader.ts";
import { Suspended } from "../graph/suspend.ts";
import type { FetchedSources, FetchOptions, LockfileUpdate } from "../sources/fetched-sources.ts";
import { argumentOf, type Id, idKind } from "../support/ids.ts";
import { isFetched } from "../support/paths.ts";
import type { CompilerOptions } from "./compiler-options.ts";
import { fetchModule } from "./modules.ts";

/** An input that starts all of a config's fetches at once. */
export const PREFETCH = idKind("prefetch");

/** Whether an input of the graph depends on the lockfile's pins. */
export function dependsOnPins(id: Id): boolean {
  return FETCHED.has(id) || PREFETCH.has(id) || (isSourceId(id) && isFetched(argumentOf(id)));
}

/** Lets the graph's synchronous nodes use git sources, by suspending those that come too early. */
export class Pins {
  readonly #options: CompilerOptions;
  readonly #stores: FetchOptions["stores"];
  readonly #lockText: () => string | undefined;
  #sources: FetchedSources | undefined;
  #update: FetchOptions["update"];
  #failed = false;
  #textRead: string | undefined;
  readonly #asked = new Set<string>();

  constructor(options: CompilerOptions, stores: FetchOptions["stores"], lockText: () => string | undefined) {
    this.#options = options;
    this.#stores = stores;
    this.#lockText = lockText;
  }

  /** A fetch that failed may succeed next time. */
  get failed(): boolean {
    return this.#failed;
  }

  /** The lockfile has changed since it was read. Its stamp may be later than that reading, and so cannot tell. */
  get isOutdated(): boolean {
    return this.#sources !== undefined && this.#textRead !== this.#lockText();
  }

  /** Every request that has been made. */
  get asked(): string[] {
    return [...this.#asked];
  }

  /** Starts again from the lockfile, letting the given pins move. */
  reset(update?: FetchOptions["update"]): void {
    this.#sources = undefined;
    this.#update = update;
    this.#failed = false;
  }

  fetchAll(requests: readonly string[]): void {
    const sources = this.#open();
    if (requests.some((request) => !sources.lookup(request))) throw new Suspended(sources.prepare(requests));
  }

  resolve(request: string): Resolved {
    this.#asked.add(request);
    this.fetchAll([request]);
    const resolved = this.#open().lookup(request) as Resolved;
    this.#failed ||= "problem" in resolved;
    return resolved;
  }

  lockfile(requests: readonly string[]): LockfileUpdate {
    return this.#open().lockfile(requests);
  }

  /** Serves `git:` paths itself, and passes on the rest. */
  over(disk: Reader): Reader {
    return {
      file: (path) => {
        if (!isFetched(path)) return disk.file(path);
        const file = this.#sources?.file(path);
        return file ? { kind: "file", ...file } : MISSING;
      },
      folder: (path) => {
        if (!isFetched(path)) return disk.folder(path);
        const entries = this.#sources?.entries(path);
        return entries ? { kind: "folder", entries } : MISSING;
      },
      realPath: (path) => (isFetched(path) ? path : disk.realPath(path)),
    };
  }

  #open(): FetchedSources {
    const { root, configName, frozen, offline, draft, onProgress } = this.#options;
    this.#sources ??= new (fetchModule().FetchedSources)({
      rootDir: root,
      configName,
      lockText: (this.#textRead = this.#lockText()),
      stores: this.#stores,
      frozen,
      offline: offline || draft?.confinedTo !== undefined,
      update: this.#update,
      onProgress,
    });
    return this.#sources;
  }
}
