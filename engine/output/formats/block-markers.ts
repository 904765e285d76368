const BLOCK =
  /\n{0,2}(?<=^|\n)<!-- skillkiln:begin (\S+|= \S*) -->[ \t]*\n[^]*?\n<!-- skillkiln:end \1 -->[ \t]*(?=\n|$)/g;

/** A shared file's text as its user wrote it: without any team's blocks, or the blank line that set each apart. */
export function withoutBlocks(text: string): string {
  if (!text.includes("<!-- skillkiln:begin ")) return text;
  return text.replace(BLOCK, "");
}

/** The blocks alone, as they would stand in a file that had no text of its user's. Undefined if there are none. */
export function onlyBlocks(text: string): string | undefined {
  const blocks = text.match(BLOCK)?.map((block) => block.trim());
  return blocks && `${blocks.join("\n\n")}\n`;
}
