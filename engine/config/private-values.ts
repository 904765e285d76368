// The local override, and an import that git ignores, are where people put their tokens.
import { hasCredentials } from "../support/credentials.ts";
import type { SkillEntry } from "./model.ts";
import { hasTokenInLine, hasTokenInUrlPath, isTokenArgument } from "./token-shapes.ts";

type Path = readonly string[];

/** As Claude Code names them, and as the tools do whose own keys `overrides` takes. */
const HOLDS_SECRETS = /^(?:env|environment|(?:http_)?headers)$/;
// A bare $NAME is not among these: few tools expand it, and a password can look like that.
const REFERENCE = /\$\{\{[^}]*\}\}|\$?\{env:\w+\}|\$\{\w+(?::-)?\}/g;

/** Keys whose text is a command line, or a part of one. */
const IS_COMMAND = /^(?:command|args)$/;
/** A flag, variable or header that is named like a secret, as in `--api-key x`, `TOKEN=x` and `Authorization: x`. */
const NAMED_SECRET =
  /(?:token|secret|passw(?:or)?d|(?:api|access|private|license)[-_]?key|[-_]key|authorization|credentials?)(?:[=:]\s*|(?<=(?:^|\s)-[\w-]{1,60})\s+)["']?((?:(?:bearer|basic) )?[^\s"']+)/gi;

const holdsCredentials = (text: string) => text.includes("://") && hasCredentials(text);

function isLiteral(value: string): boolean {
  return /[\p{L}\p{N}]/u.test(value.replace(REFERENCE, "").replace(/^(?:bearer|basic|token) /i, ""));
}

/** A shell expands `$NAME` and `$(…)`, and a flag or a path is not the secret itself. */
const passesSecret = (line: string, from: number) =>
  [...line.matchAll(NAMED_SECRET)].some(
    ({ index, 0: { length }, 1: given = "" }) =>
      index + length > from && isLiteral(given) && !/^(?:bearer |basic )?(?:[$`-]|[.~]*\/)/i.test(given),
  );

/** Each value that may be a secret, with its place in the settings. `before` is the item before it in a list. */
function secretsIn(value: unknown, path: Path = [], before: unknown = ""): { path: Path; value: string }[] {
  if (typeof value === "object" && value !== null) {
    return Object.entries(value).flatMap(([key, each], index) =>
      secretsIn(each, [...path, key], Array.isArray(value) ? value[index - 1] : undefined),
    );
  }
  if (typeof value !== "string" && typeof value !== "number") return [];
  const text = String(value);
  const flag = typeof before === "string" && before.startsWith("-") ? `${before} ` : "";
  const literal = text.replace(REFERENCE, "");
  const isCommand = path.slice(-2).some((key) => IS_COMMAND.test(key));
  const hasToken = () => {
    const unexpanded = literal.replace(/\$\w+/g, "");
    if (hasTokenInUrlPath(unexpanded)) return true;
    return path.at(-2) === "args" ? isTokenArgument(unexpanded, flag !== "") : isCommand && hasTokenInLine(unexpanded);
  };
  const isSecret =
    (isCommand && passesSecret(flag + text, flag.length)) ||
    hasToken() ||
    HOLDS_SECRETS.test(path.at(-2) ?? "") ||
    holdsCredentials(literal.replace(/:?(?<=\/\/:?)@|:(?=@)/, ""));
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
