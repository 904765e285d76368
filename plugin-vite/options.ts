import type { TeamOptions } from "../engine/index.ts";

export interface SkillkilnOptions
  extends Pick<TeamOptions, "targets" | "outDir" | "customTargets" | "cache" | "strict" | "frozen" | "offline"> {
  /** Config files, or folders that hold one. Like `outDir`, they are relative to Vite's root, which is the default. */
  readonly config?: string | readonly string[];
  /** Publishes prompts as `agents/<name>.md`: those of the named agents, or all. */
  readonly assets?: boolean | readonly string[];
  /** Where the types go, or false for none. The default is `skillkiln-env.d.ts`, in `src` if there is one. */
  readonly dts?: string | false;
  /** False serves no dashboard. */
  readonly dashboard?: boolean;
}
