import { posix } from "node:path";
import type { Nodes, Root } from "mdast";
import type { Problem } from "../support/diagnostic.ts";
import { below } from "./edits.ts";
import type { Destination } from "./links.ts";
import { destinationOf, labelOf } from "./links.ts";
import type { Mention } from "./mentions.ts";
import { EXPANDED, SupportIndex, withoutFullStop } from "./mentions.ts";
import type { Notes, Support } from "./notes.ts";
import { endOffset, landmarksOf, pointOf, startOffset } from "./notes.ts";
import { IS_EXPANDED, pathMentionsIn } from "./path-mentions.ts";
import { lineStart } from "./text.ts";
import type { Range } from "./types.ts";

const NO_SUPPORT: Support = { files: [], folderName: "", destination: "" };
/** No file has a longer path, and the time to normalize one grows faster than its length. */
const LONGEST_PATH = 4096;
const SIBLING_PATH = /(?<![\w./}-])\.\.\/[\w./-]+/g;

/** Points whatever names a support file at its copy, and notes the links that only an agent can resolve. */
export function supportPaths(tree: Root, notes: Notes): void {
  const { text, support = NO_SUPPORT } = notes;
  const index = new SupportIndex(support);
  const mentions = support.files.length > 0 ? index.mentionsIn(text) : [];
  const leads = new Map(mentions.map((mention) => [mention.start, mention]));
  // A heading's text makes its anchor, and a label must go on matching its definition.
  const taken: Range[] = [];
  for (const node of landmarksOf(tree, notes)) {
    if (node.type === "heading") {
      taken.push([startOffset(node), endOffset(node)]);
      continue;
    }
    if (node.type === "html") noteHtmlAnchors(node, notes);
    const label = labelOf(node, text);
    if (label) {
      notes.labels.push(label);
      taken.push([label[1] - label[0] > 2 ? label[0] : startOffset(node), label[1]]);
    }
    const destination = destinationOf(node, text);
    if (!destination) continue;
    taken.push([destination.start, destination.end]);
    followLink(node, destination, leads.get(destination.start), index, notes);
  }
  taken.sort((a, b) => a[0] - b[0]);
  moveMentions(mentions, outside(taken), notes);
  if (text.includes("_SKILL_DIR") || text.includes("{baseDir}")) warnOfPlaceholders(index, notes);
  if (text.includes("../")) noteSiblingPaths(outside(taken), notes);
  if (text.includes("/../") || /plugin/i.test(text) || /extensionPath/i.test(text)) notePlaceholderPaths(notes);
}

function noteHtmlAnchors(node: Nodes, notes: Notes): void {
  const offset = startOffset(node);
  for (const tag of notes.text.slice(offset, endOffset(node)).matchAll(/<a\s[^<>]*>/gi)) {
    for (const attribute of tag[0].matchAll(/\s(?:(?:id|name)=["']|href=["'](#))([\p{L}\p{N}_-]+)(?=["'])/giu)) {
      const end = offset + tag.index + attribute.index + attribute[0].length;
      const fragment = attribute[2]!;
      const start = end - fragment.length;
      if (!attribute[1]) notes.anchors.push([start, end]);
      else {
        const link = pointOf(node, notes);
        notes.crossReferences.push({ start: start - 1, end, pathEnd: start - 1, path: "", fragment, link });
      }
    }
  }
}

/** A test for ranges, asked in ascending order, that touch none of the sorted `taken`. */
function outside(taken: readonly Range[]): (start: number, end: number) => boolean {
  let next = 0;
  return (start, end) => {
    while (next < taken.length && taken[next]![1] <= start) next++;
    return next === taken.length || taken[next]![0] > Math.max(start, end - 1);
  };
}

