import { pathIn, statOf } from "../files/stamps.ts";
import type { BuildResult } from "../results.ts";
import { FolderWatches } from "./folder-watches.ts";

// After the last event, every stamp is checked once more, which finds whatever the events missed.
const QUIET_MS = 100;
const POLL_MS = 1000;

export interface WatchEvent {
  readonly result: BuildResult;
  /** The paths whose change led to this build, relative to the root config. Empty for the first build. */
  readonly changed: readonly string[];
  readonly milliseconds: number;
}

export interface WatchListener {
  /** Hears of the first build, and of each later one that did or found anything new. */
  onBuild(event: WatchEvent): void;
  /** Hears of a bug in the compiler. Watching goes on. */
  onError(error: unknown): void;
}

export interface Watcher {
  /** Stops, and saves the graph for the next process. */
  close(): Promise<void>;
}

export interface Watchable {
  readonly root: string;
  stampIds(): readonly string[];
  build(): Promise<BuildResult>;
  warmUp(): Promise<void>;
  /** Builds if any of these stamps, or by default any at all, has changed. */
  rebuild(ids?: readonly string[]): Promise<{ changed: string[]; result: BuildResult } | undefined>;
}

const isSource = (id: string) => /^(file|folder|real) /.test(id) && !/^real (\.|[./]+)$/.test(id);

export async function startWatching(listener: WatchListener, team: Watchable): Promise<Watcher> {
  const pending = new Set<string>();
  let immediate: NodeJS.Immediate | undefined;
  let timer: NodeJS.Timeout | undefined;
  let running: Promise<void> = Promise.resolve();
  let closing: Promise<void> | undefined;
  let last: BuildResult;
  let followed = "";
  let foldersMoved = false;

  const watches = new FolderWatches(team.root, (ids, path) => {
    sweepIn(QUIET_MS);
    const stats = statOf(path);
    foldersMoved ||= !stats?.isFile();
    // An empty or missing file is usually half-way through a save. If it stays so, the sweep finds it.
    if (!stats?.size || !stats.isFile()) return;
    for (const id of ids) pending.add(id);
    immediate ??= setImmediate(() => {
      const changed = [...pending];
      pending.clear();
      immediate = undefined;
      enqueue(() => rebuild(changed));
    });
  });

  function enqueue(work: () => Promise<void>): void {
    running = running.then(() => (closing ? undefined : work())).catch((error: unknown) => listener.onError(error));
  }

  function sweepIn(milliseconds: number): void {
    clearTimeout(timer);
    if (!closing) timer = setTimeout(() => enqueue(() => rebuild(undefined).then(follow)), milliseconds);
  }

  async function rebuild(ids: readonly string[] | undefined): Promise<void> {
    const started = performance.now();
    const rebuilt = await team.rebuild(ids);
    if (!rebuilt || closing) return;
    const { result } = rebuilt;
    const didWork = result.nodes.computed + result.files.written.length + result.files.removed.length > 0;
    const isNews = didWork || JSON.stringify(result.diagnostics) !== JSON.stringify(last.diagnostics);
    last = result;
    const changed = [...new Set(rebuilt.changed.filter((id) => !id.startsWith("record ")).map(pathIn))];
    if (isNews) listener.onBuild({ result, changed, milliseconds: performance.now() - started });
  }

  function follow(): void {
    if (closing) return;
    // A file that stopped the build may be an output, and the user's fix is then to move or restore it.
    const blockers = new Set(last.diagnostics.filter(({ severity }) => severity === "error").map(({ file }) => file));
    const ids = team.stampIds().filter((id) => isSource(id) || blockers.has(pathIn(id)));
    const signature = ids.join("\n");
    if (signature === followed && !foldersMoved && !watches.incomplete) return;
    [followed, foldersMoved] = [signature, false];
    if (watches.follow(ids)) sweepIn(0);
    else if (watches.incomplete) sweepIn(POLL_MS);
  }

  const started = performance.now();
  last = await team.build();
  const milliseconds = performance.now() - started;
  await team.warmUp();
  follow();
  listener.onBuild({ result: last, changed: [], milliseconds });

  return {
    close() {
      closing ??= running.then(async () => {
        if (last.ok) await team.build();
      });
      clearTimeout(timer);
      watches.close();
      return closing;
    },
  };
}
