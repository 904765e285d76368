import { findNodeAtLocation, getNodeValue, type Node, type ParseError, parseTree } from "jsonc-parser";
import type { Digest } from "../../cache/digest.ts";
import { LOCKFILE_NAME } from "../config/names.ts";
import { error, type Finding, type Position } from "../diagnostic.ts";
import type { Pin } from "./git/tree-cache.ts";

export interface LockEntry extends Pin {
  /** The configs that use it. Several can share a folder, and so a lockfile. */
  readonly configs: readonly string[];
}

/** By request. */
export type Lock = ReadonlyMap<string, LockEntry>;

const VERSION = 1;
const DIGEST_PREFIX = "sha256:";
const REPAIR = "Restore it from version control. Or delete it, and the next build pins every source anew.";
const FIELDS: Record<keyof LockEntry, (value: unknown) => boolean> = {
  commit: (value) => typeof value === "string" && /^[0-9a-f]{40}$/.test(value),
  path: (value) => typeof value === "string",
  digest: (value) => typeof value === "string" && /^sha256:[0-9a-f]{64}$/.test(value),
  configs: (value) => Array.isArray(value) && value.every((name) => typeof name === "string"),
};

export function parseLock(saved: string): { readonly lock: Lock } | { readonly damage: Finding } {
  const text = saved.replace(/^\uFEFF/, "");
  const damage = (offset: number, what: string, help = REPAIR) => ({
    damage: error(positionAt(text, offset), { code: "invalid-lockfile", message: `${LOCKFILE_NAME} ${what}`, help }),
  });
  const conflict = text.search(/^(?:<{7}|={7}|>{7})/m);
  if (conflict >= 0) {
    return damage(
      conflict,
      "has a merge conflict",
      "Keep one pin for each source, remove the markers and build again.",
    );
  }
  const errors: ParseError[] = [];
  const root = parseJson(text, errors);
  if (!root || errors[0]) return damage(errors[0]?.offset ?? 0, "is not valid JSON");
  const version = findNodeAtLocation(root, ["version"]);
  if (version?.type === "number" && version.value > VERSION) {
    const what = `has format version ${version.value}, and this Skillkiln reads version ${VERSION}`;
    return damage(version.offset, what, "Upgrade Skillkiln.");
  }
  const sources = findNodeAtLocation(root, ["sources"]);
  if (version?.value !== VERSION) return damage(version?.offset ?? 0, 'has no valid "version"');
  if (sources?.type !== "object") return damage(sources?.offset ?? 0, 'has no valid "sources"');

  const lock = new Map<string, LockEntry>();
  for (const property of sources.children ?? []) {
    const [key, value] = property.children as [Node, Node];
    if (lock.has(key.value)) return damage(key.offset, "pins this source twice", "Remove one of the two pins.");
    for (const [name, isValid] of Object.entries(FIELDS)) {
      const field = findNodeAtLocation(value, [name]);
      if (!field || !isValid(getNodeValue(field)))
        return damage((field ?? key).offset, `has a pin with no valid "${name}"`);
    }
    const entry = getNodeValue(value) as LockEntry;
    lock.set(key.value, { ...entry, digest: entry.digest.slice(DIGEST_PREFIX.length) as Digest });
  }
  return { lock };
}

export function formatLock(lock: Lock): string {
  const sources = [...lock]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([request, { commit, path, digest, configs }]) => [
      request,
      { commit, path, digest: DIGEST_PREFIX + digest, configs: configs.toSorted() },
    ]);
  return `${JSON.stringify({ version: VERSION, sources: Object.fromEntries(sources) }, null, 2)}\n`;
}

export function positionOfPin(text: string, request: string): Position {
  return positionAt(text, Math.max(0, text.indexOf(JSON.stringify(request))));
}

function parseJson(text: string, errors: ParseError[]): Node | undefined {
  try {
    // A trailing comma is what a merge by hand tends to leave.
    return parseTree(text, errors, { allowTrailingComma: true });
  } catch {
    // Nesting so deep that it exhausts the stack.
    return undefined;
  }
}

function positionAt(text: string, offset: number): Position {
  const lines = text.slice(0, offset).split("\n");
  return { file: LOCKFILE_NAME, line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
}
