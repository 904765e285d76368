// Nothing tells a password of plain words from a name. So every word of a command or a URL may be one, unless its
// form or its place shows that it is something else.

const FLAG = /^(?:--[\w-]*|-[A-Za-z]{0,3})$/;
const PATH =
  /^(?:[.~]*|[A-Z]:)[/\\][^\s:;=?]*$|^\.+$|^[\w./-]+\.(?:[cm]?[jt]s|sh|py|rb|ps1|jsonc?|ya?ml|toml|md|txt|pem)$/;
/** The last two are what is left of a header that ends in a reference. */
const USUAL_VALUE = /^(?:\d{0,2}|true|false|stdio|http|sse|localhost(?::\d+)?|[\w-]+: ?(?:Bearer ?)?|Bearer)$/;
const URL_PATH = /:\/\/[^\s/"']*(\/[^\s"'?]*)?/g;
/** As in `;password=x`. One whose value was a reference is empty. */
const URL_PARAMETER = /=[^;&]|#./;
export const NAMED_LIKE_A_SECRET = /(?:token|secret|passw(?:or)?d|api[-_]?key)$/i;
const USUAL_ROUTE = /^(?:|mcp|sse|api|v\d+)$/;

/** What stands before the name of a package, an image or a task, as in `npx -y` and `docker run -i -e TOKEN`. */
const STARTS_BY_NAME =
  /^(?:npx|uvx|bunx|pipx|p?npm|yarn|bun|deno|uv|docker|podman|make|python3?)(?: (?:run|exec|dlx|tool|-[yqimt]+|--yes|--rm|(?:-e|--env) \S+))*$/;

export function mayHavePasswordInUrlPath(text: string): boolean {
  return [...text.matchAll(URL_PATH)].some(([, path = ""]) => !path.split("/").every((each) => USUAL_ROUTE.test(each)));
}

/** `before` are the earlier words of its command. The first of them, after any variables, is the program. */
export function mayBePassword(word: string, before: readonly string[]): boolean {
  const start = before.findIndex((each) => !/^\w+=/.test(each));
  const command = start === -1 ? [] : before.slice(start);
  if (FLAG.test(word)) return false;
  // A flag or a variable has an empty value where that was a reference.
  const [, name = command.at(-1), assigned] = /^(-*\w[\w-]*)=([^=].*|(?<=^(?:-.*|[A-Z_]+)=))$/s.exec(word) ?? [];
  if (assigned === undefined && (command.length === 0 || STARTS_BY_NAME.test(command.join(" "))))
    return word.startsWith("-");
  const value = assigned ?? word;
  if (name === "--port" || (/^(?:-e|--env)$/.test(name ?? "") && /^[A-Z_]+$/.test(value))) return false;
  if (NAMED_LIKE_A_SECRET.test(name ?? "") && /^-|^[A-Z_]+$/.test(name ?? "")) return value !== "";
  if (/\b(?:ba|z)?sh -\w*c$/.test(command.join(" "))) return mayHavePasswordInLine(value);
  if (/^\S+:\/\/\S*$/.test(value)) return URL_PARAMETER.test(value) || mayHavePasswordInUrlPath(value);
  return !PATH.test(value) && !USUAL_VALUE.test(value);
}

/** For a line that a shell reads. */
export function mayHavePasswordInLine(line: string): boolean {
  return line.split(/[;&|\n]/).some((command) => {
    const words = command
      .replace(/["']|\d?[<>]+/g, "")
      .trim()
      .split(/\s+/);
    return words.some((word, index) => mayBePassword(word, words.slice(0, index)));
  });
}
