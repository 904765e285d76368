import { excerpt, ordinal, plainWords } from "./pointer-words.ts";
import { headingStart, headingText, PRINT_LIMIT, visibleEnd } from "./text.ts";
import type { Blocks, ComposedPart, Edit, HeadingMark } from "./types.ts";

export interface DedupePart {
  /** Absent when the part is a whole document. */
  readonly name?: string;
  readonly length: number;
  readonly blocks: Blocks;
  readonly headings: readonly HeadingMark[];
  readonly body: () => string;
}

/** A run without its heading must be this many characters long before a detour is worth the reader's while. */
const LONG_RUN = 300;
/** No pointer is shorter. */
const SHORTEST_POINTER = 24;
/** How many earlier copies of a block are tried as the start of a run. It keeps the search linear. */
const TRIED_COPIES = 8;

/** Replaces what repeats earlier text with a pointer to it. Headings always stay, and so do their anchors. */
export function dedupeParts(parts: readonly DedupePart[]): ComposedPart[] {
  const results = parts.map(() => ({ edits: [] as Edit[], removedBytes: 0 }));
  const involved = partsThatMayRepeat(parts);
  if (involved.size === 0) return results;
  const earlier = new Earlier();
  parts.forEach((part, index) => {
    if (!involved.has(index)) return;
    const body = part.body();
    const result = results[index]!;
    for (const section of sectionsOf(part, body)) {
      earlier.replaceRepeats(section, (from, to, pointer) => {
        const [start, end] = [section.blocks[from]!.start, section.blocks[to - 1]!.end];
        const text = standingAlone(pointer, body, start, end);
        const saved = Buffer.byteLength(body.slice(start, end)) - Buffer.byteLength(text);
        if (saved <= 0) return false;
        result.edits.push([start, end, text]);
        result.removedBytes += saved;
        return true;
      });
    }
  });
  return results;
}

/** For each print, the first part that had it, counted over all calls so that the table needs no clearing. */
const firstPartWith = new Float64Array(PRINT_LIMIT);
let partsSeen = 0;

/** Most agents repeat nothing, and the prints show that without any text being read. */
function partsThatMayRepeat(parts: readonly DedupePart[]): Set<number> {
  const involved = new Set<number>();
  const base = partsSeen + 1;
  partsSeen += parts.length;
  for (let index = 0; index < parts.length; index++) {
    const { blocks, length } = parts[index]!;
    const { starts, prints } = blocks;
    let run = 0;
    for (let i = 0; i <= prints.length; i++) {
      const print = prints[i] ?? -1;
      if (print > 0 && firstPartWith[print]! >= base) continue;
      if (print > 0) firstPartWith[print] = base + index;
      if (run < i) {
        const wholeSection = print < 0 && run > 0 && prints[run - 1]! < 0;
        if ((starts[i] ?? length) - starts[run]! >= (wholeSection ? SHORTEST_POINTER : LONG_RUN)) {
          // The first part with a print may hold it in another context, so all parts since then are read.
          let first = index;
          for (let j = run; j < i; j++) first = Math.min(first, firstPartWith[prints[j]!]! - base);
          while (first <= index) involved.add(first++);
        }
      }
      run = i + 1;
    }
  }
  return involved;
}

interface Block {
  readonly start: number;
  readonly end: number;
  readonly text: string;
  /** It may be replaced, and pointed at. */
  free: boolean;
}

/** A heading and the blocks up to the next heading. The text before the first heading has no title. */
interface Section {
  readonly part: DedupePart;
  readonly title?: string;
  /** It is the nth section of its part with this title. */
  readonly nth: number;
  readonly titleCounts: ReadonlyMap<string, number>;
  readonly blocks: Block[];
  hasSubsections: boolean;
}

function sectionsOf(part: DedupePart, body: string): Section[] {
  const { starts, prints } = part.blocks;
  const titleCounts = new Map<string, number>();
  let section: Section = { part, nth: 1, titleCounts, blocks: [], hasSubsections: false };
  const sections = [section];
  let depth = 0;
  let heading = 0;
  prints.forEach((print, i) => {
    const start = starts[i]!;
    if (print >= 0) {
      const end = visibleEnd(body, starts[i + 1] ?? body.length);
      const text = body.slice(start, end);
      section.blocks.push({ start, end, text, free: print > 0 && !opensOrClosesTag(text) });
      return;
    }
    while (headingStart(part.headings[heading]!) < start) heading++;
    const title = headingText(body, part.headings[heading]!);
    const nth = (titleCounts.get(title) ?? 0) + 1;
    titleCounts.set(title, nth);
    section.hasSubsections = -print > depth;
    depth = -print;
    sections.push((section = { part, title, nth, titleCounts, blocks: [], hasSubsections: false }));
  });
  return sections;
}

