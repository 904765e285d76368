// From a source as a config writes it to a path that `Files` can read.
import { posix } from "node:path";
import { type Files, type Resolved } from "../files/files.ts";
import { linkAsTextOnTheWay } from "../files/link-as-text.ts";
import { CONFIG_NAMES } from "../support/names.ts";
import { isFetched } from "../support/paths.ts";
import { inside, isAbsolute, joinPath, leavesSource } from "./confined-paths.ts";
import { isGitSource, parseGitSource } from "./git/address.ts";
import { requestFor, treeRootOf } from "./git/request.ts";
import { packageFolderOf, resolvePackage } from "./npm.ts";

type Want = "skill" | "config" | "roles";

// One letter before the colon is a Windows drive.
const SCHEME = /^[a-z][a-z\d+.-]+:/i;
const IMPORTED_REPOSITORY = "the repository that this config came from";

/** A config file for `"config"`. Otherwise a folder, which may not exist. */
export function resolveSource(files: Files, source: string, declaredIn: string, want: Want): Resolved {
  const place = source.includes(":")
    ? resolveNamed(files, source, declaredIn, want)
    : resolvePath(files, source, declaredIn);
  return want === "config" && "path" in place ? configAt(files, place.path) : place;
}

/** What `resolveSource` will pass to `files.fetched`, if anything. */
export function gitRequestOf(source: string, declaredIn: string, want: Want): string | undefined {
  if (!isGitSource(source)) return undefined;
  const request = requestOf(source, declaredIn, want);
  return typeof request === "string" ? request : undefined;
}

function requestOf(source: string, declaredIn: string, want: Want): string | Resolved {
  const address = parseGitSource(source.trim());
  if ("problem" in address) return address;
  if (/^file:/i.test(address.url) && (isFetched(declaredIn) || packageFolderOf(declaredIn))) {
    return leavesSource(source, "the source that this config came from");
  }
  return requestFor(address, want === "config");
}

function resolveNamed(files: Files, source: string, declaredIn: string, want: Want): Resolved {
  if (isGitSource(source)) {
    const request = requestOf(source, declaredIn, want);
    return typeof request === "string" ? files.fetched(request) : request;
  }
  const scheme = SCHEME.exec(source)?.[0];
  if (scheme === undefined) return resolvePath(files, source, declaredIn);
  if (scheme !== "npm:" && scheme !== "skills:") {
    const help = "Use a path, npm:package/path, skills:name, github:owner/repo/path@ref or a git URL.";
    return { problem: { code: "invalid-source", message: `"${scheme}" is not a kind of source`, help } };
  }
  if (isFetched(declaredIn)) return leavesSource(source, IMPORTED_REPOSITORY);
  const rest = source.slice(scheme.length).trim().replaceAll("\\", "/");
  if (scheme === "npm:") return resolvePackage(files, rest, declaredIn);
  const path = inside(".skills", ".skills", rest);
  if (path !== undefined && path !== ".skills") return { path };
  const help = "Write skills:name for the folder .skills/name beside the root config.";
  return { problem: { code: "invalid-source", message: `"${source}" names nothing in .skills`, help } };
}

function resolvePath(files: Files, source: string, declaredIn: string): Resolved {
  const from = posix.dirname(declaredIn);
  const root = treeRootOf(declaredIn) ?? packageFolderOf(declaredIn);
  if (root !== undefined) {
    const path = inside(root, from, source);
    if (path !== undefined) return { path };
    return leavesSource(source, isFetched(root) ? IMPORTED_REPOSITORY : "the package that this config came from");
  }
  const slashed = source.replaceAll("\\", "/");
  const path = isAbsolute(slashed) ? files.realPath(slashed) : joinPath(from, slashed);
  if (path === undefined) {
    const help = "Check the path. One that is relative to this file also works on other machines.";
    return { problem: { code: "missing-source", message: `"${source}" does not exist`, help } };
  }
  if (!isFetched(path)) return { path };
  const message = `"${source}" starts with "git:", which is kept for fetched files`;
  return { problem: { code: "invalid-source", message, help: "Rename the folder." } };
}

function configAt(files: Files, path: string): Resolved {
  if (files.file(path).kind !== "missing") return { path };
  const config = CONFIG_NAMES.map((name) => joinPath(path, name)).find((file) => files.file(file).kind !== "missing");
  if (config !== undefined) return { path: config };
  const isFolder = files.folder(path).kind === "folder";
  const link = isFolder ? undefined : linkAsTextOnTheWay(files, path);
  if (link) return { problem: link };
  return {
    problem: {
      code: "missing-config",
      message: isFolder ? `"${path}" holds no ${CONFIG_NAMES[0]}` : `"${path}" does not exist`,
      help: "Name a config file, or the folder or package that holds one. Paths are relative to the file they are in.",
    },
  };
}
