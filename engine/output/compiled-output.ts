import type { Id } from "../support/ids.ts";
import { isInstalled } from "../support/paths.ts";
import type { Chunks } from "../support/text.ts";

/** An output that a build wants on disk, by its digest. The content is worked out only if the disk turns out to differ. */
export interface CompiledOutput {
  /** Relative to the output root. */
  readonly path: string;
  readonly digest: string;
  /** For a copy with CRLF endings: the digest to record, so that the record is the same in every checkout. */
  readonly lfDigest?: string;
  readonly executable?: boolean;
  readonly notice?: string;
  /** It comes from the local override or the like, so no committed record may list it. */
  readonly isPersonal?: boolean;
  /** Set when the file is shared with others, and this is only our part of it. */
  readonly part?: {
    readonly format: string;
    readonly id: string;
    readonly maxFileBytes?: number;
    readonly isDefault?: boolean;
    /** It runs a script that we wrote, so an equal entry is ours even where no record says so. */
    readonly isMarked?: boolean;
  };
  /** What it was emitted for. */
  readonly artifact: { readonly kind: string; readonly name: string };
  /** The node that it comes from. */
  readonly node: Id;
  /** The support file of which this is a copy. */
  readonly source?: string;
}

export interface TargetPlace {
  readonly name: string;
  /** Relative to the output root. */
  readonly folder: string;
}

export interface CompiledTarget extends TargetPlace {
  /** The config asks for this target, so its files go when the config no longer does. */
  readonly listed: boolean;
  readonly outputs: readonly CompiledOutput[];
  /** Set if git ignores the target's record: the stems of the outputs that git would add. */
  readonly tracked?: ReadonlySet<string>;
}

/**
 * The start of an output's path that git is asked about, such as `.mcp.json` or `.claude/skills/pdf/`. It names at most
 * one artifact, and to ask about each of that artifact's files too would slow every build.
 */
export function stemOf(path: string): string {
  return /^(?:[^/]*\/?){3}/.exec(path)?.[0] as string;
}

/** What chose the output root. It is left open unless the config has an `outDir`. */
export type PlacedBy = "config" | "option";

export interface TeamOutputs {
  readonly name: string;
  readonly targets: readonly CompiledTarget[];
  /** Every target that there is, built now or not. */
  readonly places: readonly TargetPlace[];
  /** The targets that the config asks for, built now or not. */
  readonly listed: readonly string[];
  readonly placedBy?: PlacedBy;
  /** This build covers all the config's targets. */
  readonly complete: boolean;
}

/** Whether an output is a copy of a file that came from git or npm, and not with the project's own checkout. */
export function isInstalledCopy({ source }: Pick<CompiledOutput, "source">): boolean {
  return source !== undefined && isInstalled(source);
}

/** What a record says of an output. It is the same whichever line endings git checks the sources out with. */
export function recordedDigestsOf(file: Pick<CompiledOutput, "digest" | "lfDigest" | "source">): string[] {
  if (file.lfDigest === undefined) return [file.digest];
  return isInstalledCopy(file) ? [file.digest, file.lfDigest] : [file.lfDigest];
}

export type ContentOf = (file: CompiledOutput) => Promise<Chunks>;

/** Names a file, or one part of a shared file. */
export function outputKey({ path, part }: { path: string; part?: { format: string; id: string } }): string {
  return part ? `${path}\0${part.format}:${part.id}` : path;
}
