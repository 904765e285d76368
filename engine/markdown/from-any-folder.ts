// A tool expands a placeholder such as `${CLAUDE_SKILL_DIR}` to a whole path, so a command with one runs in any folder.
// The path of a copy starts from the output root. In a command, it therefore gets a start that finds that root.
import { quotedAfter } from "../support/shell-quotes.ts";
import type { TextEdit } from "../support/text.ts";
import { codeIn } from "./code-spans.ts";
import { lineStart } from "./text.ts";

/** What stood for a whole path: a placeholder, or the place where the skill would be installed. */
const WAS_WHOLE = /^[$~{<%/]/;
const SHELL_FENCE = /^[^`~]*(?:`{3,}|~{3,})[ \t]*(?:(?:ba|z)?sh|shell|console)?[ \t]*\n/i;
/** What stands before an argument, or before a variable's value. */
const BEFORE_AN_ARGUMENT = /^[ \t>$]*(?:[a-z_][\w.-]*[ \t]|\w+=)/i;
const HAS_ARGUMENTS = /^\S*[ \t]+[^\s#]/;
/** One `cd`, which may lead out of the project. */
const LEAVES_PROJECT = /^(?!(?:.*\bcd\b){2}).*\bcd +["']?(?:[/~$<{]|\.\.)/;
const LONGEST_COMMAND = 2000;

/** Whether the prefix starts from the output root. Any other is a variable, or starts from the file that has it. */
export const startsFromRoot = (supportPrefix: string): boolean => /^(?!\.?$|\.\/|\$)/.test(supportPrefix);

/**
 * For any POSIX shell. It does not `cd`, which OpenCode takes for leaving the project.
 * targets/guard/scopes.mjs lets exactly this through, as the one substitution that runs nothing.
 */
function rootAbove(start: string, supportPrefix: string): string {
  return `$(d=${start}; until [ -d "$d/${supportPrefix}" -o -z "$d" ]; do d=\${d%/*}; done; echo "$d")`;
}

/** Takes the edits of a text, in order, once their paths are complete. `isSkill` says that the text stays a skill. */
export function fromAnyFolder(text: string, edits: TextEdit[], supportPrefix: string, isSkill = false): TextEdit[] {
  const isOwnFolder = isSkill && supportPrefix === ".";
  if (!isOwnFolder && !(startsFromRoot(supportPrefix) && /^[\w./-]+$/.test(supportPrefix))) return edits;
  let spans: ReturnType<typeof codeIn> | undefined;
  let next = 0;
  return edits.map((edit) => {
    if (edit[0] === edit[1]) return edit;
    const [start, end, path] = edit;
    if (!WAS_WHOLE.test(text.charAt(start)) || !path.startsWith(`${supportPrefix}/`)) return edit;
    spans ??= codeIn(text);
    while ((spans[next]?.[1] ?? Number.POSITIVE_INFINITY) <= start) next++;
    const [from, to] = spans[next] ?? [end, end];
    const before = from <= start ? commandBefore(text, from, to, start) : undefined;
    // A skill's own snippet runs before any prompt could allow a substitution.
    if (before === undefined || (isSkill && text[from - 1] === "!")) return edit;
    if (isOwnFolder) return [start, end, `\${CLAUDE_SKILL_DIR}${path.slice(1)}`];
    const root = rootAbove(LEAVES_PROJECT.test(before) ? "$OLDPWD" : "$PWD", supportPrefix);
    return [start, end, `${quotedAfter(before, root)}/${path}`];
  });
}

/** The part of a command that comes before an offset in some code. Undefined if the code is no shell command. */
function commandBefore(text: string, from: number, to: number, offset: number): string | undefined {
  const near = text.slice(Math.max(from, offset - LONGEST_COMMAND), offset);
  const opening = text.slice(from, Math.min(to, from + LONGEST_COMMAND));
  const isFenced = opening.includes("\n");
  if (isFenced && !SHELL_FENCE.test(opening)) return undefined;
  const before = isFenced ? near.slice(lineStart(near, near.length)) : near.replace(/^`+/, "");
  const after = text.slice(offset, Math.min(to, offset + LONGEST_COMMAND)).replace(/\s*`+$|\n[^]*/, "");
  const isContinued = isFenced && near.slice(0, near.length - before.length).endsWith("\\\n");
  const isRun = isFenced
    ? /\.sh\b/.test(after)
    : /\b(?:run|execute):? $/i.test(text.slice(Math.max(0, from - 12), from));
  const isProgram = /^[\s>$"']*$/.test(before) && (isRun || HAS_ARGUMENTS.test(after));
  return isContinued || isProgram || BEFORE_AN_ARGUMENT.test(before) ? before : undefined;
}
