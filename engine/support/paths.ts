// Paths inside the engine have forward slashes on every system.

import { posix, relative, sep } from "node:path";
import { orUndefined } from "./or-undefined.ts";

/** The folders that a path lies in, as far as it names them. */
export function ancestorsOf(path: string): string[] {
  const folders = path.startsWith("../") ? [] : ["."];
  for (let slash = path.indexOf("/"); slash !== -1; slash = path.indexOf("/", slash + 1))
    folders.push(path.slice(0, slash));
  return folders;
}

/** `path` as the graph writes it: relative to `root`, with forward slashes. */
export function relativeTo(root: string, path: string): string {
  return relative(root, path).replaceAll(sep, "/") || ".";
}

/** The way from a folder to a path, where both start from one root. */
export function wayFrom(folder: string, path: string): string {
  return posix.relative(`/${folder}`, `/${path}`) || ".";
}

export function childOf(folder: string, name: string): string {
  return folder === "." ? name : `${folder}/${name}`;
}

export function parentOf(path: string): string {
  const slash = path.lastIndexOf("/");
  return slash === -1 ? "." : path.slice(0, slash);
}

export function isWithin(path: string, place: string): boolean {
  return path === place || path.startsWith(`${place}/`);
}

/** Whether a path from `relativeTo` leaves its root. On Windows, one on another drive is absolute. */
export function leadsOutside(path: string): boolean {
  return /^(?:\.\.(?:\/|$)|[a-z]:)/i.test(path);
}

/** Whether a path lies in a tree that was fetched from git. */
export function isFetched(path: string): boolean {
  return path.startsWith("git:");
}

/** Whether a path came from git or npm, and not with the project's own checkout. */
export function isInstalled(path: string): boolean {
  return isFetched(path) || /(?:^|\/)node_modules\//.test(path);
}

/** A part of a URL as the name that it stands for. A `%` that starts no escape is part of the name. */
export function percentDecoded(text: string): string {
  return orUndefined(() => decodeURIComponent(text)) ?? text;
}
