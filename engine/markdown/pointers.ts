import type { Block, Run, Section } from "./sections.ts";

/** In a longer section, a reader cannot be expected to find a passage by its first words. */
const LONGEST_SEARCHED = 20_000;
const QUOTED_LENGTH = 32;

/** The words of some Markdown without its markup, so that quoting them starts no link, tag or emphasis. */
function plainWords(markdown: string): string {
  // A pattern with every letter of Unicode takes a millisecond to compile.
  const marks = markdown.includes("_") ? /[`*]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu : /[`*]/g;
  return markdown
    .replace(marks, "")
    .replace(/[\s[\]<>\\|~"]+/g, " ")
    .trim();
}

function ordinal(n: number): string {
  return `${n}${(Math.floor(n / 10) % 10 !== 1 && [undefined, "st", "nd", "rd"][n % 10]) || "th"}`;
}

const LINE_MARKUP = /^ {0,3}(?:```|~~~).*|^[-=*_ |:]+$|^[ >]*(?:[-*+] |\d+[.)] )?/gm;

function wordsOf(blocks: readonly Block[]): string {
  return blocks
    .map((block) => (block.words ??= plainWords(block.text.replace(LINE_MARKUP, ""))))
    .join(" ")
    .trim();
}

/** The shortest quote that occurs in `all` only once. */
function unique(all: string, quoteOf: (length: number) => string): string | undefined {
  for (let length = QUOTED_LENGTH; length <= 3 * QUOTED_LENGTH; length += QUOTED_LENGTH) {
    const quote = quoteOf(length).trim();
    if (quote && !all.includes(quote, all.indexOf(quote) + 1)) return quote;
  }
  return undefined;
}

/** Names a run of a section's blocks by its first and last words, unless no short quote tells it from the rest. */
function excerpt(blocks: readonly Block[], from: number, to: number): string | undefined {
  const words = wordsOf(blocks.slice(from, to));
  const all = wordsOf(blocks);
  // Quotes are cut between words, or else between characters where the script has no spaces.
  const first = unique(all, (length) => words.slice(0, length).replace(/(?<=.{16}) \S*$|[\ud800-\udbff]$/, ""));
  if (!first) return undefined;
  if (to - from === 1) return `the ${kindOf(blocks[from]!)} that starts "${first}"`;
  const last = unique(all, (length) => words.slice(-length).replace(/^\S* (?=.{16})|^[\udc00-\udfff]/, ""));
  return last && `the text from "${first}" to "${last}"`;
}

function kindOf({ text }: Block): string {
  if (/^ {0,3}(?:```|~~~)/.test(text)) return "code block";
  if (/^ {0,3}(?:[-*+]|\d+[.)]) /.test(text)) return "list";
  return text.startsWith("|") ? "table" : "passage";
}

export function placeOfRun({ section, index, count }: Run, from: Section): string | undefined {
  if (count === section.blocks.length) return wholeOf(section, from);
  if (section.blocks.at(-1)!.end - section.blocks[0]!.start > LONGEST_SEARCHED) return undefined;
  const passage = excerpt(section.blocks, index, index + count);
  return passage && `${passage} in ${placeOf(section, from)}`;
}

export function wholeOf(section: Section, from: Section): string {
  return `${section.hasSubsections && section.title !== undefined ? "the opening of " : ""}${placeOf(section, from)}`;
}

function placeOf({ part, title, namesakes }: Section, from: Section): string {
  const owner =
    part.name === undefined ? "this document" : part === from.part ? "this skill" : `the ${part.name} skill`;
  if (title === undefined) return `the opening of ${owner} above`;
  const { all, nth } = namesakes();
  const which = all > 1 ? `${ordinal(nth)} ` : "";
  return `the ${which}"${plainWords(title.slice(0, 200))}" section ${part.name === undefined ? "" : `of ${owner} `}above`;
}
