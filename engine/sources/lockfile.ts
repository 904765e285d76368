import type { Digest } from "../../cache/digest.ts";
import { isMap } from "../support/collections.ts";
import { atKey, error, type Finding, type Origin } from "../support/diagnostic.ts";
import { LOCKFILE_NAME } from "../support/names.ts";
import { parseYaml } from "../yaml/parse-yaml.ts";
import { entriesOf } from "../yaml/values.ts";
import { parseGitSource, readingsOf, repositoryName } from "./git/address.ts";
import { type GitRequest, requestFor, sourceOf } from "./git/request.ts";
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

export function parseLock(text: string): { readonly lock: Lock } | { readonly damage: Finding } {
  const damage = (at: Finding["at"], what: string, help = REPAIR) => ({
    damage: error(at, { code: "invalid-lockfile", message: `${LOCKFILE_NAME} ${what}`, help }),
  });
  const conflict = text.split("\n").findIndex((line) => /^(?:<{7}|={7}|>{7})/.test(line));
  if (conflict >= 0) {
    const help = "Keep one pin for each source, remove the markers and build again.";
    return damage({ file: LOCKFILE_NAME, line: conflict + 1, column: 1 }, "has a merge conflict", help);
  }
  // JSON is YAML. Unlike JSON.parse, this places every fault, and notices a key that a merge has left twice.
  const { value, findings } = parseYaml(text, LOCKFILE_NAME);
  if (findings[0])
    return damage(findings[0].at, `cannot be parsed: ${findings[0].message.replace(/^Invalid YAML: /, "")}`);
  const root = entriesOf(value);
  const [version, sources] = [root.get("version"), root.get("sources")];
  if (typeof version === "number" && version > VERSION) {
    const what = `has format version ${version}, and this Skillkiln reads version ${VERSION}`;
    return damage(originOf("version"), what, "Upgrade Skillkiln.");
  }
  if (version !== VERSION) return damage(originOf("version"), 'has no valid "version"');
  if (!isMap(sources)) return damage(originOf("sources"), 'has no valid "sources"');

  const lock = new Map<string, LockEntry>();
  for (const [request, entry] of entriesOf(sources)) {
    const fields = entriesOf(entry);
    const [invalid] = Object.entries(FIELDS).find(([name, isValid]) => !isValid(fields.get(name))) ?? [];
    if (invalid) return damage(originOf("sources", request, invalid), `has a pin with no valid "${invalid}"`);
    const pin = entry as LockEntry;
    lock.set(request, { ...pin, digest: pin.digest.slice(DIGEST_PREFIX.length) as Digest });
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

/** A source's own pin, or else that of another way to write it, so that tidying a URL moves nothing. */
export function pinOf(lock: Lock, source: GitRequest): Pin | undefined {
  return lock.get(source.request) ?? [...lock].find(([request, pin]) => isSameSource(source, request, pin))?.[1];
}

function isSameSource(source: GitRequest, request: string, pin: Pin): boolean {
  const ref = readingsOf(source).find(({ path }) => path === pin.path)?.ref;
  if (ref === undefined) return false;
  const other = parseGitSource(sourceOf(request));
  return (
    !("problem" in other) &&
    requestFor(other, source.isImport) === request &&
    repositoryName(other.url) === repositoryName(source.url) &&
    readingsOf(other).some((reading) => reading.ref === ref && reading.path === pin.path)
  );
}

export function originOfPin(request: string): Origin {
  return atKey(originOf("sources", request));
}

function originOf(...path: string[]): Origin {
  return { file: LOCKFILE_NAME, path };
}
