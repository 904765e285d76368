// The local override, and an import that git ignores, are where people put their tokens.
import { hasCredentials } from "../support/credentials.ts";
import type { SkillEntry } from "./model.ts";
import {
  mayBePassword,
  mayHavePasswordInLine,
  mayHavePasswordInUrlPath,
  NAMED_LIKE_A_SECRET,
} from "./possible-passwords.ts";

type Path = readonly string[];

/** As Claude Code names them, and as the tools do whose own keys `overrides` takes. */
const HOLDS_SECRETS = /^(?:env|environment|(?:http_)?headers)$/;
// A bare $NAME is not among these: few tools expand it, and a password can look like that.
const REFERENCE = /\$\{\{[^}]*\}\}|\$?\{env:\w+\}|\$\{\w+(?::-)?\}/g;

/** What follows such a reference is a URL's path, and no file's. */
const START_OF_URL = /\$\{?\w*(?:URL|URI|BASE|HOST|ENDPOINT)\}?(?=\/)/gi;
/** A shell fills these in, so they hold no secret themselves. */
const EXPANDED = /\$\w+|\$\([^()]*\)/g;

const holdsCredentials = (text: string) => text.includes("://") && hasCredentials(text);

function isLiteral(value: string): boolean {
  return /[\p{L}\p{N}]/u.test(value.replace(REFERENCE, "").replace(/^(?:bearer|basic|token) /i, ""));
}

const unexpanded = (text: unknown) =>
  String(text).replace(START_OF_URL, "https://host").replace(REFERENCE, "").replace(EXPANDED, "");

/** Each value that may be a secret, with its place in the settings. `before` are the earlier words of its command. */
function secretsIn(value: unknown, path: Path = [], before: readonly unknown[] = []): { path: Path; value: string }[] {
  if (Array.isArray(value))
    return value.flatMap((each, index) =>
      secretsIn(each, [...path, `${index}`], [...before, ...value.slice(0, index)]),
    );
  if (typeof value === "object" && value !== null) {
    const { command = "" } = value as { command?: unknown };
    return Object.entries(value).flatMap(([key, each]) =>
      secretsIn(each, [...path, key], key === "args" ? [command] : []),
    );
  }
  if (typeof value !== "string" && typeof value !== "number") return [];
  const text = String(value);
  const [holder = "", key = ""] = [path.at(-2), path.at(-1)];
  const isWord = key === "args" || (/^(?:command|args)$/.test(holder) && /^\d+$/.test(key));
  const isSecret =
    (isWord && mayBePassword(unexpanded(text), before.map(unexpanded))) ||
    (key === "command" && mayHavePasswordInLine(unexpanded(text))) ||
    mayHavePasswordInUrlPath(unexpanded(text)) ||
    HOLDS_SECRETS.test(holder) ||
    NAMED_LIKE_A_SECRET.test(key) ||
    holdsCredentials(text.replace(REFERENCE, "").replace(/:?(?<=\/\/:?)@|:(?=@)/, ""));
  return isSecret && isLiteral(text) ? [{ path, value: text }] : [];
}

/** Marks the secrets of the agents from `privateFiles`. Such an agent repeats values of the shared one that it replaces, and those are no secret. */
export function withPrivateValues(
  entries: SkillEntry[],
  beforeOverride: Iterable<SkillEntry>,
  privateFiles: readonly string[],
): SkillEntry[] {
  if (privateFiles.length === 0) return entries;
  // An argument is the same wherever it stands in its list.
  const identityOf = ({ path, value }: { path: Path; value: string }) =>
    `${path.findLast((key) => !/^\d+$/.test(key))}=${value}`;
  const isPrivate = ({ at }: SkillEntry) => privateFiles.includes(at.file);
  const secretsOf = (entry: SkillEntry) => (entry.kind === "composed" ? secretsIn(entry.settings) : []);
  const known = new Set(
    [...beforeOverride].flatMap((entry) => (isPrivate(entry) ? [] : secretsOf(entry).map(identityOf))),
  );
  return entries.map((entry) => {
    const own = isPrivate(entry) ? secretsOf(entry).filter((secret) => !known.has(identityOf(secret))) : [];
    return own.length === 0 ? entry : { ...entry, privateValues: own.map(({ path }) => path) };
  });
}

/** A copy with another value at this place. */
export function withOtherValue<T>(settings: T, path: Path): T {
  const copy = structuredClone(settings);
  const holder = path.slice(0, -1).reduce((at, key) => at[key] as typeof at, copy as Record<string, unknown>);
  const key = path.at(-1) as string;
  const value = holder[key];
  holder[key] = typeof value === "number" ? value + 1 : `${value as string}x`;
  return copy;
}
