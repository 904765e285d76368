import { memoized } from "../support/collections.ts";
import { tokenizerModule } from "./modules.ts";

// The tokenizer is quadratic in the length of one unbroken word, such as an embedded image.
const LONG_RUN = /(?<!\S)\S{2000}|(?<!\s)\s{2000}/;
const HALF_A_RUN = /\S{1000}|\s{1000}/y;
const MOST_REMEMBERED = 50_000;
// Text such as <|endoftext|> is only text here.
const AS_TEXT = { disallowedSpecial: new Set<string>() };

const countBuffer = memoized((content: Buffer) => count(content.toString()));
/** Agents have one skill in many versions, which differ only in a few sections. */
const ofSections = new Map<string, number>();

/** In OpenAI's o200k encoding, so an estimate for other vendors' models. */
export function tokensIn(content: string | Buffer): number {
  return typeof content === "string" ? count(content) : countBuffer(content);
}

function count(text: string): number {
  const { countTokens } = tokenizerModule();
  if (ofSections.size > MOST_REMEMBERED) ofSections.clear();
  let total = 0;
  for (const piece of hasLongRun(text) ? (text.match(/[^]{1,2000}/gu) as string[]) : sectionsOf(text)) {
    let tokens = ofSections.get(piece);
    if (tokens === undefined) ofSections.set(piece, (tokens = countTokens(piece, AS_TEXT)));
    total += tokens;
  }
  return total;
}

/** No token spans the start of a heading's line, so the counts of a text's sections add up to its own. */
function* sectionsOf(text: string): Iterable<string> {
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = text.indexOf("\n#", start) + 1 || text.length;
    yield text.slice(start, end);
  }
}

/** A run of 2,000 covers the 1,000 characters after some multiple of 1,000, so few texts need a search. */
function hasLongRun(text: string): boolean {
  for (let offset = 0; offset < text.length; offset += 1000) {
    HALF_A_RUN.lastIndex = offset;
    if (HALF_A_RUN.test(text)) return LONG_RUN.test(text);
  }
  return false;
}
