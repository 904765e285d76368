// js-yaml reads five times faster than `yaml`, which is loaded only to edit a file.

import { CORE_SCHEMA, constructFromEvents, FAILSAFE_SCHEMA, mergeTag, parseEvents, YAMLException } from "js-yaml";
import { fitsWrittenOut } from "../support/aliases.ts";
import { error, type Finding, positionAt, startOf } from "../support/diagnostic.ts";
import { limits } from "../support/limits.ts";
import { lineNumberAt } from "../support/text.ts";
import { trapsIn } from "./yaml-traps.ts";

const TYPED = CORE_SCHEMA.withTags(mergeTag);
const AS_TEXT = FAILSAFE_SCHEMA.withTags(mergeTag);

const MOST_TRAPS = 20;

const HELP: readonly (readonly [RegExp, string])[] = [
  [/\btab/, "Indent with spaces, not tabs."],
  [/duplicate/, "Remove or rename one of the two."],
  [/alias/, "Define the anchor first, or quote text that starts with *."],
  [/maxDepth/, `Nest at most ${limits.yamlDepth} levels deep.`],
  [/./, 'Check the indentation, and quote text that has ": " or " #" in it or starts with a symbol such as ! or @.'],
];

/** The file's one YAML document. `value` is undefined when there are findings. With `asText`, every scalar is a string. */
export function parseYaml(
  text: string,
  file: string,
  { asText = false } = {},
): { value: unknown; findings: Finding[] } {
  const failure = (code: string, message: string, help: string, at = startOf(file)) => ({
    value: undefined,
    findings: [error(at, { code, message, help })],
  });
  const schema = asText ? AS_TEXT : TYPED;
  let documents: unknown[];
  try {
    const events = parseEvents(text, { maxDepth: limits.yamlDepth });
    const traps = trapsIn(text, events).slice(0, MOST_TRAPS);
    if (traps.length > 0)
      return {
        value: undefined,
        findings: traps.map(({ offset, ...problem }) => error(positionAt(file, text, offset), problem)),
      };
    documents = constructFromEvents(events, { source: text, schema }).filter((document) => document !== null);
  } catch (cause) {
    if (!(cause instanceof YAMLException)) throw cause;
    const at = { file, line: (cause.mark?.line ?? 0) + 1, column: (cause.mark?.column ?? 0) + 1 };
    const help = pasteHelp(text) ?? HELP.find(([pattern]) => pattern.test(cause.reason))?.[1] ?? "";
    return failure("yaml-syntax", `Invalid YAML: ${cause.reason}`, help, at);
  }
  if (documents.length > 1) {
    return failure("yaml-syntax", "The file holds several YAML documents", "Remove the --- line between them.");
  }
  const value = documents[0] ?? null;
  if (!fitsWrittenOut(value, text)) {
    const message = `YAML aliases here refer to themselves, or expand to over ${limits.yamlAliasValues} values`;
    return failure("too-large", message, "Use fewer nested aliases.");
  }
  // The cache stores JSON, which would turn these into null in a warm build only.
  if (/\.(inf|nan)\b/i.test(text) && hasNonFinite(value)) {
    return failure("invalid-value", "The file has .inf or .nan as a value", "Use a number, or put the text in quotes.");
  }
  return { value, findings: [] };
}

/** Causes that the parser cannot name, and that come with text copied from a page. */
function pasteHelp(text: string): string | undefined {
  if (/^\s*```/.test(text)) return "Remove the ``` lines around the YAML.";
  const space = text.search(/^[ -]{0,200}(?:[\w-]{1,200}:)?\u00a0/m);
  return space === -1
    ? undefined
    : `Line ${lineNumberAt(text, space)} has a no-break space where a plain space belongs.`;
}

function hasNonFinite(value: unknown): boolean {
  if (typeof value === "number") return !Number.isFinite(value);
  return typeof value === "object" && value !== null && Object.values(value).some(hasNonFinite);
}