function followLink(
  node: Nodes,
  link: Destination,
  lead: Mention | undefined,
  index: SupportIndex,
  notes: Notes,
): void {
  if (link.path === undefined || link.path.length > LONGEST_PATH) return;
  const { text, support = NO_SUPPORT } = notes;
  const { start, end, pathEnd, fragment } = link;
  const written = lead ? link.path.slice(lead.end - lead.start) : link.path;
  const normal = written === "" ? "" : posix.normalize(written);
  const own = `../${support.folderName}/`;
  const path = normal.startsWith(own) ? normal.slice(own.length) : normal;

  if (index.has(path)) {
    // The author's own spelling stays wherever a prefix is enough.
    if (path === written) notes.edits.push([start, lead?.end ?? start, below(support.destination, ""), "url"]);
    else notes.edits.push([start, pathEnd, below(support.destination, path), "url"]);
  } else if (path === "" || /^skill\.md$/i.test(path)) {
    if (path !== "" || fragment)
      notes.crossReferences.push({ start, end, pathEnd, path: "", fragment, link: pointOf(node, notes) });
  } else if (path.startsWith("../")) {
    notes.crossReferences.push({ start, end, pathEnd, path, fragment, link: pointOf(node, notes) });
  } else if (looksLikeFile(path)) {
    notes.pinned.push(start);
    notes.warnings.push({ ...dangling(`The link to ${text.slice(start, pathEnd)}`), ...pointOf(node, notes) });
  }
}

function dangling(what: string): Problem {
  return {
    code: "dangling-link",
    message: `${what} leads to none of this skill's files`,
    help: "Add the file to the skill's folder, or correct the path. Nested skills and what git ignores are not copied.",
  };
}

/** Templates are full of links such as `[title](url)` and `[report]({dir}/report.md)`, which promise no file. */
function looksLikeFile(path: string): boolean {
  return /\w[./]/.test(path) && !/[{}<>$*[\]]|\.\.\./.test(path);
}

function moveMentions(
  mentions: readonly Mention[],
  isFree: (start: number, end: number) => boolean,
  notes: Notes,
): void {
  const { text, support = NO_SUPPORT } = notes;
  for (const { start, end, doubtful } of mentions) {
    if (doubtful || !isFree(start, end)) notes.pinned.push(start);
    else {
      const namesFolder = end > start && text[end - 1] !== "/";
      notes.edits.push([start, end, namesFolder ? support.destination : below(support.destination, ""), "path"]);
    }
  }
}

function warnOfPlaceholders(index: SupportIndex, notes: Notes): void {
  const placeholderPath = new RegExp(`(?:${EXPANDED.source})/([\\w./-]*\\w)`, "g");
  const moved = movedOffsets(notes);
  let offset = 0;
  notes.text.split("\n").forEach((line, row) => {
    for (const { index: column, 0: written, 1: path } of line.matchAll(placeholderPath)) {
      if (moved.has(offset + column) || index.has(path!) || path!.startsWith("../")) continue;
      notes.pinned.push(offset + column);
      notes.warnings.push({ ...dangling(written), line: notes.firstLine + row, column: column + 1 });
    }
    offset += line.length + 1;
  });
}

function movedOffsets({ edits }: Notes): Set<number> {
  return new Set(edits.filter((edit) => edit[3]).map((edit) => edit[0]));
}

/** Those that start at the skill's plugin, or that leave the skill's folder. */
function notePlaceholderPaths(notes: Notes): void {
  const moved = movedOffsets(notes);
  let [offset, line] = [0, notes.firstLine];
  for (const { start, end, base, path, isLink } of pathMentionsIn(notes.text, false)) {
    if (moved.has(start) || !(base === "plugin" || (base === "skill" && path.startsWith("../")))) continue;
    line += notes.text.slice(offset, start).split("\n").length - 1;
    offset = start;
    const link =
      isLink || IS_EXPANDED.test(notes.text.slice(start, end))
        ? { line, column: start - lineStart(notes.text, start) + 1 }
        : undefined;
    notes.crossReferences.push({ start, end, pathEnd: end, path, base, link });
  }
}

function noteSiblingPaths(isFree: (start: number, end: number) => boolean, notes: Notes): void {
  const moved = movedOffsets(notes);
  for (const { index: start, 0: word } of notes.text.matchAll(SIBLING_PATH)) {
    const path = withoutFullStop(word);
    const end = start + path.length;
    if (path.length <= LONGEST_PATH && /\w[./]\w/.test(path) && isFree(start, end) && !moved.has(start))
      notes.crossReferences.push({ start, end, pathEnd: end, path });
  }
}
