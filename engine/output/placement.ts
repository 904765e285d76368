import { error, type Finding, startOf } from "../diagnostic.ts";
import { statOf } from "../files/stamps.ts";
import { childOf } from "../sources/skill-folder.ts";
import type { Write } from "./changes.ts";
import { inTheWay } from "./guards.ts";
import { parentOf, realPathOf, type Site } from "./site.ts";

export const TEMPORARY = /(^|\/)\.[\da-z]+-\d+\.skillkiln-tmp$/;

export interface Placed {
  readonly write: Write;
  /** Beside the destination, so that the rename stays on one disk. */
  readonly temporary: string;
  /** Its folder has to be made: at once, or only after a stale file of that name is removed. */
  readonly newFolder?: "now" | "later";
}

/** The nearest folder that exists at or above a path, and any file that stands where a folder should. */
interface Ground {
  readonly folder: string;
  readonly real: string;
  readonly obstacle?: string;
}

/** Decides where each write is staged, and finds what would stop it. */
export function placeWrites(site: Site, writes: readonly Write[], removals: readonly string[]) {
  const grounds = new Map<string, Ground>();
  const groundOf = (folder: string): Ground => {
    let ground = grounds.get(folder);
    if (ground) return ground;
    const above = folder === "." ? undefined : groundOf(parentOf(folder));
    const entry = above?.folder === parentOf(folder) ? site.entry(folder) : undefined;
    if (above && entry?.isDirectory())
      ground = { folder, real: `${above.real}/${folder.slice(folder.lastIndexOf("/") + 1)}` };
    else if (!above || (entry && statOf(site.absolute(folder))?.isDirectory()))
      ground = { folder, real: realPathOf(site.absolute(folder)) };
    else ground = entry ? { ...above, obstacle: folder } : above;
    grounds.set(folder, ground);
    return ground;
  };

  const build = Math.random().toString(36).slice(2, 10) || "0";
  const destinations = new Map<string, Write>();
  const obstacles = new Set<string>();
  const findings: Finding[] = [];
  const placed: Placed[] = [];
  for (const write of writes) {
    const parent = parentOf(write.path);
    const { folder, real, obstacle } = groundOf(parent);
    if (obstacle !== undefined && !removals.includes(obstacle)) obstacles.add(obstacle);
    // A linked folder can make two paths one file.
    const destination = real + (folder === "." ? `/${write.path}` : write.path.slice(folder.length));
    const twin = destinations.get(destination);
    if (twin && identityOf(twin) !== identityOf(write)) {
      const names =
        twin.path === write.path
          ? `Two outputs lead to ${site.shown(write.path)}`
          : `${site.shown(twin.path)} and ${site.shown(write.path)} are one file`;
      const message = `${names}, through a link`;
      const help = "Remove the link, or build only one of the two targets.";
      findings.push(error(startOf(site.shown(write.path)), { code: "output-clash", message, help }));
    }
    destinations.set(destination, write);
    const newFolder = obstacle !== undefined ? "later" : folder === parent ? undefined : "now";
    const temporary = childOf(newFolder === "later" ? folder : parent, `.${build}-${placed.length}.skillkiln-tmp`);
    placed.push({ write, temporary, newFolder });
  }
  for (const obstacle of obstacles)
    findings.push(inTheWay(site.shown(obstacle), "is a file or a broken link, where a folder is to go"));
  return { placed, findings };
}

function identityOf({ content }: Write): string {
  return typeof content === "string" ? content : content.digest;
}
