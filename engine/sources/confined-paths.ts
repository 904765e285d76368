import { posix } from "node:path";
import type { Problem } from "../support/diagnostic.ts";
import { isWithin } from "../support/paths.ts";

const ABSOLUTE = /^(?:\/|[a-z]:\/)/i;

export function isAbsolute(path: string): boolean {
  return ABSOLUTE.test(path);
}

/** Joins with forward slashes and no slash at the end. */
export function joinPath(folder: string, path: string): string {
  const joined = posix.join(folder, path);
  return joined.length > 1 && joined.endsWith("/") ? joined.slice(0, -1) : joined;
}

/** Follows `path` from the folder `from`, unless that would at any point leave `root`. */
export function inside(root: string, from: string, path: string): string | undefined {
  const slashed = path.replaceAll("\\", "/");
  const relative = joinPath(`.${from.slice(root.length)}`, slashed);
  if (isAbsolute(slashed) || isWithin(relative, "..")) return undefined;
  return joinPath(root, relative);
}

export function leavesSource(source: string, place: string): { problem: Problem } {
  return {
    problem: {
      code: "source-escape",
      message: `"${source}" leads outside ${place}`,
      help: "A shared source may only name its own files, or other repositories. Ask its author to change this.",
    },
  };
}
