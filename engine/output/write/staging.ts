import { realPathOf, statOf } from "../../files/disk.ts";
import type { Finding } from "../../support/diagnostic.ts";
import { parentOf } from "../../support/paths.ts";
import { isCompiled, type Write } from "../changes.ts";
import { type OutputRoot } from "../output-root.ts";
import { inTheWay, oneFileByTwoNames } from "../refusals.ts";
import { temporaryNamer } from "./temporaries.ts";

export interface StagedWrite {
  readonly write: Write;
  /** Beside the destination, so that the rename stays on one disk. */
  readonly temporary: string;
  /** Its folder has to be made: at once, or only after a stale file of that name is removed. */
  readonly newFolder?: "now" | "later";
}

export interface StagedRemoval {
  readonly path: string;
  /** Where the file is written again, should the removal have to be undone. */
  readonly temporary: string;
}

/** The nearest folder that exists at or above a path, and any file that stands where a folder should. */
interface NearestFolder {
  readonly folder: string;
  readonly real: string;
  readonly obstacle?: string;
}

/** Decides where each write is staged, and finds what would stop it. */
export function stageWrites(outputRoot: OutputRoot, writes: readonly Write[], removals: readonly string[]) {
  const known = new Map<string, NearestFolder>();
  const nearestTo = (folder: string): NearestFolder => {
    let nearest = known.get(folder);
    if (nearest) return nearest;
    const above = folder === "." ? undefined : nearestTo(parentOf(folder));
    const entry = above?.folder === parentOf(folder) ? outputRoot.entry(folder) : undefined;
    if (above && entry?.isDirectory())
      nearest = { folder, real: `${above.real}/${folder.slice(folder.lastIndexOf("/") + 1)}` };
    else if (!above || (entry && statOf(outputRoot.absolute(folder))?.isDirectory()))
      nearest = { folder, real: realPathOf(outputRoot.absolute(folder)) };
    else nearest = entry ? { ...above, obstacle: folder } : above;
    known.set(folder, nearest);
    return nearest;
  };

  const nextTemporaryIn = temporaryNamer();
  const destinations = new Map<string, Write>();
  const obstacles = new Set<string>();
  const findings: Finding[] = [];
  const staged: StagedWrite[] = [];
  for (const write of writes) {
    const parent = parentOf(write.path);
    const { folder, real, obstacle } = nearestTo(parent);
    if (obstacle !== undefined && !removals.includes(obstacle)) obstacles.add(obstacle);
    // A linked folder can make two paths one file.
    const destination = real + (folder === "." ? `/${write.path}` : write.path.slice(folder.length));
    const twin = destinations.get(destination);
    if (twin && identityOf(twin) !== identityOf(write))
      findings.push(oneFileByTwoNames(outputRoot.shown(twin.path), outputRoot.shown(write.path)));
    destinations.set(destination, write);
    const newFolder = obstacle !== undefined ? "later" : folder === parent ? undefined : "now";
    const temporary = nextTemporaryIn(newFolder === "later" ? folder : parent);
    staged.push({ write, temporary, newFolder });
  }
  for (const obstacle of obstacles)
    findings.push(inTheWay(outputRoot.shown(obstacle), "is a file or a broken link, where a folder is to go"));
  return { staged, findings };
}

export function stageRemovals(paths: readonly string[]): StagedRemoval[] {
  const nextTemporaryIn = temporaryNamer();
  return paths.map((path) => ({ path, temporary: nextTemporaryIn(parentOf(path)) }));
}

function identityOf({ content }: Write): string {
  return isCompiled(content) ? content.digest : content.toString();
}
