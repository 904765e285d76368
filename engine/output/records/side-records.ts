// A record must travel with its outputs. Where git carries one and not the other, those outputs get a record on the
// side, which is kept as that of a target with a suffix to its name.
import { groupBy } from "../../support/collections.ts";
import { PERSONAL_FOLDER } from "../../support/names.ts";
import type { OutputContext } from "../compare.ts";
import { type CompiledTarget, stemOf, type TargetPlace, type TeamOutputs } from "../compiled-output.ts";
import { type Records, recordPathOf } from "./records.ts";

/** What is one person's. In a committed record, it would fail the check of everyone else. */
const PERSONAL = { name: ".local", folder: PERSONAL_FOLDER };
/** What git would add, while it ignores the target's own record. */
const TRACKED = { name: ".tracked", folder: "." };

/** With these among its places, `Records` finds the side records of every target. */
export const SIDE_PLACES: readonly TargetPlace[] = [PERSONAL, TRACKED];

const placeOn = (side: TargetPlace, target: string): TargetPlace => ({ ...side, name: target + side.name });

export const trackedPlaceOf = (target: string) => placeOn(TRACKED, target);
export const isTrackedPlace = ({ name }: TargetPlace) => name.endsWith(TRACKED.name);
export const sidePlacesOf = (target: string) => SIDE_PLACES.map((side) => placeOn(side, target));

/** The name of the target whose outputs the record at this place lists. */
export function targetAt({ name }: TargetPlace): string {
  const side = SIDE_PLACES.find((each) => name.endsWith(each.name));
  return side ? name.slice(0, -side.name.length) : name;
}

type Disk = Pick<OutputContext, "outputRoot" | "repository">;

/** Makes a target of its own out of the outputs of each side record. */
export function withSideTargets(team: TeamOutputs, records: Records, disk: Disk): TeamOutputs {
  const targets = team.targets.flatMap((target) => {
    const tracked = target.tracked ?? stemsOfCommittedRecord(target, records, disk);
    const bySide = groupBy(target.outputs, ({ isPersonal, path }) =>
      isPersonal ? PERSONAL : tracked?.has(stemOf(path)) ? TRACKED : undefined,
    );
    const outputsOn = (side?: TargetPlace) => bySide.get(side) ?? [];
    const sides = SIDE_PLACES.map((side) => ({
      ...target,
      ...placeOn(side, target.name),
      outputs: outputsOn(side),
    })).filter(({ name, outputs }) => outputs.length > 0 || records.own.some(({ place }) => place.name === name));
    return sides.length === 0 ? target : [{ ...target, outputs: outputsOn() }, ...sides];
  });
  return { ...team, targets };
}

/** A teammate may ignore the tool's folder by a pattern of their own. Their record stays while git has no other. */
function stemsOfCommittedRecord(target: CompiledTarget, records: Records, { outputRoot, repository }: Disk) {
  const record = records.own.find(({ place }) => place.name === trackedPlaceOf(target.name).name);
  const isInGit = (place: TargetPlace) => repository?.tracks(outputRoot.absolute(recordPathOf(outputRoot, place)));
  if (!record || !isInGit(record.place) || isInGit(target)) return undefined;
  return new Set([...record.entries.values()].flat().map(({ path }) => stemOf(path)));
}
