// Works out the new text of a shared file: which of our parts are added, changed, moved and removed.

import { digestOf } from "../../cache/digest.ts";
import { error, startOf } from "../support/diagnostic.ts";
import { type Comparison, handOver } from "./compare-files.ts";
import { type CompiledOutput, type ContentOf, outputKey } from "./compiled-output.ts";
import { editedMember, editedMembers } from "./edited-members.ts";
import { describePart } from "./formats/index.ts";
import type { SharedFormat } from "./formats/shared-format.ts";
import { hasEditAmong, settledSides } from "./merges/conflicted-parts.ts";
import { sidesOf } from "./merges/merged-text.ts";
import { orderParts, rankOf } from "./part-order.ts";
import type { OwnedOutput, UsersPiece } from "./records/record-format.ts";
import { notOursToChange, oneFileByTwoNames } from "./refusals.ts";
import {
  idOf,
  type Parts,
  partOf,
  partsIn,
  partsOf,
  readIfValid,
  type Saved,
  type SharedFile,
  without,
} from "./shared-file.ts";

export async function updatedText(comparison: Comparison, file: SharedFile, saved: Saved, contentOf: ContentOf) {
  const { outputRoot, records, changes } = comparison;
  const shown = outputRoot.shown(file.path);
  const outputs = [...file.stale, ...file.wanted];
  const { name, format } = saved;
  const unreadable = (thrown: unknown) => {
    const message = `${shown} cannot be updated: ${(thrown as Error).message}`;
    const hasConflict = saved.text !== undefined && sidesOf(saved.text) !== undefined;
    const help = hasConflict
      ? "Git has left a conflict in it that is not only about generated parts. Settle that, then build again."
      : "Repair the file, then build again.";
    return void changes.errors.push(error(startOf(shown), { code: "output-blocked", message, help }));
  };
  const ofOthers = partsIn(records.others, file, name);
  const ids = [...outputs, ...ofOthers].map(idOf);
  let sides: string[];
  let versions: Parts[];
  try {
    sides = saved.text === undefined ? [] : settledSides(format, saved.text, new Set(ids));
    versions = sides.map((side) => partsOf(saved, side, ids));
    if (hasEditAmong(versions, outputs, ofOthers)) throw new Error("another team's part of it has a conflict");
  } catch (thrown) {
    return unreadable(thrown);
  }

  const present: Parts = versions[0] ?? new Map();
  const { lookalikes, agreed, disputed } = lookalikesIn(comparison, file, saved, sides[0], present);
  for (const id of new Set(disputed))
    changes.conflicts.push({ finding: editedMember(shown, id, lookalikes.get(id) as string) });
  const wanted = new Map<string, CompiledOutput>();
  for (const output of file.wanted) {
    const part = present.get(idOf(output));
    const isProvided = part && (output.part?.isDefault || part.digest === output.digest);
    if (isProvided && records.isUnclaimed(output) && !agreed.includes(idOf(output))) {
      changes.usersOwn.add(outputKey(output));
      continue;
    }
    const twin = wanted.get(idOf(output)) ?? output;
    if (twin.digest !== output.digest)
      changes.errors.push(oneFileByTwoNames(outputRoot.shown(twin.path), outputRoot.shown(output.path)));
    wanted.set(idOf(output), twin);
  }
  const removed = new Set(file.stale.map(idOf).filter((id) => !wanted.has(id)));
  for (const output of outputs.filter((each) => !changes.usersOwn.has(outputKey(each)))) {
    if (!isOursToChange(comparison, output, wanted.get(idOf(output)), versions, format)) removed.delete(idOf(output));
  }

  const areOwnersLater = (id: string) =>
    records
      .othersWith({ path: file.path, part: { format: name, id } })
      .map(({ owner }) => rankOf(outputRoot.fromRoot(owner)) > rankOf(outputRoot.configFrom(".")));
  const isOfLaterTeam = (id: string) => areOwnersLater(id).length > 0 && !areOwnersLater(id).includes(false);
  // A part that teams share stands where the first of them puts it, or each would move it back.
  const ordered = [...wanted.keys()].filter((id) => !present.has(id) || !areOwnersLater(id).includes(false));
  const staying = [...present.keys()].filter((id) => !removed.has(id));
  const { moved, successors } = orderParts(ordered, staying, isOfLaterTeam, format.groupOf);
  const edits = new Map<string, string | undefined>(Array.from(removed, (id) => [id, undefined]));
  for (const [id, output] of wanted) {
    if (present.get(id)?.digest === output.digest && !moved.has(id)) continue;
    edits.set(id, Buffer.concat((await contentOf(output)).map((chunk) => Buffer.from(chunk))).toString());
  }
  // A conflict is settled for its first side, which lacks what other teams added on the second.
  for (const [id, { text }] of versions[1] ?? [])
    if (!present.has(id) && !edits.has(id) && ofOthers.some((part) => idOf(part) === id)) edits.set(id, text);
  const note = (kind: UsersPiece["kind"], descriptions: readonly string[]) =>
    changes.usersPieces.push(...descriptions.map((description) => ({ kind, path: file.path, description })));
  // Only a build that changes the file notes them, so that a hook which the user adds leaves the record up to date.
  if (edits.size > 0) note("alike", [...lookalikes.keys()].filter((id) => !agreed.includes(id)).map(shortDigestOf));
  try {
    const added = [...wanted.keys()].filter((id) => !present.has(id));
    const found = (sides[0] !== undefined && format.emptyContainersFor?.(sides[0], added)) || [];
    note("empty", found);
    const known = usersPiecesIn(comparison, file, "empty");
    const rest = moved.size > 0 ? without(format, sides[0], moved) : sides[0];
    return edits.size > 0 ? format.write(rest, edits, successors, [...known, ...found]) : rest;
  } catch (thrown) {
    return unreadable(thrown);
  }
}

