import type { Problem } from "../diagnostic.ts";
import { suggest } from "../spelling.ts";
import { type Comparison, type Formula, type Operand, type Operator, parseCondition } from "./condition-syntax.ts";
import type { Resolved } from "./places.ts";
import { typeName, type ValueType } from "./value-type.ts";

export type Scalar = string | number | boolean;

export interface Subject extends Resolved {
  /** The path as written. */
  readonly path: string;
}

export interface Test {
  readonly subject: Subject;
  readonly operator: Operator;
  readonly against: Scalar | Subject;
}

export type Condition = Formula<Test>;

export interface TypedCondition {
  /** Absent if any part is at fault. */
  readonly condition?: Condition;
  readonly subjects: readonly Subject[];
  readonly problems: readonly Problem[];
}

type Resolve = (path: string) => Resolved | Problem | undefined;

const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
export const MIRRORED: Record<Operator, Operator> = {
  "==": "==",
  "!=": "!=",
  "<": ">",
  "<=": ">=",
  ">": "<",
  ">=": "<=",
};

export function typeCondition(text: string, resolve: Resolve): TypedCondition {
  const syntax = parseCondition(text);
  if ("code" in syntax) return { subjects: [], problems: [syntax] };
  const subjects: Subject[] = [];
  const problems: Problem[] = [];

  const subjectOf = (path: string): Subject | undefined => {
    const resolved = resolve(path);
    if (resolved && "code" in resolved) problems.push(resolved);
    if (!resolved || "code" in resolved) return undefined;
    const subject = { path, place: resolved.place, scope: resolved.scope };
    subjects.push(subject);
    return subject.place.type.kind === "unknown" ? undefined : subject;
  };
  // Beside text, a word without a dot is a value, even if a field has that name.
  const isPath = ({ text, quoted }: Operand, type: ValueType): boolean => {
    if (quoted || typeof literalOf({ text, quoted }) !== "string") return false;
    if (type.kind === "enum" && type.values.has(text)) return false;
    if (text.startsWith("state.")) return true;
    return (text.includes(".") || !isText(type)) && !("code" in (resolve(text) ?? {}));
  };
  const testOf = ({ left, operator = "==", right }: Comparison): Test | undefined => {
    if (right && isLiteral(left) && !isLiteral(right))
      return testOf({ left: right, operator: MIRRORED[operator], right: left });
    const subject = subjectOf(left.text);
    if (!subject) return undefined;
    const { type } = subject.place;
    let against: Test["against"] | undefined = true;
    if (right && isPath(right, type)) against = subjectOf(right.text);
    else if (right) against = type.kind === "enum" ? right.text : literalOf(right);
    if (against === undefined) return undefined;
    const test = { subject, operator, against };
    const fault = misfit(test, right === undefined);
    if (fault) problems.push({ code: "type-mismatch", ...fault });
    return fault ? undefined : test;
  };
  const typed = (formula: Formula<Comparison>): Condition | undefined => {
    if (formula.kind === "test") {
      const test = testOf(formula.test);
      return test && { kind: "test", test };
    }
    const parts = formula.parts.map(typed);
    return parts.every((part) => part !== undefined) ? { kind: formula.kind, parts } : undefined;
  };
  return { condition: typed(syntax), subjects, problems };
}

function literalOf({ text, quoted }: Operand): Scalar {
  if (quoted) return text;
  if (text === "true" || text === "false") return text === "true";
  return NUMBER.test(text) && Number.isFinite(Number(text)) ? Number(text) : text;
}

function isLiteral(operand: Operand): boolean {
  return operand.quoted || typeof literalOf(operand) !== "string";
}

function isText({ kind }: ValueType): boolean {
  return kind === "string" || kind === "enum";
}

function misfit({ subject, operator, against }: Test, alone: boolean): Omit<Problem, "code"> | undefined {
  const { type } = subject.place;
  const is = `${subject.path} is ${typeName(type)}`;
  if (type.kind === "list" || type.kind === "record") {
    const member = type.kind === "record" ? [...type.members.keys()][0] : undefined;
    const help = member
      ? `Test a member, such as ${subject.path}.${member}.`
      : "Have a step write a bool or a count, and test that.";
    return { message: `${is}, which a condition cannot compare`, help };
  }
  if (alone && type.kind !== "bool") return { message: `${is}, not bool`, help: "Compare it with a value." };
  if (operator !== "==" && operator !== "!=" && type.kind !== "number") {
    return { message: `${is}, and ${operator} compares only numbers`, help: "Use == or !=." };
  }
  if (typeof against === "object") {
    const other = against.place.type;
    if (other.kind === type.kind || (isText(type) && isText(other))) return undefined;
    return { message: `${is}, but ${against.path} is ${typeName(other)}`, help: "Compare values of one type." };
  }
  const message = `${is}, which is never ${JSON.stringify(against)}`;
  if (type.kind === "enum") {
    const value = String(against);
    return type.values.has(value)
      ? undefined
      : { message, help: suggest(value, type.values) ?? "Use one of its values." };
  }
  if (typeof against === (type.kind === "bool" ? "boolean" : type.kind)) return undefined;
  const wanted = type.kind === "bool" ? "true or false" : "a number";
  return {
    message,
    help: type.kind === "string" ? "Put the value in quotes." : `Compare it with ${wanted}, without quotes.`,
  };
}

export function compare(left: Scalar, operator: Operator, right: Scalar): boolean {
  if (left === right) return operator === "==" || operator === "<=" || operator === ">=";
  return operator === "!=" || operator.startsWith(left < right ? "<" : ">");
}

/** Evaluates a condition. If tests that `decide` leaves open could change the answer, yields the first of them. */
export function evaluate(condition: Condition, decide: (test: Test) => boolean | undefined): boolean | Test {
  if (condition.kind === "test") return decide(condition.test) ?? condition.test;
  const decisive = condition.kind === "or";
  let open: Test | undefined;
  for (const part of condition.parts) {
    const value = evaluate(part, decide);
    if (typeof value !== "boolean") open ??= value;
    else if (condition.kind === "not") return !value;
    else if (value === decisive) return decisive;
  }
  return open ?? !decisive;
}

export function testsOf(condition: Condition): Test[] {
  return condition.kind === "test" ? [condition.test] : condition.parts.flatMap(testsOf);
}
