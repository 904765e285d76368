import { isUtf8 } from "node:buffer";
import { structuredPatch } from "diff";
import { unique } from "../../support/collections.ts";
import type { Tree, TreeEntry } from "./tree.ts";

export interface FileChange {
  /** From the top of the repository. */
  readonly path: string;
  readonly change: "added" | "removed" | "changed";
  /** The hunks of a unified diff. Absent for a binary file, or a change too large to compare quickly. */
  readonly diff?: readonly string[];
}

const MOST_EDITS = 2000;

export function changesBetween(before: Tree, after: Tree): FileChange[] {
  const paths = unique([...before.keys(), ...after.keys()]).sort();
  return paths.flatMap((path): FileChange[] => {
    const [old, now] = [before.get(path), after.get(path)];
    if (old && now && old.kind === now.kind && old.bytes.equals(now.bytes)) return [];
    const diff = diffOf(old, now);
    return [{ path, change: old && now ? "changed" : now ? "added" : "removed", ...(diff && { diff }) }];
  });
}

function diffOf(old: TreeEntry | undefined, now: TreeEntry | undefined): string[] | undefined {
  if ([old, now].some((entry) => entry && (!isUtf8(entry.bytes) || entry.bytes.includes(0)))) return undefined;
  const [before, after] = [old?.bytes.toString() ?? "", now?.bytes.toString() ?? ""];
  const patch = structuredPatch("", "", before, after, "", "", { context: 2, maxEditLength: MOST_EDITS });
  const hunks = patch?.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines,
  ]);
  return hunks && old && now && old.kind !== now.kind ? [`${old.kind} became ${now.kind}`, ...hunks] : hunks;
}
