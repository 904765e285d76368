import type { Root } from "mdast";
import { createMdastHandle, dropHandle, MdastReader, serializeHandle } from "satteri";
import { LANDMARK_TYPES } from "./notes.ts";

interface SparseNode {
  type: string;
  position: Root["position"];
  depth?: number;
  value?: string;
  children?: SparseNode[];
}

const FEATURES = { gfm: true, frontmatter: false };

/** mdast's name for each of satteri's type tags, learned on first sight. */
const kinds: { type: string; landmark: boolean }[] = [];

function kindOf(reader: MdastReader, id: number) {
  return (kinds[reader.getNodeType(id)] ??= describeKind(reader.getNode(id).typeName));
}

function describeKind(typeName: string) {
  const type = typeName.charAt(0).toLowerCase() + typeName.slice(1);
  return { type, landmark: LANDMARK_TYPES.has(type) };
}

/** Reading a value decodes the whole document, so it waits until an annotator asks. */
class Literal {
  readonly type: string;
  readonly position = undefined;
  readonly #reader: MdastReader;
  readonly #id: number;

  constructor(type: string, reader: MdastReader, id: number) {
    this.type = type;
    this.#reader = reader;
    this.#id = id;
  }

  get value(): string {
    return this.#reader.fieldString(this.#id, 0);
  }
}

function build(reader: MdastReader, id: number, type: string): SparseNode {
  const node: SparseNode = { type, position: reader.getPosition(id), depth: 0, children: [] };
  if (type === "heading") node.depth = reader.fieldU8(id, 0, 1);
  const stack: number[] = [];
  reader.pushChildIds(id, stack);
  for (let child = stack.pop(); child !== undefined; child = stack.pop()) {
    const kind = kindOf(reader, child);
    if (kind.type === "heading") {
      node.children!.push(build(reader, child, kind.type));
      continue;
    }
    if (kind.landmark)
      node.children!.push({ type: kind.type, position: reader.getPosition(child), depth: 0, children: [] });
    else if (type === "heading" && (kind.type === "text" || kind.type === "inlineCode")) {
      node.children!.push(new Literal(kind.type, reader, child));
    }
    reader.pushChildIds(child, stack);
  }
  return node;
}

/** The part of mdast that the annotators read: top-level blocks, the landmarks within each, and the text of headings. */
export function parseSparsely(text: string): Root {
  const handle = createMdastHandle(text, FEATURES, true);
  const reader = new MdastReader(serializeHandle(handle));
  dropHandle(handle);
  const children = reader.getChildIds(0).map((id) => build(reader, id, kindOf(reader, id).type));
  return { type: "root", children } as Root;
}
