// The one reader of frontmatter, for every kind of Markdown file. restrictions.ts reads the keys that must not be missed.
import { CORE_SCHEMA, FAILSAFE_SCHEMA, load, mergeTag, type Schema } from "js-yaml";
import { fitsWrittenOut } from "../support/aliases.ts";
import { type Finding, startOf, warning } from "../support/diagnostic.ts";

type Entry = readonly [name: string, value: unknown, writtenName: string];

export interface Frontmatter {
  /** Keys are in lower case, with `-` for `_`. Of two with one name, this has the first. */
  readonly fields: ReadonlyMap<string, unknown>;
  /** Every field in order, repeated ones too. */
  readonly entries: readonly Entry[];
  /** Where the text after the frontmatter starts. */
  readonly end: number;
  /** No `---` ends the fields, so where they stop is a guess. */
  readonly unclosed: boolean;
  /** The frontmatter's text, if it is not valid YAML. */
  readonly faultyText?: string;
}

const OPENING = /^\s*---[ \t]*\n/;
/** What tells frontmatter from text under a thematic break: it starts with a field, or holds a well-known one. */
const FIRST_FIELD = /^(?:[ \t]*(?:#.*)?\n)*[ \t]*(?:$|\{|["']?[\w.-]+["']?[ \t]*:)/;
const KNOWN_FIELD = /^(?:name|description|hooks):|(?:disable[-_]?model[-_]?invocation|disallowed[-_]?tools)\s*:/im;
const CLOSING = /^(?:---+|\.\.\.)[ \t]*$/m;
const ENTRY = /^["']?([\w.-]+)["']?[ \t]*:(.*)$/;
/** A line that YAML would read as it stands, or with only its quotes taken off. */
const PLAIN_ENTRY = /([\w-]+): +(?:([A-Za-z\d][^#\n]*)|"([^"\\\0-\x1f\x7f-\x9f]*)" *)\n/y;
/** After a blank line, anything but a field, its comment or its continuation. */
const PROSE = /\n[ \t]*\n(?![\w.-]+:(?:\s|$)|\s|- |$|(?:#.*\n)+[\w.-]+:\s)/;

/** Many descriptions go on with example dialogues, unindented. Their `user:` is no field, and their blank lines end nothing. */
const EXAMPLES = /\n{0,9}<example>(?:(?!<example>)[^])*?<\/example>/g;

const AS_TEXT = FAILSAFE_SCHEMA.withTags(mergeTag);
const TYPED = CORE_SCHEMA.withTags(mergeTag);

function entryOf(written: string, value: unknown): Entry {
  return [written.toLowerCase().replaceAll("_", "-"), value, written];
}

/** Most frontmatter is plain `key: words` lines, and reading those directly is several times faster. */
function readPlain(yaml: string): Entry[] | undefined {
  const entries: Entry[] = [];
  PLAIN_ENTRY.lastIndex = 0;
  for (let entry = PLAIN_ENTRY.exec(yaml); entry; entry = PLAIN_ENTRY.exec(yaml)) {
    entries.push(entryOf(entry[1]!, entry[3] ?? entry[2]!.trimEnd()));
    if (PLAIN_ENTRY.lastIndex === yaml.length) return entries;
  }
  return undefined;
}

function readYaml(yaml: string, schema: Schema): Entry[] | undefined {
  try {
    const value = load(yaml, { schema });
    if (typeof value !== "object" || value === null || Array.isArray(value)) return undefined;
    return fitsWrittenOut(value, yaml) ? Object.entries(value).map(([key, field]) => entryOf(key, field)) : undefined;
  } catch {
    return undefined;
  }
}

/** Reads each field alone, so that one faulty field costs no other. A faulty one is taken as the words it holds. */
function readLeniently(yaml: string, schema: Schema): Entry[] {
  const entries: { key: string; written: string; lines: string[] }[] = [];
  const indent = /^[ \t]*(?=[^\s#])/m.exec(yaml)?.[0] ?? "";
  for (const indented of yaml.split("\n")) {
    const line = indented.startsWith(indent) ? indented.slice(indent.length) : indented;
    const entry = ENTRY.exec(line);
    if (line.startsWith("# ")) continue;
    if (entry) entries.push({ key: entry[1]!.toLowerCase(), written: entry[1]!, lines: [entry[2]!] });
    // Stray words may go on with a description, but must not become pre-approved tools.
    else if (/^(?:\s|- |$)/.test(line) || entries.at(-1)?.key === "description") entries.at(-1)?.lines.push(line);
  }
  return entries.map(({ key, written, lines }) => {
    const words = lines
      .map((line) => (key === "description" ? line : line.replace(/(?:^|\s)#.*/, "")).trim())
      .join(" ")
      .trim();
    const value = readYaml(`value: ${lines.join("\n")}`, schema)?.[0]?.[1];
    const misread = value === undefined || (key === "description" && typeof value !== "string");
    return entryOf(written, misread ? unquoted(words) : value);
  });
}

/** Takes off quotes around the whole, or one that is never closed. Those around a first word are text. */
function unquoted(words: string): string {
  const [, quote = "", inner = ""] = /^(["'])(.*?)\1?$/.exec(words) ?? [];
  return quote && (words.endsWith(quote) || !inner.includes(quote)) ? inner : words;
}

/** Puts each unindented example on the line before it. The length stays the same, so that offsets hold. */
function withExamplesJoined(yaml: string): string {
  return yaml.replace(EXAMPLES, (example) => (/\n\S/.test(example) ? example.replaceAll("\n", " ") : example));
}

function fieldsOf(entries: readonly Entry[]): Map<string, unknown> {
  const fields = new Map<string, unknown>();
  for (const [name, value] of entries) if (!fields.has(name)) fields.set(name, value);
  return fields;
}

/** YAML ends an unquoted value at ` #`, which in a description is nearly always text, as in "issue #12". */
function withWholeDescription(fields: Map<string, unknown>, yaml: string): Map<string, unknown> {
  const whole = yaml.includes(" #") && /^description: +(?=[^\s"'>|&*#].* #\S)(.*)\n(?![ \t])/m.exec(yaml)?.[1];
  return whole ? fields.set("description", whole.trimEnd()) : fields;
}

/**
 * Returns nothing for a file without frontmatter, such as one that opens with a thematic break. The source has LF
 * endings. Scalars are strings, unless `typed` asks for YAML's numbers, booleans and null.
 */
export function readFrontmatter(source: string, { typed = false } = {}): Frontmatter | undefined {
  const opening = OPENING.exec(source);
  if (!opening) return undefined;
  const start = opening[0].length;
  const rest = source.slice(start);
  const closing = CLOSING.exec(rest);
  const yaml = rest.slice(0, closing?.index);
  if (!FIRST_FIELD.test(yaml) && !(closing && KNOWN_FIELD.test(yaml))) return undefined;
  const end = start + yaml.length + (closing?.[0].length ?? 0);
  const schema = typed ? TYPED : AS_TEXT;
  const valid = closing && ((typed ? undefined : readPlain(yaml)) ?? readYaml(yaml, schema));
  if (valid) return { fields: withWholeDescription(fieldsOf(valid), yaml), entries: valid, end, unclosed: false };

  // The `---` that was found may be a thematic break far into the text, which must not be taken for fields.
  const joined = closing ? withExamplesJoined(yaml) : yaml;
  const prose = closing ? PROSE.exec(joined) : (PROSE.exec(yaml) ?? /\n(?![\w.-]+:(?:\s|$)|[ \t]|- )|$/.exec(yaml));
  const entries = readLeniently(joined.slice(0, prose?.index), schema);
  const fields = fieldsOf(entries);
  return { fields, entries, end: prose ? start + prose.index : end, unclosed: prose !== null, faultyText: yaml };
}

export function unclosedFrontmatter(file: string): Finding {
  return warning(startOf(file), {
    code: "unclosed-frontmatter",
    message: "No --- ends the frontmatter's fields, so everything after them is taken as the text",
    help: "Add a line with --- after the last field.",
  });
}
