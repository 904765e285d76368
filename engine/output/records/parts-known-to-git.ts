// Parts that are ours though no record has them where they are now. Only git can show that, and it is asked only
// after a folder has gone, or in the middle of a merge.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { digestOf } from "../../../cache/digest.ts";
import { otherSideOfMerge } from "../../repository/git-activity.ts";
import type { Repository } from "../../repository/repository.ts";
import { entriesIn } from "../../repository/run-git.ts";
import { groupBy } from "../../support/collections.ts";
import { orUndefined } from "../../support/or-undefined.ts";
import { leadsOutside, parentOf, relativeTo } from "../../support/paths.ts";
import { outputKey } from "../compiled-output.ts";
import { SHARED_FORMATS } from "../formats/index.ts";
import type { OutputRoot } from "../output-root.ts";
import { type OwnedOutput, parseRecord } from "./record-format.ts";
import type { Records, StoredRecord } from "./records.ts";

type OwnedPart = OwnedOutput & Required<Pick<OwnedOutput, "part">>;

/** Has this config own them, so that a build replaces or removes them like any other. */
export async function includePartsKnownToGit(records: Records, outputRoot: OutputRoot, repository: Repository) {
  const [host] = records.own;
  if (!host) return;
  const found = [
    ...(await movedBlocks(records, outputRoot, repository)),
    ...(await removedByOneSide(records, outputRoot, repository)),
  ];
  if (found.length > 0) records.own.push({ ...host, entries: groupBy(found, outputKey) });
}

const isUnlisted = (records: Records, owned: OwnedOutput) =>
  records.digestsIn([...records.own, ...records.others], owned).length === 0;

const partsOf = ({ entries, partFormats }: Pick<StoredRecord, "entries" | "partFormats">) =>
  partFormats.size === 0 ? [] : [...entries.values()].flat().filter((owned): owned is OwnedPart => !!owned.part);

/** Undefined if the file lacks the part, and null if it cannot be read. */
async function textOfPart({ part }: OwnedPart, file: () => Buffer): Promise<string | null | undefined> {
  const format = await SHARED_FORMATS.get(part.format)?.load();
  const parts = orUndefined(() => format?.read(file().toString(), [part.id]));
  return parts ? parts.get(part.id) : null;
}

/** A folder that is moved takes its AGENTS.md along, with our blocks as we wrote them. */
async function movedBlocks(records: Records, outputRoot: OutputRoot, repository: Repository): Promise<OwnedOutput[]> {
  const gone = records.own
    .filter(({ partFormats }) => partFormats.has("block"))
    .flatMap(partsOf)
    .filter(({ part, path }) => part.format === "block" && !outputRoot.entry(parentOf(path)));
  if (gone.length === 0) return [];
  const files = entriesIn(repository.run(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]));
  const byName = groupBy(files, (file) => basename(file));
  const moved: OwnedOutput[] = [];
  for (const owned of gone) {
    for (const file of byName.get(basename(owned.path)) ?? []) {
      const path = relativeTo(outputRoot.folder, join(repository.top, file));
      const text = !leadsOutside(path) && (await textOfPart(owned, () => readFileSync(outputRoot.absolute(path))));
      if (text && digestOf(text) === owned.digest && isUnlisted(records, { ...owned, path }))
        moved.push({ ...owned, path });
    }
  }
  return moved;
}

/**
 * Git merges the records without a conflict, so they have already lost a part that one side removed. A conflict in its
 * file may still hold that part, and so may the side that the user then takes.
 */
async function removedByOneSide(records: Records, outputRoot: OutputRoot, repository: Repository) {
  const other = otherSideOfMerge(repository);
  if (other === undefined) return [];
  const inGit = (path: string) => repository.pathOf(outputRoot.absolute(path)) ?? "";
  const at = (commit: string, path: string) => repository.run(["cat-file", "blob", `${commit}:${inGit(path)}`]);
  const differing = new Set(entriesIn(repository.run(["diff", "--name-only", "-z", "HEAD", other])));
  const removed: OwnedOutput[] = [];
  for (const { path, place } of [...records.own, ...records.others].filter((each) => differing.has(inGit(each.path)))) {
    for (const [side, opposite] of [
      ["HEAD", other],
      [other, "HEAD"],
    ] as const) {
      const unlisted = partsOf(parseRecord(at(side, path).toString(), place.folder)).filter((owned) =>
        isUnlisted(records, owned),
      );
      // One that the other side's file has too is one that a user has made their own.
      for (const owned of unlisted)
        if ((await textOfPart(owned, () => at(opposite, owned.path))) === undefined) removed.push(owned);
    }
  }
  return removed;
}
