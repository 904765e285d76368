export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** The number of the line that holds `offset`, from 1. */
export function lineNumberAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at !== -1 && at < offset; at = text.indexOf("\n", at + 1)) line++;
  return line;
}

/** In UTF-8, for each unit of a string's length. */
export const MOST_BYTES_PER_UNIT = 3;

/** Content in pieces. Agents that share a skill share its bytes, so pass pieces on where you can. */
export type Chunks = readonly (string | Uint8Array)[];

/** Replaces the text from one offset up to another. */
export type TextEdit = readonly [start: number, end: number, text: string];

/** The edits must be in order. They are read by index, which is several times faster in code that is not yet optimized. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  let result = "";
  let done = 0;
  for (const { 0: start, 1: end, 2: replacement } of edits) {
    if (start < done) {
      // Text inside a range that was replaced is gone already, such as a line break in a renamed label.
      if (end <= done) continue;
      throw new Error(`Two edits overlap at offset ${start}`);
    }
    result += text.slice(done, start) + replacement;
    done = end;
  }
  return result + text.slice(done);
}