/** Removing one half of `<example>…</example>` would leave the other without its partner. */
function opensOrClosesTag(text: string): boolean {
  if (!text.includes("<") || /^ {0,3}(?:```|~~~)/.test(text)) return false;
  const opened = text.match(/^ {0,3}<[a-z][\w-]*(?:\s[^<>]*)?(?<!\/)>/gim)?.length ?? 0;
  return opened !== (text.match(/<\/[a-z][\w-]*>$/gim)?.length ?? 0);
}

/** Without blank lines around it, a pointer would join the paragraph or list beside it. */
function standingAlone(pointer: string, body: string, start: number, end: number): string {
  const blankLine = /\n[ \t]*\n/y;
  blankLine.lastIndex = body.indexOf("\n", end);
  const apartAfter = visibleEnd(body, body.length) === end || blankLine.test(body);
  const apartBefore = start === 0 || /\n.*\n/.test(body.slice(visibleEnd(body, start), start));
  return `${apartBefore ? "" : "\n"}${pointer}${apartAfter ? "" : "\n"}`;
}

/** Replaces the blocks from `from` up to `to`, and says whether that was shorter. */
type Replace = (from: number, to: number, pointer: string) => boolean;

/** The text that an agent has kept so far. */
class Earlier {
  readonly #sections = new Map<string, Section>();
  readonly #copies = new Map<string, { section: Section; index: number }[]>();

  replaceRepeats(section: Section, replace: Replace): void {
    const { blocks, title } = section;
    if (title !== undefined && blocks.length > 0 && blocks.every((block) => block.free)) {
      const key = [title, ...blocks.map((block) => block.text)].join("\n\n");
      const original = this.#sections.get(key);
      if (!original) this.#sections.set(key, section);
      else {
        const what = original.hasSubsections ? "the opening of " : "";
        if (replace(0, blocks.length, `Same as ${what}${placeOf(original, section)}.`)) return;
      }
    }
    for (let index = 0; index < blocks.length; ) {
      const replaced = this.#replaceRun(section, index, replace);
      if (replaced === 0) this.#keep(section, index);
      index += replaced || 1;
    }
  }

  #keep(section: Section, index: number): void {
    const { text, free } = section.blocks[index]!;
    if (!free) return;
    const copies = this.#copies.get(text);
    if (!copies) this.#copies.set(text, [{ section, index }]);
    else if (copies.length < TRIED_COPIES) copies.push({ section, index });
  }

  /** Returns how many blocks it replaced. */
  #replaceRun(section: Section, from: number, replace: Replace): number {
    const { blocks } = section;
    let best: { section: Section; index: number } | undefined;
    let count = 0;
    for (const copy of this.#copies.get(blocks[from]!.text) ?? []) {
      const limit = copy.section === section ? from - copy.index : Infinity;
      let length = 0;
      while (length < limit && areEqual(blocks[from + length], copy.section.blocks[copy.index + length])) length++;
      if (length > count) [best, count] = [copy, length];
    }
    if (!best) return 0;
    const run = blocks.slice(from, from + count);
    if (run.at(-1)!.end - run[0]!.start < LONG_RUN) return 0;
    const others = best.section.blocks.filter((_, i) => i < best.index || i >= best.index + count);
    const passage = excerpt(run, others);
    if (!passage || !replace(from, from + count, `Same as ${passage} in ${placeOf(best.section, section)}.`)) return 0;
    for (const block of run) block.free = false;
    return count;
  }
}

function areEqual(a: Block | undefined, b: Block | undefined): boolean {
  return a !== undefined && b !== undefined && a.free && b.free && a.text === b.text;
}

function placeOf({ part, title, nth, titleCounts }: Section, from: Section): string {
  const owner =
    part.name === undefined ? "this document" : part === from.part ? "this skill" : `the ${part.name} skill`;
  if (title === undefined) return `the opening of ${owner} above`;
  const which = titleCounts.get(title)! > 1 ? `${ordinal(nth)} ` : "";
  return `the ${which}"${plainWords(title)}" section ${part.name === undefined ? "" : `of ${owner} `}above`;
}
