// What skills, commands and rules have in common: each is one Markdown file, in Claude Code's format.

import type { NamedSource, Naming } from "../config/named-sources.ts";
import type { UsedPower } from "../config/trust.ts";
import type { MarkdownDocument } from "../markdown/document-types.ts";
import type { PathMention } from "../markdown/path-mentions.ts";
import type { FoundSource, SourceKind } from "../sources/catalog.ts";
import type { SourceFile } from "../sources/source-file.ts";
import type { Position } from "../support/diagnostic.ts";
import { entryViews } from "./entry-views.ts";
import type { Artifact, ArtifactLoader, KindContext, Recipient } from "./kind.ts";

/** Where a path in a text leads, if that is anywhere that matters once the text has moved. */
export interface Reference extends PathMention {
  readonly written: string;
  /** A function, since few references are ever reported. */
  readonly at: () => Position;
  /** Its path in the skill that the text belongs to. */
  readonly own?: string;
  /** Another skill that the team ships, with the path in that. */
  readonly sibling?: { readonly name: string; readonly path: string };
  /** Its path from the output root, if it is one of the project's own files. */
  readonly inProject?: string;
  /** Why nothing can stand for it. */
  readonly problem?: string;
  /** Undefined if it may not be copied. */
  copy(): ReferenceCopy | undefined;
}

export interface ReferenceCopy {
  readonly path: string;
  /** The files that make it up, by their paths. */
  readonly files: readonly (readonly [path: string, file: SourceFile])[];
  /** Says which of their own paths lead nowhere in the copy. */
  readonly problems: readonly string[];
}

/** One file's text, and what it takes to move that text elsewhere. */
export interface SourceText {
  readonly file: string;
  /** Without a BOM, and with LF endings. */
  text(): string;
  /** Fills in the variables of some of its text, and keeps the blocks that are for a target. */
  expand(text: string, target: string | undefined): string;
  /** `text` is some of its text, which may have been expanded. */
  referencesIn(text: string): Reference[];
  /** Where these words first stand in the file. */
  positionOf(words: string): Position;
}

export interface MarkdownSource extends Artifact, NamedSource, SourceText {
  readonly at: Position;
  readonly document: MarkdownDocument;
  /** The file as it is, for a copy. */
  readonly original: SourceFile;
  /** The frontmatter's fields and the body, as one target is to get them. */
  versionFor(target: string | undefined): Version;
  /** What `models` calls its model on a target. */
  modelFor(target: string): string | undefined;
  positionOfKey(key: string): Position;
}

export interface Version extends Pick<MarkdownDocument, "fields"> {
  /** Without blank lines around it, and without a last newline. */
  readonly body: string;
}

/** Reads the config's sources. Like a loader's, these functions run inside nodes. */
export interface SourceReader {
  /** All that the config's sources hold of one kind, with what is wrong with them reported. */
  list(kind: SourceKind, options?: Pick<Naming, "nameOf">): NamedSource[];
  /** Equal for two of a kind that have the same content. */
  contentOf(kind: SourceKind, file: string): string;
  /** The file that a rule imports by `@path`, if it is one that may be shipped. */
  imported(importer: Pick<NamedSource, "file">, path: string): FoundSource | undefined;
  /** The skills that are shipped whole. */
  skills(): readonly NamedSource[];
  documentOf(kind: SourceKind, file: string): MarkdownDocument | undefined;
  open(kind: SourceKind, source: NamedSource, recipient: Recipient): MarkdownSource;
  /** The text of another file of a skill. */
  textOf(file: SourceFile, skill: MarkdownSource, recipient: Recipient): SourceText;
  /** All but the SKILL.md of a skill that is shipped whole. */
  filesOf(skillFile: string): readonly (SourceFile & { readonly path: string })[];
  /** Reports unless the root config grants a power to something from git or npm. */
  checkTrust(source: MarkdownSource, power: UsedPower, at: Position): void;
}

/** The loader of a kind whose artifacts are Markdown files. */
export function markdownLoader<Entry extends NamedSource, Value extends MarkdownSource>(
  { graph, sources }: KindContext,
  kind: SourceKind,
  list: () => readonly Entry[],
  complete: (source: MarkdownSource, entry: Entry, recipient: Recipient) => Value,
): ArtifactLoader<Value> {
  const { named, names } = entryViews(graph, kind, list);
  return {
    names,
    load: (name, recipient) => complete(sources.open(kind, named(name), recipient), named(name), recipient),
    ingredientsOf: (name) => {
      const declaration = named(name);
      return { declaration, skills: [], file: declaration.file, isIgnored: declaration.isIgnored };
    },
  };
}
