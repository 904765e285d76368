/** A file in which short stand-ins have taken the places of some parts. They are read and written as the parts would be. */
export interface Abridged {
  readonly text: string;
  /** Of the parts that were taken out, by id. */
  readonly digests: ReadonlyMap<string, string>;
  /** Puts the parts back, wherever their stand-ins are left in an edit of `text`. */
  readonly restore: (edited: string) => Buffer;
}

/** A kind of file in which we own only some parts. Both functions throw an Error that says why a file is unreadable. */
export interface SharedFormat {
  /**
   * Each part's text by id, in the file's order, exactly as it was given to `write` unless someone has edited it.
   * A format whose parts carry no mark of ours looks only for `ids`.
   */
  read(file: string, ids?: Iterable<string>): Map<string, string>;
  /**
   * Sets parts, or removes those that are undefined, and keeps all else. Undefined if nothing at all is left.
   * A new part goes before the one that `successors` names for it, and otherwise last.
   */
  write(
    file: string | undefined,
    parts: ReadonlyMap<string, string | undefined>,
    successors?: ReadonlyMap<string, string>,
    emptyContainers?: readonly string[],
  ): string | undefined;
  /** Set where parts are large. It may take out any whose digest is among `known`. */
  readonly abridge?: (file: Buffer, known: ReadonlySet<string>) => Abridged | undefined;
  /** Set where a file has several lists and maps. Parts are in order only within their group. */
  readonly groupOf?: (id: string) => string;
  /**
   * Set where parts carry no mark of ours. It describes the empty containers that these new parts would go into.
   * Given those descriptions later, `write` keeps the containers, where it would remove one that it had made itself.
   */
  readonly emptyContainersFor?: (file: string, ids: Iterable<string>) => string[];
  /** Set where members are known by their values. It gives the text, by id, of each that resembles one of these. */
  readonly lookalikesOf?: (file: string, ids: readonly string[]) => Map<string, string>;
  /** Set for files of data. The text has no BOM. */
  readonly commentsIn?: (text: string) => string[];
}
