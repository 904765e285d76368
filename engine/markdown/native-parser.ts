import type { Root } from "mdast";
import { createMdastHandle, dropHandle, MdastReader, serializeHandle } from "satteri";
import { LANDMARK_TYPES } from "./notes.ts";

const FEATURES = { gfm: true, frontmatter: false };
const NO_CHILDREN: readonly SparseNode[] = [];

/** mdast's name for each of satteri's type tags, learned on first sight. */
const kinds: { type: string; landmark: boolean }[] = [];

function kindOf(reader: MdastReader, id: number) {
  return (kinds[reader.getNodeType(id)] ??= describeKind(reader.getNode(id).typeName));
}

function describeKind(typeName: string) {
  const type = typeName.charAt(0).toLowerCase() + typeName.slice(1);
  return { type, landmark: LANDMARK_TYPES.has(type) };
}

/** A skill can have a million nodes, so what the parser's buffer holds of one stays there until an annotator asks. */
class SparseNode {
  readonly type: string;
  readonly children: readonly SparseNode[];
  readonly #reader: MdastReader;
  readonly #id: number;

  constructor(type: string, children: readonly SparseNode[], reader: MdastReader, id: number) {
    this.type = type;
    this.children = children;
    this.#reader = reader;
    this.#id = id;
  }

  get position(): Root["position"] {
    return this.#reader.getPosition(this.#id);
  }

  /** Of a heading. */
  get depth(): number {
    return this.#reader.fieldU8(this.#id, 0, 1);
  }

  /** Of text or inline code. The first that is read decodes the whole document. */
  get value(): string {
    return this.#reader.fieldString(this.#id, 0);
  }
}

function build(reader: MdastReader, id: number, type: string): SparseNode {
  const children: SparseNode[] = [];
  const stack: number[] = [];
  reader.pushChildIds(id, stack);
  for (let child = stack.pop(); child !== undefined; child = stack.pop()) {
    const kind = kindOf(reader, child);
    if (kind.type === "heading") {
      children.push(build(reader, child, kind.type));
      continue;
    }
    if (kind.landmark || (type === "heading" && (kind.type === "text" || kind.type === "inlineCode")))
      children.push(new SparseNode(kind.type, NO_CHILDREN, reader, child));
    reader.pushChildIds(child, stack);
  }
  // An array that has grown has room for sixteen more, and a copy has none to spare.
  return new SparseNode(type, children.length > 0 ? children.slice() : NO_CHILDREN, reader, id);
}

/** The part of mdast that the annotators read: top-level blocks, the landmarks within each, and the text of headings. */
export function parseSparsely(text: string): Root {
  const handle = createMdastHandle(text, FEATURES, true);
  const reader = new MdastReader(serializeHandle(handle));
  dropHandle(handle);
  const children = reader.getChildIds(0).map((id) => build(reader, id, kindOf(reader, id).type));
  return { type: "root", children } as unknown as Root;
}
