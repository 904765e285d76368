// `{{skillkiln.name}}`, and blocks that are `only` for some targets or for all `except` some.
import type { Problem } from "../support/diagnostic.ts";
import { suggest } from "../support/spelling.ts";
import { applyEdits, type TextEdit } from "../support/text.ts";
import { codeIn, insideOf } from "./code-spans.ts";
import { lineEnd, lineStart } from "./text.ts";

/** What a text is expanded for. */
export interface Audience {
  /** The names by which a block can mean the target. */
  readonly names: readonly string[];
  /** Every target that there is. */
  readonly knownTargets: readonly string[];
  readonly variables: ReadonlyMap<string, string>;
}

type OnProblem = (offset: number, problem: Problem) => void;

const VARIABLE = /(\\?)\{\{[ \t]*skillkiln\.([^\s{}]{0,100})[ \t]*\}\}/gi;
/** The lines around our own parts of a shared file have an id after `begin` and `end`. */
const DIRECTIVE = /<!--[ \t]*skillkiln:[ \t]*(?!begin |end [^\s-])(\w*)([^\n>]{0,500}?)-->/gi;
const MARK = /\{\{[ \t]*skillkiln\.|<!--[ \t]*skillkiln:(?!begin |end [^\s-])/i;

/** False for nearly every text, which then needs no other work. */
export function mayVary(text: string): boolean {
  return text.includes("killkiln") && MARK.test(text);
}

/** Whether the text really varies, and does not only show a block's markers in code. */
export function varies(text: string): boolean {
  return mayVary(text) && (text.search(VARIABLE) !== -1 || directivesIn(text).length > 0);
}

export function variablesIn(text: string): string[] {
  return [...new Set([...text.matchAll(VARIABLE)].flatMap(([, escape, name]) => (escape ? [] : (name as string))))];
}

/** Every fault is reported whatever the target, also one in a block that is left out. */
export function expand(text: string, audience: Audience, onProblem: OnProblem): string {
  const edits = [...blockEdits(text, audience, onProblem), ...variableEdits(text, audience, onProblem)];
  return applyEdits(
    text,
    edits.sort((a, b) => a[0] - b[0] || b[1] - a[1]),
  );
}

function variableEdits(text: string, { variables }: Audience, onProblem: OnProblem): TextEdit[] {
  return Array.from(text.matchAll(VARIABLE), ({ index, 0: written, 1: escape, 2: name = "" }): TextEdit => {
    const value = escape ? written.slice(1) : variables.get(name);
    if (value === undefined) {
      const near = suggest(name, variables.keys());
      const help =
        name === "agent" ? "Only an agent's own text has it." : `Set it under \`vars\`. ${near ?? ""}`.trim();
      onProblem(index, { code: "unknown-variable", message: `There is no variable "${name}"`, help });
    }
    return [index, index + written.length, value ?? written];
  });
}

function directivesIn(text: string): RegExpExecArray[] {
  const found = [...text.matchAll(DIRECTIVE)];
  const isCode = found.length > 0 && insideOf(codeIn(text));
  return isCode ? found.filter(({ index }) => !isCode(index)) : [];
}

function blockEdits(text: string, audience: Audience, onProblem: OnProblem): TextEdit[] {
  const edits: TextEdit[] = [];
  const open: { marker: RegExpExecArray; isKept: boolean }[] = [];
  const invalid = (offset: number, message: string, help: string) =>
    onProblem(offset, { code: "invalid-block", message, help });
  for (const marker of directivesIn(text)) {
    const word = (marker[1] as string).toLowerCase();
    if (word === "only" || word === "except") {
      const targets = targetsOf(marker, audience, onProblem);
      if (targets.length === 0) invalid(marker.index, "This block names no target", `Write ${word} codex, cursor.`);
      open.push({ marker, isKept: targets.some((name) => audience.names.includes(name)) === (word === "only") });
      continue;
    }
    const block = word === "end" ? open.pop() : undefined;
    if (word !== "end") invalid(marker.index, `"${word}" starts no kind of block`, "Write only, except or end.");
    else if (!block) invalid(marker.index, "This ends no block", "Remove it, or start a block before it.");
    else if (block.isKept) edits.push(removal(text, block.marker, block.marker), removal(text, marker, marker));
    else edits.push(removal(text, block.marker, marker));
  }
  for (const { marker } of open)
    invalid(marker.index, "This block is never closed", "Add <!-- skillkiln:end --> where it should end.");
  return edits;
}

function targetsOf(marker: RegExpExecArray, { knownTargets }: Audience, onProblem: OnProblem): string[] {
  const targets = (marker[2] as string).toLowerCase().match(/[^\s,]+/g) ?? [];
  const known = knownTargets.map((name) => name.toLowerCase());
  for (const name of targets.filter((target) => !known.includes(target))) {
    const help = suggest(name, knownTargets) ?? `Choose from: ${knownTargets.join(", ")}.`;
    onProblem(marker.index, { code: "unknown-target", message: `"${name}" is not a target`, help });
  }
  return targets;
}

/** Markers that have their lines to themselves take those along, and leave no second blank line behind. */
function removal(text: string, first: RegExpExecArray, last: RegExpExecArray): TextEdit {
  const [start, end] = [first.index, last.index + last[0].length];
  const [from, to] = [lineStart(text, start), lineEnd(text, end)];
  if ((text.slice(from, start) + text.slice(end, to)).trim() !== "") return [start, end, ""];
  const isBetweenBlanks = (from === 0 || text[from - 2] === "\n") && text[to + 1] === "\n";
  return [from, Math.min(to + (isBetweenBlanks ? 2 : 1), text.length), ""];
}
