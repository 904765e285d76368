import type { Formula, Operator, Scalar } from "../run/conditions.ts";
import type { Problem } from "../support/diagnostic.ts";
import { suggest } from "../support/spelling.ts";
import { type Comparison, type Operand, parseCondition } from "./condition-syntax.ts";
import type { Resolved } from "./places.ts";
import { typeName, type ValueType } from "./value-type.ts";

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

interface TypedCondition {
  /** Absent if any part is at fault. */
  readonly condition?: Condition;
  readonly subjects: readonly Subject[];
  readonly problems: readonly Problem[];
  /** Worth a warning. */
  readonly doubts: readonly Problem[];
  /** As written, with quotes added to each text that a reader could take for a path. */
  readonly wording: string;
}

/** The fields and items that a condition can name. */
export interface Names {
  resolve(path: string): Resolved | Problem | undefined;
  typeNamed(name: string): ValueType | undefined;
  pathNear(word: string): string | undefined;
}

const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
export const MIRRORED: Record<Operator, Operator> = {
  "==": "==",
  "!=": "!=",
  "<": ">",
  "<=": ">=",
  ">": "<",
  ">=": "<=",
};

/** A `skillfold` config keeps the meaning that it had there, where the right side is never a field. */
export function typeCondition(text: string, names: Names, skillfold: boolean): TypedCondition {
  const syntax = parseCondition(text);
  if ("code" in syntax) return { subjects: [], problems: [syntax], doubts: [], wording: text };
  const subjects: Subject[] = [];
  const problems: Problem[] = [];
  const doubts: Problem[] = [];
  const bareTexts: Operand[] = [];

  const subjectOf = (path: string, mayBeText = false): Subject | undefined => {
    const resolved = names.resolve(path);
    if (resolved && "code" in resolved)
      problems.push(mayBeText ? { ...resolved, help: `${resolved.help} If it is text, put it in quotes.` } : resolved);
    if (!resolved || "code" in resolved) return undefined;
    const subject = { path, place: resolved.place, scope: resolved.scope };
    subjects.push(subject);
    return subject.place.type.kind === "unknown" ? undefined : subject;
  };
  const isPath = (operand: Operand, type: ValueType): boolean => {
    const word = operand.text;
    if (isLiteral(operand) || (type.kind === "enum" && type.values.has(word))) return false;
    if (word.startsWith("state.")) return true;
    const whole = names.typeNamed(word);
    if (!whole && !names.typeNamed(word.split(".")[0]!)) return false;
    if (whole && isText(type) && !isText(whole) && whole.kind !== "unknown") return false;
    if (!skillfold || type.kind !== "string") return true;
    if (!whole && !("code" in (names.resolve(word) ?? {}))) return true;
    doubts.push({
      code: "invalid-condition",
      message: `${word} could mean a path or that text; the text is taken, as in skillfold`,
      help: `Write "${word}" for the text, or start the path with "state.".`,
    });
    return false;
  };
  const valueOf = (operand: Operand, type: ValueType): Scalar => {
    const value = type.kind === "enum" ? operand.text : literalOf(operand);
    const passesForPath = type.kind === "string" || names.typeNamed(operand.text.split(".")[0]!) !== undefined;
    if (!operand.quoted && typeof value === "string" && passesForPath) bareTexts.push(operand);
    return value;
  };
  const doubtIfSlip = (word: string, subject: Subject): void => {
    const path = skillfold || names.typeNamed(word) ? undefined : names.pathNear(word);
    if (path === undefined || path === subject.path.replace(/^state\./, "")) return;
    doubts.push({
      code: "misspelt-path",
      message: `${word} names no field, so ${subject.path} is compared with that text`,
      help: `Did you mean ${path}? If it is text, put it in quotes.`,
    });
  };
  const testOf = ({ left, operator = "==", right }: Comparison): Test | undefined => {
    if (right && isLiteral(left) && !isLiteral(right))
      return testOf({ left: right, operator: MIRRORED[operator], right: left });
    const subject = subjectOf(left.text);
    if (!subject) return undefined;
    const { type } = subject.place;
    let against: Test["against"] | undefined = true;
    if (right && isPath(right, type)) against = subjectOf(right.text, type.kind === "string");
    else if (right) against = valueOf(right, type);
    if (against === undefined) return undefined;
    if (typeof against === "string" && type.kind === "string" && !right?.quoted) doubtIfSlip(against, subject);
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
  const condition = typed(syntax);
  const wording = bareTexts.reduceRight(
    (rest, { text: word, start }) => `${rest.slice(0, start)}"${word}"${rest.slice(start + word.length)}`,
    text,
  );
  return { condition, subjects, problems, doubts, wording };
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
      : `Test how many items it has, as in ${subject.path}.length == 0.`;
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

export function testsOf(condition: Condition): Test[] {
  return condition.kind === "test" ? [condition.test] : condition.parts.flatMap(testsOf);
}
