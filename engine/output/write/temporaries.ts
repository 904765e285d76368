// A journal lists only files in its output root, and `add` and `update` have none. So a temporary file's name says
// who made it and when, which tells one that a killed process left from one that is in use.
import { readdirSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { orUndefined } from "../../support/or-undefined.ts";
import { childOf } from "../../support/paths.ts";
import { isAtWork } from "./live-process.ts";

export const TEMPORARY = /(^|\/)\.[\da-z]+-\d+\.skillkiln-tmp$/;
const MAKER = /^\.(\d+)at(\d+)x/;

export function temporaryNamer(): (folder: string) => string {
  const series = `${process.pid}at${Date.now()}x${Math.random().toString(36).slice(2, 8)}`;
  let count = 0;
  return (folder) => childOf(folder, `.${series}-${count++}.skillkiln-tmp`);
}

/** Removes the temporary files of killed processes from an absolute folder. One that cannot be removed fails nothing. */
export function removeAbandoned(folder: string): void {
  for (const name of orUndefined(() => readdirSync(folder)) ?? []) {
    const maker = TEMPORARY.test(name) && MAKER.exec(name);
    if (maker && !isAtWork(Number(maker[1]), Number(maker[2]))) orUndefined(() => unlinkSync(join(folder, name)));
  }
}
