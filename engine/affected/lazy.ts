import type { Affected } from "./index.ts";

/** For a pull request. */
export async function affectedAsMarkdown(value: Affected): Promise<string> {
  return (await import("./markdown.ts")).markdownOf(value);
}
