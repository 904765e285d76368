import type { AdoptOptions, AdoptResult } from "./index.ts";

/** Writes a config and skills for the agents, skillfold 2 manifest or Agent Smith project in a folder. */
export async function adopt(options?: AdoptOptions): Promise<AdoptResult> {
  return (await import("./index.ts")).adopt(options);
}
