// Whether a run can take a value that a person has changed between two results. The flow was proved sound for values
// that change only when a step writes them, so an edit must leave true all that the run has relied on so far.
import { compare, type Formula, type Scalar } from "./conditions.ts";
import { type Json, type MapStep, nameOf, type Path, type Program, type Step, type Test } from "./program.ts";
import { faultOf, isRecord, objectOf, resolved, type Schema } from "./schema.ts";
import { memberAt, type Scope } from "./state.ts";
import type { Visit } from "./ticket.ts";
import type { Walk } from "./walk.ts";

export const isIn = (field: string, path: Path): boolean => path.map === undefined && path.field === field;

/** The maps around a scope that are going through a list in this field. */
export function mapsOver(field: string, { item }: Scope): MapStep[] {
  return item ? [...(isIn(field, item.map.over) ? [item.map] : []), ...mapsOver(field, item.outer)] : [];
}

/** Why the run cannot take the value, if it cannot. `trial` is a full replay of the run, and is changed. */
export function faultOfEdit({ state }: Program<unknown>, trial: Walk, field: string, value: Json): string | undefined {
  const present = memberAt(trial.scope.values, [field]);
  if (present === undefined) return `${field} has no value yet`;
  const schema = objectOf({ [field]: asCompleteAs([present], state.properties![field]!, state) });
  const misfit = faultOf({ [field]: value }, { ...schema, $defs: state.$defs }, field);
  if (misfit) return misfit;

  const map = [...trial.lanes.due(), ...trial.lanes.waiting()]
    .flatMap(({ visit }) => mapsOver(field, visit.scope))
    .find(({ over }) => !isSame(memberAt(present, over.members), memberAt(value, over.members)));
  if (map) return `${nameOf(map)} is going through ${map.over.name}, so that list cannot change now`;

  const decisions = decisionsOn(field, trial.visits);
  const before = decisions.map(outcomeOf);
  trial.edit(field, value);
  const undone = decisions.find((decision, index) => outcomeOf(decision) !== before[index]);
  return (
    undone && `${nameOf(undone.visit.step)} has already gone by ${undone.path.name}, and would now decide otherwise`
  );
}

/** Records are the same in any order of their members. */
export function isSame(a: Json | undefined, b: Json | undefined): boolean {
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return a === b;
  const keys = Object.keys(a);
  return (
    isRecord(a) === isRecord(b) &&
    keys.length === Object.keys(b).length &&
    keys.every((key) => isSame(memberAt(a, [key]), memberAt(b, [key])))
  );
}

/** The schema, without requiring the members that these values still lack, since a later step fills those in. */
function asCompleteAs(values: readonly Json[], part: Schema, root: Schema): Schema {
  const schema = resolved(part, root);
  const { items, properties, required = [] } = schema;
  if (values.length === 0) return part;
  if (items) return { ...schema, items: asCompleteAs((values as Json[][]).flat(), items, root) };
  if (!properties) return schema;
  const membersNamed = (name: string) =>
    values.map((each) => memberAt(each, [name])).filter((member) => member !== undefined);
  const members = Object.entries(properties).map(([name, each]) => [
    name,
    asCompleteAs(membersNamed(name), each, root),
  ]);
  return objectOf(
    Object.fromEntries(members),
    required.filter((name) => membersNamed(name).length === values.length),
  );
}

interface Decision {
  readonly visit: Visit;
  readonly test: Test;
  /** The side of the test that lies in the edited field. */
  readonly path: Path;
}

/** The tests of a field that the run has made, but for those of values that a step has replaced since. */
function decisionsOn(field: string, visits: readonly Visit[]): Decision[] {
  const replaced: Path[] = [];
  const stands = (path: Path) =>
    isIn(field, path) && !replaced.some(({ members }) => members.every((name, at) => name === path.members[at]));
  return visits.toReversed().flatMap((visit) => {
    const { step, result } = visit;
    const decisions = testsAt(step, visit).flatMap((test) => {
      const path = [test.subject, test.against].filter((side) => typeof side === "object").find(stands);
      return path ? { visit, test, path } : [];
    });
    if (result && "writes" in step) replaced.push(...step.writes.filter((path) => isIn(field, path)));
    return decisions;
  });
}

function testsAt(step: Step, { to }: Visit): Test[] {
  const testsIn = (formula: Formula<Test>): Test[] =>
    formula.kind === "test" ? [formula.test] : formula.parts.flatMap(testsIn);
  const tried = step.routes.slice(0, step.routes.findLastIndex((route) => route.to === to) + 1);
  const tests = tried.flatMap(({ when }) => (when ? testsIn(when) : []));
  // What a map has written depends on whether it had any item.
  if (step.kind === "map" && step.held === undefined)
    tests.push({ subject: { ...step.over, isLength: true }, operator: "==", against: 0 });
  return tests;
}

function outcomeOf({ visit: { scope }, test: { subject, operator, against } }: Decision): boolean {
  const right = typeof against === "object" ? scope.read(against) : against;
  return compare(scope.read(subject) as Scalar, operator, right as Scalar);
}
