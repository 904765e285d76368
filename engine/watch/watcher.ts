import { lstatSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { statOf } from "../files/disk.ts";
import { FILE, GIT_FILE, isSourceId, REAL_PATH, RECORD, SHARED_FILE, SHARED_FOLDER } from "../files/ids.ts";
import { unique } from "../support/collections.ts";
import { argumentOf, type Id } from "../support/ids.ts";
import { orUndefined } from "../support/or-undefined.ts";
import { FolderWatches } from "./folder-watches.ts";
import { GitDeferral } from "./git-deferral.ts";
import type { Watchable, WatchEvent, Watcher, WatchListener } from "./types.ts";

// After the last event, every stamp is checked once more, which finds whatever the events missed.
const QUIET_MS = 100;
const POLL_MS = 1000;
// A save that arrives during that check waits for one slice of it, about a millisecond.
const STAMPS_PER_SLICE = 200;

const isInput = (id: Id) => isSourceId(id) || GIT_FILE.has(id) || SHARED_FILE.has(id) || SHARED_FOLDER.has(id);
const isAboveRoot = (id: Id) => REAL_PATH.has(id) && /^[./]+$/.test(argumentOf(id));

export async function startWatching(listener: WatchListener, team: Watchable, poll = false): Promise<Watcher> {
  const pending = new Set<Id>();
  let timer: NodeJS.Timeout | undefined;
  let running: Promise<void> = Promise.resolve();
  let closing: Promise<void> | undefined;
  let last: WatchEvent;
  /**
   * A build that failed or was held, and is not reported yet, since it may have caught a save or a command of git's
   * half-way. The next sweep decides.
   */
  let unconfirmed: WatchEvent | undefined;
  /** The sources that were saved since the last report. If that came to nothing, the user is told why again. */
  const saved = new Set<Id>();
  /** What the last good build read. A failed one reads less, and a save to the rest must not go unnoticed. */
  let lastGoodIds: readonly Id[] = [];
  /** Those who wait for the next sweep to end. */
  const catchingUp: (() => void)[] = [];
  const git = new GitDeferral(team.root);
  let events = 0;
  let followed = "";
  let foldersMoved = false;
  /** The first build had nothing to do. The first sweep then builds in any case, so that no save waits for code to load. */
  let isCold = false;
  /** The files that stopped the build. One may be an output, and the user's fix is then to move or restore it. */
  let blockers = new Set<string>();

  const watches = new FolderWatches(team.root, (ids, path) => {
    const entry = orUndefined(() => lstatSync(path, { throwIfNoEntry: false }));
    const stats = entry?.isSymbolicLink() ? statOf(path) : entry;
    // An output matters only when it is deleted. If a write to one caused a build, two watchers could undo each other
    // for ever.
    if (stats && ids.length > 0 && !ids.some((id) => isInput(id) || blockers.has(argumentOf(id)))) return;
    events++;
    sweepIn(QUIET_MS);
    git.noteChange();
    // A watched folder that goes is reported with no id. An editor's temporary file that goes moves no watch.
    foldersMoved ||= entry ? !entry.isFile() : ids.length === 0;
    // An empty or missing file is usually half-way through a save. If it stays so, the sweep finds it.
    if (!stats?.size || !stats.isFile() || ids.length === 0) return;
    // All the events of one turn of the event loop lead to a single build.
    if (pending.size === 0) setImmediate(() => enqueue(rebuildPending));
    for (const id of ids) pending.add(id);
  });

  function enqueue(work: () => Promise<void>): void {
    running = running.then(() => (closing ? undefined : work())).catch(fail);
  }

  function fail(error: unknown): void {
    listener.onError(error);
    releaseWaiting();
  }

  function sweepIn(milliseconds: number): void {
    clearTimeout(timer);
    if (!closing) timer = setTimeout(() => void sweep().catch(fail), milliseconds);
  }

  async function sweep(): Promise<void> {
    timer = undefined;
    if (git.isBusy()) return sweepIn(QUIET_MS);
    const eventsBefore = events;
    const ids = [...team.stampIds()];
    const changed: Id[] = [];
    for (let start = 0; start < ids.length; start += STAMPS_PER_SLICE) {
      changed.push(...(await team.changedAmong(ids.slice(start, start + STAMPS_PER_SLICE))));
      await nextTurn();
      // A later event has asked for a sweep of its own.
      if (closing || events !== eventsBefore) return;
    }
    enqueue(async () => {
      if (!(await rebuild(changed, true))) return;
      follow();
      if (unconfirmed) tell(unconfirmed);
      else if (saved.size > 0 && !isWritten(last)) tell({ ...last, changed: causesAmong([...saved]) });
      saved.clear();
      if (events === eventsBefore) releaseWaiting();
    });
  }

  async function rebuildPending(): Promise<void> {
    const ids = [...pending];
    pending.clear();
    for (const id of ids) if (isSourceId(id)) saved.add(id);
    await rebuild(ids);
  }

  /** Gives false if git is busy. A later sweep then finds the same changes. */
  async function rebuild(ids: readonly Id[], isQuiet = false): Promise<boolean> {
    if (git.isBusy()) {
      sweepIn(QUIET_MS);
      return false;
    }
    const started = performance.now();
    const among = git.hasMoved ? [...team.stampIds()] : ids;
    git.hasMoved = false;
    const always = git.operation === undefined && (isCold || (unconfirmed ?? last).held !== undefined);
    isCold = false;
    const wasHeld = git.notice;
    const rebuilt = await team.rebuild(among, { always, isHeld: git.isHeld, isQuiet });
    if (!rebuilt) return true;
    const { result } = rebuilt;
    const earlier = unconfirmed ?? (last.held === undefined ? undefined : last);
    const changed = unique([...(earlier?.changed ?? []), ...causesAmong(rebuilt.changed)]);
    const event = { result, changed, milliseconds: performance.now() - started, held: git.notice };
    if (isWritten(event)) tell(event);
    else if (!unconfirmed || isNews(event, unconfirmed)) unconfirmed = event;
    // Git began during the build, and may be done in a moment.
    if (event.held === undefined || wasHeld !== undefined) return true;
    sweepIn(QUIET_MS);
    return false;
  }

  function tell(event: WatchEvent): void {
    const isWorthTelling = (saved.size > 0 && !isWritten(event)) || isNews(event, last);
    [last, unconfirmed] = [event, undefined];
    saved.clear();
    if (!closing && isWorthTelling) listener.onBuild(event);
  }

  function releaseWaiting(): void {
    for (const release of catchingUp.splice(0)) release();
  }

  function follow(): void {
    if (closing) return;
    const { result, held } = unconfirmed ?? last;
    blockers = new Set(result.diagnostics.filter(({ severity }) => severity === "error").map(({ file }) => file));
    const read = team.stampIds().filter((id) => !isAboveRoot(id));
    if (result.ok) lastGoodIds = read;
    const ids = [...(result.ok ? read : new Set([...read, ...lastGoodIds])), ...git.watched];
    // An output's id changes with its content. Only its path matters for which folders to watch.
    const signature = ids.map((id) => (isInput(id) ? id : argumentOf(id))).join("\n");
    const isStale = signature !== followed || foldersMoved || watches.incomplete;
    [followed, foldersMoved] = [signature, false];
    if (isStale && watches.follow(ids)) sweepIn(0);
    else if ((poll || watches.incomplete || held !== undefined) && !timer) sweepIn(POLL_MS);
  }

  // Vite restarts when git changes its config, so a watcher can start and end in the middle of a rebase.
  await git.whileBusy();
  const started = performance.now();
  const result = await team.build({ isHeld: git.isHeld });
  last = { result, changed: [], milliseconds: performance.now() - started, held: git.notice };
  isCold = result.ok && result.nodes.computed === 0;
  await team.warmUp();
  follow();
  listener.onBuild(last);

  return {
    catchUp() {
      if (closing) return closing;
      events++;
      sweepIn(0);
      return new Promise((release) => catchingUp.push(release));
    },
    close() {
      closing ??= running.then(async () => {
        if (last.result.ok && !unconfirmed) await team.build({ isHeld: git.isHeld });
      });
      clearTimeout(timer);
      watches.close();
      releaseWaiting();
      return closing;
    },
  };
}

function isWritten({ result, held }: WatchEvent): boolean {
  return result.ok && held === undefined;
}

function isNews({ result: { nodes, files, diagnostics }, held }: WatchEvent, before: WatchEvent): boolean {
  const didWork = nodes.computed + files.written.length + files.removed.length > 0;
  return didWork || held !== before.held || JSON.stringify(diagnostics) !== JSON.stringify(before.result.diagnostics);
}

/** Saving by renaming also touches the folder, which is no cause worth naming beside the file. */
function causesAmong(ids: readonly Id[]): string[] {
  const files = ids.filter((id) => FILE.has(id));
  return (files.length > 0 ? files : ids.filter((id) => !RECORD.has(id) && !GIT_FILE.has(id))).map(argumentOf);
}
