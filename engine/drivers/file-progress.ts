// How far a run has brought its files in the project. A killed call leaves this behind the journal, and the next catches up.
import { readIfThere, writeWhole } from "./node.ts";
import type { RunFolder } from "./run-folder.ts";

const PROGRESS = "progress.json";

export interface Progress {
  /** How many visits the `status_file` covers. */
  visits: number;
  /** For each field with a file, how many of its writes. */
  readonly writes: Map<string, number>;
}

export function progressOf(folder: RunFolder): Progress {
  const { visits = 0, writes = [] } = JSON.parse(readIfThere(folder.file(PROGRESS)) ?? "{}");
  return { visits, writes: new Map(writes) };
}

export function saveProgress(folder: RunFolder, { visits, writes }: Progress): void {
  const text = JSON.stringify({ visits, writes: [...writes] });
  if (text !== readIfThere(folder.file(PROGRESS))) writeWhole(folder.file(PROGRESS), text);
}
