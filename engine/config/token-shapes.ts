// A token that has no name beside it can be told only by its shape. Tokens have no one shape, but the names of
// programs, packages and routes do. So where only such a name is expected, all else counts as a token.

const WORD = /^(?:[A-Z]?[a-z]+(?:[A-Z][a-z]{2,})*|v?\d{1,5}|[a-z]\d{1,2}[a-z]?)$/;
/** As in `context7-mcp`. By itself, such a word is as likely a password. */
const WORD_WITH_DIGIT = /^[a-z]+\d{1,2}[a-z]{0,5}$/;
const LONGEST_WORD = 24;

const FILE_NAME = /^[^:]*\.[a-z]{1,4}$/;
const PATH = /^(?:[.~]*|[A-Z]:)[/\\]/;
/** A commit or an image's digest, which pins a version. */
const PIN = /[@#](?:sha256:)?[\da-f]{7,64}\b/g;
const URL_PATH = /:\/\/[^\s/"']*(\/[^\s"'?]*)?/g;

function isName(text: string): boolean {
  const words = text.match(/[A-Za-z\d]+/g) ?? [];
  const isWord = (word: string) => WORD.test(word) || (words.length > 1 && WORD_WITH_DIGIT.test(word));
  return FILE_NAME.test(text) || words.every((word) => word.length <= LONGEST_WORD && isWord(word));
}

export function hasTokenInUrlPath(text: string): boolean {
  return [...text.replace(PIN, "").matchAll(URL_PATH)].some(([, path = ""]) => !path.split("/").every(isName));
}

/** For one item of `args`. After a flag, capitals are a constant or a variable's name, as in `-e LOG_LEVEL`. */
export function isTokenArgument(argument: string, followsFlag: boolean): boolean {
  const value = argument.replace(PIN, "").replace(/^-*\w[\w-]*=(?=[^=])|^-[\w-]+$/, "");
  if (/\s|:\/\//.test(value)) return hasTokenInLine(value);
  if ((followsFlag || value !== argument) && /^[A-Z_]+$/.test(value)) return false;
  return !PATH.test(value) && !isName(value);
}

/** A command line can hold any text, so only a long run of both letters and digits counts there. */
export function hasTokenInLine(line: string): boolean {
  const words = line
    .replace(PIN, "")
    .replace(URL_PATH, "")
    .split(/[\s"'=]+/);
  const isRandom = (run: string) => /\d\D+\d/.test(run);
  return words.some((word) => !PATH.test(word) && !isName(word) && word.match(/[A-Za-z\d]{16,}/g)?.some(isRandom));
}
