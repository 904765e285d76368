import type { Root } from "mdast";
import { insideOf } from "./code-spans.ts";
import { inWords, legendOf, type Signature, tokensOf } from "./command-syntax.ts";
import type { Notes } from "./notes.ts";
import type { Range } from "./types.ts";

const NO_ARGUMENTS: Signature = { names: [], takesArguments: false };

/** Spells out `$ARGUMENTS` and shell snippets, which a tool expands in a skill but not in an agent's prompt. */
export function skillSyntax(_tree: Root, notes: Notes): void {
  const { text, edits, signature = NO_ARGUMENTS } = notes;
  const found = tokensOf(text, signature);
  if (found.length === 0) return;
  const byStart = (ranges: Range[]) => insideOf(ranges.sort((a, b) => a[0] - b[0]));
  const isTaken = byStart([
    ...[...edits, ...notes.labels, ...notes.anchors].map(([start, end]): Range => [start, end]),
    ...notes.crossReferences.map(({ start, end }): Range => [start, end]),
  ]);
  const isInShell = byStart(
    found.flatMap((token): Range[] => (token.kind === "shell" ? [[token.end, token.commandEnd]] : [])),
  );
  edits.forEach(([start, end, path, use], index) => {
    if (use === "path" && isInShell(start)) edits[index] = [start, end, path, "shell"];
  });
  const tokens = found.filter(({ start }) => !isTaken(start));
  for (const token of tokens) edits.push([...inWords(token, text), "words"]);
  notes.legend = legendOf(tokens, "the task that you were given") ?? "";
}
