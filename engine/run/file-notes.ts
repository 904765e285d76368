// What a brief says of a value's `file` location. Only a driver knows whose value the file has, so no program says it.
import { isIn, mapsOver } from "./edits.ts";
import type { Field, Path, Program } from "./program.ts";
import type { Ticket } from "./ticket.ts";

/** Whether a field's file has this run's value. */
export type IsOwnFile = (field: Field & { readonly file: string }) => boolean;

function withFileNote({ fields }: Program<unknown>, path: Path, noteOn: (name: string, file: string) => string) {
  const { name, file } = fields.find((field) => isIn(field.name, path)) ?? {};
  if (name === undefined || file === undefined) return path.note;
  return `${path.note ?? ""} ${noteOn(name, file)}`.trim();
}

export function noteForWriter(program: Program<unknown>, path: Path, { kind }: Ticket) {
  const caution = kind === "outside" ? " It may have an earlier value, so ask the user before you go by it." : "";
  const noteOn = (file: string) => `The run itself saves it in the file ${file}. Do not write that file.${caution}`;
  return withFileNote(program, path, (_, file) => noteOn(file));
}

export function noteForReader(program: Program<unknown>, path: Path, ticket: Ticket, isOwnFile?: IsOwnFile) {
  return withFileNote(program, path, (name, file) => {
    if (!isOwnFile) return `Go by the value here, whatever the file ${file} holds. Do not write that file.`;
    if (!isOwnFile({ name, file }))
      return `The file ${file} does not hold this run's value, so neither read nor write it.`;
    const { step, scope } = ticket.visit;
    const isReplaced = "writes" in step && step.writes.some((each) => isIn(name, each) && each.members.length === 0);
    return ticket.kind === "gate" && !isReplaced && mapsOver(name, scope).length === 0
      ? `It is also in the file ${file}. The person may edit that before they answer, and then the file counts.`
      : `It is also in the file ${file}. Do not write that file.`;
  });
}
