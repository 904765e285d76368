// Our parts of a text file, such as AGENTS.md, each between two comment lines.

import { escape, unescape } from "node:querystring";
import { groupBy } from "../../support/collections.ts";
import { applyEdits, lineNumberAt, type TextEdit } from "../../support/text.ts";
import type { SharedFormat } from "./shared-format.ts";
import { textAndEncodingOf } from "./text.ts";

const MARKER = /(?<=^|\n)<!-- skillkiln:(begin|end) (\S+|= \S*) -->[ \t]*(?=\r?\n|$)/g;
// A line of a part that looks like a marker gains a backslash, and loses it again when it is read.
const LOOKALIKE = /(?<=^|\n)(?=\\*<!-- skillkiln:)/g;
const ESCAPED = /(?<=^|\n)\\(?=\\*<!-- skillkiln:)/g;

interface Block {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** An id that would break the line or end the comment is percent-encoded, after an equals sign. */
function spell(id: string): string {
  return /^\S+$/.test(id) && !/--!?>/.test(id) ? id : `= ${escape(id)}`;
}

function blocksIn(text: string): Map<string, Block> {
  const blocks = new Map<string, Block>();
  let open: RegExpExecArray | undefined;
  const unreadable = (marker: RegExpExecArray, fault: string) =>
    new Error(`line ${lineNumberAt(text, marker.index)} has "${marker[0].trim()}" ${fault}`);
  for (const marker of text.matchAll(MARKER)) {
    const [line, edge, spelt = ""] = marker;
    const id = spelt.startsWith("= ") ? unescape(spelt.slice(2)) : spelt;
    if (!open) {
      if (edge === "end") throw unreadable(marker, "without its begin line");
      if (blocks.has(id)) throw unreadable(marker, "for the second time");
      open = marker;
      continue;
    }
    if (edge !== "end" || spelt !== open[2]) break;
    const inner = text.slice(open.index + open[0].length, marker.index).replaceAll("\r\n", "\n");
    blocks.set(id, {
      start: open.index,
      end: marker.index + line.length,
      text: inner.slice(1, -1).replace(ESCAPED, ""),
    });
    open = undefined;
  }
  if (open) throw unreadable(open, "without its end line");
  return blocks;
}

export const block: SharedFormat = {
  read: (file) => new Map([...blocksIn(textAndEncodingOf(file).text)].map(([id, { text }]) => [id, text])),

  write(file, parts, successors) {
    const { bom, text, newline } = textAndEncodingOf(file ?? "");
    const render = (id: string, part: string) =>
      `<!-- skillkiln:begin ${spell(id)} -->\n${part.replace(LOOKALIKE, "\\")}\n<!-- skillkiln:end ${spell(id)} -->`.replace(
        /\r?\n/g,
        newline,
      );
    const blocks = blocksIn(text);
    let result = text;
    const added = [...parts].flatMap(([id, part]) =>
      part === undefined || blocks.has(id) ? [] : { text: render(id, part), before: successors?.get(id) },
    );
    const addedBefore = groupBy(added, ({ before }) => before);
    // From the last to the first, so that an edit moves no block that is still to come.
    for (const [id, found] of [...blocks].reverse()) {
      const part = parts.has(id) ? parts.get(id) : found.text;
      const lead = (addedBefore.get(id) ?? []).map((each) => each.text + newline + newline).join("");
      if (part === undefined) result = applyEdits(result, [removal(result, found)]);
      else if (part !== found.text || lead !== "") {
        const own = part === found.text ? result.slice(found.start, found.end) : render(id, part);
        result = applyEdits(result, [[found.start, found.end, lead + own]]);
      }
    }
    for (const { text: last } of addedBefore.get(undefined) ?? []) {
      // A file that lacks its last newline keeps lacking it, so that removing the block restores it exactly.
      if (result === "") result = last + newline;
      else result += result.endsWith("\n") ? newline + last + newline : newline + newline + last;
    }
    return result === "" ? undefined : bom + result;
  },
};

/** Removes a block with the blank line that set it apart. */
function removal(text: string, { start, end }: Block): TextEdit {
  const before = /(?:\r?\n){1,2}$/.exec(text.slice(Math.max(0, start - 4), start))?.[0] ?? "";
  const after = /^(?:\r?\n){1,2}/.exec(text.slice(end, end + 4))?.[0] ?? "";
  return before ? [start - before.length, end, ""] : [start, end + after.length, ""];
}
