import type { RemoteStore } from "../../cache/remote/index.ts";
import type { CacheSettings } from "../../cache/settings.ts";
import type { Store } from "../../cache/store.ts";

export interface OpenStores {
  readonly local?: Store;
  readonly remote?: RemoteStore;
}

/** The stores of one build, opened only if it comes to need them. */
export class Stores {
  readonly #settings: CacheSettings | undefined;
  readonly #offline: boolean;
  #local: Promise<Store> | undefined;
  #remote: Promise<RemoteStore> | undefined;

  constructor(settings: CacheSettings | undefined, offline = false) {
    this.#settings = settings;
    this.#offline = offline;
  }

  async open(): Promise<OpenStores> {
    const settings = this.#settings;
    if (!settings) return {};
    this.#local ??= import("../../cache/local-store.ts").then(({ openLocalStore }) => openLocalStore(settings));
    if (settings.remote && !this.#offline) {
      this.#remote ??= import("../../cache/remote/index.ts").then(({ openRemoteStore }) => openRemoteStore(settings));
    }
    return { local: await this.#local, remote: await this.#remote };
  }

  /** Ends the build's use of the remote, and says what went wrong with it. */
  async close(): Promise<string | undefined> {
    const remote = await this.#remote;
    this.#remote = undefined;
    remote?.close();
    return remote?.problem;
  }
}

/** Makes room in the cache folder for a file that is kept outside the store. */
export async function hasRoomFor(settings: CacheSettings, pieces: readonly Uint8Array[]): Promise<boolean> {
  const { SizeBound } = await import("../../cache/maintenance.ts");
  try {
    return new SizeBound(settings).makeRoom(pieces.reduce((sum, { length }) => sum + length, 0));
  } catch {
    return false;
  }
}
