// A folder that is moved takes its AGENTS.md along, with blocks that our record has under the old path.
import type { Comparison } from "./compare-files.ts";
import { SHARED_FORMATS } from "./formats/index.ts";
import { idOf, type Parts, type Saved, type SharedFile } from "./shared-file.ts";

/** The ids of the marked parts here that are just as we wrote them at a path which we now drop. */
export function carriedAlong({ records }: Comparison, file: SharedFile, { name }: Saved, present: Parts): string[] {
  if (SHARED_FORMATS.get(name)?.isUnmarked) return [];
  return file.staleAnywhere.flatMap((owned) => {
    const isHere = !file.stale.includes(owned) && present.get(idOf(owned))?.digest === owned.digest;
    return isHere && records.otherOwnerOf({ path: file.path, part: owned.part }) === undefined ? idOf(owned) : [];
  });
}
