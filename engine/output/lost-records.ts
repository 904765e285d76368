// Without its record, a hook or a server that we wrote looks like the user's, and would stay for ever. The record's
// copy in git's folder still tells which they are.
import { digestOf } from "../../cache/digest.ts";
import { digestsOf } from "../files/decode.ts";
import { Stamps } from "../files/stamps.ts";
import { SourceChanged } from "../files/tracked-files.ts";
import type { Repository } from "../repository/repository.ts";
import { groupBy } from "../support/collections.ts";
import { error, type Finding, startOf } from "../support/diagnostic.ts";
import { orUndefined } from "../support/or-undefined.ts";
import { relativeTo } from "../support/paths.ts";
import { oneLine } from "../support/text.ts";
import type { OutputContext } from "./compare.ts";
import { outputKey, type TargetPlace, type TeamOutputs } from "./compiled-output.ts";
import { describePart, SHARED_FORMATS } from "./formats/index.ts";
import type { OutputRoot } from "./output-root.ts";
import { LastWritten } from "./records/last-written.ts";
import { formatRecord, journalBeside, type OwnedOutput, parseRecord } from "./records/record-format.ts";
import { Records, recordPathOf } from "./records/records.ts";
import { SIDE_PLACES, sidePlacesOf, targetAt } from "./records/side-records.ts";
import { Transaction } from "./write/transaction.ts";

/**
 * Gives the errors of the targets whose records are gone. If there are none, it puts what those records listed
 * into journals, and has the build start over, since the sources may have been read with our entries in them.
 */
export async function recoverRecords(
  team: TeamOutputs,
  { outputRoot, repository }: OutputContext,
  { check, force }: { readonly check?: boolean; readonly force?: boolean },
): Promise<Finding[]> {
  if (!repository) return [];
  const lastWritten = new LastWritten(outputRoot, repository);
  const isBuilt = (place: TargetPlace) => team.targets.some(({ name }) => name === targetAt(place));
  // A target's folder may have been deleted as it left the config, and its servers lie outside that folder.
  const places = team.complete ? team.places : team.targets;
  const hasCopy = lastWritten.finder();
  const findings: Finding[] = [];
  const journals = new Map<string, string>();
  for (const place of places.flatMap((each) => [each, ...sidePlacesOf(each.name)])) {
    const path = recordPathOf(outputRoot, place);
    const copy = hasCopy(path) && !outputRoot.entry(path) ? lastWritten.read(path) : undefined;
    if (copy === undefined) continue;
    const { entries, usersPieces, listed = false, placedBy } = parseRecord(copy, place.folder);
    if (!listed && !isBuilt(place)) continue;
    const records = new Records(outputRoot, [...team.places, ...SIDE_PLACES], new Stamps(outputRoot.base), new Map());
    const isUnowned = (owned: OwnedOutput) =>
      records.digestsIn([...records.own, ...records.others], owned).length === 0;
    const unowned = [...entries.values()].flat().filter(isUnowned);
    const present = await asWritten(unowned, (file) => orUndefined(() => outputRoot.read(file)));
    const left = await withoutCommitted(present, path, outputRoot, repository);
    if (left.length === 0) continue;

    const planned = new Set(team.targets.flatMap(({ outputs }) => outputs.map(outputKey)));
    // The user may have deleted the record in order to keep these.
    const doubtful = force && !check ? [] : left.filter((owned) => !planned.has(outputKey(owned)));
    if (doubtful.length > 0 || check) findings.push(missingRecord(outputRoot, path, doubtful, lastWritten));
    const header = {
      team: oneLine(team.name),
      config: outputRoot.configFrom(place.folder),
      listed,
      placedBy,
      usersPieces,
    };
    journals.set(journalBeside(path), `\n${formatRecord(header, place.folder, left)}`);
  }
  const [first] = journals.keys();
  if (findings.length > 0 || first === undefined) return findings;
  const transaction = new Transaction(outputRoot);
  for (const [path, text] of journals) transaction.appendToJournal(path, text);
  throw new SourceChanged(outputRoot.shown(first));
}

/**
 * The copy may be from another branch. So what the last commit has without the record is the user's, as it would be
 * in a new clone.
 */
async function withoutCommitted(
  outputs: OwnedOutput[],
  record: string,
  outputRoot: OutputRoot,
  repository: Repository,
) {
  const committed = (path: string) => repository.committed(outputRoot.absolute(path));
  if (outputs.length === 0 || committed(record)) return outputs;
  const parts = outputs.filter(({ part }) => part);
  const usersParts = new Set(await asWritten(parts, committed));
  return outputs.filter((owned) =>
    owned.part ? !usersParts.has(owned) : !repository.tracks(outputRoot.absolute(owned.path)),
  );
}

/** Those that `read` finds with the content that we gave them. */
async function asWritten(outputs: readonly OwnedOutput[], read: (path: string) => Buffer | undefined) {
  const found: OwnedOutput[] = [];
  for (const [path, inFile] of groupBy(outputs, (owned) => owned.path)) {
    const bytes = read(path);
    if (!bytes) continue;
    const format = await SHARED_FORMATS.get(inFile[0]?.part?.format ?? "")?.load();
    const ids = inFile.flatMap(({ part }) => part?.id ?? []);
    const parts = orUndefined(() => format?.read(bytes.toString(), ids));
    const digestsFor = ({ part }: OwnedOutput) => (part ? [digestOf(parts?.get(part.id) ?? "")] : digestsOf(bytes));
    found.push(...inFile.filter((owned) => digestsFor(owned).includes(owned.digest)));
  }
  return found;
}

function missingRecord(outputRoot: OutputRoot, path: string, doubtful: readonly OwnedOutput[], copies: LastWritten) {
  const file = outputRoot.shown(path);
  const [first] = doubtful.toSorted((a, b) => Number(!a.part) - Number(!b.part));
  if (!first) {
    const help = "Run `skillkiln build`, and commit the result.";
    return error(startOf(file), { code: "output-missing", message: `${file} is missing`, help });
  }
  const what = `${first.part ? `${describePart(first.part)} of ` : ""}${outputRoot.shown(first.path)}`;
  const more = doubtful.length > 1 ? ` and ${doubtful.length - 1} more` : "";
  const copy = relativeTo(outputRoot.base, copies.fileOf(path) as string);
  return error(startOf(outputRoot.shown(first.path)), {
    code: "missing-record",
    message: `${what}${more} would become yours: Skillkiln wrote that, and its record ${file} is gone`,
    help: `Run with --force to give it back to Skillkiln, which removes what the team no longer produces. To keep it as your own, delete ${copy}.`,
  });
}
