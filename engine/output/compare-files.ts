// Compares whole files with the disk.

import { readdirSync, type Stats } from "node:fs";
import { digestsOf } from "../files/decode.ts";
import { realPathOf } from "../files/disk.ts";
import { outputStampId } from "../files/ids.ts";
import type { Stamps } from "../files/stamps.ts";
import { argumentOf, type Id } from "../support/ids.ts";
import type { Changes, Write } from "./changes.ts";
import { type CompiledOutput, isInstalledCopy, outputKey, recordedDigestsOf } from "./compiled-output.ts";
import type { OutputRoot } from "./output-root.ts";
import type { OwnedOutput } from "./records/record-format.ts";
import type { Records, StoredRecord } from "./records/records.ts";
import { inTheWay, notOursToChange, oneFileByTwoNames, overwritesSource } from "./refusals.ts";
import type { SourceDetector } from "./source-detector.ts";

export interface Comparison {
  readonly outputRoot: OutputRoot;
  readonly records: Records;
  /** The records whose digests show that content is ours to replace. */
  readonly trustedRecords: readonly StoredRecord[];
  /** Whether the last record that this checkout wrote lists such content, where git has since replaced that record. */
  readonly isOursByCopy: (path: string, digests: readonly string[]) => boolean;
  readonly stamps: Stamps;
  readonly changes: Changes;
  readonly isSource: SourceDetector;
}

/** Works out the writes that `wanted` needs, and the removal of the files in `stale`. */
export function compareFiles(
  comparison: Comparison,
  wanted: readonly CompiledOutput[],
  stale: readonly string[],
): void {
  const { outputRoot, stamps, changes } = comparison;
  const stampIds = wanted.map((file) => stampIdOf(outputRoot, file));
  const blockedByFolder = wanted.filter((file, index) => !compareFile(comparison, file, stampIds[index] as Id));

  const wantedAt = wantedFileFinder(comparison, wanted, stampIds);
  for (const path of stale) compareStale(comparison, path, wantedAt);
  for (const { path, content, previous, stampId } of changes.writes) {
    if (!previous) continue;
    const twins = wantedAt(path, stamps.inodeOf(stampId as Id) as number);
    const twin = twins.find(({ digest }) => digest !== (content as CompiledOutput).digest);
    if (twin) changes.errors.push(oneFileByTwoNames(outputRoot.shown(twin.path), outputRoot.shown(path)));
  }
  for (const file of blockedByFolder) {
    if (isEmptiedBy(changes.removals, outputRoot, file.path))
      changes.writes.push({ path: file.path, exists: false, content: file, stampId: stampIdOf(outputRoot, file) });
    else changes.errors.push(inTheWay(outputRoot.shown(file.path), "is a folder, where a file is to go"));
  }
}

function stampIdOf(outputRoot: OutputRoot, { path, digest, executable }: CompiledOutput): Id {
  return outputStampId(outputRoot.shown(path), digest, executable);
}

/** Returns false if a folder is in the file's place. */
function compareFile(comparison: Comparison, file: CompiledOutput, stampId: Id): boolean {
  const { outputRoot, records, stamps, changes } = comparison;
  const { path } = file;
  changes.stampIds.add(stampId);
  const isRecorded = records.isOwn(path);
  if (isRecorded && stamps.isTrusted(stampId)) {
    changes.unchanged++;
    return true;
  }
  const entry = outputRoot.entry(path);
  if (entry?.isDirectory()) return false;
  if (!entry) changes.writes.push({ path, exists: false, content: file, stampId });
  else if (comparison.isSource(outputRoot.absolute(path), entry))
    changes.errors.push(overwritesSource(outputRoot.shown(path)));
  else compareContent(comparison, file, stampId, entry);
  return true;
}

function compareContent(comparison: Comparison, file: CompiledOutput, stampId: Id, entry: Stats): void {
  const { outputRoot, records, stamps, changes } = comparison;
  const { path, executable } = file;
  const { stats, confirm } = stamps.observe(stampId, entry.isFile() ? entry : undefined);
  const bytes = stats?.isFile() ? outputRoot.read(path) : undefined;
  const digests = bytes ? digestsOf(bytes) : [];
  const isCurrent = hasContent(file, digests, records);
  // Some disks show every file as executable, so the mode counts only for an output that states one.
  const hasMode = executable === undefined || process.platform === "win32" || executable === isExecutable(stats);
  if (isCurrent && hasMode) {
    confirm();
    return void changes.unchanged++;
  }
  const previous: Write["previous"] = bytes && entry.isFile() ? { bytes, mode: entry.mode } : undefined;
  if (records.otherOwnerOf(file) !== undefined) changes.contested.push(file);
  if (!isCurrent && !(previous && isAsWritten(comparison, path, digests)))
    addConflict(comparison, path, previous?.bytes, "replace");
  changes.writes.push({ path, exists: true, content: file, previous, stampId });
}

