import type { Finding } from "../diagnostic.ts";
import type { PlannedFile } from "./planned.ts";

/** Paths are relative to the output root. */
export interface Write {
  readonly path: string;
  readonly exists: boolean;
  /** The planned file, or the new text of a shared file or a record. */
  readonly content: PlannedFile | string;
  /** A shared file keeps the permissions that it had. */
  readonly mode?: number;
  /** The stamp to take once it is written. */
  readonly stampId?: string;
}

/** What it takes to make the disk match the plan. */
export class Changes {
  readonly writes: Write[] = [];
  readonly removals: string[] = [];
  /** Files of ours that are already gone, whose folders may now be empty. */
  readonly vanished: string[] = [];
  /** Faults that stop any build. */
  readonly errors: Finding[] = [];
  /** Files that only `--force` may replace or remove. They are among the writes and removals. */
  readonly conflicts: Finding[] = [];
  /** The stamps of the outputs, once the changes are made. */
  readonly stampIds = new Set<string>();
  unchanged = 0;
}
