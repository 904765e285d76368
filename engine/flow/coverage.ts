// Finds which branches some value takes, and which values take none. A condition tells apart only
// finitely many classes of value, so one representative of each class decides it exactly.
import { compare, evaluate, type Scalar } from "../run/conditions.ts";
import { append, unique } from "../support/collections.ts";
import { reachable } from "./components.ts";
import { type Condition, MIRRORED, type Subject, type Test, testsOf } from "./condition.ts";
import { canAssign, canOrder, type Relation, type Term, valuesOf } from "./feasibility.ts";
import { aliasOf } from "./places.ts";
import { COUNT } from "./value-type.ts";

interface Guard {
  /** Absent for `else`. */
  readonly condition?: Condition;
  readonly max?: number;
}

export interface Coverage {
  /** For each branch, whether any value takes it. */
  readonly taken: readonly boolean[];
  /** Some of the cases that no branch takes, in words. */
  readonly gaps: readonly string[];
  /** A case that no branch takes because a plain string holds a text that no condition names. */
  readonly textGap?: string;
  /** The search was abandoned, so every branch counts as taken. */
  readonly tooComplex: boolean;
  /** What the search cost, in tests. */
  readonly work: number;
}

/** A path under test, or the order of two paths that are compared with each other. */
interface Variable {
  readonly subject: Subject;
  readonly other?: Subject;
  readonly constants: Set<Scalar>;
  values?: readonly Scalar[];
  value?: Scalar;
  /** The variables that comparisons of two paths tie it to, itself included. */
  linked?: readonly Variable[];
}

const MOST_GAPS = 5;
const MOST_TRIALS = 1000;
const MOST_TESTS = 20_000_000;
const MOST_TESTS_GIVEN = 20_000;
/** About what `isPossible` costs for each linked variable. */
const TESTS_PER_LINK = 50;
// No literal can hold both kinds of quote.
const OTHER_TEXT = `"'`;

export function coverageOf(guards: readonly Guard[]): Coverage {
  return search(guards, variablesOf(guards));
}

/** The coverage among the values that meet all that is `given`. It gives up sooner, since it is asked more often. */
export function coverageGiven(guards: readonly Guard[], given: readonly Condition[]): Coverage {
  // A branch before the others takes the values that are ruled out.
  const ruledOut: Condition = { kind: "not", parts: [{ kind: "and", parts: given }] };
  const all = [{ condition: ruledOut }, ...guards];
  const variables = variablesOf(all);
  const own = testsAmong(guards);
  const coverage = search(all, variables, MOST_TESTS_GIVEN, new Set(own.map((test) => variables.get(test)!)));
  coverage.taken.shift();
  return coverage;
}

/** Whether the paths that cannot change have values under which no `wanted` branch is taken, whatever the others hold. */
export function canRuleOut(
  guards: readonly Guard[],
  wanted: (index: number) => boolean,
  changes: (subject: Subject) => boolean,
): boolean {
  // A path that is only compared with another needs a variable of its own, for its value to be chosen.
  const alone = testsAmong(guards)
    .flatMap(({ subject, against }) => (typeof against === "object" ? [subject, against] : []))
    .flatMap((subject): Guard | [] => {
      const against = changes(subject) ? undefined : valuesOf(subject.place.type)?.[0];
      return against === undefined ? [] : { condition: { kind: "test", test: { subject, operator: "==", against } } };
    });
  const variables = variablesOf([...guards, ...alone]);
  const fixed = unique(variables.values()).filter(
    ({ subject, other }) => !changes(subject) && !(other && changes(other)),
  );
  let trials = 0;
  const tryFrom = (index: number): boolean => {
    const variable = fixed[index];
    if (!variable) return !search(guards, variables).taken.some((taken, branch) => taken && wanted(branch));
    const found = representatives(variable).some((value) => {
      variable.value = value;
      return trials++ < MOST_TRIALS && isPossible(variable) && tryFrom(index + 1);
    });
    variable.value = undefined;
    return found;
  };
  return tryFrom(0);
}

