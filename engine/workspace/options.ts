// Every build loads this file, so it imports nothing heavy.

import { basename, dirname, join, resolve } from "node:path";
import { type CacheOptions, cacheSettings } from "../../cache/settings.ts";
import type { PublishedFolder } from "../app/published-folders.ts";
import type { SkillPool } from "../compile/analyzer.ts";
import type { CompilerOptions } from "../compile/compiler-options.ts";
import { configAround, configIn, realPathOf, statOf } from "../files/disk.ts";
import type { Draft } from "../files/draft-reader.ts";
import { CONFIG_NAMES } from "../support/names.ts";
import type { Target } from "../targets/target.ts";

export interface TeamOptions {
  /** A config file, or the folder that holds one. The default is the nearest in or above `cwd`. */
  readonly config?: string;
  /** What `config` and `outDir` are relative to. The default is the working directory. */
  readonly cwd?: string;
  /** The default is the config's `targets`, else `skill`. */
  readonly targets?: readonly string[];
  /** Takes the place of the config's folder as the root of the outputs. */
  readonly outDir?: string;
  /** More targets, for `targets` or the config to name. */
  readonly customTargets?: readonly CustomTarget[];
  /** False reads and writes no cache. */
  readonly cache?: CacheOptions | false;
  /** Warnings fail. */
  readonly strict?: boolean;
  /** A lockfile that does not match the config fails. */
  readonly frozen?: boolean;
  /** Makes no request. */
  readonly offline?: boolean;
  /** The outputs go to other people whatever git ignores, as through a build cache, so nothing private enters them. */
  readonly shared?: boolean;
  /** Folders that a host publishes, beyond those of the frameworks that a build recognises. No default writes there. */
  readonly published?: readonly PublishedFolder[];
  /** Give several teams one `new Map()`, and they parse a shared skill once. */
  readonly pool?: SkillPool;
  /** Compiles the team as it would be with these files saved. Such a team cannot write. */
  readonly draft?: Draft;
  /** Hears of work that may take a while, such as a fetch. */
  readonly onProgress?: (message: string) => void;
  /** Hears that a large team, with this many agents and steps of flows, is about to be compiled from nothing. */
  readonly onLargeBuild?: (agents: number, steps: number) => void;
}

export interface CustomTarget extends Target {
  /**
   * Lets other processes reuse this target's results, for as long as its functions' source and this text stay the
   * same. Change it with whatever those functions call or close over. Without it, each process runs the target anew.
   */
  readonly cacheKey?: string;
}

export interface ResolvedOptions extends CompilerOptions, Pick<TeamOptions, "strict" | "published"> {
  readonly cwd: string;
}

export function resolveOptions(options: TeamOptions): ResolvedOptions {
  const cwd = resolve(options.cwd ?? ".");
  const given = resolve(cwd, options.config ?? configAround(cwd) ?? ".");
  const config = statOf(given)?.isDirectory() ? join(given, configIn(given) ?? CONFIG_NAMES[0]) : given;
  return {
    ...options,
    cwd: realPathOf(cwd),
    targets: options.targets?.length ? options.targets : undefined,
    ...placeOf(config),
    outDir: options.outDir === undefined ? undefined : resolve(cwd, options.outDir),
    customTargets: (options.customTargets ?? []).map((target) => ({ target, code: codeOf(target) })),
    cache: options.cache === false ? undefined : cacheSettings(options.cache),
  };
}

/** Whether the config is whichever file of the usual names its folder has, and not one that the options name. */
export function findsConfigByName({ cwd = ".", config }: TeamOptions): boolean {
  return config === undefined || statOf(resolve(cwd, config))?.isDirectory() === true;
}

/** `config` is absolute. */
export function placeOf(config: string): Pick<ResolvedOptions, "root" | "configName"> {
  return { root: realPathOf(dirname(config)), configName: basename(config) };
}

function codeOf(target: CustomTarget): string {
  if (target.cacheKey === undefined) return `unshared ${Math.random()}`;
  return JSON.stringify(target, (_, value: unknown) =>
    typeof value === "function" || value instanceof RegExp ? value.toString() : value,
  );
}
