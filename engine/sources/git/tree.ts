// The files taken from one commit for one request. The digest of their packed form is the one in the lockfile,
// so a change to this format, or to what is taken, needs a new lockfile version.

export interface TreeEntry {
  /** A link is one that leads nowhere. Submodules and Git LFS files are `other`. Neither has content. */
  readonly kind: "file" | "executable" | "link" | "other";
  readonly bytes: Buffer;
}

/** By path from the top of the repository. */
export type Tree = ReadonlyMap<string, TreeEntry>;

const HEADER = /^(file|executable|link|other) (\d+) (.+)$/s;

export function packTree(tree: Tree): Buffer {
  const entries = [...tree].sort(([a], [b]) => (a < b ? -1 : 1));
  return Buffer.concat(
    entries.flatMap(([path, { kind, bytes }]) => [Buffer.from(`${kind} ${bytes.length} ${path}\n`), bytes]),
  );
}

/** Undefined unless it is well formed and every path is safe. */
export function unpackTree(packed: Buffer): Tree | undefined {
  const tree = new Map<string, TreeEntry>();
  for (let offset = 0; offset < packed.length; ) {
    const start = packed.indexOf("\n", offset) + 1;
    const [, kind, size, path] = HEADER.exec(packed.toString("utf8", offset, start - 1)) ?? [];
    offset = start + Number(size);
    if (path === undefined || !isSafePath(path) || offset > packed.length) return undefined;
    tree.set(path, { kind: kind as TreeEntry["kind"], bytes: packed.subarray(start, offset) });
  }
  return tree;
}

/** Git's own checks on names run at checkout, which never happens here. */
export function isSafePath(path: string): boolean {
  return !/[\\\p{Cc}]|(?:^|\/)(?:\.git|git~1|)[. ]*(?:\/|$)/iu.test(path);
}