function search(
  guards: readonly Guard[],
  variables: ReadonlyMap<Test, Variable>,
  mostTests = MOST_TESTS,
  shown?: ReadonlySet<Variable>,
): Coverage & { taken: boolean[] } {
  const taken = guards.map(() => false);
  const gaps: string[] = [];
  let textGap: string | undefined;
  let work = 0;
  const decide = (test: Test): boolean | undefined => {
    work++;
    const { value, subject, other } = variables.get(test)!;
    if (value === undefined) return undefined;
    if (!other) return compare(value, test.operator, test.against as Scalar);
    const asWritten = subject.place === test.subject.place && aliasOf(subject) === aliasOf(test.subject);
    return compare(value, asWritten ? test.operator : MIRRORED[test.operator], 0);
  };
  const total = guards.some(({ condition, max }) => !condition && max === undefined);
  let lastUntaken = guards.length - 1;

  const choices: { variable: Variable; index: number; branch: number }[] = [];
  const recordGap = (): void => {
    const chosen = choices.map(({ variable }) => variable).filter((variable) => shown?.has(variable) ?? true);
    const describeAll = (): string => chosen.map(describe).join(" and ") || "any value";
    if (chosen.some(({ value }) => value === OTHER_TEXT)) textGap ??= describeAll();
    else if (gaps.length < MOST_GAPS && !gaps.includes(describeAll())) gaps.push(describeAll());
  };
  // Walks on from a branch under the choices so far, until a branch matches or a new choice is needed.
  const advance = (from: number): void => {
    while (taken[lastUntaken]) lastUntaken--;
    if (from > lastUntaken && (total || gaps.length === MOST_GAPS)) return;
    for (let branch = from; branch < guards.length; branch++) {
      const { condition, max } = guards[branch]!;
      const outcome = condition ? evaluate(condition, decide) : true;
      if (outcome === false) continue;
      if (outcome !== true) {
        choices.push({ variable: variables.get(outcome)!, index: 0, branch });
        return;
      }
      taken[branch] = true;
      if (max === undefined) return;
    }
    recordGap();
  };

  advance(0);
  for (let choice = choices.at(-1); choice; choice = choices.at(-1)) {
    if (work > mostTests) return { taken: taken.fill(true), gaps, textGap, tooComplex: !total, work };
    const { variable } = choice;
    variable.values ??= representatives(variable);
    variable.value = variable.values[choice.index++];
    if (variable.value === undefined) choices.pop();
    else if (isPossible(variable)) advance(choice.branch);
    work += TESTS_PER_LINK * (variable.linked?.length ?? 0);
  }
  return { taken, gaps, textGap, tooComplex: false, work };
}

function testsAmong(guards: readonly Guard[]): Test[] {
  return guards.flatMap(({ condition }) => (condition ? testsOf(condition) : []));
}

function variablesOf(guards: readonly Guard[]): Map<Test, Variable> {
  const subjects = new Map<Subject["place"], Subject[]>();
  const canonical = (subject: Subject): Subject => {
    const known = subjects.get(subject.place)?.find((other) => aliasOf(other) === aliasOf(subject));
    if (!known) append(subjects, subject.place, subject);
    return known ?? subject;
  };
  const byTest = new Map<Test, Variable>();
  const bySubject = new Map<Subject, Variable[]>();
  for (const test of testsAmong(guards)) {
    const { against } = test;
    const subject = canonical(test.subject);
    const other = typeof against === "object" ? canonical(against) : undefined;
    let variable = bySubject
      .get(subject)
      ?.find((known) => (known.subject === subject ? known.other : known.subject) === other);
    if (!variable) {
      variable = { subject, other, constants: new Set(), values: undefined, value: undefined, linked: undefined };
      for (const each of pathsOf(variable)) append(bySubject, each, variable);
    }
    if (typeof against !== "object") variable.constants.add(against);
    byTest.set(test, variable);
  }
  for (const variable of byTest.values()) {
    if (!variable.other || variable.linked) continue;
    const linked = [...reachable([variable], (each) => pathsOf(each).flatMap((path) => bySubject.get(path)!))];
    for (const each of linked) each.linked = linked;
  }
  return byTest;
}

