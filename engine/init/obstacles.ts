import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { configIn, statOf } from "../files/disk.ts";
import { ancestorsOf, parentOf } from "../support/paths.ts";
import { GIT_IGNORE } from "./ignore-files.ts";

interface Obstacle {
  readonly path: string;
  readonly message: string;
}

/** Whatever new files at these paths would replace, hide or be mixed up with. */
export function obstaclesIn(root: string, paths: readonly string[]): Obstacle[] {
  const entryAt = (path: string) => lstatSync(join(root, path), { throwIfNoEntry: false });
  const isFolder = (path: string) => statOf(join(root, path))?.isDirectory() === true;
  if (!entryAt(".")) return [];
  if (!isFolder(".")) return [{ path: ".", message: "This is not a folder" }];

  const found = new Map<string, string>();
  for (const path of paths) {
    const folder = parentOf(path);
    const blocker = ancestorsOf(path).find((each) => !isFolder(each));
    if (blocker !== undefined) {
      if (entryAt(blocker)) found.set(blocker, "is not a folder");
    } else if (entryAt(path)) found.set(path, "already exists");
    else if (folder !== ".") {
      // All that is in a skill's or a role's folder becomes part of it.
      const other = readdirSync(join(root, folder)).find((name) => !name.startsWith("."));
      if (other !== undefined) found.set(`${folder}/${other}`, "is in a folder that the template needs for itself");
    }
  }
  // A new skillkiln.yaml would hide a config of any other name.
  const config = configIn(root);
  if (config !== undefined) found.set(config, "already describes a team here");
  if (entryAt(GIT_IGNORE)?.isFile() === false) found.set(GIT_IGNORE, "is not a plain file");
  return [...found.keys()].sort().map((path) => ({ path, message: `${path} ${found.get(path)}` }));
}
