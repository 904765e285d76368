// The files that a run writes in the project: `file` locations, and the `status_file`.
import { isIn } from "../run/edits.ts";
import { statusLinesOf } from "../run/report.ts";
import { Refusal } from "../run/run.ts";
import { memberAt } from "../run/state.ts";
import { claimOn, otherHolderOf, setClaim } from "./file-claims.ts";
import { isMarked, mark } from "./file-marks.ts";
import { progressOf, saveProgress } from "./file-progress.ts";
import { type FileField, fileFieldsOf, fileTextOf } from "./file-values.ts";
import { retryWhileHeld } from "./held-files.ts";
import { fs, path, readIfThere, writeWhole } from "./node.ts";
import { inProject } from "./project-paths.ts";
import type { RunFolder } from "./run-folder.ts";
import { appendStatus, checkedStatusFile } from "./status-file.ts";

const NEVER_REPLACED = "A run never replaces text that no run in this checkout wrote";

/** Only the end of another run clears it, where any other obstacle is a file to move. */
class HeldByAnother extends Refusal {}

/** What stands in the way of a change to a file, and what to do about it. */
function obstacleTo(change: () => unknown): string | undefined {
  try {
    change();
    return undefined;
  } catch (thrown) {
    if (!(thrown instanceof Refusal)) throw thrown;
    return `${thrown.message}. Have the user ${thrown instanceof HeldByAnother ? "finish or `stop` that run" : "move it"}`;
  }
}

function refuseIfHeld(folder: RunFolder, file: string): void {
  const holder = otherHolderOf(folder, file);
  if (holder) throw new HeldByAnother(`${file} has a value of the run ${holder}, which is still open`);
}

/** Says what would hold a new run up later, so that the user can see to it before any work is done. */
export function obstaclesAhead(folder: RunFolder): string[] {
  const { root, run } = folder;
  const { steps, statusFile } = run.program;
  const written = Object.values(steps).flatMap((step) => ("writes" in step ? step.writes : []));
  const checks = fileFieldsOf(run.program)
    .filter(({ name }) => written.some((each) => isIn(name, each)))
    .map(({ file }) => () => {
      refuseIfHeld(folder, file);
      const present = readIfThere(inProject(root, file));
      if (present !== undefined && !isMarked(root, file, present))
        throw new Refusal(`A step will write ${file}. ${NEVER_REPLACED}`);
    });
  if (statusFile !== undefined) checks.push(() => void checkedStatusFile(root, statusFile));
  return checks.flatMap((check) => obstacleTo(check) ?? []);
}

interface Written {
  /** Why some file cannot be written yet. No further step may start until it is. */
  readonly obstacle?: string;
  readonly warnings: readonly string[];
}

export function writeProjectFiles(folder: RunFolder): Written {
  const { run, root } = folder;
  const { statusFile } = run.program;
  const fields = fileFieldsOf(run.program);
  const warnings: string[] = [];
  if (fields.length === 0 && statusFile === undefined) return { warnings };
  const progress = progressOf(folder);
  const obstacles: string[] = [];
  /** Whether the write is over with. A run that has failed gives it up, or a later call would undo a newer run's. */
  const settles = (file: string, write: () => void): boolean => {
    const obstacle = obstacleTo(write);
    if (obstacle === undefined) return true;
    const givesUp = run.status === "blocked" || run.status === "halted";
    if (givesUp) warnings.push(`The run is over, and could not write ${file}. Its journal has every result`);
    else obstacles.push(obstacle);
    return givesUp;
  };

  // Whoever stops a run that waits for a file does not want its value there, even if the file is free by now.
  const isStopped = "stop" in (run.journal.entries.at(-1) ?? {});
  for (const field of isStopped ? [] : fields) {
    const count = run.walk.scope.writesOf(field.name);
    if (count === 0 || count === progress.writes.get(field.name)) continue;
    const save = () => saveField(folder, field, progress.writes.has(field.name), warnings);
    if (settles(field.file, save)) progress.writes.set(field.name, count);
  }
  const { visits, position } = run.walk;
  const lines = statusLinesOf(visits.slice(Math.max(0, visits.length - position.over + progress.visits)));
  if (
    statusFile === undefined ||
    lines.length === 0 ||
    settles(statusFile, () => appendStatus(root, statusFile, lines))
  )
    progress.visits = position.over;
  saveProgress(folder, progress);
  return { obstacle: obstacles[0], warnings };
}

function saveField(folder: RunFolder, { name, file }: FileField, hasSaved: boolean, warnings: string[]): void {
  const { root, id, run } = folder;
  const target = inProject(root, file);
  const value = memberAt(run.walk.scope.values, [name]);
  const text = value === undefined ? undefined : fileTextOf(value);
  const present = readIfThere(target);
  if (present === undefined && text === undefined) return;
  refuseIfHeld(folder, file);
  // The agent may have saved its result there itself.
  const isSomeRuns = present === undefined || present.trim() === text?.trim() || isMarked(root, file, present);
  if (!isSomeRuns) {
    const isEditOfOurs = hasSaved && claimOn(root, file)?.run === id;
    if (!isEditOfOurs) throw new Refusal(`${name} cannot be saved in ${file}. ${NEVER_REPLACED}`);
    const copy = folder.file(`edited-${run.journal.entries.length}-${path.basename(target)}`);
    fs.copyFileSync(target, copy);
    warnings.push(`A step has written ${name} since ${file} was edited. The edited file is kept as ${copy}`);
  }
  setClaim(root, file, { run: id, field: name, hasSaved: true });
  if (text === undefined) return retryWhileHeld(() => fs.unlinkSync(target));
  mark(root, file, text, run.program.state.properties![name]!);
  fs.mkdirSync(path.dirname(target), { recursive: true });
  writeWhole(target, text);
}
