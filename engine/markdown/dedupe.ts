import { placeOfRun, wholeOf } from "./pointers.ts";
import { LONG_RUN, possibleRepeats } from "./possible-repeats.ts";
import type { Block, DedupePart, Run, Section } from "./sections.ts";
import { sectionsOf } from "./sections.ts";
import { visibleEnd } from "./text.ts";
import type { ComposedPart, Edit } from "./types.ts";

/** How many earlier copies of a block are tried as the start of a run. It keeps the search linear. */
const TRIED_COPIES = 8;

/** Replaces what repeats earlier text with a pointer to it. Headings always stay, and so do their anchors. */
export function dedupeParts(parts: readonly DedupePart[]): ComposedPart[] {
  const results = parts.map(() => ({ edits: [] as Edit[], removedBytes: 0 }));
  const { involved, repeated } = possibleRepeats(parts);
  const earlier = new Earlier();
  parts.forEach((part, index) => {
    if (!involved.has(index)) return;
    const read = part.read();
    const { body } = read;
    const result = results[index]!;
    for (const section of sectionsOf(part, read, repeated)) {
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
      else if (replace(0, blocks.length, `Same as ${wholeOf(original, section)}.`)) return;
    }
    for (let index = 0; index < blocks.length; ) {
      const run = this.#longRunAt(section, index);
      const end = index + (run?.count ?? 1);
      const place = run && placeOfRun(run, section);
      if (place && replace(index, end, `Same as ${place}.`)) {
        while (index < end) blocks[index++]!.free = false;
      } else while (index < end) this.#keep(section, index++);
    }
  }

  #keep(section: Section, index: number): void {
    const { text, free } = section.blocks[index]!;
    if (!free) return;
    const copies = this.#copies.get(text);
    if (!copies) this.#copies.set(text, [{ section, index }]);
    else if (copies.length < TRIED_COPIES) copies.push({ section, index });
  }

  /** The longest earlier copy of the blocks that start at `from`. */
  #longRunAt(section: Section, from: number): Run | undefined {
    const { blocks } = section;
    if (!blocks[from]!.free) return undefined;
    let best: { section: Section; index: number } | undefined;
    let count = 0;
    for (const copy of this.#copies.get(blocks[from]!.text) ?? []) {
      const limit = copy.section === section ? from - copy.index : Infinity;
      let length = 0;
      while (length < limit && areEqual(blocks[from + length], copy.section.blocks[copy.index + length])) length++;
      if (length > count) [best, count] = [copy, length];
    }
    return best && count > 0 && blocks[from + count - 1]!.end - blocks[from]!.start >= LONG_RUN
      ? { ...best, count }
      : undefined;
  }
}

function areEqual(a: Block | undefined, b: Block | undefined): boolean {
  return a !== undefined && b !== undefined && a.free && b.free && a.text === b.text;
}
