import { headingStart, headingText, visibleEnd } from "./text.ts";
import type { Blocks, HeadingMark } from "./types.ts";

export interface DedupePart {
  /** Absent when the part is a whole document. */
  readonly name?: string;
  readonly length: number;
  readonly blocks: Blocks;
  /** Called only if the blocks' prints show that something may repeat. */
  readonly read: () => PartText;
}

export interface PartText {
  readonly body: string;
  readonly headings: readonly HeadingMark[];
}

export interface Block {
  readonly text: string;
  /** Its plain words, kept once a pointer needed them. */
  words?: string;
  readonly start: number;
  readonly end: number;
  /** It may be replaced, and pointed at. */
  free: boolean;
}

/** A heading and the blocks up to the next heading. The text before the first heading has no title. */
export interface Section {
  readonly part: DedupePart;
  readonly title?: string;
  /** It is the nth section of its part with this title. */
  readonly nth: number;
  readonly titleCounts: ReadonlyMap<string, number>;
  readonly blocks: Block[];
  hasSubsections: boolean;
}

export interface Run {
  readonly section: Section;
  readonly index: number;
  readonly count: number;
}

/** A block whose print is not among the `repeated` has no twin, so its text is never compared. */
export function sectionsOf(part: DedupePart, { body, headings }: PartText, repeated: ReadonlySet<number>): Section[] {
  const { starts, prints } = part.blocks;
  const titleCounts = new Map<string, number>();
  let section: Section = { part, nth: 1, titleCounts, blocks: [], hasSubsections: false };
  const sections = [section];
  let depth = 0;
  let heading = 0;
  for (let i = 0; i < prints.length; i++) {
    const print = prints[i]!;
    const start = starts[i]!;
    if (print >= 0) {
      const end = visibleEnd(body, starts[i + 1] ?? body.length);
      const text = body.slice(start, end);
      section.blocks.push({ start, end, text, free: repeated.has(print) && !opensOrClosesTag(text) });
      continue;
    }
    while (headingStart(headings[heading]!) < start) heading++;
    const title = headingText(body, headings[heading]!);
    const nth = (titleCounts.get(title) ?? 0) + 1;
    titleCounts.set(title, nth);
    section.hasSubsections = -print > depth;
    depth = -print;
    sections.push((section = { part, title, nth, titleCounts, blocks: [], hasSubsections: false }));
  }
  return sections;
}

/** Removing one half of `<example>…</example>` would leave the other without its partner. */
function opensOrClosesTag(text: string): boolean {
  if (!text.includes("<") || /^ {0,3}(?:```|~~~)/.test(text)) return false;
  const opened = text.match(/^ {0,3}<[a-z][\w-]*(?:\s[^<>]*)?(?<!\/)>/gim)?.length ?? 0;
  return opened !== (text.match(/<\/[a-z][\w-]*>$/gim)?.length ?? 0);
}
