// All that is stored of a run. Its values, its counters and what is due come from replaying this.
import type { Json, Values } from "./program.ts";

export interface Journal {
  readonly version: 1;
  readonly inputs: Values;
  /** The user's own words, which every brief repeats. */
  readonly request?: string;
  /** The labels of the stages that the user left out. */
  readonly drop?: readonly string[];
  readonly entries: readonly Entry[];
}

export type Entry =
  | { readonly ticket: string; readonly result: Values }
  /** A result that did not fit, and why. The second for one ticket blocks the run. */
  | { readonly ticket: string; readonly malformed: string }
  /** There will be no result: a gate is refused, outside values have not come, or an agent returned nothing. */
  | { readonly ticket: string; readonly failure: string }
  /** A person has changed this field, as they may in its file. */
  | { readonly edited: string; readonly value: Json }
  /** The run ends here as blocked, for this reason. */
  | { readonly stop: string };
