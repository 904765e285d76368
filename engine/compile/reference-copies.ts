// Copies the file or folder that a path in a text leads to, for an output that cannot reach it where it is.
import { posix } from "node:path";
import type { ReferenceCopy } from "../artifacts/markdown-source.ts";
import type { Files } from "../files/files.ts";
import { contains } from "../files/workspace-folder.ts";
import { mayNamePaths, pathMentionsIn } from "../markdown/path-mentions.ts";
import { joinPath } from "../sources/confined-paths.ts";
import type { SourceFile } from "../sources/source-file.ts";
import { supportFilesOf } from "../sources/support-files.ts";
import { isHiddenFrom } from "../sources/support-links.ts";
import { childOf, isFetched, parentOf } from "../support/paths.ts";
import type { SupportNodes } from "./support-nodes.ts";

const MOST_COPIED = 200;

export type CopyContext = Pick<SupportNodes, "supportContext" | "sourceFileOf">;

export function existsIn(files: Files, path: string): boolean {
  return isFetched(path)
    ? files.file(path).kind !== "missing" || files.folder(path).kind !== "missing"
    : files.realPath(path) !== undefined;
}

/** `real` is what the file `from` names, with links resolved. */
export function copyOfReferenced(
  files: Files,
  context: CopyContext,
  real: string,
  from: string,
): ReferenceCopy | undefined {
  if (isHiddenFrom(parentOf(from), real) || contains(real, from)) return undefined;
  const isFolder = files.folder(real).kind === "folder";
  const folder = isFolder ? real : parentOf(real);
  // The rules for a skill's own files hold here too. The file that stands for the skill need not exist.
  const listing = supportFilesOf(context.supportContext, childOf(folder, ".referenced"), {
    ...(!isFolder && { only: [posix.basename(real)] }),
  });
  if (listing.files.length === 0 || listing.files.length > MOST_COPIED) return undefined;
  const start = nameOfCopy(folder);
  const copies = listing.files.flatMap((path): [[string, SourceFile]] | [] => {
    const file = context.sourceFileOf(childOf(folder, path), from, listing.private.includes(path));
    return file ? [[childOf(start, asPlainFile(path)), file]] : [];
  });
  const copied = new Set(copies.map(([, { source }]) => source));
  const problems = [...copied].flatMap((source) => deadPathIn(files, source, copied));
  return { path: isFolder ? start : childOf(start, asPlainFile(posix.basename(real))), files: copies, problems };
}

/** What a copy links to is not copied in turn, or one link to a README would bring the whole project. */
function deadPathIn(files: Files, source: string, copied: ReadonlySet<string>): string | [] {
  const text = /\.md$/i.test(source) ? files.text(source) : undefined;
  const mentions = text !== undefined && mayNamePaths(text, true) ? pathMentionsIn(text, true) : [];
  const left = mentions.find(({ base, path }) => {
    const target = joinPath(parentOf(source), path);
    return base === "file" ? /\w/.test(path) && !copied.has(target) && existsIn(files, target) : base === "plugin";
  });
  return left ? `${source} is copied, but its own path ${text?.slice(left.start, left.end)} leads nowhere there` : [];
}

function nameOfCopy(folder: string): string {
  const name = folder.replace(/^git:[^@]*@[\da-f]{12}\/?|^.*node_modules\/|^(?:\.\.(?:\/|$))+/, "");
  return name.replace(/(?<=^|\/)\.(?=\w)/g, "_") || ".";
}

/** Some tools load every SKILL.md that they find below a skill. */
function asPlainFile(path: string): string {
  return path.replace(/(?<=^|\/)skill\.md$/i, "SKILL.text.md");
}
