// We write no comments, so one inside an entry of ours is the user's, and outlives that entry.
import { applyEdits, type TextEdit } from "../../support/text.ts";
import { type Range, startOfLine } from "./lines.ts";

/** Moves the comments inside each range to lines of their own above it. The ranges are in the text's order. */
export function withCommentsAbove(
  text: string,
  ranges: readonly Range[],
  comments: readonly Range[],
  newline: string,
): string {
  let [line, previousEnd] = [0, 0];
  const edits = ranges.flatMap(([start, end]): TextEdit[] => {
    // A line that starts inside the range before would go with that.
    if (startOfLine(text, start) >= previousEnd) line = startOfLine(text, start);
    previousEnd = end;
    const indent = /^[ \t]*/.exec(text.slice(line, start))?.[0] ?? "";
    return comments
      .filter(([from]) => from > start && from < end)
      .flatMap(([from, to]): TextEdit[] => [
        [line, line, indent + text.slice(from, to) + newline],
        [from, to, ""],
      ]);
  });
  return applyEdits(
    text,
    edits.toSorted(([a], [b]) => a - b),
  );
}
