// Reads the runs that run.mjs has saved. It takes no lock and writes nothing, so it never holds up a run.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { filesLeftToWrite, PROGRESS } from "../drivers/file-progress.ts";
import { RUNS_FOLDER, RunFolder, runsIn } from "../drivers/run-folder.ts";
import { statOf } from "../files/disk.ts";
import type { RunStatus } from "../run/report.ts";
import type { Run } from "../run/run.ts";
import type { Problem } from "../support/diagnostic.ts";

/** Where one run is. */
export interface RunPlace {
  readonly id: string;
  /** The folder that holds `.skillkiln-runs`. */
  readonly root: string;
}

export interface RunSummary {
  readonly id: string;
  readonly flow: string;
  readonly status: RunStatus;
  /** Why it did not finish. */
  readonly reason?: string;
  /** In ISO 8601. */
  readonly started: string;
  /** The labels of the steps that it waits for. */
  readonly due: readonly string[];
  /** The files that it waits to write, though its flow has finished. Until then it is `running`. */
  readonly unwritten: readonly string[];
  readonly agents: number;
  readonly gaps: number;
}

interface SavedRun {
  readonly summary: RunSummary;
  readonly run: Run;
}

export const fileOf = ({ root, id }: RunPlace, name = "journal.jsonl"): string => join(root, RUNS_FOLDER, id, name);

/** Newest first. */
export function placesIn(roots: readonly string[]): RunPlace[] {
  return roots
    .filter((root) => statOf(join(root, RUNS_FOLDER))?.isDirectory())
    .flatMap((root) => runsIn(root).map((id) => ({ id, root })))
    .sort((a, b) => (a.id < b.id ? 1 : -1));
}

/** It changes whenever the run does. */
export function stampOf(place: RunPlace): string {
  const stats = [fileOf(place), fileOf(place, "program.json"), fileOf(place, PROGRESS)].map((file) => statOf(file));
  return [fileOf(place), ...stats.map((each) => `${each?.size} ${each?.ctimeMs}`)].join();
}

export function openRun(place: RunPlace): SavedRun | Problem {
  try {
    const folder = new RunFolder(place.root, place.id);
    const { run, header } = folder;
    const unwritten = filesLeftToWrite(folder);
    const { status, reason, agents, gaps } = run.report();
    const summary = {
      id: place.id,
      flow: run.program.name,
      status: unwritten.length > 0 ? "running" : status,
      reason,
      started: new Date(header.started).toISOString(),
      due: [...new Set(run.walk.lanes.due().map(({ visit }) => visit.step.label))],
      unwritten,
      agents,
      gaps: gaps.length,
    };
    return { summary, run };
  } catch (thrown) {
    // A journal is replayed unchecked, so damage can show as any error.
    if (isNewer(place))
      return { code: "newer-format", message: `The run ${place.id} is in a newer format`, help: "Upgrade Skillkiln." };
    const { code } = thrown as NodeJS.ErrnoException;
    return {
      code: "damaged-run",
      message: `The files of the run ${place.id} ${code && code !== "ENOENT" ? `cannot be read (${code})` : "are damaged"}`,
      help: "It cannot go on. Delete its folder when you no longer need it.",
    };
  }
}

/** A newer format may have any other shape, but it says its version in the first line. */
function isNewer(place: RunPlace): boolean {
  return [fileOf(place), fileOf(place, "program.json")].some((file) => {
    try {
      return JSON.parse(readFileSync(file, "utf8").split("\n", 1)[0] as string).version > 1;
    } catch {
      return false;
    }
  });
}
