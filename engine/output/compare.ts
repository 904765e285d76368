import { readdirSync, type Stats } from "node:fs";
import type { Stamps } from "../files/stamps.ts";
import type { Changes } from "./changes.ts";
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
  const recorded = ledger.digestsOf(path);
  if (!stats.isFile() || !digestsOf(site.read(path) as Buffer).some((digest) => recorded.includes(digest))) {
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
  const rival = isRecorded ? undefined : ledger.rivalFor(path);
  if (rival !== undefined) return void changes.errors.push(ownedByRival(shown, rival));
  if (stamps.isTrusted(stampId)) return void changes.unchanged++;

  const write = (exists: boolean) => void changes.writes.push({ path, exists, content: file, stampId });
  const entry = site.entry(path);
  if (!entry) return write(false);
  if (entry.isDirectory()) {
    return isEmptiedBy(changes.removals, site, path)
      ? write(false)
      : void changes.errors.push(inTheWay(shown, "is a folder, where a file is to go"));
  }
  if (comparison.isSource(path, entry)) return void changes.errors.push(overwritesSource(shown));

  const stats = stamps.take(stampId);
  const digests = stats?.isFile() ? digestsOf(site.read(path) as Buffer) : [];
  const isCurrent = digests.includes(digest);
  // Only a copy follows its source's mode: some disks show every file as executable, sources included.
  const hasMode = file.source === undefined || process.platform === "win32" || executable === isExecutable(stats);
  if (isCurrent && hasMode) return void changes.unchanged++;
  stamps.distrust(stampId);
  const recorded = isRecorded ? ledger.digestsOf(path) : ledger.abandonedDigestsOf(path);
  if (!isCurrent && !(entry.isFile() && digests.some((each) => recorded.includes(each)))) {
    changes.conflicts.push(notOursToChange(shown, isRecorded, "replace"));
  }
  write(true);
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
