// .roomodes holds every agent's whole prompt, and most builds change few. Decoding and parsing the others would take
// most of the time, so each mode that is still as we wrote it is checked as bytes, and then stands aside.
import { randomUUID } from "node:crypto";
import { CORE_SCHEMA, load } from "js-yaml";
import { digestOf } from "../../../cache/digest.ts";
import type { Abridged } from "./shared-format.ts";

interface AbridgedModes extends Abridged {
  /** The slug that each stand-in has, by where its node starts in the text. */
  readonly slugs: ReadonlyMap<number, string>;
}

/** Puts a mode that has nothing but its slug in the place of each item of a list whose digest is among `known`. */
export function abridgeModes(file: Buffer, known: ReadonlySet<string>): AbridgedModes {
  const indent = /^ *(?=- )/m.exec(file.toString("latin1", 0, 2 ** 16))?.[0] ?? "";
  const modeIn = modeReader(indent);
  const mark = randomUUID();
  const [digests, slugs] = [new Map<string, string>(), new Map<number, string>()];
  const items: Buffer[] = [];
  let text = "";
  for (let start = 0, end = 0; start < file.length; start = end) {
    end = file.indexOf(`\n${indent}- `, start) + 1 || file.length;
    const item = file.subarray(start, end);
    const mode = modeIn(item);
    if (!mode || !known.has(mode.digest)) {
      text += item.toString();
      continue;
    }
    digests.set(mode.slug, mode.digest);
    slugs.set(text.length + `${indent}- `.length, mode.slug);
    text += `${indent}- slug: ${JSON.stringify(mode.slug)} # ${mark} ${items.push(item) - 1}\n`;
  }
  const standIn = new RegExp(`(?<=\\n)${indent}- slug: "(?:[^"\\\\\\n]|\\\\.)*" # ${mark} (\\d+)\\n`);
  const restore = (edited: string) =>
    Buffer.concat(
      edited.split(standIn).map((piece, index) => (index % 2 ? (items[Number(piece)] as Buffer) : Buffer.from(piece))),
    );
  return { text, digests, slugs, restore };
}

/** Reads an item in either of the two ways that we write one: as a line of JSON, or with its prompt last, as a block. */
function modeReader(indent: string): (item: Buffer) => { slug: string; digest: string } | undefined {
  const dash = `${indent}- `;
  const promptKey = `\n${indent}  roleDefinition: |\n`;
  const margin = `\n${indent}    `;
  // Any other first line would move the margin, and YAML drops blank lines at the end.
  const firstLine = new RegExp(`^${margin}[^ \\t\\n]`);
  const outsideMargin = new RegExp(`\\n(?!${margin.slice(1)}|\\n(?!$)|$)`);

  return (item) => {
    // As Latin-1, each byte is one character, and JSON leaves those of UTF-8's longer sequences as they are.
    const bytes = item.toString("latin1");
    const text = item.includes(0x0d) ? bytes.replaceAll("\r\n", "\n") : bytes;
    if (!text.startsWith(dash) || !text.endsWith("\n") || text.includes("\r")) return undefined;
    if (text.startsWith(`${dash}{`)) {
      const json = Buffer.from(text.slice(dash.length, -1), "latin1");
      const slug = /^\{"slug":"([\w.-]+)"/.exec(json.toString("latin1", 0, 256))?.[1];
      return slug === undefined ? undefined : { slug, digest: digestOf(json) };
    }
    const at = text.indexOf(promptKey);
    const block = text.slice(at + promptKey.length - 1);
    if (at === -1 || !firstLine.test(block) || outsideMargin.test(block)) return undefined;
    const fields = fieldsIn(Buffer.from(text.slice(0, at + 1), "latin1").toString());
    if (typeof fields?.slug !== "string") return undefined;
    const head = Buffer.from(`${JSON.stringify(fields).slice(0, -1)},"roleDefinition":`).toString("latin1");
    const prompt = JSON.stringify(block.replaceAll(margin, "\n").slice(1));
    return { slug: fields.slug, digest: digestOf(Buffer.from(`${head}${prompt}}`, "latin1")) };
  };
}

function fieldsIn(item: string): { slug?: unknown } | undefined {
  try {
    return (load(item, { schema: CORE_SCHEMA }) as object[])[0];
  } catch {
    return undefined;
  }
}
