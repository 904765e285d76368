// Adds and removes items between brackets, with commas between them. Removing what was added restores every byte.
import { applyEdits, type TextEdit } from "../../support/text.ts";
import { type Range, startOfLine } from "./lines.ts";

export interface Brackets {
  /** The offsets just after the opening bracket, and of the closing one. */
  readonly inside: Range;
  readonly items: readonly Range[];
}

interface BracketStyle {
  /** Matches one comment. */
  readonly comment: string;
  /** One level of indentation. Undefined where an empty container is to stay on its line. */
  readonly indentUnit?: string;
}

/** Gives the new items' texts. `lineStart` begins each further line of one. Without it, each must fit on one line. */
type RenderItems = (lineStart: string | undefined) => string[];

function matchAt(pattern: string, text: string, offset: number): string | undefined {
  const sticky = new RegExp(pattern, "y");
  sticky.lastIndex = offset;
  return sticky.exec(text)?.[0];
}

function commaAfter(text: string, offset: number, { comment }: BracketStyle): number | undefined {
  const end = offset + (matchAt(`(?:\\s|${comment})*`, text, offset) ?? "").length;
  return text[end] === "," ? end : undefined;
}

function indentAt(text: string, offset: number): string {
  return matchAt("[ \\t]*", text, startOfLine(text, offset)) ?? "";
}

function spaceBefore(text: string, offset: number): string {
  let start = offset;
  while (/[ \t]/.test(text.charAt(start - 1))) start--;
  if (text[start - 1] === "\n") start -= text[start - 2] === "\r" ? 2 : 1;
  return text.slice(start, offset);
}

/** Adds before the item at `position`, which may be one past the last. */
export function addItems(
  text: string,
  { inside, items }: Brackets,
  position: number,
  render: RenderItems,
  style: BracketStyle,
  newline: string,
): string {
  const [previous, neighbour] = [items[position - 1], items[position - 1] ?? items[0]];
  const comma = previous && commaAfter(text, previous[1], style);
  const from = comma === undefined ? (previous?.[1] ?? inside[0]) : comma + 1;
  // A comment at the end of a line stays with what it follows.
  const rest = matchAt(`(?:[ \\t]|${style.comment})*(?=\\r?\\n)`, text, from);
  const isOnOwnLine = neighbour
    ? rest !== undefined || spaceBefore(text, neighbour[0]).includes("\n")
    : style.indentUnit !== undefined || rest !== undefined;
  const outer = indentAt(text, inside[0]);
  const hasOwnIndent = neighbour && text.slice(inside[0], neighbour[0]).includes("\n");
  const indent = hasOwnIndent ? indentAt(text, neighbour[0]) : outer + (style.indentUnit ?? "  ");
  const lead = isOnOwnLine ? newline + indent : previous ? " " : neighbour ? spaceBefore(text, neighbour[0]) : "";
  const added = render(isOnOwnLine ? lead : undefined).map(
    (item, index) => (index > 0 && lead === "" ? " " : lead) + item,
  );
  const needsComma = previous ? comma !== undefined : neighbour !== undefined;
  const closesLine = isOnOwnLine && !neighbour && rest === undefined && text.slice(...inside).trim() === "";
  const at = from + (rest ?? "").length;
  const edits: TextEdit[] = previous && comma === undefined ? [[previous[1], previous[1], ","]] : [];
  return applyEdits(text, [
    ...edits,
    [at, at, added.join(",") + (needsComma ? (lead === "" ? ", " : ",") : "") + (closesLine ? newline + outer : "")],
  ]);
}

export function removeItems(
  text: string,
  { items }: Brackets,
  positions: ReadonlySet<number>,
  style: BracketStyle,
): string {
  const commas = items.map(([, end]) => commaAfter(text, end, style));
  const lastKept = items.findLastIndex((_, position) => !positions.has(position));
  let removedUpTo = items[0]?.[0];
  const edits = items.flatMap(([start, end], position): TextEdit[] => {
    const comma = commas[position];
    const withoutComma: TextEdit[] = comma === undefined ? [] : [[comma, comma + 1, ""]];
    // The list ends with a comma only if it did before.
    if (!positions.has(position)) return position === lastKept && commas.at(-1) === undefined ? withoutComma : [];
    // On one line, the item after a first one that goes takes its place.
    const next = items[position + 1]?.[0];
    if (start === removedUpTo && next !== undefined && /^,[ \t]*$/.test(text.slice(end, next)))
      return [[start, (removedUpTo = next), ""]];
    const lead = start === removedUpTo && position > 0 ? "" : spaceBefore(text, start);
    const sharesLine = matchAt(`[ \\t]*(?:\\r?\\n|$)`, text, comma === undefined ? end : comma + 1) === undefined;
    // Without the line break, the rest of this line could end up in a comment on the line before.
    const lineBefore = text.slice(startOfLine(text, start - lead.length), start - lead.length);
    const keepsBreak = lead.includes("\n") && sharesLine && new RegExp(style.comment).test(lineBefore);
    return [[keepsBreak ? start : start - lead.length, end, ""], ...withoutComma];
  });
  return applyEdits(text, edits);
}
