import { type Files } from "../files/files.ts";
import { contains, workspaceOf } from "../files/workspace-folder.ts";
import { error, type Report, startOf, warning } from "../support/diagnostic.ts";
import { isFetched } from "../support/paths.ts";
import { packageFolderOf } from "./npm.ts";

interface LinkSite {
  readonly link: string;
  readonly skillFile: string;
  /** The skill's folder, then each folder that was entered on the way to the link, with links resolved. */
  readonly ancestors: readonly string[];
}

/** Where a link leads, if it may be followed. Outputs get shared, so it must not pull a private file into them. */
export function followLink(files: Files, { link, skillFile, ancestors }: LinkSite, report: Report): string | undefined {
  const refuse = (severity: typeof error, code: string, fault: string, help: string) =>
    void report(severity(startOf(skillFile), { code, message: `The link ${link} ${fault}`, help }));
  const [folder = "."] = ancestors;
  const real = files.realPath(link);
  if (real === undefined) {
    return refuse(warning, "broken-link", "leads nowhere or in a circle, so it is not copied", "Fix or remove it.");
  }
  if (ancestors.some((ancestor) => contains(real, ancestor))) {
    return refuse(warning, "broken-link", "leads to a folder that contains it, so it is not copied", "Remove it.");
  }
  if (isHiddenFrom(folder, real)) {
    const fault = "leads to a hidden file, or into a hidden folder";
    return refuse(error, "link-escape", fault, "Hidden files are never copied. Remove the link.");
  }
  if (contains(folder, real) || (!isFetched(link) && (contains(".", real) || contains(workspaceOf(files), real))))
    return real;
  return refuse(error, "link-escape", "leads outside the workspace", "Copy the file into the skill instead.");
}

/**
 * The same for a link among a source's skills, agents, commands or rules. Tools' installers link one hidden folder to
 * another, so that is allowed where the source is the project's own.
 */
export function followSourceLink(
  files: Files,
  link: string,
  ancestors: readonly string[],
  report: Report,
): string | undefined {
  const real = files.realPath(link);
  const isOwn = packageFolderOf(link) === undefined && real !== undefined && contains(workspaceOf(files), real);
  const isOfATool =
    isOwn && /(?:^|\/)\.[\w-]+\/(?:skills|agents|commands|rules)\/[^.][^/]*(?:\/[^.][^/]*)*$/.test(real);
  if (isOfATool && !ancestors.some((ancestor) => contains(real, ancestor))) return real;
  return followLink(files, { link, skillFile: link, ancestors }, report);
}

/** A hidden folder that the skill itself is in does not count, and neither does pnpm's store. */
export function isHiddenFrom(folder: string, path: string): boolean {
  const [own, names] = [folder.split("/"), path.split("/")];
  const shared = names.findIndex((name, index) => name !== own[index]);
  const inPackage = packageFolderOf(`${path}/`)?.split("/").length ?? 0;
  return names.slice(Math.max(shared, inPackage)).some((name) => name.startsWith(".") && name !== "..");
}
