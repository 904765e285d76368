import { readdirSync, type Stats } from "node:fs";
import type { Stamps } from "../files/stamps.ts";
import type { Changes } from "./changes.ts";
import { isMergeOf } from "./git-merge.ts";
import { inTheWay, notOursToChange, overwritesSource, ownedByRival } from "./guards.ts";
import type { Ledger } from "./ledger.ts";
import type { PlannedFile } from "./planned.ts";
import { digestsOf, type Site } from "./site.ts";

export interface Comparison {
  readonly site: Site;
  readonly ledger: Ledger;
  readonly stamps: Stamps;
  readonly changes: Changes;
  isSource(path: string, stats: Stats): boolean;
}

/** Plans the removal of a file that is ours and no longer wanted. `successor` differs from it only in letter case. */
export function compareStale(comparison: Comparison, path: string, successor: string | undefined): void {
  const { site, ledger, changes } = comparison;
  const stats = site.entry(path);
  if (!stats) return void changes.vanished.push(path);
  // Someone has put a folder there, or has made our file into a source. Either way it is theirs now.
  if (stats.isDirectory() || comparison.isSource(path, stats)) return;
  if (successor !== undefined && site.entry(successor)?.ino === stats.ino) return;
  if (!stats.isFile() || !isAsWritten(site, path, site.read(path) as Buffer, ledger.digestsOf(path))) {
    // It was deleted, and another team has since written its own there.
    if (ledger.rivalFor(path) !== undefined) return;
    changes.conflicts.push(notOursToChange(site.shown(path), true, "remove"));
  }
  changes.removals.push(path);
}

/** Plans what it takes for one whole file to match. Stale files must have been compared first. */
export function compareFile(comparison: Comparison, file: PlannedFile): void {
  const { site, ledger, stamps, changes } = comparison;
  const { path, digest, executable = false } = file;
  const shown = site.shown(path);
  const stampId = `${digest.slice(0, 16)}${executable ? "x" : ""} ${shown}`;
  changes.stampIds.add(stampId);
  const isRecorded = ledger.ours.some(({ entries }) => entries.has(path));
  const clashes = () => {
    const rival = ledger.rivalFor(path);
    return rival !== undefined && changes.errors.push(ownedByRival(shown, rival)) > 0;
  };
  if (isRecorded && stamps.isTrusted(stampId)) return void changes.unchanged++;

  const write = (exists: boolean) => void changes.writes.push({ path, exists, content: file, stampId });
  const entry = site.entry(path);
  if (!entry) return write(false);
  if (!isRecorded && clashes()) return;
  if (entry.isDirectory()) {
    return isEmptiedBy(changes.removals, site, path)
      ? write(false)
      : void changes.errors.push(inTheWay(shown, "is a folder, where a file is to go"));
  }
  if (comparison.isSource(path, entry)) return void changes.errors.push(overwritesSource(shown));

  const stats = stamps.take(stampId);
  const bytes = stats?.isFile() ? site.read(path) : undefined;
  // Git may have given our text CRLF endings. A copy must have its source's, whichever they are.
  const isCurrent =
    bytes !== undefined &&
    digestsOf(bytes)
      .slice(0, file.source === undefined ? 2 : 1)
      .includes(digest);
  // Only a copy follows its source's mode: some disks show every file as executable, sources included.
  const hasMode = file.source === undefined || process.platform === "win32" || executable === isExecutable(stats);
  if (isCurrent && hasMode) return void changes.unchanged++;
  stamps.distrust(stampId);
  const recorded = isRecorded ? ledger.digestsOf(path) : ledger.abandonedDigestsOf(path);
  if (!isCurrent && !(bytes && entry.isFile() && isAsWritten(site, path, bytes, recorded))) {
    if (isRecorded && clashes()) return;
    changes.conflicts.push(notOursToChange(shown, isRecorded, "replace"));
  }
  write(true);
}

function isAsWritten(site: Site, path: string, bytes: Buffer, recorded: readonly string[]): boolean {
  return (
    digestsOf(bytes).some((digest) => recorded.includes(digest)) || isMergeOf(site.absolute(path), bytes, recorded)
  );
}

function isExecutable(stats: Stats | undefined): boolean {
  return ((stats?.mode ?? 0) & 0o100) !== 0;
}

function isEmptiedBy(removals: readonly string[], site: Site, folder: string): boolean {
  const entries = readdirSync(site.absolute(folder), { withFileTypes: true });
  return (
    entries.length > 0 &&
    entries.every((entry) => {
      const path = `${folder}/${entry.name}`;
      return entry.isDirectory() ? isEmptiedBy(removals, site, path) : removals.includes(path);
    })
  );
}
