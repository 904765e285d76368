import type { RemoteStore } from "../../cache/remote/index.ts";
import type { CacheSettings } from "../../cache/settings.ts";
import type { Store } from "../../cache/store.ts";
import { isSystemError, reasonOf } from "../support/system-error.ts";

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
  #unwritable: string | undefined;
  #hasToldUnwritable = false;

  constructor(settings: CacheSettings | undefined, offline = false) {
    this.#settings = settings;
    this.#offline = offline;
  }

  async open(): Promise<OpenStores> {
    const settings = this.#settings;
    if (!settings) return {};
    this.#local ??= import("../../cache/local-store.ts").then(({ openLocalStore }) =>
      openLocalStore(settings, this.noteFailedWrite),
    );
    if (settings.remote && !this.#offline) {
      this.#remote ??= import("../../cache/remote/index.ts").then(({ openRemoteStore }) => openRemoteStore(settings));
    }
    return { local: await this.#local, remote: await this.#remote };
  }

  readonly noteFailedWrite = (thrown: unknown): void => {
    const reason = isSystemError(thrown) ? reasonOf(thrown) : String(thrown);
    this.#unwritable ??= `The cache folder ${this.#settings?.dir} cannot be written: ${reason}.`;
  };

  /** Makes room in the cache folder for a file that is kept outside the store. */
  async makeRoomFor(file: Buffer): Promise<boolean> {
    if (!this.#settings) return false;
    const { SizeBound } = await import("../../cache/maintenance.ts");
    try {
      return new SizeBound(this.#settings).makeRoom(file.length);
    } catch (thrown) {
      this.noteFailedWrite(thrown);
      return false;
    }
  }

  /** Ends the build's use of the remote, and says what went wrong with any cache. An unwritable one is told of once. */
  async close(): Promise<{ problems: string[]; remoteFailed: boolean }> {
    const remote = await this.#remote;
    this.#remote = undefined;
    const remoteFailed = remote?.isOpen === false;
    remote?.close();
    const unwritable = this.#hasToldUnwritable ? undefined : this.#unwritable;
    this.#hasToldUnwritable ||= unwritable !== undefined;
    const local = [this.#settings?.problem, unwritable].filter(Boolean).join(" ");
    return { problems: [local, remote?.problem ?? ""].filter(Boolean), remoteFailed };
  }
}
