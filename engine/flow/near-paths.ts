// A bare word that names no field is text, so a slip in a field's name makes a condition that never looks at the field.
import { distance } from "fastest-levenshtein";
import { folded, nearMissOf } from "../support/spelling.ts";
import type { ValueType } from "./value-type.ts";

/** Shorter words are too often one letter from another: `test` and `text`, `stage` and `state`. */
const SHORTEST_WORD = 6;

/** The path of a text that a bare word looks like a slip for. `known` has the names that a path may start with. */
export function pathNear(word: string, known: Iterable<readonly [string, ValueType]>): string | undefined {
  const [head = "", ...members] = word.split(".");
  const fitting = [...known].flatMap(([name, type]) => (leadsToText(type, members) ? name : []));
  const name = fitting.find((each) => nearMissOf(head, [each]) && (members.length > 0 || isNoOtherWord(head, each)));
  return name && [name, ...members].join(".");
}

function leadsToText(type: ValueType | undefined, [first, ...rest]: readonly string[]): boolean {
  if (first === undefined) return type?.kind === "string" || type?.kind === "enum";
  return type?.kind === "record" && leadsToText(type.members.get(first), rest);
}

/** `reviewed` beside a field `reviewer`, or `rejected` beside `selected`, is most likely the text that it seems. */
function isNoOtherWord(word: string, name: string): boolean {
  const [a, b] = [folded(word), folded(name)];
  if (/[-_]|[a-z][A-Z]/.test(name) && b.length >= SHORTEST_WORD) return true;
  const stem = Math.max(a.length, b.length) - 2;
  const isSwap = a.split("").sort().join() === b.split("").sort().join();
  const differsInside = a[0] === b[0] && a.slice(0, stem) !== b.slice(0, stem);
  return b.length >= SHORTEST_WORD && a !== b && (isSwap || (differsInside && distance(a, b) === 1));
}
