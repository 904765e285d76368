import type { Heading, Nodes, Root } from "mdast";
import { annotator, endOffset, landmarksOf, pointOf, startOffset, walk } from "./notes.ts";
import type { Annotator, Notes } from "./notes.ts";
import { lineEnd, lineStart, visibleEnd } from "./text.ts";

export interface NormalizeOptions {
  /** The depth of the shallowest heading. Without it, an opening H1 stays the only one. */
  readonly depth?: 1 | 2 | 3 | 4 | 5 | 6;
}

/** Shifts headings, and closes a block that would swallow whatever follows the document. */
export function normalize({ depth }: NormalizeOptions = {}): Annotator {
  return annotator((tree, notes) => {
    const headings = landmarksOf(tree, notes).filter((node) => node.type === "heading");
    const title = depth === undefined && headings[0]?.depth === 1 ? headings[0] : undefined;
    let shallowest = 6;
    for (const heading of headings) if (heading !== title && heading.depth < shallowest) shallowest = heading.depth;
    const shift = (depth ?? Math.max(shallowest, 2)) - shallowest;
    for (const heading of headings) {
      moveHeading(heading, heading === title ? 1 : Math.min(heading.depth + shift, 6), notes);
    }
    closeLastBlock(tree, notes);
  });
}

/** Markup that makes a heading's anchor differ from that of its line. */
const NOT_PLAIN = /[[<&\\_]|` .* `|\s#+\s*$/;

function moveHeading(heading: Heading, depth: number, notes: Notes): void {
  const { text, edits } = notes;
  const start = startOffset(heading);
  const end = endOffset(heading);
  const underlined = heading.position!.end.line > heading.position!.start.line;
  const plain = !underlined && end - start < 200 && !NOT_PLAIN.test(text.slice(start, end));
  notes.headings.push(plain ? start : [start, plainText(heading)]);
  if (depth === heading.depth) return;
  if (underlined) putOnOneLine(start, end, depth, notes);
  else if (depth > heading.depth) edits.push([start, start, "#".repeat(depth - heading.depth)]);
  else edits.push([start, start + heading.depth - depth, ""]);
}

function plainText(heading: Heading): string {
  let result = "";
  walk(heading, (node) => {
    if (node.type === "text" || node.type === "inlineCode") result += node.value;
  });
  return result.replaceAll("\n", " ");
}

/** An underline can only say depth 1 or 2, so the heading takes the `#` form. */
function putOnOneLine(start: number, end: number, depth: number, { text, edits }: Notes): void {
  const textEnd = visibleEnd(text, lineStart(text, end));
  const content = text.slice(start, textEnd);
  edits.push([start, start, `${"#".repeat(depth)} `]);
  for (const { index, 0: gap } of content.matchAll(/\n[ \t>]*/g)) {
    edits.push([start + index, start + index + gap.length, " "]);
  }
  // A final `#` of the text would be read as the closing sequence.
  edits.push([textEnd, end, content.endsWith("#") ? " #" : ""]);
}

/** The HTML blocks that a blank line does not end. */
const HTML_BLOCKS: readonly (readonly [opening: RegExp, closing: RegExp, closer: string])[] = [
  [/^<!--/, /-->/, "-->"],
  [/^<(pre|script|style|textarea)(?=[\s>]|$)/i, /<\/(?:pre|script|style|textarea)>/i, "</$1>"],
  [/^<\?/, /\?>/, "?>"],
  [/^<!\[CDATA\[/, /\]\]>/, "]]>"],
  [/^<![a-z]/i, />/, ">"],
];

function missingCloser(block: Nodes, text: string): string | undefined {
  const raw = text.slice(startOffset(block));
  if (block.type === "html") {
    const html = raw.trimStart();
    for (const [opening, closing, closer] of HTML_BLOCKS) {
      const opened = opening.exec(html);
      if (opened) return closing.test(html) ? undefined : opened[0].replace(/^<(\w*).*/, closer);
    }
    return undefined;
  }
  const fence = /^(?:`{3,}|~{3,})/.exec(raw)?.[0];
  if (!fence) return undefined;
  const lastLine = lineStart(raw, visibleEnd(raw, raw.length));
  const closing = /^ {0,3}(`+|~+)[ \t]*$/.exec(raw.slice(lastLine, lineEnd(raw, lastLine)));
  return lastLine > 0 && closing?.[1]!.startsWith(fence) ? undefined : fence;
}

/** Only the last block can be open. One inside a list or quote ends with its container. */
function closeLastBlock(tree: Root, notes: Notes): void {
  const last = tree.children.at(-1);
  if (last?.type !== "code" && last?.type !== "html") return;
  const { text } = notes;
  const closer = missingCloser(last, text);
  if (!closer) return;
  const end = lineEnd(text, visibleEnd(text, text.length));
  notes.edits.push([end, end, `\n${closer}`]);
  const what = last.type === "code" ? "code fence" : closer === "-->" ? "comment" : "HTML block";
  notes.warnings.push({
    code: last.type === "code" ? "unclosed-fence" : "unclosed-html",
    message: `This ${what} is never closed, so it was closed at the end of the file`,
    help: `Add a line with ${closer} where it should end.`,
    ...pointOf(last, notes),
  });
}
