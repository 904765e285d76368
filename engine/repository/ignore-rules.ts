// Says whether git would add a path. Paths are relative to the root config, and need not exist.
import { basename, dirname, resolve } from "node:path";
import type { Files, FolderEntry } from "../files/files.ts";
import { contains, workspaceOf } from "../files/workspace-folder.ts";
import { childOf, relativeTo } from "../support/paths.ts";
import type { Patterns } from "./patterns.ts";

export interface RepositoryRules {
  readonly ignoreCase: boolean;
  /** Those of the user's own excludes file, then those of `info/exclude`. */
  readonly excludes: readonly Patterns[];
  /** Whether the index has this path, given from the repository's top, or any file below it. */
  tracks(path: string): boolean;
}

/** All that the rules know of the world. Every call is recorded as a dependency. */
export interface IgnoreSources {
  readonly root: string;
  readonly files: Files;
  repositoryAt(top: string): RepositoryRules;
  patternsIn(gitignore: string, ignoreCase: boolean): Patterns | undefined;
}

/** A folder as git sees it. */
interface GitFolder {
  /** With links resolved. */
  readonly path: string;
  readonly repository: RepositoryRules | undefined;
  /** The names that lead to it from the repository's top, or from the workspace's if there is no repository. */
  readonly names: readonly string[];
  /** The patterns in force, strongest first. Each applies from `depth` names down. */
  readonly layers: readonly { readonly patterns: Patterns; readonly depth: number }[];
  /** A pattern matches it or a folder above, so that none can bring back what is in it. */
  readonly isExcluded: boolean;
}

/** It keeps what it has read, so use one within one run of one node. */
export class IgnoreRules {
  readonly #world: IgnoreSources;
  readonly #folders = new Map<string, GitFolder>();

  constructor(world: IgnoreSources) {
    this.#world = world;
  }

  /** Whether `git add --all` would take a file written here or, if the path ends in a slash, might take one in it. */
  wouldAdd(path: string): boolean {
    const isFolder = path.endsWith("/");
    const real = isFolder ? this.#resolved(path.slice(0, -1)) : path;
    const folder = this.folderAt(this.#resolved(dirname(real)));
    return folder.repository !== undefined && !this.ignores(folder, basename(real), isFolder);
  }

  /** Whether a repository ignores a file at this path. */
  wouldIgnore(path: string): boolean {
    return this.folderAt(this.#resolved(dirname(path))).repository !== undefined && !this.wouldAdd(path);
  }

  /** A file that is tracked is not ignored, whatever pattern matches it. Nor is a folder that holds one. */
  ignores(folder: GitFolder, name: string, isFolder: boolean): boolean {
    return matches(folder, name, isFolder) && !folder.repository?.tracks([...folder.names, name].join("/"));
  }

  /** Whether the way to a folder leads through an ignored folder, an ignored link or an ignored repository. */
  ignoresWayTo(path: string): boolean {
    let real = ".";
    for (const name of path.split("/")) {
      const step = relativeTo(this.#world.root, resolve(this.#world.root, real, name));
      const target = this.#world.files.realPath(step) ?? step;
      if (!/^\.\.?$/.test(name) && this.ignores(this.folderAt(real), name, target === step)) return true;
      real = target;
    }
    return false;
  }

  /** `path` has its links resolved. The folder's `entries`, if at hand, spare a look for .git and .gitignore. */
  folderAt(path: string, entries?: readonly FolderEntry[]): GitFolder {
    const folder = this.#folders.get(path) ?? this.#read(path, entries);
    this.#folders.set(path, folder);
    return folder;
  }

  #read(path: string, entries: readonly FolderEntry[] | undefined): GitFolder {
    const world = this.#world;
    const mayHold = (name: string) => entries?.some((entry) => entry.name === name) ?? true;
    const isTop = mayHold(".git") && world.files.realPath(childOf(path, ".git")) !== undefined;
    const folder = isTop ? topOf(path, world.repositoryAt(path)) : this.#belowParent(path);
    // A project that is not in git yet has its ignore files followed too, but none from above its workspace.
    const isAboveWorkspace = !folder.repository && path.endsWith("..") && !contains(workspaceOf(world.files), path);
    if (folder.isExcluded || isAboveWorkspace || !mayHold(".gitignore")) return folder;
    const patterns = world.patternsIn(childOf(path, ".gitignore"), folder.repository?.ignoreCase ?? false);
    return patterns ? { ...folder, layers: [{ patterns, depth: folder.names.length }, ...folder.layers] } : folder;
  }

  #belowParent(path: string): GitFolder {
    const { root, files } = this.#world;
    const absolute = resolve(root, path);
    const above = relativeTo(root, dirname(absolute));
    // A confined draft sees nothing above its own folder.
    if (above === path || (above.endsWith("..") && files.realPath(above) === undefined)) return topOf(path, undefined);
    const [parent, name] = [this.folderAt(above), basename(absolute)];
    return { ...parent, path, names: [...parent.names, name], isExcluded: matches(parent, name, true) };
  }

  /** With links resolved as far as the folder exists. */
  #resolved(path: string): string {
    const real = this.#world.files.realPath(path);
    return real ?? (dirname(path) === path ? path : childOf(this.#resolved(dirname(path)), basename(path)));
  }
}

function topOf(path: string, repository: RepositoryRules | undefined): GitFolder {
  const layers = (repository?.excludes ?? []).map((patterns) => ({ patterns, depth: 0 })).reverse();
  return { path, repository, names: [], layers, isExcluded: false };
}

function matches({ names, layers, isExcluded }: GitFolder, name: string, isFolder: boolean): boolean {
  if (isExcluded) return true;
  for (const { patterns, depth } of layers) {
    const verdict = patterns.verdictOn([...names.slice(depth), name], isFolder);
    if (verdict !== undefined) return verdict === "ignored";
  }
  return false;
}
