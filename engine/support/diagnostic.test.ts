import { expect, test } from "vitest";
import { positionAt } from "./diagnostic.ts";

test.each([
  ["ab\n\ncd", -1, 1, 1],
  ["ab\n\ncd", 2, 1, 3],
  ["ab\n\ncd", 3, 2, 1],
  ["ab\n\ncd", 6, 3, 3],
  ["\nx", 0, 1, 1],
  ["", 0, 1, 1],
])("in %j, offset %i is at %i:%i", (text, offset, line, column) => {
  expect(positionAt("a.md", text, offset)).toEqual({ file: "a.md", line, column });
});

// If each cost the length of the text, this would pass the test's timeout.
test("every line of a very long text is placed", () => {
  const text = "a\n".repeat(1_000_000);
  const lines = Array.from({ length: 1_000_000 }, (_, row) => positionAt("a.md", text, 2 * row).line);
  expect(lines.every((line, row) => line === row + 1)).toBe(true);
});
