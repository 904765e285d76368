import type { Support } from "./notes.ts";

/** A support file, or a folder of them, that the text names. */
export interface Mention {
  /** The range of what leads to the skill's folder, such as `./` or `{baseDir}/`. It may be empty. */
  readonly start: number;
  readonly end: number;
  /** The words could also mean something else, such as the project's own `README.md`. */
  readonly doubtful: boolean;
}

/** The placeholders that tools expand, and the forms that authors make up for the same purpose. */
const PLACEHOLDER =
  /^(?:\$\{?|\{\{?|<|%)(?:(?:claude|this|current)[_ -])?(?:skill[_ -]?(?:base[_ -]?)?(?:dir(?:ectory)?|root|path|folder|home)|path[_ -]to[_ -](?:this[_ -])?skill|baseDir)(?:\}\}?|>|%)?$/i;

/** Names that most projects have too. */
const PROJECT_FILE =
  /^(?:(?:readme|licen[cs]e|changelog|contributing|security|notice|agents|claude|gemini|todo)(?:\.\w+)?|(?:package|package-lock|tsconfig|composer)\.json|requirements\.txt|(?:pyproject|cargo)\.toml|go\.mod|pom\.xml|(?:docker-)?compose\.ya?ml|makefile|dockerfile|gemfile)$/i;

/** A run of path characters and placeholders. Scripts written without spaces end a word, unless a file's name has them. */
const WORD =
  /(?:[\w./~+%\u00c0-\u024f-]|\$\{\w+(?::-[^\s}]{0,80})?\}|\{\{?[\w-]+\}\}?|<[\w -]{1,30}>(?=\/)|\$(?=\w)|:(?=\/\/))+/g;
const PLAIN_PATH = /^[\w./~+%\u00c0-\u024f-]+$/;

/** The files of a skill, and the folders that they are in. */
export class SupportIndex {
  readonly files: ReadonlySet<string>;
  readonly folders = new Set<string>();
  readonly #baseNames = new Set<string>();
  /** Paths that are more than one word, by their first word. */
  readonly #unusual = new Map<string, string[]>();
  readonly #folderName: string;

  constructor({ files, folderName }: Support) {
    this.files = new Set(files);
    this.#folderName = folderName;
    for (const file of files) {
      for (let slash = file.indexOf("/"); slash !== -1; slash = file.indexOf("/", slash + 1)) {
        this.folders.add(file.slice(0, slash));
      }
      if (file.includes(".")) this.#baseNames.add(file.slice(file.lastIndexOf("/") + 1));
      if (PLAIN_PATH.test(file)) continue;
      const first = /^[\w./~+%\u00c0-\u024f-]*/.exec(file)![0];
      this.#unusual.set(first, [...(this.#unusual.get(first) ?? []), file]);
    }
  }

  has(path: string): boolean {
    return this.files.has(path) || this.folders.has(path.replace(/\/$/, ""));
  }

  /** In order. */
  mentionsIn(text: string): Mention[] {
    const found: Mention[] = [];
    for (const { index, 0: word } of text.matchAll(WORD)) {
      if (!/[./${<]/.test(word) && !this.#unusual.has(word)) continue;
      const mention = this.#read(text, index, word);
      if (mention) found.push(mention);
    }
    for (const file of this.#unusual.get("") ?? []) {
      for (let at = text.indexOf(file); at !== -1; at = text.indexOf(file, at + file.length)) {
        if (!/[\p{L}\p{N}/]/u.test(text.charAt(at - 1))) found.push({ start: at, end: at, doubtful: false });
      }
    }
    return found.sort((a, b) => a.start - b.start);
  }

  #read(text: string, start: number, word: string): Mention | undefined {
    const lead = this.#leadOf(word);
    const end = start + lead.length;
    const rest = word.slice(lead.length);
    const path = this.#unusual.get(rest)?.find((file) => text.startsWith(file, end)) ?? withoutFullStop(rest);
    if (lead.length > 2) {
      if (lead.endsWith("/")) return path === "" || this.has(path) ? { start, end, doubtful: false } : undefined;
      // A shell variable that the skill assigns itself is still needed where it stands alone.
      return { start, end, doubtful: !/CLAUDE_SKILL_DIR|^\{baseDir/.test(lead) };
    }
    const nested = path.slice(0, -1).includes("/");
    if (this.has(path)) {
      const named = this.files.has(path) && !PROJECT_FILE.test(path) && (lead !== "" || path.includes("."));
      const inTree = /(?:──|[|`+]--) $/.test(text.slice(Math.max(0, start - 4), start));
      return { start, end, doubtful: inTree || text[start - 1] === "\\" || !(nested || named) };
    }
    const related = this.#baseNames.has(path) || (nested && this.folders.has(path.slice(0, path.indexOf("/"))));
    return related ? { start, end, doubtful: true } : undefined;
  }

  /** The start of a word that stands for the skill's folder. */
  #leadOf(word: string): string {
    const slash = word.indexOf("/");
    const first = slash === -1 ? withoutFullStop(word) : word.slice(0, slash);
    if (PLACEHOLDER.test(first)) return slash === -1 ? first : `${first}/`;
    if (slash === -1 || word.includes("://")) return "";
    const own = `/${this.#folderName}/`;
    const at = word.indexOf(own);
    const installed = at !== -1 && /(?:^|\/)skills(?:\/|$)|^\.\.$|^\$\{?\w*SKILLS/.test(word.slice(0, at));
    if (installed && this.files.has(withoutFullStop(word.slice(at + own.length))))
      return word.slice(0, at + own.length);
    return first === "." ? "./" : "";
  }
}

export function withoutFullStop(word: string): string {
  let end = word.length;
  while (word[end - 1] === ".") end--;
  return word.slice(0, end);
}
