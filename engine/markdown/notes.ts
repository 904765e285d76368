import type { Nodes, Root } from "mdast";
import type { Problem } from "../support/diagnostic.ts";
import { lineNumberAt } from "../support/text.ts";
import type { Signature } from "./command-syntax.ts";
import type { Blocks, CrossReference, Edit, HeadingMark, LabelMark, Range } from "./types.ts";

export interface Point {
  readonly line: number;
  readonly column: number;
}

/** What the annotators learn about one document. They change neither its tree nor its text. */
export interface Notes {
  readonly text: string;
  /** The line of the file at which `text` starts. */
  readonly firstLine: number;
  readonly support?: Support;
  readonly edits: Edit[];
  readonly warnings: (Problem & Point)[];
  readonly headings: HeadingMark[];
  readonly labels: LabelMark[];
  readonly crossReferences: CrossReference[];
  readonly anchors: Range[];
  /** Offsets of text that means something else in another skill, so that its block is never deduplicated. */
  readonly pinned: number[];
  blocks: Blocks;
  signature?: Signature;
  legend?: string;
  landmarks?: readonly Nodes[];
}

export interface Support {
  readonly files: readonly string[];
  /** The folder that the files are in now. */
  readonly folderName: string;
  /** The folder that they move to, below the support prefix. */
  readonly destination: string;
}

export function notesOn(source: string, body: Range, support?: Support): Notes {
  return {
    text: source.slice(body[0], body[1]),
    firstLine: lineNumberAt(source, body[0]),
    support,
    edits: [],
    warnings: [],
    headings: [],
    labels: [],
    crossReferences: [],
    anchors: [],
    pinned: [],
    blocks: { starts: [], prints: [] },
  };
}

/** One step of an analysis. It reads the tree, and writes only to the notes. */
export type Annotator = (tree: Root, notes: Notes) => void;

/** The nodes that the annotators look for at any depth. */
export const LANDMARK_TYPES: ReadonlySet<string> = new Set([
  "heading",
  "html",
  "link",
  "image",
  "definition",
  "linkReference",
  "imageReference",
  "footnoteDefinition",
  "footnoteReference",
]);

/** Visits in document order, without recursion, since nesting has no limit. */
export function walk(root: Nodes, visit: (node: Nodes) => void): void {
  const stack = [root];
  for (let node = stack.pop(); node; node = stack.pop()) {
    visit(node);
    if ("children" in node) for (let i = node.children.length - 1; i >= 0; i--) stack.push(node.children[i]!);
  }
}

export function landmarksOf(tree: Root, notes: Notes): readonly Nodes[] {
  if (notes.landmarks) return notes.landmarks;
  const found: Nodes[] = [];
  walk(tree, (node) => {
    if (LANDMARK_TYPES.has(node.type) && node.position) found.push(node);
  });
  return (notes.landmarks = found);
}

export function startOffset(node: Nodes): number {
  return node.position!.start.offset!;
}

export function endOffset(node: Nodes): number {
  return node.position!.end.offset!;
}

export function pointOf(node: Nodes, { firstLine }: Notes): Point {
  const { line, column } = node.position!.start;
  return { line: line + firstLine - 1, column };
}

/** Parsers start an underlined heading at the definitions directly above it. This is where its own text starts. */
export function ownStart(node: Nodes, previous: Nodes | undefined, text: string): number {
  let start = startOffset(node);
  if (previous?.type !== "definition" || endOffset(previous) <= start) return start;
  for (start = endOffset(previous); /[\s>]/.test(text.charAt(start)); ) start++;
  return start;
}
