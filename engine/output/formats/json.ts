// JSON, with comments and trailing commas. jsonc-parser's own `modify` reformats the lines around an edit, and drops the
// comments beside what it removes, so only its positions are used.

import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
  visit,
} from "jsonc-parser";
import { lineNumberAt } from "../../support/text.ts";
import { addItems, type Brackets, removeItems } from "./brackets.ts";
import { type ChildName, entryFormat, type Pointer } from "./entries.ts";
import { type Range, startOfLine } from "./lines.ts";

const COMMENT = "//[^\\r\\n]*|/\\*[^]*?\\*/";

function treeOf(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0])
    throw new Error(
      `it is not valid JSON: ${printParseErrorCode(errors[0].error)} on line ${lineNumberAt(text, errors[0].offset)}`,
    );
  const repeated = tree && repeatedKeyIn(tree);
  if (repeated)
    throw new Error(
      `it has the key "${repeated.key}" twice, the second time on line ${lineNumberAt(text, repeated.offset)}`,
    );
  return tree;
}

/** Tools disagree on which of two equal keys counts. */
export function repeatedKeyIn(tree: Node): { key: string; offset: number } | undefined {
  const nodes = [tree];
  for (const node of nodes) {
    const keys = new Set<unknown>();
    for (const child of node.children ?? []) {
      nodes.push(child);
      if (node.type === "object" && keys.size === keys.add(nameOf(child)).size)
        return { key: nameOf(child), offset: child.offset };
    }
  }
  return undefined;
}

const nameOf = (property: Node) => property.children?.[0]?.value as string;
const nodeAt = (text: string, pointer: Pointer) => findNodeAtLocation(treeOf(text) as Node, [...pointer]) as Node;
const styleOf = (text: string) => ({ comment: COMMENT, indentUnit: /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  " });

function bracketsOf({ offset, length, children = [] }: Node): Brackets {
  return {
    inside: [offset + 1, offset + length - 1],
    items: children.map((child) => [child.offset, child.offset + child.length]),
  };
}

function positionIn({ children = [] }: Node, name: ChildName | undefined): number {
  return typeof name === "string" ? children.findIndex((child) => nameOf(child) === name) : (name ?? children.length);
}

function render(value: unknown, text: string, lineStart: string | undefined): string {
  if (lineStart === undefined) return JSON.stringify(value);
  return JSON.stringify(value, undefined, styleOf(text).indentUnit).replaceAll("\n", lineStart);
}

export const json = entryFormat({
  parse(text) {
    const tree = treeOf(text);
    return tree && getNodeValue(tree);
  },
  add(saved, container, children, before, newline) {
    const lacksLineEnd = saved !== "" && !saved.endsWith("\n");
    const text = treeOf(saved) ? saved : lacksLineEnd ? `${saved}${newline}{}` : `${saved}{}${newline}`;
    const node = nodeAt(text, container);
    const items = (lineStart: string | undefined) =>
      children.map(
        ({ key, value }) => (key === undefined ? "" : `${JSON.stringify(key)}: `) + render(value, text, lineStart),
      );
    return addItems(text, bracketsOf(node), positionIn(node, before), items, styleOf(text), newline);
  },
  replace(text, container, key, value, newline) {
    const { offset, length, parent } = nodeAt(text, [...container, key]);
    const start = (parent as Node).offset;
    const indent = text.slice(startOfLine(text, start), start);
    return (
      text.slice(0, offset) +
      render(value, text, indent.trim() === "" ? newline + indent : undefined) +
      text.slice(offset + length)
    );
  },
  remove(text, container, children) {
    const node = nodeAt(text, container);
    return removeItems(text, bracketsOf(node), new Set(children.map((name) => positionIn(node, name))), styleOf(text));
  },
  rangesOf(text, container, children) {
    const node = nodeAt(text, container);
    const { items } = bracketsOf(node);
    return children.map((name) => items[positionIn(node, name)] as Range);
  },
  commentsIn(text) {
    const comments: Range[] = [];
    visit(text, { onComment: (offset, length) => void comments.push([offset, offset + length]) });
    return comments;
  },
  insideOf: (text, container) => bracketsOf(nodeAt(text, container)).inside,
  removeTop(text) {
    const { offset, length } = nodeAt(text, []);
    const [before, after] = [text.slice(0, offset), text.slice(offset + length)];
    return after === "" ? before.replace(/\r?\n$/, "") : before + after.replace(/^\r?\n/, "");
  },
});
