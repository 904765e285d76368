import { join, resolve } from "node:path";
import type { TeamOptions } from "../engine/index.ts";
import { type OptionKinds, optionProblems } from "../engine/support/option-kinds.ts";
import { refusal } from "./refusal.ts";

/** What the plugin, a project's `compile` target and the command line can all set. */
interface SharedOptions {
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

/** Each project has a folder in it. It is no option: on a cache hit, Nx deletes whatever else that folder holds. */
export const BUNDLES = "dist/skillkiln";

/** What `watch` prints after its first build, and its dependents can wait for. */
export const READY_MESSAGE = "Watching for changes";

const SHARED_KINDS: OptionKinds<SharedOptions> = {
  targets: ["list", "string"],
  outDir: ["string"],
  strict: ["true", "false"],
  frozen: ["true", "false"],
  offline: ["true", "false"],
};
const TASK_KINDS: OptionKinds<TaskOptions> = {
  ...SHARED_KINDS,
  config: ["string"],
  force: ["true", "false"],
  check: ["true", "false"],
};
const SHARED = Object.keys(SHARED_KINDS) as (keyof SharedOptions)[];
const KINDS = {
  ...Object.fromEntries(Object.keys(TARGET_NAMES).map((key) => [key, ["string"] as const])),
  ...SHARED_KINDS,
};

/** Nx checks no plugin's options, and a misspelt one would send the outputs elsewhere without a word. */
export function checkOptions(options: PluginOptions = {}): void {
  const problems = optionProblems(options, KINDS);
  const names = Object.keys(TARGET_NAMES).map((key) => Reflect.get({ ...TARGET_NAMES, ...options }, key));
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated !== undefined) problems.push(`Two targets are named "${repeated}". Give each a name of its own.`);
  if (problems.length > 0) throw refusal(`In nx.json, under skillkiln/nx: ${problems.join(" ")}`);
}

/** A task's options can also hold flags that were meant for Nx, so only the known ones are checked. */
export function checkTaskOptions(options: TaskOptions): void {
  const known = Object.entries(options).filter(([key]) => key in TASK_KINDS);
  const problems = optionProblems(Object.fromEntries(known), TASK_KINDS);
  if (problems.length > 0) throw refusal(problems.join(" "));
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
