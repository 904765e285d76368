import type { SourceKind } from "../sources/catalog.ts";
import type { Origin } from "../support/diagnostic.ts";
import type { SettingsSource } from "./settings-model.ts";

type RawSource = string | { readonly path: string; readonly prefix?: string; readonly exclude?: readonly string[] };
export type RawSources = RawSource | readonly RawSource[];

/** One entry of `skills.standalone`, `agents`, `commands` or `rules`. */
export interface SourceEntry {
  readonly kind: SourceKind;
  /** As written. It resolves against `at.file`. */
  readonly source: string;
  /** Goes before the name of all that the source holds. */
  readonly prefix?: string;
  /** Files and folders to pass over, by their paths from the source. */
  readonly exclude?: readonly string[];
  /** It comes from git or npm, or its config does. */
  readonly isRemote: boolean;
  /** Set once the source is resolved. */
  readonly path?: string;
  readonly at: Origin;
}

export interface Variable {
  readonly name: string;
  readonly value: string;
  /** Where the local override sets it. */
  readonly privateAt?: Origin;
}

/** What one target calls a model. */
interface ModelName {
  readonly model: string;
  readonly target: string;
  readonly value: string;
  readonly at: Origin;
}

/** The most tokens that go into every conversation: of each tool, or by target. */
export type Budget = number | Readonly<Record<string, number>>;

export interface Setup {
  readonly sources: readonly SourceEntry[];
  readonly settings: readonly SettingsSource[];
  readonly variables: readonly Variable[];
  /** Of two for one model and target, the later holds. */
  readonly models: readonly ModelName[];
  /** Relative to the root config. */
  readonly outDir?: string;
  readonly budget?: { readonly value: Budget; readonly at: Origin };
  readonly trust?: Readonly<Record<string, readonly string[]>>;
}
