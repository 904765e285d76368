import type { Stats } from "node:fs";
import { dirname, join } from "node:path";
import { realPathOf, statOf } from "../files/disk.ts";
import { FILE, FOLDER } from "../files/ids.ts";
import type { Stamps } from "../files/stamps.ts";
import { argumentOf, type Id } from "../support/ids.ts";

/** Tells whether an existing file, by its absolute path, is one of a build's sources under any name or link. */
export type SourceDetector = (file: string, stats: Stats, forPart?: boolean) => boolean;

const isFileOrFolder = (id: Id) => FILE.has(id) || FOLDER.has(id);

/**
 * `stamps` are those of the build, whose config is in `folder`. They still include the sources of earlier builds, which
 * `isRead` tells apart. A file that `takesOutput` was read, but not for that.
 */
export function sourceDetector(
  folder: string,
  stamps: Stamps,
  isRead: (id: Id) => boolean,
  takesOutput: (source: string, isPart: boolean) => boolean,
): SourceDetector {
  const withInode = stamps.inodeFinder();
  const matches = (stats: Stats | undefined, file: string, forPart = false) => {
    const id = stats && withInode(stats.ino).findLast((each) => isFileOrFolder(each) && isRead(each));
    return (
      id !== undefined &&
      !takesOutput(argumentOf(id), forPart) &&
      realPathOf(join(folder, argumentOf(id))) === realPathOf(file)
    );
  };
  // A skill that no agent uses is known only by its folder.
  const isInSkillFolder = (file: string) => matches(statOf(dirname(file)), dirname(file));
  return (file, stats, forPart) =>
    matches(stats, file, forPart) || (/[/\\]skill\.md$/i.test(file) && isInSkillFolder(file));
}
