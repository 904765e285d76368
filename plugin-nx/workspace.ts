// What the workspace's other projects mean for a team: the names that are taken, and a project's own settings.
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import type { ProjectConfiguration } from "@nx/devkit";
import { parse } from "jsonc-parser";

/** Of two in one folder, the later has the last word. */
export const MANIFEST_NAMES = ["package.json", "project.json"];

type Manifest = Pick<ProjectConfiguration, "name" | "targets"> & {
  /** The folder is a project whether or not it has a team. */
  readonly isProject: boolean;
};

/** By folder. Nx reports a file that is broken, so here it only counts for nothing. */
export function readManifests(files: readonly string[], workspaceRoot: string): Map<string, Manifest> {
  const manifests = new Map<string, Manifest>();
  for (const fileName of MANIFEST_NAMES) {
    for (const file of files.filter((each) => posix.basename(each) === fileName)) {
      const json = parse(readFileSync(join(workspaceRoot, file), "utf8")) ?? {};
      const isProject = fileName === "project.json";
      const { name, targets } = isProject ? json : { name: json.name, ...json.nx };
      const folder = posix.dirname(file);
      const earlier = manifests.get(folder);
      manifests.set(folder, {
        name: name ?? earlier?.name ?? (isProject ? posix.basename(folder) : undefined),
        targets: { ...earlier?.targets, ...targets },
        isProject: isProject || json.nx !== undefined,
      });
    }
  }
  return manifests;
}

/**
 * A name for each team's folder. Nx refuses a whole workspace in which two projects share one, so a team whose own
 * is taken is named after its path. A package in the package manager's workspaces is renamed by Nx afterwards.
 */
export function nameProjects(
  teams: readonly { readonly folder: string; readonly name: string | undefined }[],
  manifests: ReadonlyMap<string, Manifest>,
): Map<string, string> {
  const existing = (folder: string) => (manifests.get(folder)?.isProject ? manifests.get(folder)?.name : undefined);
  const wanted = new Map(
    teams.map(({ folder, name }) => [folder, existing(folder) ?? usable(name ?? posix.basename(folder))]),
  );
  const holders = new Map<string | undefined, Set<string>>();
  const hold = (name: string | undefined, folder: string) =>
    holders.set(name, (holders.get(name) ?? new Set<string>()).add(folder));
  for (const [folder, { name, isProject }] of manifests) if (isProject || folder !== ".") hold(name, folder);
  for (const [folder, name] of wanted) hold(name, folder);

  return new Map(
    [...wanted].map(([folder, name]) => {
      if (existing(folder) !== undefined || holders.get(name)?.size === 1) return [folder, name];
      let free = usable(folder);
      while (holders.has(free)) free += "-team";
      hold(free, folder);
      return [folder, free];
    }),
  );
}

/** A name that can be typed in `nx run <name>:compile`, and can name a folder. */
function usable(name: string): string {
  return name.replace(/[^\p{L}\p{N}_.-]+/gu, "-").replace(/^[.-]+|-+$/g, "") || "team";
}
