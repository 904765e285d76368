// A pack is a whole graph in one buffer: one cache entry per node would cost more than computing the node.

import type { Id } from "../support/ids.ts";
import { MOST_BYTES_PER_UNIT } from "../support/text.ts";
import type { Node } from "./node.ts";

const DIGEST_LENGTH = 64;

interface Header {
  readonly ids: Id[];
  readonly sorts: string;
  readonly notes: [index: number, json: string][];
  readonly causes: [index: number, cause: Id][];
  readonly edges: number;
}

/** Layout: the header's length, the header, then digests, edge offsets, value offsets, edges and values. */
export class Pack {
  readonly ids: readonly Id[];
  /** The first letter of each node's sort. */
  readonly sorts: string;
  readonly notes: ReadonlyMap<number, string>;
  readonly causes: ReadonlyMap<number, Id>;
  /** A node's dependencies are `edges` from its entry here up to the next, as positions in the order of reading. */
  readonly edgeStarts: Uint32Array;
  readonly edges: Uint32Array;
  readonly #valueStarts: Uint32Array;
  /** Each node's value as JSON. */
  readonly #values: Buffer;
  readonly #digests: string;
  #positions: Map<string, number> | undefined;

  /** The bytes must come from `packOf`: stores check that before they hand any over. */
  constructor(bytes: Buffer) {
    let offset = 4 + bytes.readUInt32LE(0);
    const header = JSON.parse(bytes.toString("utf8", 4, offset)) as Header;
    const count = header.ids.length;
    const take = (length: number) => bytes.subarray(offset, (offset += length));
    // Copied, as a typed array must be aligned.
    const numbers = (length: number) => new Uint32Array(new Uint8Array(take(length * 4)).buffer);
    this.ids = header.ids;
    this.sorts = header.sorts;
    this.notes = new Map(header.notes);
    this.causes = new Map(header.causes);
    this.#digests = take(count * DIGEST_LENGTH).toString("latin1");
    this.edgeStarts = numbers(count + 1);
    this.#valueStarts = numbers(count + 1);
    this.edges = numbers(header.edges);
    this.#values = bytes.subarray(offset);
  }

  positionOf(id: Id): number | undefined {
    if (!this.#positions) {
      const positions = (this.#positions = new Map());
      for (let position = 0; position < this.ids.length; position++) positions.set(this.ids[position], position);
    }
    return this.#positions.get(id);
  }

  digestAt(index: number): string {
    return this.#digests.slice(index * DIGEST_LENGTH, (index + 1) * DIGEST_LENGTH);
  }

  /** Of a value, in bytes. It is 0 for a node that a patch names only because others read it. */
  sizeAt(index: number): number {
    return this.#valueStarts[index + 1]! - this.#valueStarts[index]!;
  }

  copyValueAt(index: number, target: Buffer, at: number): number {
    return this.#values.copy(target, at, this.#valueStarts[index], this.#valueStarts[index + 1]);
  }

  valueAt(index: number): unknown {
    return JSON.parse(this.#values.toString("utf8", this.#valueStarts[index], this.#valueStarts[index + 1]));
  }
}

/** Whatever `nodes` have read must be among them or among `named`, of which the pack keeps only the ids and digests. */
export function packOf(nodes: readonly Node[], named: readonly Node[] = []): Buffer {
  const all = named.concat(nodes);
  const sorts = all.map((node) => node.kind.sort[0]).join("");
  const header: Omit<Header, "edges"> = { ids: all.map((node) => node.id), sorts, notes: [], causes: [] };
  let edgeCount = 0;
  all.forEach((node, position) => {
    node.position = position;
  });
  for (const { trace, index } of nodes) edgeCount += trace.firstEdgeOf(index + 1) - trace.firstEdgeOf(index);

  const tables = new Uint32Array(2 * (all.length + 1) + edgeCount);
  const [valueStarts, edges] = [tables.subarray(all.length + 1), tables.subarray(2 * (all.length + 1))];
  let edgeEnd = 0;
  let mostValueBytes = 0;
  for (const node of nodes) {
    const { trace, index, position } = node;
    for (let edge = trace.firstEdgeOf(index), end = trace.firstEdgeOf(index + 1); edge < end; edge++)
      edges[edgeEnd++] = trace.nodeAt(trace.endOf(edge)).position;
    tables[position + 1] = edgeEnd;
    mostValueBytes += trace.pack?.sizeAt(index) ?? MOST_BYTES_PER_UNIT * node.json.length;
    if (node.notes !== "") header.notes.push([position, node.notes]);
    if (node.cause !== "") header.causes.push([position, node.cause]);
  }

  const json = JSON.stringify({ ...header, edges: edgeCount });
  const digestsAt = 4 + Buffer.byteLength(json);
  const tablesAt = digestsAt + all.length * DIGEST_LENGTH;
  const valuesAt = tablesAt + tables.byteLength;
  // The system gives no memory to the part that is never written.
  const bytes = Buffer.allocUnsafeSlow(valuesAt + mostValueBytes);
  const length = valuesAt + writeValues(nodes, bytes.subarray(valuesAt), valueStarts);
  bytes.writeUInt32LE(bytes.write(json, 4));
  bytes.write(all.map((node) => node.digest).join(""), digestsAt, "latin1");
  bytes.set(new Uint8Array(tables.buffer), tablesAt);
  return bytes.subarray(0, length);
}

/** Notes in `starts` where each value lies, and returns the length of them all. */
function writeValues(nodes: readonly Node[], values: Buffer, starts: Uint32Array): number {
  let end = 0;
  for (const { trace, index, json, position } of nodes) {
    end += trace.pack ? trace.pack.copyValueAt(index, values, end) : values.write(json, end);
    starts[position + 1] = end;
  }
  return end;
}
