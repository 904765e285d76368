// Adds and removes whole lines. A file that lacks its last line ending keeps lacking it, so each undoes the other.

export type Range = readonly [start: number, end: number];

export function startOfLine(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

/** Just after the line ending of the line that ends at or after `offset`. */
export function endOfLine(text: string, offset: number): number {
  return text[offset - 1] === "\n" ? offset : text.indexOf("\n", offset) + 1 || text.length;
}

/** `offset` is the start of a line, or the end of the text. */
export function addLines(text: string, offset: number, lines: readonly string[], newline: string): string {
  const isUnended = offset > 0 && text[offset - 1] !== "\n";
  return (
    text.slice(0, offset) +
    lines.map((line) => (isUnended ? newline + line : line + newline)).join("") +
    text.slice(offset)
  );
}

/** Removes the lines that a range touches. A comment after the range is the user's, and stays. */
export function removeLines(text: string, start: number, end: number): string {
  const [from, to] = [startOfLine(text, start), endOfLine(text, end)];
  const rest = text.slice(end, to);
  if (rest.trim() !== "") return text.slice(0, from) + rest.trimStart() + text.slice(to);
  return text[to - 1] === "\n" ? text.slice(0, from) + text.slice(to) : text.slice(0, from).replace(/\r?\n$/, "");
}
