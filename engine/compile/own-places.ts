// What belongs to the team itself, and so is never copied along with a skill.
import { join } from "node:path";
import { relativeTo } from "../support/paths.ts";
import type { CompilerOptions } from "./compiler-options.ts";
import type { OutputFolders } from "./output-folders.ts";

/** Paths are relative to the root config. */
export interface OwnPlaces {
  /** The team's files and folders, whatever it is built for. */
  readonly always: readonly string[];
  /** The folder of each target that there is, by its name. */
  readonly targets: readonly (readonly [name: string, folder: string])[];
  /** The targets that this build names. */
  readonly asked: readonly string[];
}

export function ownPlacesOf(options: CompilerOptions, { outputRoot, targets }: OutputFolders): OwnPlaces {
  const { root, configName, cache } = options;
  const shown = (path: string) => relativeTo(root, join(outputRoot.folder, path));
  // Targets also write these, outside their own folders.
  const always = [
    configName,
    "AGENTS.md",
    ...["AGENTS.md", "GEMINI.md", ".agents"].map(shown),
    ...(cache ? [relativeTo(root, cache.dir)] : []),
  ];
  return {
    always,
    targets: Array.from(targets.values(), ({ name, folder }) => [name, shown(folder)]),
    asked: options.targets ?? [],
  };
}
