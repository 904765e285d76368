// TOML. A new map gets a [header] of its own, and any other key a line in the table that holds it.
import { stringify } from "smol-toml";
import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import { isCollection } from "../../support/canonical.ts";
import { addItems, type Brackets, removeItems } from "./brackets.ts";
import { type ChildName, type DataSyntax, entryFormat, type NewChild, type Pointer } from "./entries.ts";
import { addLines, endOfLine, type Range, removeLines, startOfLine } from "./lines.ts";

const STYLE = { comment: "#[^\\r\\n]*" };

/** A header or a `key = value`, with its whole path. */
interface Statement {
  readonly path: Pointer;
  readonly node: AST.TOMLTable | AST.TOMLKeyValue;
  /** How much of the path the header above it gives. */
  readonly depth: number;
}

type Bracketed = AST.TOMLArray | AST.TOMLInlineTable;

function programOf(text: string): AST.TOMLProgram {
  try {
    return parseTOML(text, { tomlVersion: "1.1" });
  } catch (thrown) {
    throw thrown instanceof ParseError
      ? new Error(`it is not valid TOML: ${thrown.message} on line ${thrown.lineNumber}`)
      : thrown;
  }
}

const keysOf = ({ key }: AST.TOMLTable | AST.TOMLKeyValue) => getStaticTOMLValue(key);
const startsWith = (path: Pointer, start: Pointer) => start.every((key, index) => path[index] === key);
const isMap = (value: unknown): value is object => isCollection(value) && !Array.isArray(value);
const spell = (path: Pointer) => path.map((key) => (/^[\w-]+$/.test(key) ? key : inline(key))).join(".");

function statementsOf(text: string): Statement[] {
  return programOf(text).body[0].body.flatMap((node): Statement[] => {
    const path = keysOf(node);
    if (node.type === "TOMLKeyValue") return [{ path, node, depth: 0 }];
    const lines = node.body.map((line) => ({ path: [...path, ...keysOf(line)], node: line, depth: path.length }));
    return [{ path, node, depth: path.length }, ...lines];
  });
}

const statementsFor = (statements: readonly Statement[], container: Pointer, children: readonly ChildName[]) =>
  statements.filter(({ path }) => children.some((name) => startsWith(path, [...container, String(name)])));

/** The array or inline table at a path, if it is written as one. */
function bracketedAt(statements: readonly Statement[], pointer: Pointer): Bracketed | undefined {
  for (const { path, node } of statements) {
    if (node.type !== "TOMLKeyValue" || !startsWith(pointer, path)) continue;
    const { value } = node;
    if (value.type === "TOMLValue") return undefined;
    if (path.length === pointer.length) return value;
    const inner = value.type === "TOMLArray" ? [] : value.body;
    return bracketedAt(
      inner.map((line) => ({ path: [...path, ...keysOf(line)], node: line, depth: 0 })),
      pointer,
    );
  }
  return undefined;
}

function bracketsOf(node: Bracketed): Brackets {
  const items = node.type === "TOMLArray" ? node.elements : node.body;
  return { inside: [node.range[0] + 1, node.range[1] - 1], items: items.map(({ range }) => range) };
}

function positionIn(node: Bracketed, name: ChildName | undefined): number {
  if (node.type === "TOMLArray") return (name as number | undefined) ?? node.elements.length;
  return name === undefined ? node.body.length : node.body.findIndex((line) => keysOf(line)[0] === name);
}

function inline(value: unknown): string {
  if (value === null) throw new Error("TOML has no null");
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (!isMap(value)) return stringify({ v: value }).slice("v = ".length).trimEnd();
  const entries = Object.entries(value).map(([key, each]) => assignment([key], each));
  return entries.length === 0 ? "{}" : `{ ${entries.join(", ")} }`;
}

const assignment = (path: Pointer, value: unknown) => `${spell(path)} = ${inline(value)}`;

/** Each table follows a blank line. A map of nothing but maps needs no header of its own. */
function tableLines(path: Pointer, map: object): string[] {
  const entries = Object.entries(map);
  if (entries.length > 0 && entries.every(([, value]) => isMap(value)))
    return entries.flatMap(([key, value]) => tableLines([...path, key], value as object));
  return ["", `[${spell(path)}]`, ...entries.map(([key, value]) => assignment([key], value))];
}

function endOf(text: string, { node }: Statement): number {
  return node.type === "TOMLKeyValue"
    ? node.range[1]
    : text.indexOf(node.kind === "array" ? "]]" : "]", node.key.range[1]) + (node.kind === "array" ? 2 : 1);
}

