import type { CacheSettings } from "../../cache/settings.ts";
import type { Draft } from "../files/draft-reader.ts";
import type { Target } from "../targets/target.ts";
import type { SkillPool } from "./analyzer.ts";

/** The options of one team, resolved. The API's `TeamOptions` describes each. */
export interface CompilerOptions {
  /** The root config's folder, with links resolved. */
  readonly root: string;
  readonly configName: string;
  /** Absolute. */
  readonly outDir: string | undefined;
  readonly targets?: readonly string[];
  /** `code` stands for a target's functions in the cache. */
  readonly customTargets: readonly { readonly target: Target; readonly code: string }[];
  readonly cache: CacheSettings | undefined;
  readonly frozen?: boolean;
  readonly offline?: boolean;
  readonly shared?: boolean;
  readonly pool?: SkillPool;
  readonly draft?: Draft;
  readonly onProgress?: (message: string) => void;
  readonly onLargeBuild?: (agents: number, steps: number) => void;
}
