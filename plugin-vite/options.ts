import { suggest, type TeamOptions } from "../engine/index.ts";
import { settingsError } from "./errors.ts";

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

const KINDS: Record<keyof SkillkilnOptions, readonly string[]> = {
  config: ["string", "list"],
  targets: ["list"],
  outDir: ["string"],
  customTargets: ["list"],
  cache: ["object", "false"],
  strict: ["true", "false"],
  frozen: ["true", "false"],
  offline: ["true", "false"],
  assets: ["list", "true", "false"],
  dts: ["string", "false"],
  dashboard: ["true", "false"],
};

/** Vite runs its config without checking types, and a misspelt `dashboard: false` must not pass for the default. */
export function checkOptions(options: SkillkilnOptions): void {
  const known = new Map(Object.entries(KINDS));
  const problems = Object.entries(options).flatMap(([name, value]) => {
    const kinds = known.get(name);
    if (!kinds) return `\`${name}\` is not an option. ${suggest(name, known.keys()) ?? ""}`;
    if (value === undefined || kinds.includes(kindOf(value))) return [];
    return `The \`${name}\` option is ${JSON.stringify(value)}, but takes: ${kinds.join(", ")}.`;
  });
  if ([options.config].flat().length === 0) problems.push("The `config` option lists no config.");
  if (problems.length > 0) throw settingsError(problems.join("\n"));
}

function kindOf(value: unknown): string {
  if (typeof value === "boolean" || value === null) return String(value);
  return Array.isArray(value) ? "list" : typeof value;
}
