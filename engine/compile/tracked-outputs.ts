// Many projects ignore a tool's folder, and commit `.mcp.json` or a few files in that folder. If git carried those
// without a record, a clone or another branch would take our entries for the user's, and they would stay for ever.
import { type CompiledTarget, stemOf, type TargetPlace } from "../output/compiled-output.ts";
import { SHARED_FORMATS } from "../output/formats/index.ts";
import type { OutputRoot } from "../output/output-root.ts";
import { recordPathOf } from "../output/records/records.ts";
import { trackedPlaceOf } from "../output/records/side-records.ts";
import { unique } from "../support/collections.ts";
import { type Finding, startOf, warning } from "../support/diagnostic.ts";
import { parentOf } from "../support/paths.ts";
import type { IgnoreNodes } from "./ignore-nodes.ts";

type Git = Pick<IgnoreNodes, "wouldAdd" | "wouldIgnore">;

/** The two places for a target's record, relative to the root config. */
function recordsOf(target: TargetPlace, outputRoot: OutputRoot) {
  const shown = (place: TargetPlace) => outputRoot.shown(recordPathOf(outputRoot, place));
  return { own: shown(target), side: shown(trackedPlaceOf(target.name)) };
}

/** Sets the target's `tracked`, if git ignores its record and would add one in the output root. */
export function withTrackedStems(target: CompiledTarget, outputRoot: OutputRoot, git: Git): CompiledTarget {
  const { own, side } = recordsOf(target, outputRoot);
  if (!git.wouldAdd(side) || !git.wouldIgnore(own)) return target;
  // From the top down, so that one question settles all that an ignored folder holds.
  const wouldAdd = (stem: string) => {
    let path = "";
    return stem.split(/(?<=\/)/).every((step) => git.wouldAdd(outputRoot.shown((path += step))));
  };
  return { ...target, tracked: new Set(unique(target.outputs.map(({ path }) => stemOf(path))).filter(wouldAdd)) };
}

/** Warns where git ignores both places for a record. It is only about entries, since nothing marks those as ours. */
export function ignoredRecordFindings(target: CompiledTarget, outputRoot: OutputRoot, git: Git): Finding[] {
  const entries = target.outputs.filter(
    ({ part, isPersonal }) => part && !part.isMarked && !isPersonal && SHARED_FORMATS.get(part.format)?.isUnmarked,
  );
  if (target.tracked || entries.length === 0) return [];
  const { own, side } = recordsOf(target, outputRoot);
  if (!git.wouldIgnore(own)) return [];
  // A movable target never uses the side record.
  const folder = parentOf(git.wouldIgnore(side) ? side : own);
  const files = new Set(entries.map(({ path }) => outputRoot.shown(path)));
  return [...files].filter(git.wouldAdd).map((file) =>
    warning(startOf(file), {
      code: "ignored-record",
      message: `Git would add ${file}, and ignores the record of Skillkiln's entries in it. A clone or another branch would never update or remove them`,
      help: `Have git ignore ${file} too, or stop ignoring ${folder}/.`,
    }),
  );
}
