// The parser's time grows with the square of some things. These keep a text with too many of them from it.
import type { Problem } from "../support/diagnostic.ts";
import { limits } from "../support/limits.ts";

/** A shorter text is parsed quickly even where the time is quadratic. */
const LONG_TEXT = 20_000;
const TOO_DEEP = /^(?:[ \t]*(?:>|\[\^[^\s\]]{1,999}\]:|(?:[-*+]|\d{1,9}[.)])[ \t])){1001}/m;
/** For each of these, the parser may search all the others in its paragraph. */
const MARK = /\*+|_+|~+|\[\^/g;
/** What makes a link of a bare web or mail address. */
const ADDRESS = /@|:\/\/|(?<=www)\./gi;
const LONG_ADDRESS = /(?:@|:\/\/|www\.)[^ \t\n]{1000}/i;
const MOST_ADDRESSES = 1000;

/**
 * No annotator needs to know that a bare address is a link. Where there are very many or very long ones, the parser gets
 * other punctuation in their place, which moves no offset and changes no heading's anchor.
 */
export function withoutCostlyAddresses(text: string): string {
  if (text.length <= LONG_TEXT) return text;
  const isCostly = (text.match(ADDRESS)?.length ?? 0) > MOST_ADDRESSES || LONG_ADDRESS.test(text);
  return isCostly ? text.replace(ADDRESS, (sign) => (sign === "://" ? ":;;" : ",")) : text;
}

/** The first place where the text passes a limit. */
export function excessIn(text: string): (Problem & { offset: number }) | undefined {
  if (text.length <= LONG_TEXT) return undefined;
  const tooDeep = TOO_DEEP.exec(text);
  if (tooDeep) {
    const message = "Quotes, lists and footnotes are nested more than 1,000 deep here";
    return { offset: tooDeep.index, code: "nesting-too-deep", message, help: "Nest them less." };
  }
  const marks = Array.from(text.matchAll(MARK), ({ index }) => index);
  return (
    crowdIn(text, marks, limits.marksInParagraph, /\n[ \t]*\n/g, "a blank line") ??
    crowdIn(text, marks, limits.marksInWord, /[ \t\n]/g, "a space")
  );
}

/** Finds more than `most` marks with no `gap` among them. */
function crowdIn(text: string, marks: readonly number[], most: number, gap: RegExp, gapName: string) {
  let nextGap = -1;
  for (let index = 0; index + most < marks.length; index++) {
    const offset = marks[index]!;
    if (nextGap < offset) {
      gap.lastIndex = offset;
      nextGap = gap.exec(text)?.index ?? text.length;
    }
    if (nextGap < marks[index + most]!) continue;
    const message = `Over ${most.toLocaleString("en")} emphasis and footnote marks follow here without ${gapName}`;
    return { offset, code: "too-large", message, help: "Break the text up, or move it into a support file." };
  }
  return undefined;
}
