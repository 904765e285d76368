// Whether git is changing a working tree. A watcher asks before every build, so this starts no process.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { statOf } from "../files/disk.ts";
import { Repository } from "./repository.ts";

// One operation can be several commands, as `git stash` and `git pull` are, with no lock held between them.
const BETWEEN_COMMANDS_MS = 150;

/** What git keeps in its folder for as long as an operation lasts, also while that waits for the user. */
const MARKERS = {
  "rebase-merge": "a rebase",
  "rebase-apply": "a rebase or `git am`",
  MERGE_HEAD: "a merge",
  CHERRY_PICK_HEAD: "a cherry-pick",
  REVERT_HEAD: "a revert",
  sequencer: "a cherry-pick or revert",
};

interface GitActivity {
  /** What git is in the middle of, such as "a rebase". */
  readonly operation?: string;
  /** The path of the index, which every command that changes the working tree replaces. */
  readonly index?: string;
  readonly indexChangedAt?: number;
}

export function gitActivityAround(folder: string): GitActivity {
  const gitFolder = Repository.around(folder)?.folder;
  if (gitFolder === undefined) return {};
  const index = join(gitFolder, "index");
  // The lock is renamed to the index, so looking at it first cannot miss both.
  const isLocked = existsSync(`${index}.lock`);
  const indexChangedAt = statOf(index)?.ctimeMs;
  const isRecent = Math.abs(Date.now() - (indexChangedAt ?? 0)) < BETWEEN_COMMANDS_MS;
  const [, marked] = Object.entries(MARKERS).find(([name]) => existsSync(join(gitFolder, name))) ?? [];
  const command = isLocked ? `a command that holds ${index}.lock` : isRecent ? "a command" : undefined;
  return { operation: marked ?? command, index, indexChangedAt };
}

/** For each operation that merges: the marker that it is under way, and the commit that it brings into HEAD. */
const OTHER_SIDES = [
  ["MERGE_HEAD", "MERGE_HEAD"],
  ["CHERRY_PICK_HEAD", "CHERRY_PICK_HEAD"],
  ["REVERT_HEAD", "REVERT_HEAD^"],
  ["rebase-merge", "REBASE_HEAD"],
  ["rebase-apply", "REBASE_HEAD"],
] as const;

export function otherSideOfMerge({ folder }: Repository): string | undefined {
  return OTHER_SIDES.find(([marker]) => existsSync(join(folder, marker)))?.[1];
}
