/** A file that we share with its other authors. Both functions throw an Error that says why a file is unreadable. */
export interface SharedFormat {
  /** Each part's text by id, exactly as it was given to `write` unless someone has edited it. */
  read(file: string): Map<string, string>;
  /** Sets parts, or removes those that are undefined, and keeps all else. Undefined if nothing at all is left. */
  write(file: string | undefined, parts: ReadonlyMap<string, string | undefined>): string | undefined;
}
