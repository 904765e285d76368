import { distance } from "fastest-levenshtein";

const MOST_LISTED = 12;

/** A hint for a name that is not among `known`: the nearest one, else a short list. */
export function suggest(name: string, known: Iterable<string>): string | undefined {
  const names = [...known];
  const lower = name.toLowerCase();
  let nearest: string | undefined;
  let least = Math.min(3, Math.max(1, Math.ceil(name.length / 3))) + 1;
  for (const candidate of names) {
    if (Math.abs(candidate.length - name.length) >= least) continue;
    const edits = distance(lower, candidate.toLowerCase());
    if (edits < least) [nearest, least] = [candidate, edits];
  }
  if (nearest !== undefined) return `Did you mean "${nearest}"?`;
  return names.length > 0 && names.length <= MOST_LISTED ? `Choose from: ${names.join(", ")}.` : undefined;
}
