import { readFileSync } from "node:fs";
import { orUndefined } from "../engine/support/or-undefined.ts";

/** Undefined if the file cannot be read, for whatever reason. */
export function textOf(path: string): string | undefined {
  return orUndefined(() => readFileSync(path, "utf8"));
}
