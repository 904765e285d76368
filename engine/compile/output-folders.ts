// Where a team's outputs go. That depends on the options and on the config's `outDir`, so a pass settles it first.
import { join, resolve } from "node:path";
import type { PlacedBy } from "../output/compiled-output.ts";
import { OutputRoot } from "../output/output-root.ts";
import { relativeTo } from "../support/paths.ts";
import { type PlacedTarget, placeTargets } from "./choose-targets.ts";
import type { CompilerOptions } from "./compiler-options.ts";

export interface OutputFolders {
  readonly outputRoot: OutputRoot;
  readonly targets: ReadonlyMap<string, PlacedTarget>;
  /** The config's `outDir`, whether or not an option beats it. */
  readonly configured: string | undefined;
  readonly placedBy: PlacedBy | undefined;
  /**
   * The config's folder, from the project that holds both it and its outputs. Headers name sources from there, so
   * that teams which share a source write the same bytes.
   */
  readonly configFolder: string;
}

export function outputFoldersOf(options: CompilerOptions, configured: string | undefined): OutputFolders {
  const { root, configName } = options;
  const home = configured === undefined ? undefined : resolve(root, configured);
  const { targets, root: folder } = placeTargets({ ...options, outDir: options.outDir ?? home });
  const outputRoot = new OutputRoot(join(root, configName), folder);
  const placedBy = home === undefined ? undefined : (options.outDir ?? home) === home ? "config" : "option";
  // Any other folder that an option names may differ from machine to machine, and so must change no byte.
  const isAround = /^[./]+$/.test(relativeTo(root, outputRoot.folder));
  const way = isAround ? relativeTo(root, outputRoot.folder) : relativeTo(root, home ?? root);
  const project = resolve(root, /^(?:\.\.(?:\/|$))*/.exec(way)?.[0] ?? "");
  return { outputRoot, targets, configured, placedBy, configFolder: relativeTo(project, root) };
}
