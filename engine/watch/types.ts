import type { BuildOptions, BuildResult } from "../compile/results.ts";
import type { Id } from "../support/ids.ts";

export interface WatchEvent {
  readonly result: BuildResult;
  /** The paths whose change led to this build, relative to the root config. Empty for the first build. */
  readonly changed: readonly string[];
  readonly milliseconds: number;
  /** Set if the team was compiled but not written, because git is at work. It says so in a sentence for the user. */
  readonly held?: string;
}

export interface WatchListener {
  /** Hears of the first build, and of each later one that did or found anything new. */
  onBuild(event: WatchEvent): void;
  /** Hears of a bug in the compiler. Watching goes on. */
  onError(error: unknown): void;
}

export interface WatchOptions extends Pick<BuildOptions, "force"> {
  /** Also checks every file once a second, for file systems that send no events. */
  readonly poll?: boolean;
}

export interface Watcher {
  /** Resolves once the listener has heard of every change made before the call. */
  catchUp(): Promise<void>;
  /** Stops, and saves the graph for the next process. */
  close(): Promise<void>;
}

export interface Watchable {
  readonly root: string;
  stampIds(): readonly Id[];
  build(options: Pick<BuildOptions, "isHeld">): Promise<BuildResult>;
  warmUp(): Promise<void>;
  changedAmong(ids: readonly Id[]): Promise<Id[]>;
  /** Builds if any of these stamps has changed, or with `always` in any case. With `isQuiet`, it then warms up. */
  rebuild(
    ids: readonly Id[],
    options: Pick<BuildOptions, "isHeld"> & { readonly always: boolean; readonly isQuiet: boolean },
  ): Promise<{ changed: Id[]; result: BuildResult } | undefined>;
}
