// Gives a shared file its bytes back, once its entries are restored. Restoring those alone loses their order and layout.
// The rest of such a file may hold secrets, so its words are left out of what is kept.

import { isUtf8 } from "node:buffer";
import { join } from "node:path";
import { decode } from "../files/decode.ts";
import { SHARED_FORMATS } from "../output/formats/index.ts";
import { formatOfClaimed } from "../output/records/adoption-claims.ts";
import { Repository } from "../repository/repository.ts";
import { canonicalText } from "../support/canonical.ts";
import { isMap, unique } from "../support/collections.ts";
import { isRefusal, jsonIn, type Project, tomlIn } from "./project.ts";

/** A shared file as it was adopted. */
export interface FileLayout {
  readonly path: string;
  /** Each word that the adopted entries lack is a gap, numbered by that word's place in alphabetical order. */
  readonly text?: string;
  /** Git's id, for a file whose gaps cannot be filled, as when a restored entry spells a value otherwise. */
  readonly blob?: string;
}

export const isFileLayout = (value: unknown): value is FileLayout =>
  isMap(value) &&
  typeof value.path === "string" &&
  ("text" in value ? typeof value.text === "string" : "blob" in value) &&
  (!("blob" in value) || /^[\da-f]{40,64}$/.test(String(value.blob)));

const WORD = /[^\s{}[\],:=."']+/g;
/** Neither JSON nor TOML can hold a NUL. */
const GAP = /\0(\d+)\0/g;

function wordsBeyond(known: string, text: string): string[] {
  const words = new Set(known.match(WORD));
  return unique(text.match(WORD) ?? [])
    .filter((word) => !words.has(word))
    .sort();
}

/** `entries` are those of the file that are kept anyway. The layout has no word that they lack. */
export function fileLayoutOf(project: Project, path: string, entries: readonly unknown[]): FileLayout | undefined {
  const bytes = project.bytes(path);
  if (isRefusal(bytes) || !isUtf8(bytes)) return undefined;
  const original = bytes.toString();
  const gaps = new Map(wordsBeyond(JSON.stringify(entries), original).map((word, index) => [word, `\0${index}\0`]));
  const text = original.replace(WORD, (word) => gaps.get(word) ?? word);
  if (gaps.size === 0) return { path, text };
  // This stores nothing in git. The id leads to the file only if the user commits it.
  const id = Repository.around(project.root)?.run(["hash-object", "--", join(project.root, path)]);
  return { path, text, blob: id?.toString().trim() || undefined };
}

/** The file still has the words that were left out, in whatever layout. */
function filled(text: string, present: Buffer): Buffer {
  const words = wordsBeyond(text.replace(GAP, " "), present.toString());
  return Buffer.from(text.replace(GAP, (_, index: string) => words[Number(index)] ?? ""));
}

/** Git may hold a file in another form than it checks out, and either may be the one that was adopted. */
function versionsInGit(project: Project, { path: file, blob }: FileLayout): Buffer[] {
  const repository = Repository.around(project.root);
  const path = repository?.pathOf(join(project.root, file));
  if (blob === undefined || !repository || path === undefined) return [];
  const checkedOut = repository.run(["cat-file", "--filters", `--path=${path}`, blob]);
  return [...repository.read([blob]).values(), checkedOut].filter(({ length }) => length > 0);
}

/** One text for all layouts of the same values and comments. Undefined if the file does not parse. */
async function contentOf(path: string, bytes: Buffer): Promise<string | undefined> {
  const [text, format] = [decode(bytes), formatOfClaimed(path)];
  if (text === undefined) return undefined;
  const read = format === "toml" ? tomlIn(text) : jsonIn(text);
  if (isRefusal(read)) return undefined;
  const comments = (await SHARED_FORMATS.get(format)?.load())?.commentsIn?.(text) ?? [];
  return canonicalText([read.value, comments.sort()]);
}

/** The bytes that a file had when it was adopted. Undefined if it has them, or if anyone has changed what it says. */
export async function bytesAsAdopted(
  project: Project,
  path: string,
  layouts: readonly FileLayout[],
): Promise<Buffer | undefined> {
  const own = layouts.filter((layout) => layout.path === path).toReversed();
  const present = project.bytes(path);
  if (own.length === 0 || isRefusal(present)) return undefined;
  const versions = own.flatMap((layout) => [
    ...versionsInGit(project, layout),
    ...(layout.text === undefined ? [] : [filled(layout.text, present)]),
  ]);
  const content = await contentOf(path, present);
  for (const bytes of content === undefined ? [] : versions)
    if (bytes.includes("\r\n") === present.includes("\r\n") && (await contentOf(path, bytes)) === content)
      return bytes.equals(present) ? undefined : bytes;
  return undefined;
}
