import type { Support } from "./notes.ts";
import { SKILL_PLACEHOLDER } from "./path-mentions.ts";
import { isCalledTemplate, isWrittenByProse } from "./prose-writes.ts";
import { isWrittenByCommand } from "./shell-writes.ts";

/** A support file, or a folder of them, that the text names. */
export interface Mention {
  /** The range of what leads to the skill's folder, such as `./` or `{baseDir}/`. It may be empty. */
  readonly start: number;
  readonly end: number;
  /** The words could also mean something else, such as the project's own `README.md`. */
  readonly doubtful: boolean;
  /** The file that it names, if nothing before the path says that it is the skill's. */
  readonly file?: string;
}

/** The placeholders that a tool expands in a skill, and would leave as they are in an agent. */
export const EXPANDED = /(?:\$\{?|\$env:|%)CLAUDE_SKILL_DIR\b(?::-[^\s}]{0,80})?[}%]?|\{baseDir\}/;

/** What stands before a path in a drawn tree, a Windows path or a URL's query. */
const NOT_A_READ = /(?:── |[|`+]-- |\\|[?&]\w+=)$/;

/** Names that most projects have too. */
const PROJECT_FILE =
  /^(?:(?:readme|licen[cs]e|changelog|contributing|security|notice|agents|claude|gemini|todo)(?:\.\w+)?|(?:package|package-lock|tsconfig|composer)\.json|requirements\.txt|(?:pyproject|cargo)\.toml|go\.mod|pom\.xml|(?:docker-)?compose\.ya?ml|makefile|dockerfile|gemfile|\.[^/]+)$/i;

/** A run of path characters and placeholders. Scripts written without spaces end a word, unless a file's name has them. */
const WORD =
  /(?:[\w./~+%\u00c0-\u024f-]|\$\{\w+(?::-[^\s}]{0,80})?\}|\{\{ [\w-]+ \}\}|\{\{?[\w-]+\}\}?|\$env:|<[\w -]{1,30}>(?=\/)|\$(?=\w)|:(?=\/\/))+/g;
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
      if (!this.#unusual.get(first)?.push(file)) this.#unusual.set(first, [file]);
    }
  }

  has(path: string): boolean {
    return this.files.has(path) || this.folders.has(path.replace(/\/$/, ""));
  }

  /** In order. */
  mentionsIn(text: string): Mention[] {
    const found: Mention[] = [];
    for (const { index, 0: word } of text.matchAll(WORD)) {
      if (!/[./${<%]/.test(word) && !this.#unusual.has(word)) continue;
      const emphasis = /^_+(?=[^_].*_\.?$)/.exec(word)?.[0].length ?? 0;
      const mention =
        this.#read(text, index, word) ??
        (emphasis > 0 && this.#read(text, index + emphasis, withoutFullStop(word).slice(emphasis, -emphasis)));
      if (mention) found.push(mention);
    }
    // Names that start in a script without spaces have no word of their own.
    const led = new Set(found.map(({ end }) => end));
    for (const file of this.#unusual.get("") ?? []) {
      for (let at = text.indexOf(file); at !== -1; at = text.indexOf(file, at + file.length)) {
        if (!led.has(at) && !/[\w/-]/.test(text.charAt(at - 1)))
          found.push({ start: at, end: at, file, doubtful: isWrittenByCommand(text, at, at + file.length) });
        led.add(at);
      }
    }
    return withWrittenInDoubt(text, found).sort((a, b) => a.start - b.start);
  }

  #read(text: string, start: number, word: string): Mention | undefined {
    const lead = this.#leadOf(word);
    const end = start + lead.length;
    const rest = word.slice(lead.length);
    const path = this.#unusual.get(rest)?.find((file) => text.startsWith(file, end)) ?? withoutFullStop(rest);
    if (EXPANDED.test(lead)) {
      const isPattern = /[${<]/.test(path) || /[*?<[]/.test(text.charAt(start + word.length));
      return { start, end, doubtful: path !== "" && !isPattern && !this.has(path) };
    }
    if (lead !== "" && lead !== "./") {
      // A made-up placeholder may also stand for a skill that this one creates, unless it leads to a file of this one.
      const file = lead.endsWith("/") ? path : /^["']\/([\w./-]+)/.exec(text.slice(end, end + 300))?.[1];
      return { start, end, doubtful: !this.files.has(file ?? "") };
    }
    const nested = path.slice(0, -1).includes("/");
    if (this.has(path)) {
      const named = this.files.has(path) && !PROJECT_FILE.test(path) && (lead !== "" || path.includes("."));
      const doubtful =
        !(nested || named) ||
        NOT_A_READ.test(text.slice(Math.max(0, start - 24), start)) ||
        isWrittenByCommand(text, start, end + path.length);
      return { start, end, doubtful, file: this.files.has(path) ? path : undefined };
    }
    const related = this.#baseNames.has(path) || (nested && this.folders.has(path.slice(0, path.indexOf("/"))));
    return related ? { start, end, doubtful: true } : undefined;
  }

  /** The start of a word that stands for the skill's folder. */
  #leadOf(word: string): string {
    const slash = word.indexOf("/");
    const first = slash === -1 ? withoutFullStop(word) : word.slice(0, slash);
    if (SKILL_PLACEHOLDER.test(first)) return slash === -1 ? first : `${first}/`;
    if (slash === -1 || word.includes("://")) return "";
    const own = `/${this.#folderName}/`;
    if (first === this.#folderName && !this.folders.has(first)) return `${first}/`;
    const at = word.indexOf(own);
    const installed = at !== -1 && /(?:^|\/)skills(?:\/|$)|^\.\.$|^\$\{?\w*SKILLS/.test(word.slice(0, at));
    if (installed && this.files.has(withoutFullStop(word.slice(at + own.length))))
      return word.slice(0, at + own.length);
    return first === "." ? "./" : "";
  }
}

/** Once the agent is told to write a file, that name means the agent's file wherever it is not called a template. */
function withWrittenInDoubt(text: string, mentions: readonly Mention[]): Mention[] {
  const writes = new Set(
    mentions.filter(({ start, end, file }) => file && isWrittenByProse(text, start, end + file.length)),
  );
  const written = new Set(Array.from(writes, ({ file }) => file));
  return mentions.map((mention) => {
    const { start, end, file } = mention;
    if (file === undefined || !written.has(file)) return mention;
    return writes.has(mention) || !isCalledTemplate(text, start, end + file.length)
      ? { ...mention, doubtful: true }
      : mention;
  });
}

export function withoutFullStop(word: string): string {
  let end = word.length;
  while (word[end - 1] === ".") end--;
  return word.slice(0, end);
}
