// Whether facts about paths that are compared with each other can all hold at once.
import { type Scalar } from "../run/conditions.ts";
import { append, unique } from "../support/collections.ts";
import { components } from "./components.ts";
import type { Subject } from "./condition.ts";
import type { ValueType } from "./value-type.ts";

/** One object stands for each path. A number on either side is that constant. */
export type Term = Subject | number;

export interface Relation<T> {
  readonly left: T;
  readonly right: T;
  /** Otherwise `left` is below `right`, or just differs from it where values have no order. */
  readonly equal: boolean;
}

/** The search for values gives up after this many, and the facts then count as possible. */
const MOST_GUESSES = 1000;

/** Numbers may be fractional, so only a cycle through a `<` rules an order out. */
export function canOrder(facts: readonly Relation<Term>[]): boolean {
  const constants = termsOf(facts)
    .filter((term) => typeof term === "number")
    .sort((a, b) => a - b);
  const all = [...facts, ...constants.slice(1).map((right, i) => ({ left: constants[i]!, right, equal: false }))];
  const classOf = classesOf(termsOf(all), all);
  return all.every(({ left, right, equal }) => equal || classOf.get(left) !== classOf.get(right));
}

/** The values that a path can have. Without `among`, that is any text. */
interface Domain {
  readonly among?: readonly Scalar[];
  readonly except?: ReadonlySet<Scalar>;
}

/** For bools, enums and text. */
export function canAssign(facts: readonly Relation<Subject>[], domainOf: (subject: Subject) => Domain): boolean {
  const equalities = facts.filter(({ equal }) => equal);
  const classOf = classesOf(termsOf(facts), equalities);
  const others = new Map<Subject[], Subject[][]>();
  for (const { left, right } of facts.filter(({ equal }) => !equal)) {
    const [a, b] = [classOf.get(left)!, classOf.get(right)!];
    if (a === b) return false;
    append(others, a, b);
    append(others, b, a);
  }
  // A class of free text can always take a value that no other has.
  const bounded = unique(classOf.values()).flatMap((members) => {
    const domains = members.map(domainOf);
    const values = domains
      .find(({ among }) => among)
      ?.among?.filter((value) => domains.every(({ among, except }) => among?.includes(value) ?? !except?.has(value)));
    return values ? { members, values } : [];
  });
  const chosen = new Map<Subject[], Scalar>();
  let guesses = 0;
  const assignFrom = (index: number): boolean => {
    if (index === bounded.length || guesses++ > MOST_GUESSES) return true;
    const { members, values } = bounded[index]!;
    for (const value of values) {
      if (others.get(members)?.some((other) => chosen.get(other) === value)) continue;
      chosen.set(members, value);
      if (assignFrom(index + 1)) return true;
    }
    chosen.delete(members);
    return false;
  };
  return assignFrom(0);
}

/** All the values of a type that has finitely many. */
export function valuesOf(type: ValueType): readonly Scalar[] | undefined {
  if (type.kind === "bool") return [true, false];
  return type.kind === "enum" ? [...type.values] : undefined;
}

function termsOf<T>(facts: readonly Relation<T>[]): T[] {
  return unique(facts.flatMap(({ left, right }) => [left, right]));
}

/** Groups the terms that lead to each other, where an equality leads both ways. */
function classesOf<T>(terms: readonly T[], facts: readonly Relation<T>[]): Map<T, T[]> {
  const next = new Map<T, T[]>();
  for (const { left, right, equal } of facts) {
    append(next, left, right);
    if (equal) append(next, right, left);
  }
  const classes = components(terms, (term) => next.get(term) ?? []);
  return new Map(classes.flatMap((members) => members.map((term) => [term, members] as const)));
}