/** Git may have changed the line endings of what we wrote. A copy is still written again when its source's change. */
function hasContent(file: CompiledOutput, onDisk: readonly string[], records: Records): boolean {
  if (onDisk[0] === file.digest) return true;
  if (file.source === undefined) return onDisk.includes(file.digest);
  if (!isInstalledCopy(file)) return false;
  // Git never converts a fetched source. If the record has its digests, then it is only the copy that was converted.
  const digests = recordedDigestsOf(file);
  const isRecorded = records.own.some(
    ({ entries }) =>
      entries
        .get(file.path)
        ?.map(({ digest }) => digest)
        .sort()
        .join() === digests.toSorted().join(),
  );
  return isRecorded && onDisk.some((digest) => digests.includes(digest));
}

function compareStale(comparison: Comparison, path: string, wantedAt: WantedFileFinder): void {
  const { outputRoot, records, changes } = comparison;
  const stats = outputRoot.entry(path);
  if (!stats) return void changes.vanished.push(path);
  // Someone has put a folder there, or has made our file into a source. Either way it is theirs now.
  if (stats.isDirectory() || comparison.isSource(outputRoot.absolute(path), stats)) return;
  if (wantedAt(path, stats.ino).length > 0) return;
  const bytes = stats.isFile() ? outputRoot.read(path) : undefined;
  if (records.otherOwnerOf({ path }) !== undefined)
    return handOver(comparison, { path }, bytes ? digestsOf(bytes) : []);
  if (!bytes || !isAsWritten(comparison, path, digestsOf(bytes))) addConflict(comparison, path, bytes, "remove");
  changes.removals.push(path);
}

/** Leaves an output that we no longer want to the other teams that own it. */
export function handOver(
  { records, changes }: Comparison,
  output: Pick<OwnedOutput, "path" | "part">,
  onDisk: readonly string[],
): void {
  const isIn = (some: readonly StoredRecord[]) =>
    records.digestsIn(some, output).some((digest) => onDisk.includes(digest));
  (isIn(records.own) && !isIn(records.others) ? changes.handedOver : changes.givenUp).add(outputKey(output));
}

function isAsWritten(
  { records, trustedRecords, isOursByCopy }: Comparison,
  path: string,
  digests: readonly string[],
): boolean {
  const isAmong = (digest: string) => digests.includes(digest);
  return (
    trustedRecords.some(({ entries }) => entries.get(path)?.some(({ digest }) => isAmong(digest))) ||
    records.digestsIn(trustedRecords, { path }).some(isAmong) ||
    isOursByCopy(path, digests)
  );
}

function addConflict(comparison: Comparison, path: string, bytes: Buffer | undefined, action: "replace" | "remove") {
  const { outputRoot, records, trustedRecords, changes } = comparison;
  const recorded = records.digestsIn(trustedRecords, { path });
  changes.conflicts.push({
    finding: notOursToChange(outputRoot, path, records.digestsIn(records.own, { path }).length > 0, action),
    dispute: bytes && { key: path, file: outputRoot.absolute(path), contents: [bytes], recorded },
  });
}

/** Finds the wanted files that are an existing file under another name: through a link, or in another letter case. */
type WantedFileFinder = (path: string, inode: number) => CompiledOutput[];

function wantedFileFinder(
  { outputRoot, stamps, changes }: Comparison,
  wanted: readonly CompiledOutput[],
  stampIds: readonly Id[],
): WantedFileFinder {
  const withInode = stamps.inodeFinder();
  let byStampId: Map<Id | undefined, CompiledOutput> | undefined;
  const fileOf = (id: Id) => (byStampId ??= new Map(wanted.map((file, index) => [stampIds[index], file]))).get(id);
  const real = (path: string) => realPathOf(outputRoot.absolute(path)).toLowerCase();
  return (path, inode) =>
    withInode(inode)
      .flatMap((id) => (changes.stampIds.has(id) && argumentOf(id) !== outputRoot.shown(path) && fileOf(id)) || [])
      .filter((file) => real(file.path) === real(path));
}

function isExecutable(stats: Stats | undefined): boolean {
  return ((stats?.mode ?? 0) & 0o100) !== 0;
}

function isEmptiedBy(removals: readonly string[], outputRoot: OutputRoot, folder: string): boolean {
  const entries = readdirSync(outputRoot.absolute(folder), { withFileTypes: true });
  return (
    entries.length > 0 &&
    entries.every((entry) => {
      const path = `${folder}/${entry.name}`;
      return entry.isDirectory() ? isEmptiedBy(removals, outputRoot, path) : removals.includes(path);
    })
  );
}
