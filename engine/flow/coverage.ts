// Finds which branches some value takes, and which values take none. A condition tells apart only
// finitely many classes of value, so one representative of each class decides it exactly.
import { append, unique } from "./collections.ts";
import {
  type Condition,
  compare,
  evaluate,
  MIRRORED,
  type Scalar,
  type Subject,
  type Test,
  testsOf,
} from "./condition.ts";

export interface Guard {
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
}

/** A path under test, or the order of two paths that are compared with each other. */
interface Variable {
  readonly subject: Subject;
  readonly other?: Subject;
  readonly constants: Set<Scalar>;
  values?: readonly Scalar[];
  value?: Scalar;
}

const MOST_GAPS = 5;
const MOST_TRIALS = 1000;
const MOST_TESTS = 20_000_000;
// No literal can hold both kinds of quote.
const OTHER_TEXT = `"'`;

export function coverageOf(guards: readonly Guard[]): Coverage {
  return search(guards, variablesOf(guards));
}

/** Whether the paths that cannot change have values under which no `wanted` branch is taken, whatever the others hold. */
export function canRuleOut(
  guards: readonly Guard[],
  wanted: (index: number) => boolean,
  changes: (subject: Subject) => boolean,
): boolean {
  const variables = variablesOf(guards);
  const fixed = unique(variables.values()).filter(
    ({ subject, other }) => !changes(subject) && !(other && changes(other)),
  );
  let trials = 0;
  const tryFrom = (index: number): boolean => {
    const variable = fixed[index];
    if (!variable) return !search(guards, variables).taken.some((taken, branch) => taken && wanted(branch));
    return representatives(variable).some((value) => {
      variable.value = value;
      return trials++ < MOST_TRIALS && tryFrom(index + 1);
    });
  };
  return tryFrom(0);
}

function search(guards: readonly Guard[], variables: ReadonlyMap<Test, Variable>): Coverage {
  const taken = guards.map(() => false);
  const gaps: string[] = [];
  let textGap: string | undefined;
  let work = 0;
  const decide = (test: Test): boolean | undefined => {
    work++;
    const { value, subject, other } = variables.get(test)!;
    if (value === undefined) return undefined;
    if (!other) return compare(value, test.operator, test.against as Scalar);
    return compare(value, same(subject, test.subject) ? test.operator : MIRRORED[test.operator], 0);
  };
  const total = guards.some(({ condition, max }) => !condition && max === undefined);
  let lastUntaken = guards.length - 1;

  const choices: { variable: Variable; index: number; branch: number }[] = [];
  const recordGap = (): void => {
    const chosen = choices.map(({ variable }) => variable);
    const describeAll = (): string => chosen.map(describe).join(" and ") || "any value";
    if (chosen.some(({ value }) => value === OTHER_TEXT)) textGap ??= describeAll();
    else if (gaps.length < MOST_GAPS) gaps.push(describeAll());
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
    if (work > MOST_TESTS) return { taken: taken.fill(true), gaps, textGap, tooComplex: !total };
    const { variable } = choice;
    variable.values ??= representatives(variable);
    variable.value = variable.values[choice.index++];
    if (variable.value === undefined) choices.pop();
    else advance(choice.branch);
  }
  return { taken, gaps, textGap, tooComplex: false };
}

function same(a: Subject | undefined, b: Subject | undefined): boolean {
  return a?.place === b?.place && a?.scope === b?.scope;
}

function variablesOf(guards: readonly Guard[]): Map<Test, Variable> {
  const byTest = new Map<Test, Variable>();
  const byPlace = new Map<Subject["place"], Variable[]>();
  for (const { condition } of guards) {
    for (const test of condition ? testsOf(condition) : []) {
      const { subject, against } = test;
      const other = typeof against === "object" ? against : undefined;
      let variable =
        byPlace.get(subject.place)?.find((known) => same(known.subject, subject) && same(known.other, other)) ??
        (other && byPlace.get(other.place)?.find((known) => same(known.subject, other) && same(known.other, subject)));
      if (!variable) append(byPlace, subject.place, (variable = { subject, other, constants: new Set() }));
      if (typeof against !== "object") variable.constants.add(against);
      byTest.set(test, variable);
    }
  }
  return byTest;
}

function representatives({ subject, other, constants }: Variable): readonly Scalar[] {
  const { type } = subject.place;
  if (other) return type.kind === "number" ? [-1, 0, 1] : [0, 1];
  if (type.kind === "bool") return [true, false];
  if (type.kind === "enum") return [...type.values];
  if (type.kind === "string") return [...constants, OTHER_TEXT];
  const points = [...constants].map(Number).sort((a, b) => a - b);
  const beyond = (point: number): number => Math.max(1, Math.abs(point) / 2 ** 40);
  const values = [points[0]! - beyond(points[0]!)];
  points.forEach((point, index) => {
    const next = points[index + 1] ?? Infinity;
    values.push(point, point + beyond(point) < next ? point + beyond(point) : (point + next) / 2);
  });
  return values;
}

function describe({ subject, other, value }: Variable): string {
  if (other) {
    const order = subject.place.type.kind === "number" ? ["<", "==", ">"] : ["", "==", "!="];
    return `${subject.path} ${order[Number(value) + 1]} ${other.path}`;
  }
  if (value === OTHER_TEXT) return `any other text in ${subject.path}`;
  return `${subject.path} == ${subject.place.type.kind === "string" ? JSON.stringify(value) : value}`;
}
