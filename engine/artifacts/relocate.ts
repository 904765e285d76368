// Points the paths in a text that has moved at what they led to before.
import { posix } from "node:path";
import { asDestination } from "../markdown/edits.ts";
import type { SourceFile } from "../sources/source-file.ts";
import { type Finding, warning } from "../support/diagnostic.ts";
import { wayFrom } from "../support/paths.ts";
import { applyEdits, type TextEdit } from "../support/text.ts";
import type { Reference, SourceText } from "./markdown-source.ts";

/** Where a text has gone. Paths are relative to the output root. */
export interface NewHome {
  /** The folder of the text's file, if the reader follows paths from there. Otherwise they start from the project. */
  readonly folder?: string;
  /** What a path from the project starts with in this text. */
  readonly rooted: (path: string) => string;
  /** Where the files of the text's own skill are. */
  readonly skillFolder?: string;
  /** Where the copy of another shipped skill is, if there is one. */
  readonly folderOfSkill?: (name: string) => string | undefined;
  /** Where other files that the text names are copied. */
  readonly filesFolder: string;
  /** The output is installed elsewhere, so it can name none of the project's own files. */
  readonly isSelfContained: boolean;
  /** Whether a placeholder needs no change. */
  readonly keeps?: (reference: Reference) => boolean;
}

export interface Relocation {
  readonly edits: TextEdit[];
  readonly copies: (readonly [path: string, file: SourceFile])[];
  /** The paths that lead nowhere now, each with the reason. */
  readonly dead: DeadPath[];
}

export type DeadPath = readonly [reference: Reference, reason: string, help?: string];

export function danglingFinding([{ written, at, inProject }, reason, help]: DeadPath): Finding {
  return warning(at(), {
    code: "dangling-link",
    message: `${written} leads nowhere in the output: ${reason}`,
    help: help ?? `Move the file into the skill's folder${inProject === undefined ? ", or into the project" : ""}.`,
  });
}

/** A skill's other file in its new home. `content` is undefined if the file can keep its bytes. */
export function movedFile(source: SourceText, target: string, home: NewHome) {
  const written = source.text();
  const isMarkdown = /\.(?:md|markdown)$/i.test(source.file);
  const text = isMarkdown ? source.expand(written, target) : written;
  const references = source.referencesIn(text);
  if (isMarkdown) {
    const { edits, ...rest } = relocate(references, home);
    const moved = applyEdits(text, edits);
    return { content: moved === written ? undefined : moved, ...rest };
  }
  // A script finds its own folder, and may use a path in ways that no edit could follow.
  const leaving = references.filter(
    ({ own, base }) => base === "plugin" || (own === undefined && base !== "installed"),
  );
  const dead = leaving.filter((reference) => {
    const { edits, dead } = relocate([{ ...reference, copy: () => undefined }], home);
    return edits.length + dead.length > 0;
  });
  const otherWay = home.isSelfContained ? "" : ", or have the script find it from the project's root";
  const help = `Move what it needs into the skill's folder${otherWay}.`;
  return {
    content: undefined,
    copies: [],
    dead: dead.map((reference): DeadPath => [reference, "only Markdown files are rewritten", help]),
  };
}

export function relocate(references: readonly Reference[], home: NewHome): Relocation {
  const relocation: Relocation = { edits: [], copies: [], dead: [] };
  for (const reference of references) {
    const { start, end, base, path, written, isLink } = reference;
    if (home.keeps?.(reference)) continue;
    const place = placeOf(reference, home, relocation);
    if (place === undefined) {
      relocation.dead.push([reference, reference.problem ?? "it is hidden, ignored by git, or too much to copy"]);
      continue;
    }
    const stillWorks = !home.isSelfContained && [place, reference.inProject].includes(posix.normalize(written));
    if (base === "installed" && stillWorks) continue;
    // A placeholder stood for a whole path, as a shell needs it, so it is not replaced by one from the text's folder.
    const from = base === "file" || isLink ? home.folder : undefined;
    if (base === "file" && posix.join(from ?? ".", path, ".") === posix.join(place, ".")) continue;
    const moved = from === undefined ? home.rooted(place) : wayFrom(from, place);
    relocation.edits.push([start, end, (isLink ? asDestination(moved) : moved) + (written.endsWith("/") ? "/" : "")]);
  }
  return relocation;
}

function placeOf(reference: Reference, home: NewHome, { copies, dead }: Relocation): string | undefined {
  const { own, sibling, inProject } = reference;
  const below = (folder: string, path: string) => posix.join(folder, path, ".").replace(/\/$/, "");
  if (own !== undefined) return below(home.skillFolder ?? ".", own);
  const folder = sibling && home.folderOfSkill?.(sibling.name);
  if (sibling && folder !== undefined) return below(folder, sibling.path);
  if (inProject !== undefined && !home.isSelfContained) return inProject;
  const copy = reference.copy();
  for (const [path, file] of copy?.files ?? []) copies.push([below(home.filesFolder, path), file]);
  for (const problem of copy?.problems ?? []) dead.push([reference, problem]);
  return copy && below(home.filesFolder, copy.path);
}
