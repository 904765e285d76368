import type { Chunks } from "../support/text.ts";
import type { CompiledOutput } from "./compiled-output.ts";
import { SHARED_FORMATS } from "./formats/index.ts";
import type { FileOutput, PartOutput } from "./outputs.ts";

const RUNS_OUR_SCRIPT = /\.\w+\/(?:guard\/(?:hook|runs)\.mjs\b|support\/[\w-]+\/scripts\/)/;

/** An output of any type as a path, the part of that file if it is shared, and the bytes. */
export interface RenderedOutput extends Pick<CompiledOutput, "path" | "part" | "executable" | "notice"> {
  readonly content: Chunks;
}

/** Gives the reason instead, if no format can hold the output. */
export function renderOutput(output: FileOutput | PartOutput): RenderedOutput | string {
  const { path, notice } = output;
  if (output.type === "file") {
    const { content, executable } = output;
    return { path, content: typeof content === "string" ? [content] : content, executable, notice };
  }
  for (const [format, { partOf }] of SHARED_FORMATS) {
    const part = partOf(output);
    if (!part) continue;
    // Through bytes, so that the id is the one that will be read back, even if it is not valid Unicode.
    const id = Buffer.from(part.id).toString();
    const isDefault = output.type === "key" ? output.isDefault : undefined;
    const isMarked = (output.type !== "block" && RUNS_OUR_SCRIPT.test(part.text)) || undefined;
    const { maxFileBytes } = output;
    return { path, part: { format, id, maxFileBytes, isDefault, isMarked }, content: [part.text], notice };
  }
  return `Skillkiln cannot keep such a ${output.type} in ${path}`;
}

const isText = (value: unknown) => typeof value === "string";
const isPointer = (value: unknown) => Array.isArray(value) && value.length > 0 && value.every(isText);
const isContent = (value: unknown) =>
  isText(value) || (Array.isArray(value) && value.every((chunk) => isText(chunk) || chunk instanceof Uint8Array));
const isJson = (value: unknown) => JSON.stringify(value) !== undefined;

const FIELDS = new Map<unknown, Record<string, (value: unknown) => boolean>>([
  ["file", { path: isText, content: isContent }],
  ["copy", { path: isText, file: (value) => isText(Object(value).source) && isText(Object(value).digest) }],
  ["block", { path: isText, id: isText, text: isText }],
  ["key", { path: isText, pointer: isPointer, value: isJson }],
  ["member", { path: isText, pointer: isPointer, value: isJson }],
]);

/** Why a value from a custom target is not an output, if it is not. */
export function malformationOf(value: unknown): string | undefined {
  const output = Object(value) as Record<string, unknown>;
  const fields = FIELDS.get(output.type);
  if (!fields) return `its \`type\` must be one of ${[...FIELDS.keys()].join(", ")}`;
  if (output.notice !== undefined && !isText(output.notice)) return "its `notice` must be text";
  const [invalid] = Object.entries(fields).find(([name, isValid]) => !isValid(output[name])) ?? [];
  return invalid && `a ${output.type as string} needs a valid \`${invalid}\``;
}
