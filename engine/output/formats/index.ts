// The kinds of files in which we own only some parts. To add one, write its file and give it a line here.
import type { PartOutput } from "../outputs.ts";
import { entryOf, placeOfEntry } from "./entry-ids.ts";
import { modeFrom } from "./mode.ts";
import type { SharedFormat } from "./shared-format.ts";

interface FormatEntry {
  /** The id and the text by which `SharedFormat` knows an output. Undefined if the output is not for this format. */
  readonly partOf: (output: PartOutput) => { readonly id: string; readonly text: string } | undefined;
  /** Set if nothing in the file marks a part as ours. An equal one that was there before us then stays the user's. */
  readonly isUnmarked?: boolean;
  /** Most builds touch no shared file, and so need none of the parsers. */
  readonly load: () => Promise<SharedFormat>;
}

/** By the name that records have for it, which is lower-case letters. */
export const SHARED_FORMATS: ReadonlyMap<string, FormatEntry> = new Map<string, FormatEntry>([
  ["block", { partOf: blockOf, load: async () => (await import("./block.ts")).block }],
  ["roomodes", { partOf: modeOf, load: async () => (await import("./roomodes.ts")).roomodes }],
  ["json", dataFormat(/\.jsonc?$/i, async () => (await import("./json.ts")).json)],
  ["toml", dataFormat(/\.toml$/i, async () => (await import("./toml.ts")).toml)],
  ["yaml", dataFormat(/\.ya?ml$/i, async () => (await import("./yaml.ts")).yaml)],
]);

/** A part as a message names it. */
export function describePart({ format, id }: { readonly format: string; readonly id: string }): string {
  if (!SHARED_FORMATS.get(format)?.isUnmarked) return `The part "${id}"`;
  const { container, key } = placeOfEntry(id);
  return key === undefined
    ? `A member of \`${container.join(".")}\``
    : `The entry \`${[...container, key].join(".")}\``;
}

function dataFormat(fileName: RegExp, load: FormatEntry["load"]): FormatEntry {
  const partOf = (output: PartOutput) =>
    output.type !== "block" && fileName.test(output.path) ? entryOf(output) : undefined;
  return { partOf, isUnmarked: true, load };
}

function blockOf(output: PartOutput) {
  // A block takes the line endings of its file.
  return output.type === "block" ? { id: output.id, text: output.text.replace(/\r\n?/g, "\n") } : undefined;
}

function modeOf(output: PartOutput) {
  if (output.type !== "member" || !/(^|\/)\.roomodes$/.test(output.path) || output.pointer.join() !== "customModes")
    return undefined;
  const { slug, json } = modeFrom(output.value);
  return slug === undefined ? undefined : { id: slug, text: json };
}
