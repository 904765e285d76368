// YAML. A new entry is one line, with its value written as JSON.
import {
  type CST,
  isCollection,
  isMap,
  isPair,
  isScalar,
  type ParsedNode,
  Parser,
  parseDocument,
  stringify,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";
import { addItems, type Brackets, removeItems } from "./brackets.ts";
import { type ChildName, entryFormat, type NewChild, type Pointer } from "./entries.ts";
import { addLines, endOfLine, type Range, removeLines, startOfLine } from "./lines.ts";

const STYLE = { comment: "(?<=\\s)#[^\\r\\n]*" };

type Collection = YAMLMap.Parsed | YAMLSeq.Parsed;

function documentOf(text: string) {
  const document = parseDocument(text);
  const [fault] = document.errors;
  if (fault) throw new Error(`it is not valid YAML: ${fault.message.split(":\n")[0]}`);
  return document;
}

function collectionAt(text: string, pointer: Pointer): Collection | undefined {
  const node = documentOf(text).getIn(pointer, true);
  return isCollection(node) ? (node as Collection) : undefined;
}

/** The end of a node's own text, without the comments and blank lines that the parser counts with a block. */
function endOf(node: ParsedNode): number {
  const last = isCollection(node) && !node.flow ? node.items.at(-1) : undefined;
  return last ? endOf((isPair(last) ? (last.value ?? last.key) : last) as ParsedNode) : node.range[1];
}

function rangesOf(text: string, { items, flow }: Collection): Range[] {
  return items.map((item) =>
    isPair(item)
      ? [item.key.range[0], endOf(item.value ?? item.key)]
      : [flow ? item.range[0] : text.lastIndexOf("-", item.range[0] - 1), endOf(item)],
  );
}

function bracketsOf(text: string, node: Collection): Brackets {
  return { inside: [node.range[0] + 1, node.range[1] - 1], items: rangesOf(text, node) };
}

function positionIn(node: Collection, name: ChildName | undefined): number {
  if (name === undefined || !isMap(node)) return (name as number | undefined) ?? node.items.length;
  return node.items.findIndex(({ key }) => isScalar(key) && String(key.value) === name);
}

/** The parser keeps comments in many fields of its tokens. */
function commentsAmong(tokens: unknown): Range[] {
  if (typeof tokens !== "object" || tokens === null) return [];
  const { type, offset, source } = tokens as CST.SourceToken;
  return type === "comment" ? [[offset, offset + source.length]] : Object.values(tokens).flatMap(commentsAmong);
}

const ONE_LINE = {
  collectionStyle: "flow",
  lineWidth: 0,
  flowCollectionPadding: false,
  defaultStringType: "QUOTE_DOUBLE",
  doubleQuotedAsJSON: true,
} as const;

const spell = ({ key, value }: NewChild) =>
  (key === undefined ? "" : `${JSON.stringify(key)}: `) + stringify(value, ONE_LINE).trimEnd();

export const yaml = entryFormat({
  parse: (text) => documentOf(text).toJS() ?? undefined,
  add(text, container, children, before, newline) {
    const node = collectionAt(text, container);
    if (!node) return addLines(text, text.length, children.map(spell), newline);
    const position = positionIn(node, before);
    if (node.flow) return addItems(text, bracketsOf(text, node), position, () => children.map(spell), STYLE, newline);
    const ranges = rangesOf(text, node);
    const [start] = ranges[0] as Range;
    const indent = " ".repeat(start - startOfLine(text, start)) + (isMap(node) ? "" : "- ");
    const previous = ranges[position - 1];
    const at = previous ? endOfLine(text, previous[1]) : startOfLine(text, start);
    return addLines(
      text,
      at,
      children.map((child) => indent + spell(child)),
      newline,
    );
  },
  replace(text, container, key, value) {
    const node = collectionAt(text, container) as Collection;
    const [start, end] = rangesOf(text, node)[positionIn(node, key)] as Range;
    return (
      text.slice(0, start) +
      spell({ key, value }) +
      text.slice(end - (/\r?\n$/.exec(text.slice(start, end))?.[0].length ?? 0))
    );
  },
  remove(text, container, children) {
    const node = collectionAt(text, container) as Collection;
    const positions = new Set(children.map((name) => positionIn(node, name)));
    if (node.flow) return removeItems(text, bracketsOf(text, node), positions, STYLE);
    const gone = rangesOf(text, node).filter((_, position) => positions.has(position));
    return gone.reduceRight((edited, [start, end]) => removeLines(edited, start, end), text);
  },
  rangesOf(text, container, children) {
    const node = collectionAt(text, container) as Collection;
    return children.map((name) => rangesOf(text, node)[positionIn(node, name)] as Range);
  },
  commentsIn: (text) => commentsAmong([...new Parser().parse(text)]).sort(([a], [b]) => a - b),
  insideOf(text, container) {
    const node = collectionAt(text, container);
    return node && bracketsOf(text, node).inside;
  },
  removeTop: (text) => text,
});
