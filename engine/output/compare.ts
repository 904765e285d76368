// Compares a team's outputs with the disk, and changes nothing. Building, checking and pruning all start here.

import { basename } from "node:path";
import { digestOf } from "../../cache/digest.ts";
import { digestsOf } from "../files/decode.ts";
import { realPathOf } from "../files/disk.ts";
import { outputStampId } from "../files/ids.ts";
import type { Stamps } from "../files/stamps.ts";
import type { Repository } from "../repository/repository.ts";
import { groupBy } from "../support/collections.ts";
import { error, startOf } from "../support/diagnostic.ts";
import { INSTRUCTIONS_FILE } from "../support/names.ts";
import { Changes } from "./changes.ts";
import { disagreements, type OutputsOfOther } from "./co-owners.ts";
import { type Comparison, compareFiles } from "./compare-files.ts";
import {
  type CompiledOutput,
  type CompiledTarget,
  type ContentOf,
  outputKey,
  type TargetPlace,
  type TeamOutputs,
} from "./compiled-output.ts";
import { SHARED_FORMATS } from "./formats/index.ts";
import { mergeTargets } from "./merge-targets.ts";
import type { OutputRoot } from "./output-root.ts";
import { includeClaims } from "./records/adoption-claims.ts";
import { LastWritten } from "./records/last-written.ts";
import { includePartsKnownToGit } from "./records/parts-known-to-git.ts";
import { type OwnedOutput, parseRecord, RECORD_FORMAT } from "./records/record-format.ts";
import { type RecordUpdate, recordUpdateFor, type TargetOwnership } from "./records/record-updates.ts";
import { type RecordMemo, Records, type StoredRecord } from "./records/records.ts";
import { SIDE_PLACES, targetAt, withSideTargets } from "./records/side-records.ts";

export interface OutputContext {
  readonly outputRoot: OutputRoot;
  readonly stamps: Stamps;
  readonly recordMemo: RecordMemo;
  readonly repository: Repository | undefined;
  readonly isSource: Comparison["isSource"];
  readonly contentOf: ContentOf;
  /** The files that git would ignore, by their paths from the root config. */
  readonly ignoredAmong: (files: readonly string[]) => Promise<ReadonlySet<string>>;
  /** The keys of what a target that is not being built would write where its record is. Undefined if it is unknown. */
  readonly keysOf: (record: StoredRecord, where: OutputRoot) => Promise<ReadonlySet<string> | undefined>;
  readonly outputsOfOther: OutputsOfOther;
  readonly isMadeFrom: (target: CompiledTarget, isSource: (path: string) => boolean) => boolean;
}

export interface DiskComparison {
  readonly changes: Changes;
  readonly records: Records;
  /** The outputs, by `outputKey`. */
  readonly wanted: ReadonlyMap<string, CompiledOutput>;
  readonly updates: readonly RecordUpdate[];
  /** Records that have served their purpose, with what their builds left half done. */
  readonly obsolete: StoredRecord[];
}

export async function compareWithDisk(compiled: TeamOutputs, context: OutputContext): Promise<DiskComparison> {
  const { outputRoot, stamps, isSource } = context;
  const changes = new Changes();
  const { outputs: wanted, findings } = mergeTargets(compiled.targets, basename(outputRoot.config));
  const records = new Records(outputRoot, [...compiled.places, ...SIDE_PLACES], stamps, context.recordMemo);
  if (compiled.targets.length > 0) records.inheritFromMovedConfig(compiled.name);
  const team = withSideTargets(compiled, records, context);
  includeClaims(records, outputRoot, compiled.targets, context.isMadeFrom);
  for (const id of records.stampIds) changes.stampIds.add(id);
  changes.errors.push(...findings, ...newerFormats(outputRoot, records.own));
  if (changes.errors.length > 0) return { changes, records, wanted, updates: [], obsolete: [] };

  if (context.repository) await includePartsKnownToGit(records, outputRoot, context.repository);
  const unbuilt = await unbuiltTargets(team, records, wanted, context);
  const kept = new Set(unbuilt.flatMap(({ outputs }) => outputs.map(outputKey)));
  const stale = new Map<string, OwnedOutput>();
  const addStale = ({ entries }: StoredRecord, isStale: (owned: OwnedOutput) => boolean) => {
    entries.forEach((versions, key) => {
      const owned = wanted.has(key) || kept.has(key) ? undefined : versions[0];
      if (owned && isStale(owned)) stale.set(key, owned);
    });
  };
  for (const record of records.own) addStale(record, () => true);
  const copies = copiesThatDiffer(records, context);
  // The copies speak only for untracked files. Git has put the tracked ones back along with the record.
  const isOursByCopy = (path: string, digests: readonly string[]) =>
    copies.some(({ entries }) => entries.get(path)?.some(({ digest }) => digests.includes(digest))) &&
    !context.repository?.tracks(outputRoot.absolute(path));
  for (const copy of copies)
    addStale(copy, (owned) => !owned.part && isOursByCopy(owned.path, digestsOnDisk(outputRoot, owned.path)));

  const comparison = {
    outputRoot,
    records,
    stamps,
    changes,
    isSource,
    trustedRecords: [...records.own, ...records.orphans, ...records.others],
    isOursByCopy,
  };
  const isWhole = ({ part }: OwnedOutput) => part === undefined;
  const [wantedOutputs, staleOutputs] = [[...wanted.values()], [...stale.values()]];
  compareFiles(
    comparison,
    wantedOutputs.filter(isWhole),
    staleOutputs.filter(isWhole).map(({ path }) => path),
  );
  const isPart = (output: OwnedOutput) => !isWhole(output);
  await compareParts(comparison, wantedOutputs.filter(isPart), staleOutputs.filter(isPart), context.contentOf);

  changes.errors.push(...(await disagreements(changes.contested, records, outputRoot, context.outputsOfOther)));
  // A file that another team owns is no foreign one, whatever it holds.
  const clashing = new Set(changes.errors.flatMap(({ code, at }) => (code === "output-clash" ? at.file : [])));
  if (clashing.size > 0) changes.conflicts = changes.conflicts.filter(({ finding }) => !clashing.has(finding.at.file));

  const built = team.targets.map((target) => ({
    place: target,
    listed: target.listed,
    placedBy: team.placedBy,
    outputs:
      changes.handedOver.size === 0 ? target.outputs : [...target.outputs, ...handedOverBy(target, records, changes)],
  }));
  const updates = [...built, ...unbuilt].map((target) =>
    recordUpdateFor(outputRoot, team.name, target, records, changes),
  );
  const obsolete = records.own.filter(
    (old) => !updates.some(({ path, text }) => path === old.path && text !== undefined),
  );
  return { changes, records, wanted, updates, obsolete };
}

