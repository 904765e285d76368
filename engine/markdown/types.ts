import type { Finding } from "../support/diagnostic.ts";
import type { PathBase, PathMention } from "./path-mentions.ts";
import type { SkillTerms } from "./skill-terms.ts";

/**
 * Replaces a range of a skill's body, the text after its frontmatter. Offsets count UTF-16 units. As a `path`, a `url`
 * or a path in a `shell` snippet, `text` lies below the support prefix, which is known only at render time. `words`
 * spell out syntax that only a skill expands, and are left out where the text becomes a skill again.
 */
export type Edit = readonly [start: number, end: number, text: string, use?: "path" | "url" | "shell" | "words"];

export type Range = readonly [start: number, end: number];

/** Where a heading starts, with its plain text if that cannot be read off its line. */
export type HeadingMark = number | readonly [start: number, text: string];

/** The `[label]` of a definition or footnote, or of a reference to one. A footnote's label starts with `^`. */
export type LabelMark = readonly [start: number, end: number, label: string, defines: boolean];

/** A path or anchor whose target depends on the agent. */
export interface CrossReference {
  readonly start: number;
  readonly end: number;
  /** Where the query or fragment starts. */
  readonly pathEnd: number;
  /** Relative to the skill's folder. Empty for the skill's own text. */
  readonly path: string;
  /** Set if the path starts with a placeholder. */
  readonly base?: PathBase;
  readonly fragment?: string;
  /** Set for a link, and absent for a path that is only mentioned. */
  readonly link?: { readonly line: number; readonly column: number };
}

/** The top-level blocks of a body. Each reaches to the start of the next. */
export interface Blocks {
  readonly starts: ArrayLike<number>;
  /** Equal text has an equal positive print. A heading has its depth negated, and a block that must stay has 0. */
  readonly prints: ArrayLike<number>;
}

/** The places in a body that rendering changes or names. */
export interface Marks {
  /** In order, and without overlaps. */
  readonly edits: readonly Edit[];
  readonly headings: readonly HeadingMark[];
}

export interface SkillInput {
  readonly name: string;
  /** The skill's file, for findings and for resolving links between skills. */
  readonly file: string;
  readonly folderName: string;
  /** The whole file, without a BOM and with LF endings. */
  readonly source: string;
  /** Posix paths relative to the skill's folder. */
  readonly supportFiles: readonly string[];
}

/** What is known of one skill, whatever agent it joins. Plain JSON that holds offsets instead of the text. */
export interface SkillAnalysis {
  readonly name: string;
  readonly findings: readonly Finding[];
  readonly description?: string;
  readonly terms: SkillTerms;
  /** The body's range in the source. All other offsets count from its start. */
  readonly body: Range;
  /** The section opens by saying where the skill's support files are. */
  readonly namesFolder?: true;
  /** It has syntax that only a skill expands. This says what the words in its place stand for, and may be empty. */
  readonly legend?: string;
  /** Its `compatibility`: what it needs of the machine. */
  readonly needs?: string;
  /** Set if the text varies: the variables that it has. */
  readonly variables?: readonly string[];
  /** These two are packed. Read them with `marksOf` and `blocksOf`. */
  readonly marks: string;
  readonly blocks: string;
  readonly labels?: readonly LabelMark[];
  readonly crossReferences?: readonly CrossReference[];
  /** The names in `<a id="…">` and `<a name="…">`. */
  readonly anchors?: readonly Range[];
}

export interface SkillText {
  readonly name: string;
  readonly analysis: SkillAnalysis;
  /** Called only when the analysis is not enough. The composition then depends on the text. */
  readonly source: () => string;
}

export type AgentPart = SkillText & Omit<SkillInput, "source">;

export interface AgentInput {
  readonly name: string;
  readonly dedupe: boolean;
  readonly parts: readonly AgentPart[];
  /** Stands for `dedupeSkills` on the parts with these indexes, for a caller that keeps its results. */
  readonly dedupeAmong?: (parts: readonly number[]) => readonly ComposedPart[];
  /** Whether a path that leaves one of the parts, and leads to none of the others, leads to some file all the same. */
  readonly leadsElsewhere?: (part: number, mention: PathMention) => boolean;
}

export interface ComposedPart {
  /** What this agent changes in the skill. They never overlap the analysis's edits. */
  readonly edits: readonly Edit[];
  /** How much shorter dedupe made the section, in UTF-8 bytes, with the pointers counted. */
  readonly removedBytes: number;
  /** Its paths to files that the agent does not carry. Where those go depends on the target. */
  readonly outside?: readonly PathMention[];
}

/** Plain JSON, the same for every target. */
export interface Composition {
  readonly findings: readonly Finding[];
  readonly terms: SkillTerms;
  /** One for each of the input's parts, in their order. */
  readonly parts: readonly ComposedPart[];
}
