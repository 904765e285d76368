// Finds installed packages through `Files`, not Node's resolver: every place tried becomes a dependency,
// and a package whose `exports` hide its package.json is found all the same.
import { posix } from "node:path";
import type { Files, Resolved } from "../files/files.ts";
import { orUndefined } from "../support/or-undefined.ts";
import { suggest } from "../support/spelling.ts";
import { entriesOf } from "../yaml/values.ts";
import { inside, leavesSource } from "./confined-paths.ts";

const SPECIFIER = /^((?:@\w[\w.~-]*\/)?\w[\w.~-]*)(@[^/]*)?(?:\/(.*))?$/;
const PACKAGE_FOLDER = /^(?:.*\/)?node_modules\/(?:@[^/]+\/)?[^/]+(?=\/)/;

/** The installed package that a file lies in. */
export function packageFolderOf(path: string): string | undefined {
  return path.includes("node_modules/") ? PACKAGE_FOLDER.exec(path)?.[0] : undefined;
}

export function resolvePackage(files: Files, specifier: string, declaredIn: string): Resolved {
  const [, name, version, subpath = ""] = SPECIFIER.exec(specifier) ?? [];
  if (name === undefined) {
    const help = "Write npm:package/path or npm:@scope/package/path.";
    return { problem: { code: "invalid-source", message: `"npm:${specifier}" names no package`, help } };
  }
  if (version !== undefined || /[^/]@[\d^~][^/]*$/.test(subpath)) {
    const help = `Leave the version out, and set it in package.json: the installed "${name}" is used.`;
    return { problem: { code: "invalid-source", message: `"npm:${specifier}" names a version`, help } };
  }
  // pnpm keeps a package's own dependencies beside its real folder.
  const from = posix.dirname(declaredIn);
  const start = packageFolderOf(declaredIn) ? (files.realPath(from) ?? from) : from;
  const folder = findPackage(files, name, start) ?? (start === "." ? undefined : findPackage(files, name, "."));
  if (folder === undefined) {
    const help = `Install it, for example with: npm install --save-dev ${name}`;
    return { problem: { code: "missing-package", message: `The package "${name}" is not installed`, help } };
  }
  return subpath === "" ? { path: folder } : resolveSubpath(files, folder, name, subpath.replace(/\/$/, ""));
}

function findPackage(files: Files, name: string, from: string): string | undefined {
  const folder = posix.join(from, "node_modules", name);
  if (files.folder(folder).kind === "folder") return folder;
  const parent = posix.join(from, "..");
  const isTop = parent.startsWith("..") && (files.realPath(parent) ?? from) === (files.realPath(from) ?? from);
  return isTop || parent === from ? undefined : findPackage(files, name, parent);
}

/** The keys of a folder's package.json. */
export function manifestIn(files: Files, folder: string): Map<string, unknown> {
  const text = files.text(posix.join(folder, "package.json")) ?? "";
  return entriesOf(orUndefined(() => JSON.parse(text)));
}

function resolveSubpath(files: Files, folder: string, name: string, subpath: string): Resolved {
  const manifest = manifestIn(files, folder);
  const skills = entriesOf(manifest.get("agentskills"));
  for (const target of [skills.get(subpath), subpath, exported(manifest.get("exports"), `./${subpath}`)]) {
    if (typeof target !== "string") continue;
    const path = inside(folder, folder, target.replace(/(^|\/)SKILL\.md$/, ""));
    if (path === undefined) return leavesSource(target, `the package "${name}"`);
    if (files.folder(path).kind !== "missing" || files.file(path).kind !== "missing") return { path };
  }
  const help = suggest(subpath, skills.keys()) ?? `Look in ${folder} for the right path.`;
  return { problem: { code: "missing-source", message: `The package "${name}" has no "${subpath}"`, help } };
}

function exported(exports: unknown, subpath: string): string | undefined {
  const targets = entriesOf(exports);
  if (targets.has(subpath)) return targetOf(targets.get(subpath));
  const longestFirst = [...targets.keys()].sort((a, b) => b.indexOf("*") - a.indexOf("*"));
  for (const pattern of longestFirst) {
    const [before = "", after] = pattern.split("*");
    if (after === undefined || !subpath.startsWith(before) || !subpath.endsWith(after)) continue;
    const matched = subpath.slice(before.length, subpath.length - after.length);
    return targetOf(targets.get(pattern))?.replaceAll("*", () => matched);
  }
  return undefined;
}

function targetOf(target: unknown): string | undefined {
  if (typeof target === "string" || target === undefined) return target;
  const conditions = entriesOf(target);
  return targetOf(conditions.get("default") ?? conditions.get("import") ?? conditions.get("require"));
}
