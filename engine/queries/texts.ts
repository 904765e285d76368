import { isDeepStrictEqual } from "node:util";
import type { Artifacts } from "../artifacts/index.ts";
import { NOBODY, type Recipient } from "../artifacts/kind.ts";
import type { Compiler, Query } from "../compile/compiler.ts";
import { textFieldOf } from "../markdown/document-types.ts";
import { memoized } from "../support/collections.ts";

/** A shipped skill, a command or a rule, for no tool in particular. */
export interface CompiledText {
  /** Such as `skills/pdf`, `commands/fix` or `rules/style`. */
  readonly id: string;
  readonly name: string;
  readonly description?: string;
  /** Its body, with its variables filled in. */
  readonly text: string;
  /** Its frontmatter, by the keys as they are written. Restrictions are among them. */
  readonly fields: Readonly<Record<string, unknown>>;
  /** The globs of a scoped rule. */
  readonly paths: readonly string[];
  /** A skill's other files: the `path` of each in its folder, and its `source`, relative to the root config. */
  readonly files: readonly { readonly path: string; readonly source: string }[];
}

export const TEXT_KINDS = ["skill", "command", "rule"] as const;

export function textIdsOf({ nodes }: Compiler): string[] {
  return TEXT_KINDS.flatMap((kind) =>
    nodes
      .loaderOf(kind)
      .names()
      .map((name) => `${kind}s/${name}`),
  );
}

const lastOf = memoized<Compiler, Map<string, CompiledText>>(() => new Map());

export function loadText(compiler: Compiler, id: string, recipient: Recipient): CompiledText {
  const [, kind = "", name = ""] = /^(\w+)s\/(.*)$/.exec(id) ?? [];
  const source = compiler.nodes.loaderOf(kind).load(name, recipient) as Artifacts[(typeof TEXT_KINDS)[number]];
  const version = source.versionFor(undefined);
  return {
    id,
    name,
    description: textFieldOf(version, "description"),
    text: `${("bodyFor" in source ? source.bodyFor(undefined) : version).body}\n`,
    fields: Object.fromEntries(version.fields.map(([, value, written]) => [written, value])),
    paths: "globs" in source ? source.globs : [],
    files: "files" in source ? source.files.map(({ path, source }) => ({ path, source })) : [],
  };
}

function compiled(compiler: Compiler, id: string): CompiledText {
  const text = loadText(compiler, id, NOBODY);
  const last = lastOf(compiler);
  if (!isDeepStrictEqual(last.get(id), text)) last.set(id, text);
  return last.get(id) as CompiledText;
}

/** Those with these ids that exist, or all. One that no edit has touched is the same object as before. */
export function texts(ids: readonly string[] | undefined): Query<CompiledText[]> {
  return (compiler) => {
    const wanted = ids && new Set(ids);
    if (!compiler.nodes.outline()) return undefined;
    return textIdsOf(compiler)
      .filter((id) => wanted?.has(id) ?? true)
      .map((id) => compiled(compiler, id));
  };
}
