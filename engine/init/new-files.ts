import { appendFileSync, mkdirSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { statOf } from "../files/disk.ts";
import type { Addition } from "./ignore-files.ts";

export type NewFile<Content = string> = readonly [path: string, content: Content, mode?: number];

export const jsonFile = (path: string, value: object): NewFile => [path, `${JSON.stringify(value, undefined, 2)}\n`];

/** Writes new files, appends to others and runs `finish`. If any of that fails, it is all undone. Nothing is replaced. */
export function writeAllOrNone(
  root: string,
  files: Iterable<NewFile<string | Buffer>>,
  additions: readonly Addition[],
  finish = () => {},
): void {
  const undo: (() => void)[] = [];
  const remover = (path: string) => () => rmSync(path, { recursive: true, force: true });
  try {
    for (const [path, content, mode] of files) {
      const file = join(root, path);
      const firstNewFolder = mkdirSync(dirname(file), { recursive: true });
      if (firstNewFolder) undo.push(remover(firstNewFolder));
      writeFileSync(file, content, { flag: "wx", mode });
      undo.push(remover(file));
    }
    for (const [path, text] of additions) {
      const file = join(root, path);
      const size = statOf(file)?.size;
      appendFileSync(file, text);
      undo.push(size === undefined ? remover(file) : () => truncateSync(file, size));
    }
    finish();
  } catch (thrown) {
    for (const step of undo) step();
    throw thrown;
  }
}
