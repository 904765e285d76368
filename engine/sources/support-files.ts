import { posix } from "node:path";
import type { Files, FolderEntry } from "../files/files.ts";
import type { IgnoreRules } from "../repository/ignore-rules.ts";
import { error, type Report, startOf } from "../support/diagnostic.ts";
import { limits } from "../support/limits.ts";
import { childOf, isFetched } from "../support/paths.ts";
import { holdsNoSources, isLeftOutByContent, isLeftOutByName, isLitter, mayHoldSecrets } from "./left-out.ts";
import { packageFolderOf } from "./npm.ts";
import { followLink } from "./support-links.ts";

/** Paths are relative to the skill's folder. */
export interface SupportListing {
  readonly files: readonly string[];
  /** Those of `files` that git ignores along with the skill. They may go only where git ignores them too. */
  readonly private: readonly string[];
  /** What git ignores in a skill that it does not ignore. It is no part of the skill. A folder ends in a slash. */
  readonly ignored: readonly string[];
  /** Hidden files that the skill's text names, and that stay behind since they may hold secrets. */
  readonly withheld?: readonly string[];
}

interface SupportOptions {
  /** Only the entries of these names in the folder. */
  readonly only?: readonly string[];
  /** The skill is shipped whole, so the skills in it and the hidden files in its folders go along. */
  readonly isWhole?: boolean;
}

export interface SupportContext {
  readonly files: Files;
  readonly report: Report;
  readonly ignoreRules: () => IgnoreRules;
  /** The team's own files and folders, such as its config and its outputs. */
  readonly ownPaths: () => readonly string[];
}

export const NO_SUPPORT: SupportListing = { files: [], private: [], ignored: [] };

/** Whether a listing has more than the skill's own file. If not, there is nothing to look into. */
export function maySupport(entries: readonly FolderEntry[]): boolean {
  return entries.length > 1 && entries.filter(({ name }) => !isLitter(name)).length > 1;
}

/** A package or a fetched tree is copied as its author published it, whatever git ignores. */
export function isPublished(real: string): boolean {
  return isFetched(real) || packageFolderOf(`${real}/`) !== undefined;
}

/** Whether a text has a path as a whole word. That of a folder may go on. */
function names(text: string, path: string, isFolder: boolean): boolean {
  const escaped = path.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
  return (
    text.includes(path) && new RegExp(`(?<![\\w-])${escaped}(?:${isFolder ? "/" : "(?![\\w/-]|\\.\\w)"})`).test(text)
  );
}

/** The files that go with a skill's or a role's own file. */
export function supportFilesOf(
  context: SupportContext,
  skillFile: string,
  { only, isWhole }: SupportOptions = {},
): SupportListing {
  const { files, report } = context;
  const folder = posix.dirname(skillFile);
  const realFolder = files.realPath(folder) ?? folder;
  const top = files.folder(folder);
  const found = { files: [] as string[], private: [] as string[], ignored: [] as string[] };
  let rules: IgnoreRules | undefined;
  const git = () => (rules ??= context.ignoreRules());
  const ownPaths = isFetched(folder) ? [] : context.ownPaths();
  const isIgnored = (real: string, isFolder: boolean) =>
    !isPublished(real) && git().ignores(git().folderAt(posix.dirname(real)), posix.basename(real), isFolder);
  const enter = (real: string, entries: readonly FolderEntry[]) => isPublished(real) || git().folderAt(real, entries);

  if (top.kind === "folder") enter(realFolder, top.entries);
  // A workspace's own package is linked into node_modules, so only its real place says what git makes of it.
  const isAllPrivate = !isPublished(realFolder) && git().ignoresWayTo(isPublished(folder) ? realFolder : folder);
  const isSkillIgnored = isAllPrivate || isIgnored(childOf(realFolder, posix.basename(skillFile)), false);
  const withheld: string[] = [];
  let visits = 0;

  /** A hidden file directly in the folder is usually about the folder, so it goes along only if the text names it. */
  const takesHidden = (path: string, name: string, isFolder: boolean) => {
    const isNested = path !== name;
    if (only || isLitter(name) || path === ".claude-plugin") return false;
    if (isWhole && isNested && !mayHoldSecrets(name)) return true;
    const isNamed = names(files.text(skillFile) ?? "", path, isFolder);
    // Many skills tell the user to make an .env of their own.
    if (isNamed && mayHoldSecrets(name) && (isNested || !name.startsWith(".env"))) withheld.push(path);
    return isNamed && !mayHoldSecrets(name);
  };

  const walk = (directory: string, prefix: string, ancestors: readonly string[], isPrivate: boolean): void => {
    const listing = files.folder(directory);
    if (listing.kind === "unreadable") {
      const message = `${directory} cannot be read: ${listing.reason}`;
      report(error(startOf(skillFile), { code: "unreadable-file", message, help: "Fix or remove the folder." }));
    }
    if (
      listing.kind !== "folder" ||
      (prefix !== "" && (isWhole ? holdsNoSources : isLeftOutByContent)(listing.entries))
    )
      return;
    const realDirectory = ancestors.at(-1) as string;
    enter(realDirectory, listing.entries);
    for (const { name, type } of listing.entries) {
      const [path, place] = [childOf(directory, name), childOf(realDirectory, name)];
      if (path === skillFile || ownPaths.includes(place) || only?.includes(name) === false) continue;
      if (
        name.startsWith(".") ? type === "link" || !takesHidden(prefix + name, name, type === "folder") : isLitter(name)
      )
        continue;
      if (++visits > limits.supportFiles) return;
      let ignored = isPrivate || isIgnored(place, type === "folder");
      const follows = type === "link" && (isSkillIgnored || !ignored);
      const real = follows ? followLink(files, { link: path, skillFile, ancestors }, report) : place;
      if (real === undefined) continue;
      const isFolder = type === "folder" || (follows && files.folder(path).kind === "folder");
      if (follows && (isLeftOutByName(posix.basename(real)) || ownPaths.includes(real))) continue;
      if (follows) ignored ||= isIgnored(real, isFolder);

      if (ignored && !isSkillIgnored) found.ignored.push(`${prefix}${name}${isFolder ? "/" : ""}`);
      else if (isFolder) walk(path, `${prefix}${name}/`, [...ancestors, real], ignored);
      else {
        found.files.push(prefix + name);
        if (ignored) found.private.push(prefix + name);
      }
    }
  };
  walk(folder, "", [realFolder], isAllPrivate);

  if (visits <= limits.supportFiles) return withheld.length > 0 ? { ...found, withheld } : found;
  const message = `${folder} holds over ${limits.supportFiles} files and folders`;
  report(error(startOf(skillFile), { code: "too-large", message, help: "Give the skill a folder of its own." }));
  return NO_SUPPORT;
}