function handedOverBy({ name }: TargetPlace, records: Records, { handedOver }: Changes): OwnedOutput[] {
  const own = records.own.filter(({ place }) => place.name === name);
  return [...handedOver].flatMap((key) => own.flatMap(({ entries }) => entries.get(key) ?? []));
}

function newerFormats(outputRoot: OutputRoot, records: readonly StoredRecord[]) {
  return records.flatMap(({ format, path, partFormats }) => {
    if (format === RECORD_FORMAT && [...partFormats].every((name) => SHARED_FORMATS.has(name))) return [];
    const message = `${outputRoot.shown(path)} was written in a newer format`;
    return error(startOf(outputRoot.shown(path)), { code: "newer-format", message, help: "Upgrade Skillkiln." });
  });
}

/**
 * What each target that has a record, but is not being built, goes on owning. A build of all the config's targets
 * lets go of one that the config has dropped, and of what any other would no longer write.
 */
async function unbuiltTargets(
  team: TeamOutputs,
  records: Records,
  wanted: ReadonlyMap<string, CompiledOutput>,
  context: OutputContext,
): Promise<TargetOwnership[]> {
  const unbuilt = records.own.filter(
    ({ place }) => !team.targets.some(({ name, folder }) => name === place.name && folder === place.folder),
  );
  const targets: TargetOwnership[] = [];
  for (const group of groupBy(unbuilt, ({ place }) => `${place.name} ${place.folder}`).values()) {
    const [first] = group as [StoredRecord];
    const { place, placedBy } = first;
    const listed = group.some((record) => record.listed);
    if (team.complete && listed && !team.listed.includes(targetAt(place))) continue;
    const keys = team.complete ? await context.keysOf(first, context.outputRoot) : undefined;
    const outputs = group
      .flatMap(({ entries }) => [...entries])
      .flatMap(([key, versions]): OwnedOutput | readonly OwnedOutput[] =>
        keys?.has(key) === false ? [] : (wanted.get(key) ?? versions),
      );
    targets.push({ place, listed, placedBy, outputs });
  }
  return targets;
}

/** The records as we last wrote them, where git has since put another version in their place. */
function copiesThatDiffer(records: Records, { outputRoot, repository }: OutputContext): StoredRecord[] {
  const lastWritten = new LastWritten(outputRoot, repository);
  return records.own.flatMap((record) => {
    const text = lastWritten.read(record.path) ?? record.text;
    return text === record.text ? [] : { ...record, ...parseRecord(text, record.place.folder), text };
  });
}

function digestsOnDisk(outputRoot: OutputRoot, path: string): string[] {
  return outputRoot.entry(path)?.isFile() ? digestsOf(outputRoot.read(path) as Buffer) : [];
}

async function compareParts(
  comparison: Comparison,
  wanted: readonly CompiledOutput[],
  stale: readonly OwnedOutput[],
  contentOf: ContentOf,
): Promise<void> {
  const { outputRoot, records, stamps, changes } = comparison;
  const paths = new Set([...wanted, ...stale].map(({ path }) => path));
  for (const names of groupBy(paths, (path) => realPathOf(outputRoot.absolute(path))).values()) {
    // A file that may go as a whole, and is to have parts of ours, is replaced by those.
    const removal = changes.removals.findIndex((path) => names.includes(path) && INSTRUCTIONS_FILE.test(path));
    const isReplaced = removal !== -1;
    if (isReplaced) changes.removals.splice(removal, 1);
    const isHere = ({ path }: OwnedOutput) => names.includes(path);
    const file = { path: names[0] as string, wanted: wanted.filter(isHere), stale: stale.filter(isHere), isReplaced };
    const contents = digestOf(JSON.stringify(file.wanted.map(({ part, digest }) => [part, digest])));
    const stampId = outputStampId(outputRoot.shown(file.path), contents);
    changes.stampIds.add(stampId);
    if (isReplaced || file.stale.length > 0 || !stamps.isTrusted(stampId)) {
      await (await import("./compare-shared.ts")).compareShared(comparison, { ...file, stampId }, contentOf);
      continue;
    }
    changes.unchanged++;
    for (const output of file.wanted) if (records.isUnclaimed(output)) changes.usersOwn.add(outputKey(output));
  }
}