function pathsOf({ subject, other }: Variable): Subject[] {
  return other ? [subject, other] : [subject];
}

/** Whether real values fit all that has been chosen for the variables linked to this one. */
function isPossible({ subject, linked }: Variable): boolean {
  if (!linked) return true;
  const chosen = linked.filter(({ value }) => value !== undefined);
  const relations = chosen.flatMap(({ subject: left, other: right, value }) => {
    if (!right) return [];
    return value === 1 ? { left: right, right: left, equal: false } : { left, right, equal: value === 0 };
  });
  const alone = new Map(chosen.filter(({ other }) => !other).map((variable) => [variable.subject, variable]));
  if (subject.place.type.kind === "number") return canOrder([...relations, ...[...alone.values()].flatMap(boundsOf)]);
  return canAssign(relations, (path) => {
    const { value, constants } = alone.get(path) ?? {};
    if (value === OTHER_TEXT) return { except: constants };
    return { among: value === undefined ? valuesOf(path.place.type) : [value] };
  });
}

/** A chosen number stands for itself if a condition names it, and otherwise for all between the nearest that are named. */
function boundsOf({ subject, constants, value }: Variable): Relation<Term>[] {
  const number = Number(value);
  if (constants.has(number)) return [{ left: subject, right: number, equal: true }];
  const points = pointsOf(constants);
  const below = points.findLast((point) => point < number);
  const above = points.find((point) => point > number);
  return [
    ...(below === undefined ? [] : [{ left: below, right: subject, equal: false }]),
    ...(above === undefined ? [] : [{ left: subject, right: above, equal: false }]),
  ];
}

function pointsOf(constants: ReadonlySet<Scalar>): number[] {
  return [...constants].map(Number).sort((a, b) => a - b);
}

function representatives({ subject, other, constants }: Variable): readonly Scalar[] {
  const { type } = subject.place;
  if (other) return type.kind === "number" ? [-1, 0, 1] : [0, 1];
  if (type.kind !== "number") return valuesOf(type) ?? [...constants, OTHER_TEXT];
  const points = pointsOf(constants);
  if (type === COUNT) {
    const whole = points.flatMap((point) => [Math.floor(point), Math.floor(point) + 1]);
    return unique([0, ...whole.filter((count) => count >= 0)]);
  }
  const beyond = (point: number): number => Math.max(1, Math.abs(point) / 2 ** 40);
  const values = [points[0]! - beyond(points[0]!)];
  points.forEach((point, index) => {
    const next = points[index + 1] ?? Infinity;
    values.push(point, point + beyond(point) < next ? point + beyond(point) : (point + next) / 2);
  });
  return values;
}

function describe(variable: Variable): string {
  const { subject, other, value, linked } = variable;
  if (other) {
    const order = subject.place.type.kind === "number" ? ["<", "==", ">"] : ["", "==", "!="];
    return `${subject.path} ${order[Number(value) + 1]} ${other.path}`;
  }
  // The one number that stands for its range might break its order with other paths, where another would not.
  if (linked && typeof value === "number") {
    const bound = ({ left, right, equal }: Relation<Term>): string =>
      typeof right === "number" ? `${equal ? "==" : "<"} ${right}` : `> ${left as number}`;
    return boundsOf(variable)
      .map((each) => `${subject.path} ${bound(each)}`)
      .join(" and ");
  }
  if (value === OTHER_TEXT) return `any other text in ${subject.path}`;
  return `${subject.path} == ${subject.place.type.kind === "string" ? JSON.stringify(value) : value}`;
}
