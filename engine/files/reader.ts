import type { Absent, FolderInfo } from "./files.ts";

export interface Content {
  readonly kind: "file";
  readonly bytes: Buffer;
  readonly executable: boolean;
}

/** Where files really come from: the disk, a fetched tree, or a draft laid over another reader. */
export interface Reader {
  file(path: string): Content | Absent;
  folder(path: string): FolderInfo | Absent;
  realPath(path: string): string | undefined;
}

export const MISSING: Absent = { kind: "missing" };

export function byName(a: { name: string }, b: { name: string }): number {
  return a.name < b.name ? -1 : a.name > b.name ? 1 : 0;
}
