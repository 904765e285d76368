// How far a run has brought its files in the project. A killed call leaves this behind the journal, and the next catches up.
import type { RunStatus } from "../run/report.ts";
import { fileFieldsOf } from "./file-values.ts";
import { readIfThere, writeWhole } from "./node.ts";
import type { RunFolder } from "./run-folder.ts";

export const PROGRESS = "progress.json";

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

/** The files that a run has yet to write, once its flow has finished. A run that fails gives its files up. */
export function filesLeftToWrite(folder: RunFolder): string[] {
  const { status, program, walk } = folder.run;
  if (status !== "finished") return [];
  const { visits, writes } = progressOf(folder);
  const behind = fileFieldsOf(program).filter(({ name }) => walk.scope.writesOf(name) > (writes.get(name) ?? 0));
  const statusFile = visits < walk.position.over ? program.statusFile : undefined;
  return [...behind.map(({ file }) => file), ...(statusFile === undefined ? [] : [statusFile])];
}

/** A run is not over while it has a file left to write. */
export const statusOf = (folder: RunFolder): RunStatus =>
  filesLeftToWrite(folder).length > 0 ? "running" : folder.run.status;
