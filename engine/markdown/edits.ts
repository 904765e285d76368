import type { Edit } from "./types.ts";

/** An insertion sorts before a replacement that starts at the same offset. */
export function inOrder(edits: readonly Edit[]): Edit[] {
  return edits.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]);
}

/** Escapes only what would end a link's destination, so that a variable such as `${HOME}` still expands. */
function asDestination(path: string): string {
  return path.replace(/[ ()<>#?]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);
}

export function below(folder: string, path: string): string {
  return folder === "" ? path : `${folder}/${path}`;
}

/** `edits` must be in order. */
export function applyEdits(text: string, edits: readonly Edit[], supportPrefix = ""): string {
  let result = "";
  let done = 0;
  for (const edit of edits) {
    if (edit[0] < done) {
      // Text inside a range that was replaced is gone already, such as a line break in a renamed label.
      if (edit[1] <= done) continue;
      throw new Error(`Two edits overlap at offset ${edit[0]}`);
    }
    const replacement = edit[3] ? below(supportPrefix, edit[2]) : edit[2];
    result += text.slice(done, edit[0]) + (edit[3] === "url" ? asDestination(replacement) : replacement);
    done = edit[1];
  }
  return result + text.slice(done);
}
