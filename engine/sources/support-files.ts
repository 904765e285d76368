import { error, type Report, startOf, warning } from "../diagnostic.ts";
import { type Files, isFetched } from "../files/files.ts";
import { limits } from "../limits.ts";
import { childOf, skillFilesAmong } from "./skill-folder.ts";

const WORKSPACE_MARKERS = [".git", "nx.json", "pnpm-workspace.yaml"];

/** A skill's other files, relative to its folder. Dotfiles, node_modules and nested skills are not among them. */
export function supportFilesOf(files: Files, skillFile: string, folder: string, report: Report): string[] {
  const found: string[] = [];
  let visits = 0;

  const walk = (directory: string, prefix: string, ancestors: readonly string[]): void => {
    const listing = files.folder(directory);
    if (listing.kind === "unreadable") {
      const message = `${directory} cannot be read: ${listing.reason}`;
      report(error(startOf(skillFile), { code: "unreadable-file", message, help: "Fix or remove the folder." }));
    }
    if (listing.kind !== "folder" || (prefix !== "" && skillFilesAmong(listing.entries).length > 0)) return;
    for (const { name, type } of listing.entries) {
      const path = childOf(directory, name);
      if (name.startsWith(".") || name === "node_modules" || path === skillFile) continue;
      if (++visits > limits.supportFiles) return;
      if (type === "link" && !isFollowable(files, { link: path, skillFile, folder, ancestors }, report)) continue;
      const isFolder = type === "folder" || (type === "link" && files.folder(path).kind === "folder");
      if (isFolder) walk(path, `${prefix}${name}/`, [...ancestors, path]);
      else found.push(prefix + name);
    }
  };
  walk(folder, "", [folder]);

  if (visits <= limits.supportFiles) return found;
  const message = `${folder} holds over ${limits.supportFiles} files and folders`;
  report(error(startOf(skillFile), { code: "too-large", message, help: "Give the skill a folder of its own." }));
  return [];
}

interface LinkSite {
  readonly link: string;
  readonly skillFile: string;
  readonly folder: string;
  readonly ancestors: readonly string[];
}

/** Outputs get committed and shared, so a link must not be able to pull a private file into them. */
export function isFollowable(files: Files, { link, skillFile, folder, ancestors }: LinkSite, report: Report): boolean {
  const refuse = (severity: typeof error, code: string, fault: string, help: string) => {
    report(severity(startOf(skillFile), { code, message: `The link ${link} ${fault}`, help }));
    return false;
  };
  const real = files.realPath(link);
  if (real === undefined) {
    return refuse(warning, "broken-link", "leads nowhere or in a circle, so it is not copied", "Fix or remove it.");
  }
  if (ancestors.some((ancestor) => contains(real, files.realPath(ancestor) ?? ancestor))) {
    return refuse(warning, "broken-link", "leads to a folder that contains it, so it is not copied", "Remove it.");
  }
  if (/(^|\/)(\.git\/|\.(?!\.$)[^/]+$)/.test(real)) {
    return refuse(error, "link-escape", "leads to a hidden file", "Hidden files are never copied. Remove the link.");
  }
  const isOwn = contains(files.realPath(folder) ?? folder, real);
  if (isOwn || (!isFetched(link) && (contains(".", real) || contains(workspaceOf(files), real)))) return true;
  return refuse(error, "link-escape", "leads outside the workspace", "Copy the file into the skill instead.");
}

/** Both paths are shortest forms relative to the root, so `..` can only lead them. */
function contains(folder: string, path: string): boolean {
  const levelsUp = (each: string) => each.split("/").filter((segment) => segment === "..").length;
  if (folder === "." || /^(\.\.\/)*\.\.$/.test(folder))
    return levelsUp(path) <= levelsUp(folder) && !/^[a-z]:/i.test(path);
  return path === folder || path.startsWith(`${folder}/`);
}

/** The nearest repository or monorepo around the root config, else its own folder. */
function workspaceOf(files: Files): string {
  for (let folder = "."; files.realPath(folder) === folder; folder = childOf(folder, "..")) {
    if (WORKSPACE_MARKERS.some((marker) => files.realPath(childOf(folder, marker)) !== undefined)) return folder;
  }
  return ".";
}
