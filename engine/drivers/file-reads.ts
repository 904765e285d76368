// What a run takes from `file` locations: its inputs, and a person's edits.
import { isIn } from "../run/edits.ts";
import type { Program, Values } from "../run/program.ts";
import { Refusal } from "../run/run.ts";
import { memberAt } from "../run/state.ts";
import type { Ticket } from "../run/ticket.ts";
import { claimOn, otherHolderOf, setClaim } from "./file-claims.ts";
import { progressOf } from "./file-progress.ts";
import { changeInFile, type FileField, fileFieldsOf, valueInFile } from "./file-values.ts";
import { isFileIn } from "./project-paths.ts";
import type { RunFolder } from "./run-folder.ts";

/** The fields whose inputs are not given, and lie in files. */
export function inputFilesOf(root: string, program: Program, given: Values): FileField[] {
  return fileFieldsOf(program).filter(
    ({ name, file }) =>
      Object.hasOwn(program.inputs.properties!, name) && !Object.hasOwn(given, name) && isFileIn(root, file),
  );
}

export function inputsIn(root: string, { inputs }: Program, fields: readonly FileField[]): Values {
  const found = fields.map(({ name, file }) => {
    const { value, fault } = valueInFile(root, file, inputs.properties![name]!);
    if (fault) throw new Refusal(`${file} should hold the input ${name}, but is not JSON`);
    return [name, value];
  });
  return Object.fromEntries(found);
}

/** A file that a new run has read counts for it from now on, unless an open run keeps its own value there. */
export function claimInputFiles(folder: RunFolder, fields: readonly FileField[]): void {
  for (const { name, file } of fields)
    if (!otherHolderOf(folder, file)) setClaim(folder.root, file, { run: folder.id, field: name, hasSaved: false });
}

/** Whether the file has this run's value, or an edit of it. */
export function isOwnFile(folder: RunFolder, { name, file }: FileField): boolean {
  const { root, id, run } = folder;
  const saved = progressOf(folder).writes.get(name) ?? 0;
  const isBehind = saved !== run.walk.scope.writesOf(name);
  if (isBehind || !Object.hasOwn(run.state, name) || !isFileIn(root, file)) return false;
  const claim = claimOn(root, file);
  return claim?.run === id && claim.field === name;
}

const changeOf = ({ root, run }: RunFolder, { name, file }: FileField) =>
  changeInFile(root, file, run.program.state.properties![name]!, memberAt(run.state as Values, [name])!);

/**
 * Takes each edited file's value into the run, before a ticket is settled and further steps read it.
 * Gives what the user should hear, and refuses if an edit cannot be taken.
 */
export function takeEdits(folder: RunFolder, { visit: { step }, kind, part }: Ticket, hasResult = true): string[] {
  const { root, run } = folder;
  const writes = hasResult && "writes" in step && (!part || part.kind === "consolidation") ? step.writes : [];
  return fileFieldsOf(run.program).flatMap((field) => {
    const { name, file } = field;
    // The result replaces the whole value, and a copy of the edit is kept when that is saved.
    if (writes.some((each) => isIn(name, each) && each.members.length === 0)) return [];
    if (!isOwnFile(folder, field)) {
      const isShown = kind === "gate" && "reads" in step && step.reads.some((each) => isIn(name, each));
      const isMisleading = isShown && Object.hasOwn(run.state, name) && isFileIn(root, file) && changeOf(folder, field);
      return isMisleading ? `${file} is not this run's, so the run goes on with the ${name} in the gate's brief` : [];
    }
    const change = changeOf(folder, field);
    if (!change) return [];
    try {
      if (change.fault) throw new Refusal(`it ${change.fault}`);
      run.edit(name, change.value);
    } catch (thrown) {
      if (!(thrown instanceof Refusal)) throw thrown;
      throw new Refusal(
        `${file} was edited, and the run cannot take that: ${thrown.message}. Have the user correct the file, or move it away to go on with the run's own value. Then make this call again, which has cost no try`,
      );
    }
    return `${file} was edited, and the run has taken it as ${name}`;
  });
}