/** Before a header, and before the comment lines right above it. */
function startOfTable(text: string, header: Statement): number {
  let start = startOfLine(text, header.node.range[0]);
  while (start > 0 && text[startOfLine(text, start - 1)] === "#") start = startOfLine(text, start - 1);
  return start;
}

function addChild(
  text: string,
  container: Pointer,
  { key = "", value }: NewChild,
  before: ChildName | undefined,
  newline: string,
): string {
  const statements = statementsOf(text);
  const path = [...container, key];
  const next =
    before === undefined ? undefined : statements.find((each) => startsWith(each.path, [...container, String(before)]));
  if (isMap(value)) {
    // A blank line sets the new tables apart from what stands before them, or else from what follows.
    const [blank = "", ...lines] = tableLines(path, value);
    if (next?.node.type === "TOMLTable") return addLines(text, startOfTable(text, next), [...lines, blank], newline);
    return addLines(text, text.length, text === "" ? lines : [blank, ...lines], newline);
  }

  // The container's own lines are under its header, or dotted keys under one above. If it has none, its parent's will do.
  const linesOf = (holder: Pointer): Statement[] => {
    const lines = statements.filter((each) => startsWith(each.path, holder) && each.depth <= holder.length);
    return lines.length > 0 || holder.length === 0 ? lines : linesOf(holder.slice(0, -1));
  };
  const own = linesOf(container);
  const last = own.at(-1);
  const anchor = next && own.includes(next) ? next : last;
  const at = !anchor
    ? 0
    : anchor === next
      ? startOfLine(text, anchor.node.range[0])
      : endOfLine(text, endOf(text, anchor));
  return addLines(text, at, [assignment(path.slice(anchor?.depth ?? 0), value)], newline);
}

function removeStatement(text: string, statement: Statement): string {
  const [start, end] = [statement.node.range[0], endOf(text, statement)];
  if (statement.node.type === "TOMLKeyValue") return removeLines(text, start, end);
  const from = startOfLine(text, start);
  const rest = removeLines(text, from, end);
  // The blank line that set the table apart goes with it.
  if (from < rest.length) return rest.slice(0, from) + rest.slice(from).replace(/^\r?\n/, "");
  return rest.replace(text.endsWith("\n") ? /(?<=^|\n)\r?\n$/ : /\r?\n$/, "");
}

const syntax: DataSyntax = {
  parse(text) {
    const program = programOf(text);
    return program.body[0].body.length > 0 ? getStaticTOMLValue(program) : undefined;
  },
  add(text, container, children, before, newline) {
    const node = bracketedAt(statementsOf(text), container);
    if (!node) return children.reduce((edited, child) => addChild(edited, container, child, before, newline), text);
    const items = () =>
      children.map(({ key, value }) => (key === undefined ? inline(value) : assignment([key], value)));
    return addItems(text, bracketsOf(node), positionIn(node, before), items, STYLE, newline);
  },
  replace(text, container, key, value, newline) {
    const statements = statementsOf(text);
    const path = [...container, key];
    const holder = bracketedAt(statements, container);
    const first =
      holder?.type === "TOMLInlineTable"
        ? holder.body[positionIn(holder, key)]
        : statements.find((each) => each.path.length === path.length && startsWith(each.path, path))?.node;
    if (first?.type === "TOMLKeyValue")
      return text.slice(0, first.value.range[0]) + inline(value) + text.slice(first.value.range[1]);
    const after = statements.slice(statements.findLastIndex((each) => startsWith(each.path, path)) + 1)[0];
    const next = after && startsWith(after.path, container) ? after.path[container.length] : undefined;
    return addChild(syntax.remove(text, container, [key]), container, { key, value }, next, newline);
  },
  remove(text, container, children) {
    const statements = statementsOf(text);
    const node = bracketedAt(statements, container);
    if (node)
      return removeItems(text, bracketsOf(node), new Set(children.map((name) => positionIn(node, name))), STYLE);
    return statementsFor(statements, container, children).reduceRight(removeStatement, text);
  },
  rangesOf(text, container, children) {
    const statements = statementsOf(text);
    const node = bracketedAt(statements, container);
    if (node) return children.map((name) => bracketsOf(node).items[positionIn(node, name)] as Range);
    return statementsFor(statements, container, children).map((each) => [each.node.range[0], endOf(text, each)]);
  },
  commentsIn: (text) => programOf(text).comments.map(({ range }) => range),
  insideOf(text, container) {
    const node = bracketedAt(statementsOf(text), container);
    return node && bracketsOf(node).inside;
  },
  removeTop: (text) => text,
};

export const toml = entryFormat(syntax);
