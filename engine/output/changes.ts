import type { Finding } from "../support/diagnostic.ts";
import type { Id } from "../support/ids.ts";
import type { CompiledOutput } from "./compiled-output.ts";
import type { UsersPiece } from "./records/record-format.ts";

/** Paths are relative to the output root. */
export interface Write {
  readonly path: string;
  readonly exists: boolean;
  /** A compiled output, or the new text of a shared file or a record. */
  readonly content: CompiledOutput | string | Buffer;
  /** What is there now, if it was read already. A failed build puts it back. */
  readonly previous?: { readonly bytes: Buffer; readonly mode: number };
  /** Others write this file too, so it keeps its permissions, and must not have changed since it was read. */
  readonly isShared?: boolean;
  /** The stamp to take once it is written. */
  readonly stampId?: Id;
}

export function isCompiled(content: Write["content"]): content is CompiledOutput {
  return typeof content !== "string" && "digest" in content;
}

/** An output that only `--force` may replace or remove. It is among the writes and removals all the same. */
export interface Conflict {
  readonly finding: Finding;
  /** Set if the content may yet turn out to be ours, merged by git. */
  readonly dispute?: {
    readonly key: string;
    /** Absolute. */
    readonly file: string;
    /** What is on disk. A shared file with a merge conflict can hold two versions of one part. */
    readonly contents: readonly Buffer[];
    readonly recorded: readonly string[];
    /** For a part: finds it in another version of its file. */
    readonly extract?: (file: Buffer) => Buffer | undefined;
  };
}

/** What it takes to make the disk match the compiled outputs. */
export class Changes {
  readonly writes: Write[] = [];
  readonly removals: string[] = [];
  /** Files of ours that are already gone, whose folders may now be empty. */
  readonly vanished: string[] = [];
  /** Faults that stop any build. */
  readonly errors: Finding[] = [];
  conflicts: Conflict[] = [];
  /** Outputs that are to change, and that another team owns too. They may only if that team wants the same. */
  readonly contested: CompiledOutput[] = [];
  /**
   * The keys of outputs that we drop and another team keeps, where only our record has what is on disk. Our record
   * goes on listing them until that team has built, or they would look edited to it.
   */
  readonly handedOver = new Set<string>();
  /** The keys of the others that we drop and another team keeps. Our record stops listing them. */
  readonly givenUp = new Set<string>();
  /** The keys of outputs that the user's own entries already provide. No record lists them, so they are never removed. */
  readonly usersOwn = new Set<string>();
  readonly usersPieces: UsersPiece[] = [];
  /** The stamps of the outputs, once the changes are made. */
  readonly stampIds = new Set<Id>();
  unchanged = 0;
}
