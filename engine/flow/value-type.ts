import type { Problem } from "../support/diagnostic.ts";
import { suggest } from "../support/spelling.ts";

export interface RecordType {
  readonly kind: "record";
  readonly name: string;
  readonly members: Map<string, ValueType>;
}

export type ValueType =
  | { readonly kind: "string" | "number" | "bool" }
  | { readonly kind: "enum"; readonly values: ReadonlySet<string> }
  | { readonly kind: "list"; readonly item: ValueType }
  | RecordType
  // Stands in for a type whose fault is already reported, and fits everything.
  | { readonly kind: "unknown" };

export const UNKNOWN: ValueType = { kind: "unknown" };
/** A list's length. Unlike any other number it is whole, and never below 0. */
export const COUNT: ValueType = { kind: "number" };
export const PRIMITIVES = ["string", "number", "bool"] as const;
const PRIMITIVE_TYPES = PRIMITIVES.map((kind) => ({ kind }));
export const MOST_NESTED = 32;

export const STAGE_RESULT: RecordType = {
  kind: "record",
  name: "StageResult",
  members: new Map<string, ValueType>([
    ["status", { kind: "enum", values: new Set(["pass", "pass-with-gap", "blocked", "halt"]) }],
    ["gaps", { kind: "list", item: { kind: "string" } }],
    ["reason", { kind: "string" }],
  ]),
};

const FORMS = "A type is string, number, bool, enum<a|b>, list<T> or the name of a type under state.";
const FIELD_OR_TYPE =
  "An entry defines a type only if it has members and none is named `type`. Rename such a member, for example to `kind`.";

/** `fields` has the names of the state's fields, which a user may have meant as types. */
export function parseType(
  written: string,
  records: ReadonlyMap<string, RecordType>,
  fields?: ReadonlySet<string>,
  depth = 0,
): ValueType | Problem {
  const text = written.trim();
  const named = records.get(text);
  if (named) return named;
  const primitive = PRIMITIVE_TYPES.find(({ kind }) => kind === text);
  if (primitive) return primitive;

  const [, form, inner = ""] = /^(list|enum)\s*<(.*)>$/s.exec(text) ?? [];
  if (form === "enum") return parseEnum(inner);
  if (form === "list") {
    if (depth === MOST_NESTED) return invalid(`Lists are nested more than ${MOST_NESTED} deep`, "Flatten the type.");
    const item = parseType(inner, records, fields, depth + 1);
    return "code" in item ? item : { kind: "list", item };
  }
  if (/^$|^list$|^enum$|[<>|[\]]/.test(text)) return invalid(`"${text}" is not a well-formed type`, FORMS);
  const isField = fields?.has(text);
  const message = `There is no type "${text}"${isField ? `: state.${text} is read as a field` : ""}`;
  const help = suggest(text, [...PRIMITIVES, ...records.keys()]) ?? (isField ? FIELD_OR_TYPE : FORMS);
  return { code: "unknown-type", message, help };
}

function parseEnum(inner: string): ValueType | Problem {
  const values = new Set<string>();
  for (const part of inner.split("|")) {
    const value = part.trim();
    if (!/^[^<>,"']+$/.test(value)) {
      return invalid(`enum<${inner}> has a malformed value`, "Separate unquoted values with |, as in enum<pass|fail>.");
    }
    if (values.has(value)) return invalid(`enum<${inner}> lists "${value}" twice`, "Remove one of them.");
    values.add(value);
  }
  return { kind: "enum", values };
}

function invalid(message: string, help: string): Problem {
  return { code: "invalid-type", message, help };
}

export function typeName(type: ValueType): string {
  if (type.kind === "enum") return `enum<${[...type.values].join("|")}>`;
  if (type.kind === "list") return `list<${typeName(type.item)}>`;
  return type.kind === "record" ? type.name : type.kind;
}

/** The record types that these types mention, at any depth. */
export function recordsIn(types: Iterable<ValueType>): RecordType[] {
  const seen = new Set(types);
  for (const type of seen) {
    if (type.kind === "list") seen.add(type.item);
    if (type.kind === "record") for (const member of type.members.values()) seen.add(member);
  }
  return [...seen].filter((type) => type.kind === "record");
}
