interface Passage {
  readonly text: string;
}

const QUOTED_LENGTH = 32;

/** The words of some Markdown without its markup, so that quoting them starts no link, tag or emphasis. */
export function plainWords(markdown: string): string {
  return markdown
    .replace(/[`*]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, "")
    .replace(/[\s[\]<>\\|~"]+/g, " ")
    .trim();
}

export function ordinal(n: number): string {
  return `${n}${(Math.floor(n / 10) % 10 !== 1 && [undefined, "st", "nd", "rd"][n % 10]) || "th"}`;
}

function wordsOf(blocks: readonly Passage[]): string {
  return plainWords(
    blocks
      .map(({ text }) => text.replace(/^ {0,3}(?:```|~~~).*|^[-=*_ |:]+$|^[ >]*(?:[-*+] |\d+[.)] )?/gm, ""))
      .join(" "),
  );
}

/** The shortest start or end of `words` that `elsewhere` lacks, cut between words where the script has spaces. */
function telling(words: string, elsewhere: string, side: "start" | "end"): string | undefined {
  for (let length = QUOTED_LENGTH; length <= 3 * QUOTED_LENGTH; length += QUOTED_LENGTH) {
    const quote =
      side === "start"
        ? words.slice(0, length).replace(/(?<=.{16}) \S*$|[\ud800-\udbff]$/, "")
        : words.slice(-length).replace(/^\S* (?=.{16})|^[\udc00-\udfff]/, "");
    if (!elsewhere.includes(quote)) return quote.trim();
  }
  return undefined;
}

/** Names a run of blocks among the `others` of its section, unless no short quote tells them apart. */
export function excerpt(run: readonly Passage[], others: readonly Passage[]): string | undefined {
  if (others.length === 0) return "the text";
  const words = wordsOf(run);
  const elsewhere = wordsOf(others);
  const first = telling(words, elsewhere, "start");
  if (!first) return undefined;
  if (run.length === 1) return `the ${kindOf(run[0]!)} that starts "${first}"`;
  const last = telling(words, elsewhere, "end");
  return last && `the text from "${first}" to "${last}"`;
}

function kindOf({ text }: Passage): string {
  if (/^ {0,3}(?:```|~~~)/.test(text)) return "code block";
  if (/^ {0,3}(?:[-*+]|\d+[.)]) /.test(text)) return "list";
  return text.startsWith("|") ? "table" : "passage";
}
