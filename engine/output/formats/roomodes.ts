// Roo Code's .roomodes, in YAML or JSON. A part is one mode as compact JSON, and its id is the mode's slug.
import { isMap, isNode, isScalar, isSeq, type ParsedNode, parseDocument, stringify, visit, type YAMLSeq } from "yaml";
import { groupBy } from "../../support/collections.ts";
import { applyEdits, type TextEdit } from "../../support/text.ts";
import { abridgeModes } from "./abridged-modes.ts";
import { endOfLine, startOfLine } from "./lines.ts";
import { modeFrom } from "./mode.ts";
import type { SharedFormat } from "./shared-format.ts";
import { textAndEncodingOf } from "./text.ts";

const KEY = "customModes";

interface Mode {
  readonly slug?: string;
  readonly json: string;
  readonly node: ParsedNode;
}

let last: { readonly text: string; readonly parsed: ReturnType<typeof parseAnew> } | undefined;

/** One update asks about the same text several times. */
function parse(text: string) {
  if (last?.text !== text) last = { text, parsed: parseAnew(text) };
  return last.parsed;
}

function parseAnew(text: string) {
  const document = parseDocument(text, { keepSourceTokens: true });
  const [fault] = document.errors;
  if (fault) throw new Error(`it is neither YAML nor JSON: ${fault.message.split(":\n")[0]}`);
  const root = document.contents;
  // YAML would read a comment as part of the key after it, and so miss a list or a slug that is there.
  visit(document, {
    Pair(_, { key }) {
      if (isScalar(key) && key.type === "PLAIN" && /^\/[/*]/.test(String(key.value)))
        throw new Error("it has a // or /* comment, which neither YAML nor JSON allows");
    },
  });
  const list: unknown = isMap(root) ? root.get(KEY, true) : undefined;
  const absent = list === undefined || (isScalar(list) && list.value === null);
  if ((root && !isMap(root)) || !(absent || isSeq(list))) throw new Error(`it must hold a list named ${KEY}`);
  const modes = (isSeq(list) ? (list.items as ParsedNode[]) : []).map(
    (node): Mode => ({ node, ...modeFrom(node.toJS(document)) }),
  );
  return { root, list, modes };
}

function read(file: string): Map<string, string> {
  const parts = new Map<string, string>();
  for (const { slug, json } of parse(textAndEncodingOf(file).text).modes) {
    if (slug === undefined) continue;
    if (parts.has(slug)) throw new Error(`it has two modes with the slug "${slug}"`);
    parts.set(slug, json);
  }
  return parts;
}

/** The text with a list of modes to add to: in place of an empty one, or after the other keys. */
function withList(text: string, newline: string): { text: string; at?: number } {
  const { root, list } = parse(text);
  const inFlow = isMap(root) && root.flow;
  if (isSeq(list) && (inFlow || list.items.length > 0)) return { text };
  if (isNode(list) && list.range) {
    const [start, end] = list.range;
    if (inFlow) return { text: `${text.slice(0, start)}[]${text.slice(end)}` };
    const head = text.slice(0, start).trimEnd();
    const [, comment = "", rest = ""] = /^([^\r\n]*)(?:\r?\n)?([^]*)$/.exec(text.slice(end)) ?? [];
    const line = `${head}${comment.replace(/^#/, " #")}${newline}`;
    return { text: line + rest, at: line.length };
  }
  if (inFlow) {
    const open = root.range[0] + 1;
    return { text: `${text.slice(0, open)}"${KEY}": []${root.items.length > 0 ? "," : ""}${text.slice(open)}` };
  }
  const whole = `${text}${text === "" || text.endsWith("\n") ? "" : newline}${KEY}:${newline}`;
  return { text: whole, at: whole.length };
}

function blockItem(json: string, indent: string, newline: string): string {
  const mode: unknown = JSON.parse(json);
  // A block scalar that ends in blank lines would take in those after it, and one with controls is not read back.
  const unsafe = /(?:\\[nt]|[ "])\\n"|\\n(?: |\\t)+"|\\[rubf]|[\x7f-\x9f\u2028\u2029\ufeff]/.test(json);
  const yaml = unsafe ? `- ${json}\n` : stringify([mode], { lineWidth: 0, blockQuote: "literal", version: "1.1" });
  return yaml.replace(/([^\n]*)\n/g, (_, line: string) => (line === "" ? "" : indent + line) + newline);
}

function blockEdits(text: string, list: YAMLSeq, modes: Mode[], changes: ModeChanges, newline: string): TextEdit[] {
  const items = list.srcToken?.type === "block-seq" ? list.srcToken.items : [];
  const dashes = items.flatMap(({ start }) => start.filter(({ type }) => type === "seq-item-ind"));
  const indent = " ".repeat(dashes[0]?.indent ?? 0);
  const lineEnd = ({ node }: Mode) => endOfLine(text, node.range[1]);
  const itemsOf = (added: readonly string[]) => added.map((json) => blockItem(json, indent, newline)).join("");
  const edits = modes.flatMap((mode, index): TextEdit[] => {
    const start = startOfLine(text, dashes[index]?.offset ?? text.length);
    const lead = itemsOf(changes.addedBefore(mode));
    if (!changes.changed.has(mode)) return lead === "" ? [] : [[start, start, lead]];
    const json = changes.changed.get(mode);
    return [[start, lineEnd(mode), lead + itemsOf(json === undefined ? [] : [json])]];
  });
  const last = modes.at(-1);
  const appended = itemsOf(changes.addedBefore(undefined));
  if (!last || appended === "") return edits;
  const end = lineEnd(last);
  const lead = text[end - 1] === "\n" || changes.changed.has(last) ? "" : newline;
  return [...edits, [end, end, lead + appended]];
}

/** Rewrites the inside of `[ ]`. The other modes keep their text, and what stands before each of them. */
function flowEdits(text: string, list: YAMLSeq, modes: Mode[], changes: ModeChanges, newline: string): TextEdit[] {
  const start = (list.range?.[0] ?? 0) + 1;
  const indent = `${newline}    `;
  const render = (json: string) => JSON.stringify(JSON.parse(json), undefined, 2).replaceAll("\n", indent);
  let end = start;
  const items = modes.flatMap((mode) => {
    const [from, to] = mode.node.range;
    const lead = text.slice(end, from).replace(/^((?:\s|#.*)*),/, "$1");
    end = to;
    const added = changes.addedBefore(mode).map((json) => indent + render(json));
    if (!changes.changed.has(mode)) return [...added, lead + text.slice(from, to)];
    const json = changes.changed.get(mode);
    return json === undefined ? added : [...added, lead + render(json)];
  });
  items.push(...changes.addedBefore(undefined).map((json) => indent + render(json)));
  return [[start, end, items.join(",")]];
}

interface ModeChanges {
  /** A mode's new text, or undefined to remove it. */
  readonly changed: Map<Mode, string | undefined>;
  /** The new modes that go before one, or with undefined those that go last. */
  addedBefore(mode: Mode | undefined): string[];
}

const write: SharedFormat["write"] = (file, parts, successors) => {
  const before = read(file ?? "");
  const pending = [...parts].filter(([slug, json]) => before.get(slug) !== json);
  if (pending.length === 0) return file;
  const added = pending.flatMap(([slug, json]) =>
    before.has(slug) || json === undefined ? [] : { json, before: successors?.get(slug) },
  );
  const { bom, text: saved, newline } = textAndEncodingOf(file ?? "");
  const { text, at } = withList(saved, newline);
  if (at !== undefined) {
    const items = added.map(({ json }) => blockItem(json, "  ", newline)).join("");
    return bom + applyEdits(text, [[at, at, items]]);
  }

  const { modes, ...parsed } = parse(text);
  const list = parsed.list as YAMLSeq;
  const updates = new Map(pending);
  const changed: ModeChanges["changed"] = new Map();
  for (const mode of modes) {
    if (mode.slug !== undefined && updates.has(mode.slug)) changed.set(mode, updates.get(mode.slug));
  }
  const bySuccessor = groupBy(added, (each) => each.before);
  const addedBefore = (mode: Mode | undefined) =>
    mode && mode.slug === undefined ? [] : (bySuccessor.get(mode?.slug) ?? []).map(({ json }) => json);
  const edits = (list.flow ? flowEdits : blockEdits)(text, list, modes, { changed, addedBefore }, newline);
  let result = applyEdits(text, edits);
  if (/^\s*customModes:\s*$/.test(result)) return undefined;
  const emptied = added.length === 0 && [...changed.values()].filter((json) => !json).length === modes.length;
  // Roo Code refuses a null in place of the list.
  if (emptied && !list.flow) result = result.replace(/^(["']?customModes["']?:)/m, "$1 []");
  return bom + result;
};

/** What looks like a mode may lie in another list, or inside a text. Faults are left for the whole file's line numbers. */
const abridge: SharedFormat["abridge"] = (file, known) => {
  const { slugs, ...abridged } = abridgeModes(file, known);
  const { bom, text } = textAndEncodingOf(abridged.text);
  try {
    const standIns = parse(text).modes.filter(
      ({ node, slug }) => slug && slugs.get(bom.length + node.range[0]) === slug,
    );
    return standIns.length === slugs.size ? abridged : undefined;
  } catch {
    return undefined;
  }
};

export const roomodes: SharedFormat = { read, write, abridge };
