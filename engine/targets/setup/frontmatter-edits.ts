// Changes a few keys of a file's frontmatter, and leaves the rest as its author wrote it.
import type { MarkdownSource, Version } from "../../artifacts/markdown-source.ts";
import { fieldOf, textFieldOf } from "../../markdown/document-types.ts";
import { oneLine } from "../../support/text.ts";
import { type Fields, yamlMap } from "../kit/yaml.ts";

const LONGEST_MADE_DESCRIPTION = 200;

/** Claude Code takes the first line of the text where there is no description. */
export function descriptionOf(name: string, version: Version): string {
  const firstLine = () => oneLine(/^[#\s]*(.*)/.exec(version.body.replace(/^\s*<!--[^]*?-->/, ""))?.[1] ?? "");
  return (
    textFieldOf(version, "description") ?? (Array.from(firstLine()).slice(0, LONGEST_MADE_DESCRIPTION).join("") || name)
  );
}

interface FrontmatterChange {
  /** By their names in lower case, with hyphens. */
  readonly set?: Fields;
  /** Writes every key anew, as it was read. */
  readonly rewrites?: boolean;
  /** A comment to start with. */
  readonly notice?: string;
}

/** All that goes before the body: the frontmatter, and the blank lines after it. */
export function headOf(
  source: MarkdownSource,
  version: Version,
  { set = {}, rewrites, notice }: FrontmatterChange,
): string {
  const { document } = source;
  const changes = new Map(Object.entries(set));
  for (const [name, value] of version.fields === document.fields ? [] : version.fields) {
    if (!changes.has(name) && JSON.stringify(value) !== JSON.stringify(fieldOf(document, name)))
      changes.set(name, value);
  }
  const written = source.text().slice(0, document.body[0]);
  const comment = notice === undefined ? "" : `# ${notice}\n`;
  const [, yaml, gap] = /^---\n(?=[\w#])([^]*\n)---(\n*)$/.exec(written) ?? [];
  if (changes.size === 0 && !rewrites && !notice) return written;
  const lineOf = (name: string, value: unknown) => {
    const spelt = document.fields.find((field) => field[0] === name)?.[2];
    return yamlMap({ [name === "name" || name === "description" ? name : (spelt ?? name)]: value });
  };

  if (yaml !== undefined && !rewrites && !(document.faults.includes("yaml") && changes.size > 0)) {
    let edited = yaml;
    for (const [name, value] of changes) {
      const key = name.replace(/[^a-z\d]/g, ".");
      const entry = new RegExp(`^["']?${key}["']?[ \\t]*:.*\\n(?:\\n*(?:[ \\t].*|-(?: .*)?)\\n)*`, "im");
      edited = entry.test(edited) ? edited.replace(entry, () => lineOf(name, value)) : edited + lineOf(name, value);
    }
    return `---\n${comment}${edited}---${gap || "\n"}`;
  }
  // Faulty YAML can hide a restriction in another key's value.
  const { userOnly, modelOnly, disallowedTools } = document;
  const all = new Map<string, unknown>([...version.fields.map(([name, value]) => [name, value] as const), ...changes]);
  if (userOnly) all.set("disable-model-invocation", true);
  if (modelOnly) all.set("user-invocable", false);
  if (disallowedTools) all.set("disallowed-tools", disallowedTools);
  const lines = Array.from(all, ([name, value]) => lineOf(name, value)).join("");
  return `---\n${comment}${lines}---\n\n`;
}
