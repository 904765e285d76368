// A pack is a whole graph in one buffer: one cache entry per node would cost more than computing the node.

const DIGEST_LENGTH = 64;

/** One node as a pack stores it. */
export interface PackEntry {
  readonly id: string;
  readonly digest: string;
  /** Positions in the same pack, in the order in which they were read. */
  readonly dependencies: ArrayLike<number>;
  /** JSON, or the place in another pack that has it. */
  readonly value: string | { readonly pack: Pack; readonly index: number };
  /** JSON, or "" for none. */
  readonly notes: string;
  readonly cause: string;
}

interface Header {
  readonly ids: string[];
  readonly notes: [index: number, json: string][];
  readonly causes: [index: number, cause: string][];
  readonly edges: number;
}

/** Layout: the header's length, the header, then digests, edge offsets, value offsets, edges and values. */
export class Pack {
  readonly ids: readonly string[];
  readonly notes: ReadonlyMap<number, string>;
  readonly causes: ReadonlyMap<number, string>;
  readonly #digests: string;
  readonly #edgeStarts: Uint32Array;
  readonly #valueStarts: Uint32Array;
  readonly #edges: Uint32Array;
  readonly #values: Buffer;
  #positions: Map<string, number> | undefined;

  /** The bytes must come from `encode`: stores check that before they hand any over. */
  constructor(bytes: Buffer) {
    let offset = 4 + bytes.readUInt32LE(0);
    const header = JSON.parse(bytes.toString("utf8", 4, offset)) as Header;
    const count = header.ids.length;
    const take = (length: number) => bytes.subarray(offset, (offset += length));
    // Copied, as a typed array must be aligned.
    const numbers = (length: number) => new Uint32Array(new Uint8Array(take(length * 4)).buffer);
    this.ids = header.ids;
    this.notes = new Map(header.notes);
    this.causes = new Map(header.causes);
    this.#digests = take(count * DIGEST_LENGTH).toString("latin1");
    this.#edgeStarts = numbers(count + 1);
    this.#valueStarts = numbers(count + 1);
    this.#edges = numbers(header.edges);
    this.#values = bytes.subarray(offset);
  }

  positionOf(id: string): number | undefined {
    this.#positions ??= new Map(this.ids.map((each, index) => [each, index]));
    return this.#positions.get(id);
  }

  digestAt(index: number): string {
    return this.#digests.slice(index * DIGEST_LENGTH, (index + 1) * DIGEST_LENGTH);
  }

  dependenciesAt(index: number): Uint32Array {
    return this.#edges.subarray(this.#edgeStarts[index], this.#edgeStarts[index + 1]);
  }

  valueAt(index: number): unknown {
    return JSON.parse(this.#values.toString("utf8", this.#valueStarts[index], this.#valueStarts[index + 1]));
  }

  static encode(entries: readonly PackEntry[]): Buffer {
    const edgeStarts = new Uint32Array(entries.length + 1);
    const valueStarts = new Uint32Array(entries.length + 1);
    const header = { ids: [] as string[], notes: [] as Header["notes"], causes: [] as Header["causes"], edges: 0 };
    let digests = "";
    let valueBytes = 0;
    entries.forEach(({ id, digest, dependencies, value, notes, cause }, index) => {
      header.ids.push(id);
      if (notes) header.notes.push([index, notes]);
      if (cause) header.causes.push([index, cause]);
      digests += digest;
      header.edges += dependencies.length;
      valueBytes +=
        typeof value === "string"
          ? Buffer.byteLength(value)
          : (value.pack.#valueStarts[value.index + 1] as number) - (value.pack.#valueStarts[value.index] as number);
      edgeStarts[index + 1] = header.edges;
      valueStarts[index + 1] = valueBytes;
    });

    const edges = new Uint32Array(header.edges);
    const values = Buffer.allocUnsafe(valueBytes);
    entries.forEach(({ dependencies, value }, index) => {
      edges.set(dependencies, edgeStarts[index]);
      const start = valueStarts[index] as number;
      if (typeof value === "string") return void values.write(value, start);
      const from = value.pack.#valueStarts;
      value.pack.#values.copy(values, start, from[value.index], from[value.index + 1]);
    });

    const json = Buffer.from(JSON.stringify(header));
    const length = Buffer.alloc(4);
    length.writeUInt32LE(json.length);
    const tables = [edgeStarts, valueStarts, edges].map(({ buffer }) => new Uint8Array(buffer));
    return Buffer.concat([length, json, Buffer.from(digests, "latin1"), ...tables, values]);
  }
}
