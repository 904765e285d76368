// The one reader of lists of tools, be they in a config, a skill, an agent or a command.
import { error, type Finding } from "./diagnostic.ts";

interface ToolList {
  /** Each a name, or a name with a scope such as `Bash(git diff:*)`. */
  readonly tools: string[];
  /** What is no tool in any spelling. In a restriction, each of these must be reported with `unreadableTool`. */
  readonly unreadable: string[];
}

/** Outside a scope, these stand between entries. Brackets and quotes remain of a list whose YAML did not parse. */
const SEPARATOR = /[\s,[\]"']/;
/** A star before a letter is a YAML alias that did not resolve. */
const ENTRY = /^(?!(?:true|false)$|\*[a-z])[\w*@][\w*./:@-]*(?<!:)(?:\(.*\))?$/is;
const NOTHING = /^(?:null|~|none|-|)$/i;
const ON = /^(?:true|yes|on)$/i;

/** Splits text into entries, and keeps each scope whole. One that is never closed takes the rest of the text. */
function entriesIn(text: string): string[] {
  const entries = [""];
  let depth = 0;
  for (const character of text) {
    if (depth === 0 && SEPARATOR.test(character)) {
      if (entries.at(-1) !== "") entries.push("");
      continue;
    }
    // In `Bash (git *)`, the scope belongs to the name before it.
    if (character === "(" && depth++ === 0 && entries.at(-1) === "" && entries.length > 1) entries.pop();
    if (character === ")") depth = Math.max(depth - 1, 0);
    entries[entries.length - 1] += character;
  }
  return entries;
}

function isBalanced(entry: string): boolean {
  return entry.split("(").length === entry.split(")").length;
}

/** The pieces of text in a value, undoing what YAML made of a colon inside a scope. */
function textsIn(value: unknown): string[] {
  if (value === undefined || value === null) return [];
  if (Array.isArray(value)) return value.flatMap(textsIn);
  if (typeof value !== "object") return [typeof value === "string" ? value : JSON.stringify(value)];
  return Object.entries(value).map(([key, inner]) => {
    const text = textsIn(inner).join(", ");
    if (!isBalanced(key)) return `${key}: ${text}`;
    return ON.test(text) ? key : `{${key}:${text.replace(/[\s,]+/g, "+")}}`;
  });
}

/**
 * Takes text with commas or spaces between the entries, a list of such texts, or a map whose values are true.
 * Null and `none` are the empty list.
 */
export function readToolList(value: unknown): ToolList {
  const texts = textsIn(value);
  // Joined, because YAML splits `[Bash(a, b)]` at its comma. But a whole entry may quote a lone parenthesis.
  const isWhole = (text: string) => !isBalanced(text) && /^\w+\(.*["'\\].*\)$/s.test(text);
  const entries = texts.some(isWhole)
    ? texts.flatMap((text) => (isWhole(text) ? text : entriesIn(text)))
    : entriesIn(texts.join(", "));
  const list: ToolList = { tools: [], unreadable: [] };
  for (const entry of entries) {
    if (NOTHING.test(entry)) continue;
    list[ENTRY.test(entry) && (isBalanced(entry) || isWhole(entry)) ? "tools" : "unreadable"].push(entry);
  }
  return list;
}

/** A restriction that cannot be read would restrict nothing, so it is an error. */
export function unreadableTool(at: Finding["at"], key: string, entry: string): Finding {
  return error(at, {
    code: "unreadable-restriction",
    message: `${key} has ${JSON.stringify(entry.slice(0, 80))}, which is not a tool`,
    help: 'List names and scopes, such as [Write, "Bash(git push:*)"]. Quote an entry that has a scope.',
  });
}
