import { oneLine } from "../../support/text.ts";
import type { Changes } from "../changes.ts";
import {
  type CompiledOutput,
  outputKey,
  type PlacedBy,
  recordedDigestsOf,
  type TargetPlace,
} from "../compiled-output.ts";
import type { OutputRoot } from "../output-root.ts";
import { formatRecord, type OwnedOutput, type RecordHeader } from "./record-format.ts";
import { type Records, recordPathOf } from "./records.ts";
import { isTrackedPlace } from "./side-records.ts";

/** What one of the config's records is to say once the build is done. */
export interface RecordUpdate {
  readonly path: string;
  readonly folder: string;
  readonly header: RecordHeader;
  /** Undefined when the target has no files, and so needs no record. */
  readonly text: string | undefined;
  readonly exists: boolean;
  readonly isCurrent: boolean;
  /** The outputs whose digests the record on disk does not have yet. */
  readonly unrecorded: readonly OwnedOutput[];
  /** The record on disk does not name some output at all, which would make that look like someone else's. */
  readonly omitsOutputs: boolean;
}

export interface TargetOwnership {
  readonly place: TargetPlace;
  readonly listed: boolean;
  readonly placedBy?: PlacedBy;
  readonly outputs: readonly (OwnedOutput | CompiledOutput)[];
}

export function recordUpdateFor(
  outputRoot: OutputRoot,
  team: string,
  target: TargetOwnership,
  records: Records,
  { usersOwn, usersPieces: found }: Changes,
): RecordUpdate {
  const { place } = target;
  const outputs: OwnedOutput[] = [];
  for (const output of target.outputs) {
    if (usersOwn.size > 0 && usersOwn.has(outputKey(output))) continue;
    if (!("lfDigest" in output) || output.lfDigest === undefined) outputs.push(output);
    else for (const digest of recordedDigestsOf(output)) outputs.push({ path: output.path, digest });
  }
  const path = recordPathOf(outputRoot, place);
  const current = records.own.find((record) => record.path === path);
  // A target that has left the config is still to be pruned, even if it is built by name first.
  const listed = target.listed || current?.listed === true;
  const usersPieces = [...records.own.flatMap((record) => record.usersPieces), ...found].filter((piece) =>
    outputs.some((output) => output.part && output.path === piece.path),
  );
  const header = {
    usersPieces,
    team: oneLine(team),
    config: outputRoot.configFrom(place.folder),
    listed,
    placedBy: target.placedBy,
  };
  const unrecorded = outputs.filter(
    (output) => !current?.entries.get(outputKey(output))?.some(({ digest }) => digest === output.digest),
  );
  // A clone has only the record that git carries.
  const isNamed = (key: string) => (isTrackedPlace(place) ? current?.entries.has(key) : records.isOwn(key));
  const text = outputs.length === 0 ? undefined : formatRecord(header, place.folder, outputs);
  return {
    path,
    folder: place.folder,
    header,
    text,
    exists: current !== undefined,
    isCurrent: text === current?.text || text === current?.text.replaceAll("\r\n", "\n"),
    unrecorded,
    omitsOutputs: unrecorded.some((output) => !isNamed(outputKey(output))),
  };
}
