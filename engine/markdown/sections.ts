import { groupBy, indexAt } from "../support/collections.ts";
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

interface PartText {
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
  /** Counts the sections of its part that have this title: all of them, and those up to this one. */
  readonly namesakes: () => { all: number; nth: number };
  readonly blocks: Block[];
  readonly hasSubsections: boolean;
}

export interface Run {
  readonly section: Section;
  readonly index: number;
  readonly count: number;
}

/** The sections that may hold a repeat. A block whose print is not among the `repeated` has no twin. */
export function sectionsOf(part: DedupePart, { body, headings }: PartText, repeated: ReadonlySet<number>): Section[] {
  const { starts, prints } = part.blocks;
  const sections: Section[] = [];
  /** The marks of the headings that are blocks of their own, and not within a list or a quote. */
  const openers: HeadingMark[] = [];
  let byTitle: Map<string | undefined, number[]> | undefined;

  function addSection(from: number, to: number): void {
    const blocks: Block[] = [];
    for (let i = from; i < to; i++) {
      const [start, end] = [starts[i]!, visibleEnd(body, starts[i + 1] ?? body.length)];
      const text = body.slice(start, end);
      blocks.push({ start, end, text, free: repeated.has(prints[i]!) && !opensOrClosesTag(text) });
    }
    const count = openers.length;
    const title = count === 0 ? undefined : headingText(body, openers[count - 1]!);
    const namesakes = () => {
      byTitle ??= groupBy(openers.keys(), (index) => headingText(body, openers[index]!));
      const same = byTitle.get(title) ?? [];
      return { all: same.length, nth: indexAt(same, count - 1) + 1 };
    };
    sections.push({ part, title, namesakes, blocks, hasSubsections: (prints[to] ?? 0) < (prints[from - 1] ?? 0) });
  }

  let [from, heading, mayRepeat] = [0, 0, false];
  for (let i = 0; i < prints.length; i++) {
    if (prints[i]! >= 0) {
      mayRepeat ||= repeated.has(prints[i]!);
      continue;
    }
    if (mayRepeat) addSection(from, i);
    while (headingStart(headings[heading]!) < starts[i]!) heading++;
    openers.push(headings[heading]!);
    from = i + 1;
    mayRepeat = false;
  }
  if (mayRepeat) addSection(from, prints.length);
  return sections;
}

/** Removing one half of `<example>…</example>` would leave the other without its partner. */
function opensOrClosesTag(text: string): boolean {
  if (!text.includes("<") || /^ {0,3}(?:```|~~~)/.test(text)) return false;
  const opened = text.match(/^ {0,3}<[a-z][\w-]*(?:\s[^<>]*)?(?<!\/)>/gim)?.length ?? 0;
  return opened !== (text.match(/<\/[a-z][\w-]*>$/gim)?.length ?? 0);
}
