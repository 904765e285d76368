import type { Root } from "mdast";
import { indexAt } from "../support/collections.ts";
import { type Notes, ownStart } from "./notes.ts";
import { headingStart, lineStart, visibleEnd } from "./text.ts";

/** A fingerprint only picks the blocks whose whole text is worth comparing, so a sample of the text is enough. */
function printOf(text: string, start: number, end: number): number {
  const step = ((end - start) >> 4) + 1;
  let hash = end - start;
  for (let at = start; at < end; at += step) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash ^ (hash >>> 15)) & 0x3fffffff || 1;
}

/** The half of dedupe that needs the tree: it fingerprints the blocks. It runs last, to see the others' notes. */
export function fingerprintBlocks({ children }: Root, notes: Notes): void {
  const { text } = notes;
  const starts = children.map((block, i) => lineStart(text, ownStart(block, children[i - 1], text)));
  const prints = children.map((block, i) => {
    if (block.type === "heading") return -block.depth;
    return printOf(text, starts[i]!, visibleEnd(text, starts[i + 1] ?? text.length));
  });
  const pin = (offset: number) => {
    const block = indexAt(starts, offset);
    if (prints[block]! > 0) prints[block] = 0;
  };
  for (const edit of notes.edits) pin(edit[0]);
  for (const heading of notes.headings) pin(headingStart(heading));
  for (const label of notes.labels) pin(label[0]);
  for (const reference of notes.crossReferences) pin(reference.start);
  for (const anchor of notes.anchors) pin(anchor[0]);
  for (const offset of notes.pinned) pin(offset);
  notes.blocks = { starts, prints };
}
