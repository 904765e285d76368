// The part of JSON Schema that describes the state's types. A result is checked by the schema that its agent was given.
import type { Json, Values } from "./program.ts";

export interface Schema {
  readonly type?: "string" | "number" | "boolean" | "array" | "object";
  /** Only the built-in `StageResult` has one. */
  readonly title?: string;
  readonly enum?: readonly string[];
  readonly items?: Schema;
  readonly maxItems?: number;
  readonly properties?: { readonly [name: string]: Schema };
  readonly required?: readonly string[];
  readonly additionalProperties?: false;
  /** For a type that contains itself. */
  readonly $ref?: string;
  readonly $defs?: { readonly [name: string]: Schema };
}

interface StageResult {
  readonly status: "pass" | "pass-with-gap" | "blocked" | "halt";
  readonly gaps?: readonly string[];
  readonly reason?: string;
}

const DEEPEST = 100;

export const isRecord = (value: unknown): value is Values =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export function objectOf(properties: Schema["properties"] = {}, required = Object.keys(properties)): Schema {
  return { type: "object", properties, required, additionalProperties: false };
}

export const resolved = (schema: Schema, root: Schema): Schema =>
  schema.$ref ? root.$defs![schema.$ref.slice("#/$defs/".length)]! : schema;

const kindOf = (value: unknown) => (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);

/** The first way in which a value does not fit. `whole` is what the message calls the value. */
export function faultOf(given: unknown, root: Schema, whole: string): string | undefined {
  function check(value: unknown, part: Schema, path: string, depth: number): string | undefined {
    const { type, enum: words, items, maxItems = Infinity, properties, required = [] } = resolved(part, root);
    const subject = path || whole;
    if (depth > DEEPEST) return `${whole} is nested more than ${DEEPEST} deep`;
    if (kindOf(value) !== type) return `${subject} must be of type ${type}, not ${kindOf(value)}`;
    if (type === "number" && !Number.isFinite(value)) return `${subject} must be a finite number`;
    if (words && !words.includes(value as string)) return `${subject} must be one of: ${words.join(", ")}`;
    if (Array.isArray(value)) {
      if (value.length > maxItems) return `${subject} has ${value.length} items, and may have ${maxItems} at most`;
      return firstOf(value, (item, index) => check(item, items!, `${path}[${index}]`, depth + 1));
    }
    if (!isRecord(value)) return undefined;
    const lacking = required.find((name) => !Object.hasOwn(value, name));
    const extra = Object.keys(value).find((name) => !Object.hasOwn(properties!, name));
    const keys = () => Object.keys(properties!).join(", ") || "none";
    if (extra !== undefined) return `${subject} may not have "${extra}". Its keys are: ${keys()}`;
    if (lacking !== undefined) return `${subject} lacks "${lacking}"`;
    return firstOf(Object.keys(value), (name) =>
      check(value[name], properties![name]!, path ? `${path}.${name}` : name, depth + 1),
    );
  }
  return check(given, root, "", 0);
}

function firstOf<T>(items: readonly T[], find: (item: T, index: number) => string | undefined): string | undefined {
  return items.reduce<string | undefined>((found, item, index) => found ?? find(item, index), undefined);
}

/** Calls `visit` with each record in a value, and with its schema. */
function eachRecord(
  value: Json | undefined,
  part: Schema,
  root: Schema,
  visit: (record: Values, schema: Schema) => void,
) {
  if (typeof value !== "object" || value === null) return;
  const schema = resolved(part, root);
  if (!isRecord(value)) return void value.forEach((item) => eachRecord(item, schema.items!, root, visit));
  visit(value, schema);
  for (const name of Object.keys(value)) eachRecord(value[name], schema.properties![name]!, root, visit);
}

export function stageResultsIn(value: Json | undefined, schema: Schema): StageResult[] {
  const found: StageResult[] = [];
  eachRecord(value, schema, schema, (record, { title }) => title && found.push(record as unknown as StageResult));
  return found;
}

export const saysHalt = (value: Json | undefined, schema: Schema): boolean =>
  stageResultsIn(value, schema).some(({ status }) => status === "halt");

/** Whether the value, or any member inside it, is absent. */
export function isIncomplete(value: Json | undefined, schema: Schema): boolean {
  let lacks = value === undefined;
  eachRecord(value, schema, schema, (record, { required = [] }) => {
    lacks ||= required.some((name) => !Object.hasOwn(record, name));
  });
  return lacks;
}