const shortDigestOf = (id: string) => digestOf(id).slice(0, 16);

function usersPiecesIn({ records }: Comparison, file: SharedFile, kind: UsersPiece["kind"]): string[] {
  return [...records.own, ...records.others]
    .flatMap(({ usersPieces }) => usersPieces)
    .flatMap((piece) => (piece.kind === kind && piece.path === file.path ? piece.description : []));
}

/** The members that resemble ours and are in no record, and those among them that are edits of ours. */
function lookalikesIn(
  comparison: Comparison,
  file: SharedFile,
  { name, format }: Saved,
  text: string | undefined,
  present: Parts,
) {
  const { records } = comparison;
  const isUnclaimed = (id: string) => records.isUnclaimed({ path: file.path, part: { format: name, id } });
  const ids = [...file.stale, ...file.wanted].map(idOf);
  const found = (text !== undefined && format.lookalikesOf?.(text, ids)) || [];
  const lookalikes = new Map([...found].filter(([id]) => isUnclaimed(id)));
  const known = usersPiecesIn(comparison, file, "alike");
  const edited = editedMembers({
    gone: ids.filter((id) => !present.has(id) && !isUnclaimed(id)),
    strangers: [...lookalikes.keys()].filter((id) => !known.includes(shortDigestOf(id))),
    isWanted: (id) => file.wanted.some((output) => idOf(output) === id),
  });
  return { lookalikes, ...edited };
}

/** Reports a part that is someone else's, or was edited. Returns false if it must stay for another team. */
function isOursToChange(
  comparison: Comparison,
  output: CompiledOutput | OwnedOutput,
  wanted: CompiledOutput | undefined,
  versions: readonly Parts[],
  format: SharedFormat,
): boolean {
  const { id } = partOf(output);
  const { outputRoot, records, trustedRecords, changes } = comparison;
  const isShared = records.otherOwnerOf(output) !== undefined;
  const differing = versions.flatMap((parts) => parts.get(id) ?? []).filter(({ digest }) => digest !== wanted?.digest);
  if (isShared && !wanted) {
    handOver(
      comparison,
      output,
      differing.map(({ digest }) => digest),
    );
    return false;
  }
  if (isShared && wanted && differing.length > 0) changes.contested.push(wanted);
  const recorded = differing.length > 0 ? records.digestsIn(trustedRecords, output) : [];
  const contents = differing.filter(({ digest }) => !recorded.includes(digest)).map(({ text }) => Buffer.from(text));
  if (contents.length === 0) return true;
  const isRecorded = isShared || records.isOwn(outputKey(output)) || records.digestsIn(records.own, output).length > 0;
  const finding = notOursToChange(outputRoot, output.path, isRecorded, wanted ? "replace" : "remove", output.part);
  const extract = (file: Buffer) => {
    const text = readIfValid(format, file, id)?.get(id);
    return text === undefined ? undefined : Buffer.from(text);
  };
  changes.conflicts.push({
    finding: { ...finding, message: `${describePart(partOf(output))} of ${finding.message}` },
    dispute: isRecorded
      ? { key: outputKey(output), file: outputRoot.absolute(output.path), contents, recorded, extract }
      : undefined,
  });
  return true;
}
