import type { InitOptions, InitResult } from "./init.ts";

/** Starts a team from a template. It overwrites nothing, and writes nothing if anything is in the way. */
export async function init(options: InitOptions = {}): Promise<InitResult> {
  return (await import("./init.ts")).init(options);
}
