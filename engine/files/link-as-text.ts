// Where links cannot be made, as with Git for Windows' default `core.symlinks=false`, git writes a link as a file that
// holds its target's path, with no line ending.
import { posix } from "node:path";
import type { Problem } from "../support/diagnostic.ts";
import { isFetched } from "../support/paths.ts";
import type { Files } from "./files.ts";

const LONGEST_TARGET = 260;
const PATH_OF_A_SOURCE = /^(?:\.{1,2}|[a-z]:)?\/.*\.(?:md|ya?ml)$|^\.\.\/\S+$/i;

/**
 * The fault, if this file is the text of a link. A `source` must be a folder or say more than a path, so less evidence
 * will do for it. A `copy` may hold anything, so its text must name something that exists.
 */
export function linkAsText(files: Files, path: string, use: "source" | "copy"): Problem | undefined {
  const info = files.file(path);
  if (info.kind !== "file" || info.size > LONGEST_TARGET || isFetched(path)) return undefined;
  const target = files.text(path);
  if (!target || /[\0-\x1f]|: /.test(target) || !/\w/.test(target) || target === posix.basename(path)) return undefined;
  const extension = posix.extname(target);
  const isPathLike = use === "source" || target.includes("/") || (extension !== "" && path.endsWith(extension));
  const isSurelyPath = use === "source" && PATH_OF_A_SOURCE.test(target);
  if (!isSurelyPath && !(isPathLike && leadsSomewhere(files, posix.dirname(path), target))) return undefined;
  return {
    code: "link-as-text",
    message: `${path} is a link to ${target}, which git checked out as a text file`,
    help: "Clone with `git clone -c core.symlinks=true`, which on Windows needs Developer Mode, or replace the link with what it leads to. If the path really is this file's text, end it with a line break.",
  };
}

/** For a path that does not exist: the fault, if the text of a link stands at it or in the place of a folder above. */
export function linkAsTextOnTheWay(files: Files, path: string): Problem | undefined {
  for (let place = path; !/(?:^|\/)\.{0,2}$/.test(place); place = posix.dirname(place)) {
    if (files.realPath(place) !== undefined && files.file(place).kind !== "missing")
      return linkAsText(files, place, "source");
  }
  return undefined;
}

/** Goes by listings, since a path that is asked for gets stored, and this text may as well be a token. */
function leadsSomewhere(files: Files, from: string, target: string): boolean {
  let folder = from;
  for (const name of target.replace(/\/$/, "").split("/")) {
    if (name !== "." && name !== "..") {
      const listing = files.folder(folder);
      if (listing.kind !== "folder" || !listing.entries.some((entry) => entry.name === name)) return false;
    }
    folder = posix.join(folder, name);
  }
  return true;
}
