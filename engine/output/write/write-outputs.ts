import { dirname } from "node:path";
import { realPathOf } from "../../files/disk.ts";
import { RECORD, SEARCHED } from "../../files/ids.ts";
import { error, type Finding, startOf } from "../../support/diagnostic.ts";
import { leadsOutside, parentOf } from "../../support/paths.ts";
import { reasonOf } from "../../support/system-error.ts";
import { isCompiled, type Write } from "../changes.ts";
import type { DiskComparison, OutputContext } from "../compare.ts";
import { LastWritten } from "../records/last-written.ts";
import { attributesBeside, formatRecord, journalBeside } from "../records/record-format.ts";
import type { StoredRecord } from "../records/records.ts";
import { stageRemovals, stageWrites } from "./staging.ts";
import { removeAbandoned, TEMPORARY } from "./temporaries.ts";
import { ChangedMeanwhile, Transaction } from "./transaction.ts";

// With it, git keeps both sides' lines when two branches change a record, and the next build sorts them out.
const GIT_ATTRIBUTES = "*.owned merge=union\n";

export interface FileChanges {
  readonly writes: readonly Write[];
  readonly removals: readonly string[];
}

/** Makes a build's changes to its outputs and records, or none of them. `other` are for files that no record lists. */
export async function writeOutputs(
  compared: DiskComparison,
  other: FileChanges,
  context: OutputContext,
): Promise<Finding[]> {
  const { changes, records, updates, obsolete } = compared;
  const { outputRoot, stamps } = context;
  const kept = updates.filter(({ text }) => text !== undefined);
  const attributes = new Set(kept.map(({ path }) => attributesBeside(path)));
  const writes: Write[] = [
    ...changes.writes,
    ...other.writes,
    ...[...attributes].flatMap((path) =>
      records.files.has(path) ? [] : { path, exists: false, content: GIT_ATTRIBUTES },
    ),
    ...kept.flatMap(({ path, text = "", exists, isCurrent }) => (isCurrent ? [] : { path, exists, content: text })),
  ];
  const removals = [...changes.removals, ...other.removals];
  if (writes.length + removals.length + obsolete.length > 0) {
    const findings = await changeFiles({ writes, removals }, context, {
      updates,
      obsolete,
      vanished: changes.vanished,
    });
    if (findings.length > 0) return findings;
    const gone = obsolete.map(({ path }) => path);
    for (const { stampId } of writes) if (stampId) stamps.takeWritten(stampId);
    for (const path of [...updates.map((update) => update.path), ...gone].flatMap((record) => [
      record,
      parentOf(record),
    ])) {
      changes.stampIds.add(RECORD.of(outputRoot.shown(path)));
      stamps.takeWritten(RECORD.of(outputRoot.shown(path)));
      // Otherwise our own record would make the next build search for others again.
      const searched = SEARCHED.of(outputRoot.shown(path));
      if (stamps.isTrusted(searched)) stamps.takeWritten(searched);
    }
  }
  const outside = writes.flatMap(({ path }) => (leadsOutside(path) ? outputRoot.absolute(path) : []));
  for (const folder of new Set([outputRoot.config, realPathOf(outputRoot.config), ...outside].map(dirname)))
    removeAbandoned(folder);
  const lastWritten = new LastWritten(outputRoot, context.repository);
  for (const { path, text = "", isCurrent } of kept)
    if (!isCurrent || lastWritten.read(path) !== text) lastWritten.write(path, text);
  // A copy that outlived its record would make that look lost.
  for (const { path } of [...obsolete, ...updates.filter(({ text }) => text === undefined)]) lastWritten.remove(path);
  return [];
}

/** `prune` may keep no record at all, and then has its journal beside one that goes. */
function emptied({ path, place, team = "", config = "", listed = false, placedBy }: StoredRecord) {
  return { path, folder: place.folder, header: { team, config, listed, placedBy, usersPieces: [] }, unrecorded: [] };
}

interface Bookkeeping extends Pick<DiskComparison, "updates" | "obsolete"> {
  readonly vanished: readonly string[];
}

/**
 * Makes the changes, or none of them. New content goes to temporary files first, which are then renamed into place.
 * Journals name those files and the digests to come, so that the next build can finish a killed one.
 */
export async function changeFiles(
  { writes, removals }: FileChanges,
  { outputRoot, contentOf }: Pick<OutputContext, "outputRoot" | "contentOf">,
  { updates, obsolete, vanished }: Bookkeeping = { updates: [], obsolete: [], vanished: [] },
): Promise<Finding[]> {
  const { staged, findings } = stageWrites(outputRoot, writes, removals);
  if (findings.length > 0) return findings;
  const [goneFiles, goneRecords] = [stageRemovals(removals), stageRemovals(obsolete.map(({ path }) => path))];
  const transaction = new Transaction(outputRoot);
  try {
    for (const path of obsolete.flatMap(({ temporaries }) => temporaries))
      if (TEMPORARY.test(path)) transaction.discard(path);
    (updates.length > 0 ? updates : obsolete.slice(0, 1).map(emptied)).forEach(
      ({ path, folder, header, unrecorded }, index) => {
        const temporaries =
          index === 0 ? [...staged, ...goneFiles, ...goneRecords].map(({ temporary }) => temporary) : [];
        if (unrecorded.length + temporaries.length === 0) return;
        transaction.appendToJournal(journalBeside(path), `\n${formatRecord(header, folder, unrecorded, temporaries)}`);
      },
    );
    for (const each of staged) {
      const { content } = each.write;
      transaction.stage(each, isCompiled(content) ? await contentOf(content) : [content]);
    }
    for (const each of goneFiles) transaction.remove(each);
    transaction.removeEmptyFolders([...removals, ...vanished]);
    await transaction.renameAll(staged);
    for (const each of goneRecords) transaction.remove(each);
  } catch (thrown) {
    transaction.undo();
    const file = outputRoot.shown(transaction.subject);
    const reason = thrown instanceof ChangedMeanwhile ? "it changed during the build" : reasonOf(thrown);
    const help = "Nothing was changed. Fix that, then try again.";
    return [error(startOf(file), { code: "output-unwritable", message: `${file} cannot be written: ${reason}`, help })];
  }
  transaction.finish(obsolete.map(({ path }) => path));
  return [];
}
