import type { Heading, Nodes, Root } from "mdast";
import type { Annotator, Notes } from "./notes.ts";
import { endOffset, landmarksOf, ownStart, pointOf, startOffset, walk } from "./notes.ts";
import { lineEnd, lineStart, visibleEnd } from "./text.ts";

export interface NormalizeOptions {
  /** The depth of the shallowest heading. Without it, an opening H1 stays the only one. */
  readonly depth?: 1 | 2 | 3 | 4 | 5 | 6;
}

/** Shifts headings, and closes a block that would swallow whatever follows the document. */
export function normalize({ depth }: NormalizeOptions = {}): Annotator {
  return (tree, notes) => {
    const landmarks = landmarksOf(tree, notes);
    const headings = landmarks.filter((node) => node.type === "heading");
    const title = depth === undefined && headings[0]?.depth === 1 ? headings[0] : undefined;
    let shallowest = 6;
    for (const heading of headings) if (heading !== title && heading.depth < shallowest) shallowest = heading.depth;
    const shift = (depth ?? Math.max(shallowest, 2)) - shallowest;
    landmarks.forEach((node, i) => {
      if (node.type !== "heading") return;
      const start = ownStart(node, landmarks[i - 1], notes.text);
      moveHeading(node, start, node === title ? 1 : Math.min(node.depth + shift, 6), notes);
    });
    closeOpenBlocks(tree, notes);
  };
}

/** Markup that makes a heading's anchor differ from that of its line. */
const NOT_PLAIN = /[[<&\\_]|` .* `|\s#+\s*$/;

function moveHeading(heading: Heading, start: number, depth: number, notes: Notes): void {
  const { text, edits } = notes;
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
  // After a definition the text may be indented so far that a `#` there would be code. The underline never is.
  const indentAt = (offset: number) => /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? "";
  const [own, underline] = [indentAt(start), indentAt(end)];
  const isTooDeep =
    own.length === start - lineStart(text, start) && /^(?: {4}|[ \t]*\t)/.test(own.slice(underline.length));
  edits.push([isTooDeep ? start - own.length + underline.length : start, start, `${"#".repeat(depth)} `]);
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

/** Only the last block can be open: one inside a list or quote ends with its container. */
function closeOpenBlocks(tree: Root, notes: Notes): void {
  const { text } = notes;
  const last = tree.children.at(-1);
  const closer = (last?.type === "code" || last?.type === "html") && missingCloser(last, text);
  if (closer) close(last, lineEnd(text, visibleEnd(text, text.length)), closer, notes);

  // A comment that opens within an HTML block ends with it for Markdown, but hides all the rest in a browser.
  if (!text.includes("<!--")) return;
  const lastCloser = text.lastIndexOf("-->");
  for (const block of tree.children) {
    if (block.type !== "html" || endOffset(block) < lastCloser || (closer && block === last)) continue;
    const html = text.slice(startOffset(block), endOffset(block));
    const open = html.lastIndexOf("<!--") > html.lastIndexOf("-->");
    if (open && !HTML_BLOCKS.some(([opening]) => opening.test(html.trimStart())))
      close(block, endOffset(block), "-->", notes);
  }
}

function close(block: Nodes, at: number, closer: string, notes: Notes): void {
  notes.edits.push([at, at, `\n${closer}`]);
  const what = block.type === "code" ? "code fence" : closer === "-->" ? "comment" : "HTML block";
  notes.warnings.push({
    code: block.type === "code" ? "unclosed-fence" : "unclosed-html",
    message: `The ${what} that opens here is never closed, so ${closer} was added to keep it from hiding later text`,
    help: `Add a line with ${closer} where it should end.`,
    ...pointOf(block, notes),
  });
}
