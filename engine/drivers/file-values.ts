// A value as the text of its `file` location, and back.
import { isSame } from "../run/edits.ts";
import type { Field, Json, Program } from "../run/program.ts";
import type { Schema } from "../run/schema.ts";
import { decode, fs } from "./node.ts";
import { inProject } from "./project-paths.ts";
import { parseJson } from "./result-text.ts";

export type FileField = Field & { readonly file: string };

export const fileFieldsOf = ({ fields }: Program): FileField[] =>
  fields.filter((field): field is FileField => field.file !== undefined);

export const fileTextOf = (value: Json): string =>
  typeof value === "string" ? value : `${JSON.stringify(value, undefined, 2)}\n`;

export const withPlainBreaks = (text: string): string => text.replaceAll("\r\n", "\n");

type Reading = ReturnType<typeof parseJson>;

function parsed(text: string, { type, enum: words }: Schema): Reading {
  return type === "string" ? { value: words ? text.trim() : text } : parseJson(text);
}

export const valueInFile = (root: string, file: string, schema: Schema): Reading =>
  parsed(decode(fs.readFileSync(inProject(root, file))), schema);

/** What the file holds instead of the value. Undefined if it differs only in ways that an editor or a formatter adds. */
export function changeInFile(root: string, file: string, schema: Schema, value: Json): Reading | undefined {
  const bytes = fs.readFileSync(inProject(root, file));
  if (bytes.equals(Buffer.from(fileTextOf(value)))) return undefined;
  const text = decode(bytes);
  // Editors end a file with a line break, and a condition would not match text that has gained one.
  const hadNoBreak = typeof value === "string" && !value.endsWith("\n");
  const reading = parsed(hadNoBreak ? text.replace(/\r?\n$/, "") : text, schema);
  const isUnchanged =
    schema.type === "string"
      ? withPlainBreaks(reading.value as string) === withPlainBreaks(value as string)
      : isSame(reading.value as Json | undefined, value);
  return isUnchanged ? undefined : reading;
}
