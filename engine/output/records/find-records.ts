// Finds records outside a build's own output root, such as those of an output folder that is no longer used.
import { type Dirent, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { statOf } from "../../files/disk.ts";
import { FOLDER, SEARCHED } from "../../files/ids.ts";
import type { Stamps } from "../../files/stamps.ts";
import { unique } from "../../support/collections.ts";
import { argumentOf, type Id } from "../../support/ids.ts";
import { orUndefined } from "../../support/or-undefined.ts";
import { childOf, leadsOutside, relativeTo } from "../../support/paths.ts";
import type { TargetPlace } from "../compiled-output.ts";
import { RECORD_FOLDER, targetOfRecord } from "./record-format.ts";

export interface FoundRecord {
  /** Absolute. */
  readonly file: string;
  readonly root: string;
  readonly place: TargetPlace;
}

export interface KnownTarget {
  readonly name: string;
  readonly folder?: string;
  readonly movable?: boolean | undefined;
}

// Enough for `apps/*/dist/.claude` in a large repository, and a few milliseconds' work.
const NEARBY_DEPTH = 4;
const MOST_NEARBY_FOLDERS = 300;

/** The standard tag of a cache, and the folder that Nx keeps in its own, wherever that is configured to be. */
const CACHE_MARKERS = ["CACHEDIR.TAG", "terminalOutputs"];

/**
 * The records near a config: those under its folder, and in the targets' folders of the folders above it. Each folder
 * that is searched gets a stamp, and the search is made again only when one of those differs. A caller that
 * has the stamps of the last search may pass them.
 */
export function findNearbyRecords(
  start: string,
  targets: readonly KnownTarget[],
  stamps: Stamps,
  skipped: readonly string[],
  stampIds = stamps.ids.filter((id) => SEARCHED.has(id)),
) {
  if (stampIds.length === 0 || !stampIds.every((id) => stamps.isTrusted(id))) {
    stampIds = [];
    const stamp = (path: string) => stamps.take(stampIds[stampIds.push(SEARCHED.of(path)) - 1] as Id);
    const queue = ["."];
    for (const folder of queue) {
      stamp(folder);
      const names = subfoldersOf(join(start, folder), folder === ".");
      const hasRecords = names.includes(RECORD_FOLDER);
      if (hasRecords) stamp(childOf(folder, RECORD_FOLDER));
      if (folder.split("/").length === NEARBY_DEPTH) continue;
      // What lies below a folder with records is outputs. If it is an output root, the tools' folders have records too.
      const isOutput = (name: string) => hasRecords && folder !== "." && !name.startsWith(".");
      const children = names.flatMap((name) =>
        isHidden(name, targets) || isOutput(name) ? [] : childOf(folder, name),
      );
      // Sources hold no outputs, and a folder with a few skills usually has many.
      if (folder !== "." && children.some((path) => stamps.inodeOf(FOLDER.of(path)) !== undefined)) continue;
      queue.push(...children.filter((path) => !skipped.includes(path)).slice(0, MOST_NEARBY_FOLDERS - queue.length));
    }
    for (const folder of foldersAbove(start, targets)) stamp(relativeTo(start, join(folder, RECORD_FOLDER)));
  }
  const recordFolders = stampIds.filter((id) => id.endsWith(RECORD_FOLDER) && stamps.isPresent(id));
  return { stampIds, found: recordFolders.flatMap((id) => recordsIn(dirname(join(start, argumentOf(id))), targets)) };
}

/** Whether an output root under the config's folder is too deep or hidden for `findNearbyRecords`. */
export function isBeyondNearby(outDir: string, targets: readonly KnownTarget[]): boolean {
  const names = outDir.split("/");
  if (outDir === "." || leadsOutside(outDir) || names.includes("node_modules")) return false;
  return names.length >= NEARBY_DEPTH || names.some((name) => isHidden(name, targets));
}

const isHidden = (name: string, targets: readonly KnownTarget[]) =>
  name.startsWith(".") && !targets.some(({ folder }) => folder === name);

/** The records anywhere under a folder, and in the targets' folders of the folders above it. */
export function findAllRecords(start: string, targets: readonly KnownTarget[]): FoundRecord[] {
  const folders = [start];
  for (const folder of folders) {
    for (const name of subfoldersOf(folder, folder === start))
      if (name !== RECORD_FOLDER) folders.push(join(folder, name));
  }
  const all = [...folders, ...foldersAbove(start, targets)];
  return all.filter((folder) => statOf(join(folder, RECORD_FOLDER))).flatMap((folder) => recordsIn(folder, targets));
}

/** The records of the outputs in a folder that an `outDir` names. */
export function findRecordsAt(outDir: string, targets: readonly KnownTarget[]): FoundRecord[] {
  return folderNamesOf(targets).flatMap((name) => recordsIn(join(outDir, name), targets));
}

/** Up to the top of the repository. */
export function foldersAbove(start: string, targets: readonly KnownTarget[]): string[] {
  const names = folderNamesOf(targets);
  const folders: string[] = [];
  for (let above = start; above !== dirname(above) && !statOf(join(above, ".git")); ) {
    above = dirname(above);
    for (const name of names) folders.push(join(above, name));
  }
  return folders;
}

/** Another repository, such as a submodule, is someone else's project, and what a cache holds is its tool's. */
function subfoldersOf(folder: string, isStart: boolean): string[] {
  const entries = entriesOf(folder);
  if (!isStart && entries.some(({ name }) => name === ".git" || CACHE_MARKERS.includes(name))) return [];
  return entries.flatMap((entry) =>
    entry.isDirectory() && entry.name !== ".git" && entry.name !== "node_modules" ? entry.name : [],
  );
}

function recordsIn(folder: string, targets: readonly KnownTarget[]): FoundRecord[] {
  return entriesOf(join(folder, RECORD_FOLDER)).flatMap((entry) => {
    const name = targetOfRecord(entry.name);
    if (name === undefined || !entry.isFile()) return [];
    const file = join(folder, RECORD_FOLDER, entry.name);
    const known = targets.find((target) => target.name === name);
    // A movable target has no file outside its folder, and that folder can have any name.
    const levels = !known
      ? levelsReachedBy(file)
      : known.movable
        ? 0
        : (known.folder ?? "").split("/").filter((each) => each !== "" && each !== ".").length;
    const root = join(folder, "../".repeat(levels));
    return { file, root: resolve(root), place: { name, folder: relativeTo(root, folder) } };
  });
}

/** For a target that is not known here: how far above its folder the record's outputs lie. */
function levelsReachedBy(record: string): number {
  const ups = readFileSync(record, "utf8").match(/(?<=^[\da-f]{64}\S* )(?:\.\.\/)+/gm) ?? [];
  return ups.reduce((most, up) => Math.max(most, up.length / 3), 0);
}

function entriesOf(folder: string): Dirent[] {
  return orUndefined(() => readdirSync(folder, { withFileTypes: true })) ?? [];
}

function folderNamesOf(targets: readonly KnownTarget[]): string[] {
  return unique([".", ...targets.flatMap(({ folder }) => folder ?? [])]);
}
