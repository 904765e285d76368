// Paths are relative to the root config's folder and use forward slashes.
// Paths that start with `git:` lie in a fetched tree.
import type { Problem } from "../support/diagnostic.ts";

export interface FileInfo {
  readonly kind: "file";
  readonly digest: string;
  /** With LF in place of CRLF, if that differs. */
  readonly lfDigest?: string;
  readonly executable: boolean;
  readonly size: number;
}

export interface FolderEntry {
  readonly name: string;
  readonly type: "file" | "folder" | "link" | "other";
}

export interface FolderInfo {
  readonly kind: "folder";
  /** Sorted by code unit. */
  readonly entries: readonly FolderEntry[];
}

export type Absent = { readonly kind: "missing" } | { readonly kind: "unreadable"; readonly reason: string };

export type Resolved = { readonly path: string } | { readonly problem: Problem };

/** All that a node may know of the world. Every call is recorded as a dependency. */
export interface Files {
  /** Follows links. A folder is `missing` here, as a file is for `folder`. */
  file(path: string): FileInfo | Absent;
  folder(path: string): FolderInfo | Absent;
  /** UTF-8 without a BOM, with LF line endings. Undefined unless `file` finds one that is UTF-8. */
  text(path: string): string | undefined;
  /** Where a path leads once every link is followed. Undefined if it dangles or loops. */
  realPath(path: string): string | undefined;
  /** The place of a git request's content, which is fetched first if need be. */
  fetched(request: string): Resolved;
}
