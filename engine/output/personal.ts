// What is one person's has records of its own, which git ignores. In the committed ones, it would fail the check of
// everyone else.
import { PERSONAL_FOLDER } from "../support/names.ts";
import type { TargetPlace, TeamOutputs } from "./compiled-output.ts";
import type { Records } from "./records/records.ts";

const personalName = (target: string) => `${target}.local`;

/** With this among its places, `Records` finds the personal records of every target. */
export const PERSONAL_PLACE: TargetPlace = { name: personalName(""), folder: PERSONAL_FOLDER };

export const personalPlaceOf = ({ name }: TargetPlace): TargetPlace => ({
  ...PERSONAL_PLACE,
  name: personalName(name),
});

/** Makes a target of its own out of each target's personal outputs. */
export function withPersonalTargets(team: TeamOutputs, records: Records): TeamOutputs {
  const targets = team.targets.flatMap((target) => {
    const name = personalName(target.name);
    const outputs = target.outputs.filter(({ isPersonal }) => isPersonal);
    if (outputs.length === 0 && !records.own.some(({ place }) => place.name === name)) return target;
    const shared = target.outputs.filter(({ isPersonal }) => !isPersonal);
    return [
      { ...target, outputs: shared },
      { ...target, name, folder: PERSONAL_FOLDER, outputs },
    ];
  });
  return { ...team, targets, listed: [...team.listed, ...team.listed.map(personalName)] };
}
