import type { TeamOptions } from "../engine/index.ts";
import { type OptionKinds, optionProblems } from "../engine/support/option-kinds.ts";
import { settingsError } from "./errors.ts";

export interface SkillkilnOptions
  extends Pick<TeamOptions, "targets" | "outDir" | "customTargets" | "cache" | "strict" | "frozen" | "offline"> {
  /**
   * Config files, or folders that hold one. Like `outDir`, they are relative to Vite's root. The default is the nearest
   * config in or above that root.
   */
  readonly config?: string | readonly string[];
  /** Publishes prompts as `agents/<name>.md`: those of the named agents, or all. */
  readonly assets?: boolean | readonly string[];
  /** Where the types go, or false for none. The default is `skillkiln-env.d.ts`, in `src` if there is one. */
  readonly dts?: string | false;
  /** By default the dashboard answers only this machine. True opens it to others, and false serves none. */
  readonly dashboard?: boolean;
}

const KINDS: OptionKinds<SkillkilnOptions> = {
  config: ["string", "list"],
  targets: ["list"],
  outDir: ["string"],
  customTargets: ["list of objects"],
  cache: ["object", "false"],
  strict: ["true", "false"],
  frozen: ["true", "false"],
  offline: ["true", "false"],
  assets: ["list", "true", "false"],
  dts: ["string", "false"],
  dashboard: ["true", "false"],
};

const CACHE_KINDS: OptionKinds<Exclude<SkillkilnOptions["cache"], false | undefined>> = {
  dir: ["string"],
  maxBytes: ["number"],
  remote: ["string", "false"],
  token: ["string"],
  publicKey: ["string"],
  signingKey: ["string"],
  timeout: ["number"],
};

/** Vite runs its config without checking types, and a misspelt `dashboard: false` must not pass for the default. */
export function checkOptions(options: SkillkilnOptions): void {
  const problems = optionProblems(options, KINDS);
  if (problems.length === 0) {
    problems.push(...optionProblems(options.cache || {}, CACHE_KINDS, "cache."));
    if ([options.config].flat().length === 0) problems.push("The `config` option lists no config.");
  }
  if (problems.length > 0) throw settingsError(problems.join("\n"));
}
