// Files that a record lists and no team wants, but that this build has no sure right to remove.
import { basename, join } from "node:path";
import { realPathOf } from "../files/disk.ts";
import { groupBy } from "../support/collections.ts";
import { type Finding, startOf, warning } from "../support/diagnostic.ts";
import type { Id } from "../support/ids.ts";
import { relativeTo } from "../support/paths.ts";
import { oneLine } from "../support/text.ts";
import type { DiskComparison, OutputContext } from "./compare.ts";
import { outputKey, type TeamOutputs } from "./compiled-output.ts";
import { describePart } from "./formats/index.ts";
import { OutputRoot } from "./output-root.ts";
import { isCopiedRecord } from "./records/copied-records.ts";
import { type FoundRecord, foldersAbove } from "./records/find-records.ts";
import type { OwnedOutput } from "./records/record-format.ts";
import { type OtherRecord, Records, type StoredRecord } from "./records/records.ts";
import { targetAt } from "./records/side-records.ts";

export interface Leftovers {
  readonly findings: Finding[];
  /** The stamps of the records in other output folders. */
  readonly stampIds: Id[];
  /** The records of deleted configs whose files are all gone, or have new owners. */
  readonly emptiedRecords: OtherRecord[];
}

interface Leftover {
  readonly file: string;
  readonly message: string;
  /** The command that removes it. */
  readonly command: string;
  readonly record: string;
}

/** `nearby` are the records around the config, whoever they belong to. */
export async function findLeftovers(
  team: TeamOutputs,
  { records, wanted, changes }: DiskComparison,
  nearby: readonly FoundRecord[],
  context: OutputContext,
): Promise<Leftovers> {
  const { outputRoot, stamps, recordMemo } = context;
  const found: Leftover[] = [];
  const emptiedRecords: OtherRecord[] = [];
  let locations: Set<string> | undefined;
  const isWantedHere = (owned: OwnedOutput) =>
    wanted.has(outputKey(owned)) ||
    (locations ??= new Set([...wanted.values()].map((output) => records.locationOf(output)))).has(
      records.locationOf(owned),
    );

  // A sparse checkout leaves out configs that still exist.
  const isGone = ({ owner }: OtherRecord) => !context.repository?.isLeftOut(join(outputRoot.base, owner));
  for (const record of records.orphans.filter(isGone)) {
    const isWanted = (owned: OwnedOutput) => isWantedHere(owned) || records.isOwn(outputKey(owned));
    const left = leftIn(record, outputRoot, records, context).filter((owned) => !isWanted(owned));
    if (left.length === 0) emptiedRecords.push(record);
    found.push(...describe(left, outputRoot, record, `${record.owner} wrote it, and that config is gone`));
  }

  const unwantedIn = async (record: StoredRecord, where: OutputRoot, all: Records) => {
    const keys = await context.keysOf(record, where);
    return leftIn(record, where, all, context, (key) => keys?.has(key) === false);
  };
  // A build with --target removes nothing of other targets. It reports only those that no plain build would look at.
  for (const record of team.complete ? [] : records.own) {
    const name = targetAt(record.place);
    if (team.listed.includes(name) || team.targets.some((target) => target.name === name)) continue;
    const left = (await unwantedIn(record, outputRoot, records)).filter(
      (owned) => !isWantedHere(owned) && !changes.removals.includes(owned.path),
    );
    found.push(...describe(left, outputRoot, record, `the team no longer produces it for ${name}`));
  }

  const stampIds: Id[] = [];
  const here = new Set([...records.files].map((path) => outputRoot.absolute(path)));
  let realHere: Set<string> | undefined;
  const isHere = ({ file }: FoundRecord) =>
    here.has(file) || (realHere ??= new Set([...here].map(realPathOf))).has(realPathOf(file));
  for (const { file, root, place } of nearby.filter((each) => !isHere(each))) {
    const there = new OutputRoot(outputRoot.config, root);
    const all = new Records(there, [place], stamps, recordMemo);
    const isThis = ({ path }: StoredRecord) => basename(path) === basename(file);
    // Under another name it may be anyone's, such as that of a plugin which was copied in.
    const isOfThisTeam = (record: StoredRecord) => record.team === oneLine(team.name);
    const isAbove = context.repository !== undefined && !relativeTo(root, outputRoot.base).startsWith("..");
    const isCopy = ({ owner }: OtherRecord) => isCopiedRecord(join(outputRoot.base, owner), outputRoot.config);
    const [own, orphan] = [all.own.find(isThis), all.orphans.find(isThis)];
    if (own && (isOfThisTeam(own) || isAbove || own.placedBy === "config")) {
      const isDropped =
        own.listed === true && !team.listed.includes(targetAt(place)) && !(await context.keysOf(own, there));
      const left = isDropped ? leftIn(own, there, all, context) : await unwantedIn(own, there, all);
      found.push(...describe(left, there, own, "the team no longer produces it there"));
    } else if (orphan && (isAbove || (isOfThisTeam(orphan) && !isCopy(orphan))) && isGone(orphan)) {
      found.push(
        ...describe(
          leftIn(orphan, there, all, context),
          there,
          orphan,
          `${orphan.owner} wrote it, and that config is gone`,
        ),
      );
    }
    stampIds.push(...all.stampIds);
  }
  return { findings: findingsOf(found), emptiedRecords, stampIds };
}

/** A record's outputs that are still on disk, and are neither another team's nor a source. */
function leftIn(
  record: StoredRecord,
  outputRoot: OutputRoot,
  records: Records,
  context: OutputContext,
  among = (_key: string) => true,
) {
  return [...record.entries].flatMap(([key, [owned]]) => {
    const stats = owned && among(key) ? outputRoot.entry(owned.path) : undefined;
    if (!owned || !stats || stats.isDirectory() || records.otherOwnerOf(owned) !== undefined) return [];
    return context.isSource(outputRoot.absolute(owned.path), stats, owned.part !== undefined) ? [] : owned;
  });
}

function describe(
  left: readonly OwnedOutput[],
  outputRoot: OutputRoot,
  record: StoredRecord,
  reason: string,
): Leftover[] {
  // `prune` looks under its folder and in the folders above it.
  const root = outputRoot.shown(".").replace(/\/\.$/, "");
  const isSeen = !root.startsWith("..") || foldersAbove(outputRoot.base, []).includes(outputRoot.folder);
  const command = !isSeen ? `skillkiln prune ${root}` : "skillkiln prune";
  return left.map(({ path, part }) => ({
    file: outputRoot.shown(path),
    message: `${part ? `${describePart(part)} of ` : ""}${outputRoot.shown(path)} is left over: ${reason}`,
    command,
    record: outputRoot.shown(record.path),
  }));
}

/** A file that several targets own is reported once. It is ours for as long as any of their records lists it. */
function findingsOf(leftovers: readonly Leftover[]): Finding[] {
  return Array.from(groupBy(leftovers, ({ message }) => message).values(), (same) => {
    const { file, message, command } = same[0] as Leftover;
    const records = same.map(({ record }) => record).join(" and ");
    const help = `Run \`${command}\` to remove it. To keep it as your own, delete ${records}.`;
    return warning(startOf(file), { code: "output-leftover", message, help });
  });
}
