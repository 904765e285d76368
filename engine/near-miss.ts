import { distance } from "fastest-levenshtein";

const LONG_NAME = 8;

const lettersOf = (word: string): string => word.split("").sort().join("");

/**
 * The known name that `written` looks like a slip for: one edit or two swapped letters, and two edits in a long name.
 * It is stricter than `suggest`, because it decides whether a name that may well be right is reported at all.
 */
export function nearMissOf(written: string, known: readonly string[]): string | undefined {
  const lower = written.toLowerCase();
  const within = (edits: number) => known.filter((name) => distance(lower, name.toLowerCase()) <= edits);
  const isLikely = (name: string) => name.length >= LONG_NAME || lettersOf(lower) === lettersOf(name.toLowerCase());
  return within(1)[0] ?? within(2).find(isLikely);
}
