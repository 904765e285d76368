// Reads the restrictions in any Markdown file's frontmatter. However they are spelt, none comes to nothing.

import type { Finding, Position } from "../support/diagnostic.ts";
import { lineNumberAt } from "../support/text.ts";
import { readToolList, unreadableTool } from "../support/tool-list.ts";
import type { Frontmatter } from "./frontmatter.ts";

export interface MarkdownFile {
  readonly file: string;
  readonly source: string;
}

/** A key such as `disallowed-tools`, also with `_` or nothing between its words. */
const spellingsOf = (key: string) => key.replaceAll("-", "[-_]?");

export function positionOf(key: string, { file, source }: MarkdownFile): Position {
  const at = source.search(new RegExp(`^[ \t"']*${spellingsOf(key)}["' \t]*:`, "im"));
  return { file, line: lineNumberAt(source, at), column: 1 };
}

/** The value of each key that is some spelling of this one, which is given in lower case with hyphens. */
export function valuesOf({ entries }: Frontmatter, key: string): unknown[] {
  const folded = key.replaceAll("-", "");
  return entries
    .filter(([name]) => name[0] === key[0] && name.replaceAll("-", "") === folded)
    .map(([, value]) => value);
}

/** The text after the key wherever faulty YAML hides it: indented, or inside an unclosed quote. */
function hiddenValuesOf({ faultyText }: Frontmatter, key: string): string[] {
  const pattern =
    faultyText && new RegExp(`(?<=(?<![\\w-])${spellingsOf(key)}["']?[ \\t]*:).*(?:\\n[ \\t]*- .*)*`, "gi");
  const found = pattern ? (faultyText.match(pattern) ?? []) : [];
  return found.map((text) => text.replace(/\s#.*|^\s*(?:[>|]-?$|!!\w+|&\w+)|\n\s*-(?= )/gm, " ").trim());
}

export function isOn(value: unknown): boolean {
  if (typeof value !== "string") return Boolean(value);
  return !/^["']?(?:(?:false|no|off|0|null)\b|~|$)/i.test(value);
}

/** The switch's value wherever it is given. A hidden key with nothing after it may have its value on the next line. */
export function switchesOf(frontmatter: Frontmatter, key: string): boolean[] {
  const given = valuesOf(frontmatter, key).filter((value) => value !== null && value !== "");
  const hidden = hiddenValuesOf(frontmatter, key).filter((text) => text !== "" || given.length === 0);
  return [...given.map(isOn), ...hidden.map((text) => text === "" || isOn(text))];
}

function toolsIn(values: readonly unknown[], key: string, file: MarkdownFile, findings: Finding[]): string[] {
  const lists = values.map(readToolList);
  for (const entry of new Set(lists.flatMap(({ unreadable }) => unreadable)))
    findings.push(unreadableTool(positionOf(key, file), key, entry));
  return [...new Set(lists.flatMap(({ tools }) => tools))];
}

/** Every entry of `disallowed-tools`, in each spelling of that key. */
export function deniedToolsIn(frontmatter: Frontmatter, file: MarkdownFile, findings: Finding[]): string[] {
  const key = "disallowed-tools";
  return toolsIn([...valuesOf(frontmatter, key), ...hiddenValuesOf(frontmatter, key)], key, file, findings);
}

/** An agent's `tools`. Undefined without that key, which grants every tool. */
export function grantedToolsIn(
  frontmatter: Frontmatter,
  file: MarkdownFile,
  findings: Finding[],
): string[] | undefined {
  const values = valuesOf(frontmatter, "tools");
  const [first, ...others] = values.map((value) => toolsIn([value], "tools", file, findings));
  return first?.filter((tool) => others.every((list) => list.includes(tool)));
}
