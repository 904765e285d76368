import { chmodSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { retryWhileHeld } from "../../drivers/held-files.ts";
import { realPathOf, statOf } from "../../files/disk.ts";
import { removeAbandoned, temporaryNamer } from "./temporaries.ts";

/** Writes one file whole or not at all, so that a kill or a full disk loses none of the user's text. `mode` is for a new one. */
export function replaceFile(path: string, content: string | Buffer, mode?: number): void {
  const file = realPathOf(path);
  const before = statOf(file);
  removeAbandoned(dirname(file));
  const temporary = temporaryNamer()(dirname(file));
  try {
    writeFileSync(temporary, content, { flag: "wx", mode: before?.mode ?? mode });
    if (before) chmodSync(temporary, before.mode);
    retryWhileHeld(() => renameSync(temporary, file));
  } catch (thrown) {
    rmSync(temporary, { force: true });
    throw thrown;
  }
}
