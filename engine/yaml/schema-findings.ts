import type { ErrorObject } from "ajv";
import { atKey, error, type Finding, type Origin, within } from "../support/diagnostic.ts";
import { suggest } from "../support/spelling.ts";

interface SchemaFinding extends Finding {
  readonly at: Origin;
  /** The value is fine once this key is ignored. */
  readonly harmless?: boolean;
}

type Validator = ((value: unknown) => boolean) & { errors?: ErrorObject[] | null };

const TYPE_WORDS: Readonly<Record<string, string>> = {
  object: "a map",
  array: "a list",
  string: "text",
  integer: "a whole number",
  number: "a number",
  boolean: "true or false",
  null: "empty",
};

const MISPLACED = new Map([
  ["then", "Put `then` beside the step's label, not inside its body."],
  ["graph", "Write the steps under `team.flow`."],
  ["flow", "Write the steps under `team.flow`."],
  ["orchestrator", "Name it under `team.orchestrator`."],
]);

/** Runs a precompiled ajv validator and words its errors for people. */
export function schemaFindings(validate: Validator, value: unknown, file: string): SchemaFinding[] {
  if (validate(value)) return [];
  // These two only repeat an error that one of their subschemas has reported.
  const errors = (validate.errors ?? []).filter(({ keyword }) => keyword !== "if" && keyword !== "propertyNames");
  const misspelled = new Set(
    errors
      .filter(({ keyword }) => keyword === "additionalProperties")
      .map((each) => each.instancePath + suggest(each.params.additionalProperty, knownKeys(each))),
  );
  const incomplete = new Set(
    errors.filter(({ keyword }) => keyword === "required").map(({ instancePath }) => instancePath),
  );
  return errors
    .filter(({ instancePath, params }) => !misspelled.has(`${instancePath}Did you mean "${params.missingProperty}"?`))
    .map((each) => ({
      ...(describe(each, { file, path: pathOf(each.instancePath) }) as SchemaFinding),
      harmless:
        each.propertyName !== undefined ||
        (each.keyword === "additionalProperties" && !incomplete.has(each.instancePath)),
    }));
}

function pathOf(pointer: string): string[] {
  return pointer
    .split("/")
    .slice(1)
    .map((segment) => segment.replaceAll("~1", "/").replaceAll("~0", "~"));
}

function knownKeys({ parentSchema }: ErrorObject): string[] {
  return Object.keys(parentSchema?.properties ?? {}).filter((key) => key !== "$schema");
}

function commonSlip({ data, params, parentSchema }: ErrorObject, at: Origin): string | undefined {
  const key: string = params.additionalProperty;
  const value = (data as Record<string, unknown>)[key];
  if (key.includes("\u00a0")) return "The key has a no-break space in or before it. Use plain spaces.";
  if (suggest(key, Object.keys(parentSchema?.properties ?? {}))?.startsWith("Did you mean")) return undefined;
  if (value === null) return "If this is part of the text before it, put that text in quotes: a comma ends it.";
  if (at.path[0] === "state" && at.path.length === 2 && typeof value === "string") {
    return "An entry with `type` is a field. To define a custom type, rename its member `type`.";
  }
  return undefined;
}

function typeHelp(data: unknown, expected: readonly string[], { path }: Origin): string | undefined {
  const [section, , key] = path;
  if (
    section === "state" &&
    path.length === 3 &&
    (key === "input" || key === "location") &&
    expected.includes("string")
  ) {
    return "An entry without `type` is a custom type. If this is a field, check its `type` key.";
  }
  if (typeof data === "number" || typeof data === "boolean")
    return expected.includes("string") ? "Put it in quotes." : undefined;
  if (typeof data !== "string") return undefined;
  if (expected.includes("array")) return `Write it as a list: [${data}]`;
  return /^(\d+|true|false)$/.test(data) ? "Remove the quotes." : undefined;
}

function describe(failure: ErrorObject, at: Origin): Finding {
  const { keyword, params, data, parentSchema, propertyName } = failure;
  const subject = at.path.length === 0 ? "The file" : `\`${at.path.join(".").replace(/\.(\d+)(?=\.|$)/g, "[$1]")}\``;
  const invalid = (
    demand: string,
    help: string = parentSchema?.description ?? "See the config reference, or let your editor use the schema.",
  ) => error(at, { code: "invalid-value", message: `${subject} must ${demand}`, help });

  if (propertyName !== undefined) {
    const message = `"${propertyName}" is not a valid name`;
    return error(atKey(within(at, propertyName)), {
      code: "invalid-name",
      message,
      help: `Use ${parentSchema?.title}.`,
    });
  }
  switch (keyword) {
    case "additionalProperties": {
      const key: string = params.additionalProperty;
      const help =
        MISPLACED.get(key) ??
        commonSlip(failure, at) ??
        suggest(key, knownKeys(failure)) ??
        "Remove it, or start it with x- to keep it.";
      return error(atKey(within(at, key)), { code: "unknown-key", message: `Unknown key "${key}"`, help });
    }
    case "required": {
      const key: string = params.missingProperty;
      const help = `Add \`${key}\`. ${parentSchema?.properties?.[key]?.description ?? ""}`.trim();
      return error(atKey(at), { code: "missing-key", message: `${subject} needs \`${key}\``, help });
    }
    case "type": {
      const expected: string[] = [params.type].flat();
      const found = data === null ? "null" : Array.isArray(data) ? "array" : typeof data;
      const words = expected.map((type) => TYPE_WORDS[type]).join(" or ");
      return invalid(`be ${words}, but is ${TYPE_WORDS[found]}`, typeHelp(data, expected, at));
    }
    case "enum": {
      const allowed: string[] = params.allowedValues.map(String);
      return invalid(`be one of ${allowed.join(", ")}`, suggest(String(data), allowed));
    }
    case "const":
      return invalid(`be ${params.allowedValue}`, "A config in a newer format needs a newer Skillkiln.");
    case "minimum":
      return invalid(`be at least ${params.limit}`);
    case "maxLength":
      return invalid(`have at most ${params.limit} characters`);
    default:
      return invalid("not be empty");
  }
}
