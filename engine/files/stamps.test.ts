import { linkSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Stamps } from "./stamps.ts";

test("all the names of a file are found by its inode, however often that is asked", () => {
  const root = mkdtempSync(join(tmpdir(), "stamps-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const stamps = new Stamps(root);
  const names = Array.from({ length: 40 }, (_, index) => `f${index}`);
  for (const name of names) {
    writeFileSync(join(root, name), name);
    linkSync(join(root, name), join(root, `${name}-link`));
    for (const id of [`file ${name}`, `file ${name}-link`]) stamps.take(id);
  }
  const withInode = stamps.inodeFinder();
  // A size is no inode.
  expect(withInode("f10".length)).toEqual([]);
  for (const name of names)
    expect(withInode(statSync(join(root, name)).ino)).toEqual([`file ${name}`, `file ${name}-link`]);
});
