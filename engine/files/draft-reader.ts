import { posix } from "node:path";
import type { Absent, FolderEntry } from "./files.ts";
import { byName, MISSING, type Reader } from "./reader.ts";

export interface Draft {
  /** Content to use instead of the disk's, by path relative to the root config. Null hides a file. */
  readonly files: ReadonlyMap<string, { readonly bytes: Buffer; readonly executable?: boolean } | null>;
  /** A folder, relative to the root config, outside which nothing is read. Nothing is fetched either. */
  readonly confinedTo?: string;
}

const OUTSIDE: Absent = { kind: "unreadable", reason: "it is outside the project" };

/** The files as they would be with the draft saved. */
export function draftReader(root: string, disk: Reader, { files, confinedTo }: Draft): Reader {
  const absolute = (path: string) => posix.join("/", root.replaceAll("\\", "/"), path, "/");
  const isInside = (path: string | undefined) =>
    confinedTo === undefined || path === undefined || absolute(path).startsWith(absolute(confinedTo));
  const isAllowed = (path: string) => confinedTo === undefined || (isInside(path) && isInside(disk.realPath(path)));

  const draftedIn = new Map<string, (FolderEntry & { exists: boolean })[]>();
  for (const [file, content] of files) {
    const segments = absolute(file).split("/").slice(1, -1);
    segments.forEach((name, depth) => {
      const folder = `${["", ...segments.slice(0, depth)].join("/")}/`;
      const entries = draftedIn.get(folder) ?? [];
      entries.push({ name, type: depth === segments.length - 1 ? "file" : "folder", exists: content !== null });
      draftedIn.set(folder, entries);
    });
  }

  const isDrafted = (path: string) =>
    Boolean(files.get(path)) || (draftedIn.get(absolute(path))?.some(({ exists }) => exists) ?? false);
  /** Git has no empty folders, so one whose files are all hidden is hidden with them. */
  function isHidden(path: string): boolean {
    if (isDrafted(path)) return false;
    if (files.has(path)) return true;
    const listing = draftedIn.has(absolute(path)) ? disk.folder(path) : MISSING;
    return listing.kind === "folder" && listing.entries.every(({ name }) => isHidden(posix.join(path, name)));
  }

  return {
    file(path) {
      const drafted = files.get(path);
      if (drafted) return { kind: "file", bytes: drafted.bytes, executable: drafted.executable ?? false };
      return drafted === null ? MISSING : isAllowed(path) ? disk.file(path) : OUTSIDE;
    },
    folder(path) {
      if (!isAllowed(path)) return OUTSIDE;
      const listing = disk.folder(path);
      const entries = new Map((listing.kind === "folder" ? listing.entries : []).map((entry) => [entry.name, entry]));
      const drafted = draftedIn.get(absolute(path));
      for (const { name, type, exists } of drafted ?? []) {
        if (exists && !entries.has(name)) entries.set(name, { name, type });
        else if (!exists && type === "file") entries.delete(name);
      }
      return drafted ? { kind: "folder", entries: [...entries.values()].sort(byName) } : listing;
    },
    realPath(path) {
      if (!isInside(path)) return files.get(path) ? path : undefined;
      const real = isHidden(path) ? undefined : disk.realPath(path);
      return isInside(real) ? (real ?? (isDrafted(path) ? path : undefined)) : undefined;
    },
  };
}
