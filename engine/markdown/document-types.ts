import type { Token } from "./command-syntax.ts";
import type { Range } from "./types.ts";

/** What makes some tool refuse or misread frontmatter that Claude Code takes. */
export type FrontmatterFault = "bom" | "yaml" | "hint";

/** A skill, agent, command or rule, as far as its frontmatter and a glance at its body tell. Plain JSON. */
export interface MarkdownDocument {
  /** In the text without a BOM and with LF endings. */
  readonly body: Range;
  /** The first of each name, in order. A name is in lower case, with `-` for `_`. */
  readonly fields: readonly (readonly [name: string, value: unknown, writtenName: string])[];
  readonly faults: readonly FrontmatterFault[];
  /** An agent's `tools`. */
  readonly tools?: readonly string[];
  readonly disallowedTools?: readonly string[];
  readonly userOnly?: true;
  readonly modelOnly?: true;
  /** It has variables or blocks for some targets. */
  readonly varies?: true;
  /** It may name files outside its own folder. */
  readonly namesPaths?: true;
  /** The kinds of syntax in its body that only Claude Code expands, if there are any. */
  readonly syntax?: readonly Token["kind"][];
  /** It has `${CLAUDE_SKILL_DIR}`. */
  readonly namesSkillFolder?: true;
  /** For a rule: the words after each `@`, which may be files that it imports. */
  readonly imports?: readonly string[];
  /** A build wrote it, as its header says. */
  readonly isGenerated?: true;
}

export function fieldOf({ fields }: Pick<MarkdownDocument, "fields">, name: string): unknown {
  return fields.find((field) => field[0] === name)?.[1];
}

/** Undefined unless the field has some text. */
export function textFieldOf(document: Pick<MarkdownDocument, "fields">, name: string): string | undefined {
  return trimmedTextOf(fieldOf(document, name));
}

export function trimmedTextOf(value: unknown): string | undefined {
  return (typeof value === "string" && value.trim()) || undefined;
}
