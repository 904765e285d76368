// Reads a file in which we own only some parts.

import { digestOf } from "../../cache/digest.ts";
import type { Id } from "../support/ids.ts";
import type { Comparison } from "./compare-files.ts";
import type { CompiledOutput } from "./compiled-output.ts";
import { SHARED_FORMATS } from "./formats/index.ts";
import type { Abridged, SharedFormat } from "./formats/shared-format.ts";
import type { OwnedOutput } from "./records/record-format.ts";

/** Our parts of one shared file. Those of every link to it are among them. */
export interface SharedFile {
  readonly path: string;
  readonly stampId: Id;
  readonly wanted: readonly CompiledOutput[];
  readonly stale: readonly OwnedOutput[];
  /** `adopt` has handed over the text around the blocks, which is to go. */
  readonly isReplaced?: boolean;
}

/** A shared file as it is now. `text` is undefined if there is none. */
export interface Saved {
  readonly name: string;
  readonly format: SharedFormat;
  readonly text: string | undefined;
  readonly abridged: Abridged | undefined;
}

/** By id. The text of a part that is as a record or the build has it may be only a stand-in. */
export type Parts = ReadonlyMap<string, { readonly text: string; readonly digest: string }>;

export const partOf = (output: CompiledOutput | OwnedOutput) => output.part as NonNullable<OwnedOutput["part"]>;
export const idOf = (output: CompiledOutput | OwnedOutput) => partOf(output).id;

export async function savedAs(
  { trustedRecords }: Comparison,
  file: SharedFile,
  bytes: Buffer | undefined,
): Promise<Saved> {
  const name = partOf((file.stale[0] ?? file.wanted[0]) as OwnedOutput).format;
  const format = (await SHARED_FORMATS.get(name)?.load()) as SharedFormat;
  const known = () => new Set([...file.wanted, ...partsIn(trustedRecords, file, name)].map(({ digest }) => digest));
  const abridged = bytes && format.abridge?.(bytes, known());
  return { name, format, text: abridged?.text ?? bytes?.toString(), abridged };
}

export function partsIn(records: Comparison["trustedRecords"], file: SharedFile, format: string): OwnedOutput[] {
  return records
    .flatMap(({ entries }) => [...entries.values()].flat())
    .filter(({ path, part }) => path === file.path && part?.format === format);
}

export function partsOf({ format, abridged }: Saved, side: string, ids: readonly string[]): Parts {
  return new Map(
    Array.from(format.read(side, ids), ([id, text]) => [
      id,
      { text, digest: abridged?.digests.get(id) ?? digestOf(text) },
    ]),
  );
}

export function without(format: SharedFormat, text: string | undefined, ids: ReadonlySet<string>): string | undefined {
  return format.write(text, new Map(Array.from(ids, (id) => [id, undefined])));
}

const parsed = new WeakMap<Buffer, Map<string, string> | undefined>();

export function readIfValid(format: SharedFormat, file: Buffer, id?: string): Map<string, string> | undefined {
  // A format that marks its parts finds them all at once, and .roomodes is large.
  if (parsed.has(file) && !format.emptyContainersFor) return parsed.get(file);
  try {
    parsed.set(file, format.read(file.toString(), id === undefined ? [] : [id]));
  } catch {
    parsed.set(file, undefined);
  }
  return parsed.get(file);
}
