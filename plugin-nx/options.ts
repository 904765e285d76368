import { join, resolve } from "node:path";
import { suggest, type TeamOptions } from "../engine/index.ts";

/** What the plugin, a project's `compile` target and the command line can all set. */
export interface SharedOptions {
  /** The default is the config's `targets`. */
  readonly targets?: readonly string[];
  /** The folder that receives `.claude/` and the rest, from the workspace root. The default is the config's folder. */
  readonly outDir?: string;
  readonly strict?: boolean;
  readonly frozen?: boolean;
  readonly offline?: boolean;
}

export interface PluginOptions extends SharedOptions {
  readonly compileTargetName?: string;
  readonly checkTargetName?: string;
  readonly bundleTargetName?: string;
  readonly watchTargetName?: string;
}

export interface TaskOptions extends SharedOptions {
  /** From the workspace root. */
  readonly config: string;
  readonly force?: boolean;
  readonly check?: boolean;
}

export const TARGET_NAMES = {
  compileTargetName: "compile",
  checkTargetName: "check",
  bundleTargetName: "bundle",
  watchTargetName: "watch",
} satisfies PluginOptions;

/** What `watch` prints after its first build, and its dependents can wait for. */
export const READY_MESSAGE = "Watching for changes";

const SHARED = ["targets", "outDir", "strict", "frozen", "offline"] as const;

/** Nx checks no plugin's options, and a misspelt one would send the outputs elsewhere without a word. */
export function checkOptions(options: PluginOptions = {}): void {
  const known: string[] = [...Object.keys(TARGET_NAMES), ...SHARED];
  const problems = Object.keys(options)
    .filter((key) => !known.includes(key))
    .map((key) => `"${key}" is not an option. ${suggest(key, known) ?? ""}`);
  const names = Object.keys(TARGET_NAMES).map((key) => Reflect.get({ ...TARGET_NAMES, ...options }, key));
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated !== undefined) problems.push(`Two targets are named "${repeated}". Give each a name of its own.`);
  if (problems.length > 0) throw new Error(`In nx.json, under skillkiln/nx: ${problems.join(" ")}`);
}

/** Only known keys pass, so that nothing else in an options object is copied into the project graph. */
export function sharedIn(options: SharedOptions | undefined): SharedOptions {
  return Object.fromEntries(SHARED.flatMap((key) => (options?.[key] === undefined ? [] : [[key, options[key]]])));
}

/** Cache settings are not among them: they hold secrets, and so come from the environment alone. */
export function teamOptionsOf(options: TaskOptions, workspaceRoot: string): TeamOptions {
  const { outDir, targets } = options;
  return {
    ...sharedIn(options),
    config: join(workspaceRoot, options.config),
    targets: targets && [targets].flat(),
    outDir: outDir === undefined ? undefined : resolve(workspaceRoot, outDir),
  };
}

/** Each project has a folder in it. It is no option: on a cache hit, Nx deletes whatever else that folder holds. */
export const BUNDLES = "dist/skillkiln";
