import { readFileSync } from "node:fs";
import { posix, resolve } from "node:path";
import { styleText } from "node:util";
import excerptOf from "code-excerpt";
import { statOf } from "../files/disk.ts";
import { groupBy, unique } from "../support/collections.ts";
import { withoutCredentials } from "../support/credentials.ts";
import type { Diagnostic } from "../support/diagnostic.ts";
import { limits } from "../support/limits.ts";
import { orUndefined } from "../support/or-undefined.ts";
import { isFetched } from "../support/paths.ts";
import { counted } from "../support/text.ts";
import { type Advice, adviceOf } from "./advice.ts";

export interface ReportOptions {
  /** The root config's folder. */
  readonly root: string;
  /** The root as the reader would type it, such as `teams/web`. By default paths are shown relative to the root. */
  readonly prefix?: string;
  readonly color?: boolean;
}

const MOST_SHOWN = { error: 100, warning: 10, hint: 10 };
const COLORS = { error: "red", warning: "yellow", hint: "cyan" } as const;
const WIDTH = 110;
const MOST_REASONS = 5;
const MOST_NAMED = 8;

/** Text from a source, without the control characters that could drive a terminal. */
export function printable(text: string): string {
  return text.replace(/[\0-\x08\x0b-\x1f\x7f-\x9f]/g, "\ufffd");
}

/** Diagnostics for people: a bounded number, each with its place, the source around it, and what to do. */
export function formatDiagnostics(diagnostics: readonly Diagnostic[], { root, prefix, color }: ReportOptions): string {
  const paint = (style: Parameters<typeof styleText>[0], text: string) =>
    color ? styleText(style, text, { validateStream: false }) : text;
  const placeOf = ({ file, line, column }: Diagnostic) =>
    `${printable(prefix && !isFetched(file) ? posix.join(prefix, file) : file)}:${line}:${column}`;
  const seen = { error: 0, warning: 0, hint: 0 };
  const hidden = { ...seen };
  const blocks: string[] = [];
  let source = { file: "", text: "" };
  for (const group of groupsOf(diagnostics)) {
    const [diagnostic] = group;
    const { severity, code, file } = diagnostic;
    if (++seen[severity] > MOST_SHOWN[severity]) {
      hidden[severity] += group.length;
      continue;
    }
    const [first, ...others] = reasonsOf(group);
    const unlisted = others.splice(MOST_REASONS).flat().length;
    if (source.file !== file) source = { file, text: textOf(resolve(root, file)) };
    const lines = [
      `${paint(["bold", COLORS[severity]], `${severity}[${code}]`)}: ${messageOf(first)}`,
      `  ${paint("dim", "at")} ${placeOf(diagnostic)}`,
      frameOf(diagnostic, root, source.text),
      ...others.map((alike) => `  ${paint("dim", "and at")} ${placeOf(alike[0])}: ${messageOf(alike)}`),
      unlisted > 0 && `  and ${unlisted} more. --json lists them all.`,
      ...helpsOf(group).map((each) => each && `  ${paint("green", "help")}: ${printable(each)}`),
    ];
    blocks.push(`${lines.filter(Boolean).join("\n")}\n\n`);
  }
  for (const [severity, more] of Object.entries(hidden)) {
    if (more > 0) blocks.push(`… and ${counted(more, `more ${severity}`)}. --json lists them all.\n\n`);
  }
  return blocks.join("");
}

/** What to print last: a build's notices, and the one `acceptLoss` entry that accepts every loss. */
export function formatAdvice(result: Advice): string {
  return printable(adviceOf(result));
}

type Group = [Diagnostic, ...Diagnostic[]];

/** Losses of one target and name make one group. Any other diagnostic is alone in its own. */
function groupsOf(diagnostics: readonly Diagnostic[]): Group[] {
  const keyOf = ({ severity, loss }: Diagnostic, index: number) =>
    loss ? JSON.stringify([severity, loss.target, loss.name]) : index;
  return [...groupBy(diagnostics, keyOf).values()] as Group[];
}

/** Splits a group into losses whose messages differ only in who loses. */
function reasonsOf(group: Group): [Group, ...Group[]] {
  const reasonOf = ({ message, loss }: Diagnostic) => message.replace(`"${loss?.of}"`, "");
  return [...groupBy(group, reasonOf).values()] as [Group, ...Group[]];
}

function messageOf(alike: Group): string {
  const names = unique(alike.map(({ loss }) => `"${loss?.of}"`));
  const last = names.length > MOST_NAMED ? `${names.splice(MOST_NAMED - 1).length} more` : names.pop();
  const { message } = alike[0];
  return printable(names[0] ? message.replace(names[0], () => `${names.join(", ")} and ${last}`) : message);
}

/** Each remedy once, and after them how to accept the loss, with which every help ends. */
function helpsOf(group: Group): string[] {
  const parts = group.map(({ help }) => help.split(/ (?=To accept the loss, )/));
  const remedies = new Set(parts.flatMap((each) => each.slice(0, -1)));
  return [...[...remedies].slice(0, MOST_REASONS), parts[0]?.at(-1) ?? ""];
}

/** The lines around a diagnostic, with a caret. Empty if it is about a whole file, in a file that is not on disk, or about a secret. */
export function frameOf({ code, file, line, column }: Diagnostic, root: string, text?: string): string {
  if (code === "private-value") return "";
  if (line === 1 && column === 1 && !/\.ya?ml$/i.test(file)) return "";
  const source = text ?? textOf(resolve(root, file));
  if (source === "") return "";
  const excerpt =
    excerptOf(source.replace(/^\ufeff/, "").replaceAll("\t", " "), line, {
      around: 1,
    }) ?? [];
  const shift = column > WIDTH - 20 ? column - WIDTH / 2 : 0;
  const gutter = String(line + 1).length + 3;
  return excerpt
    .filter((each) => each.line === line || each.value.trim() !== "")
    .map((each) => {
      const row =
        `${String(each.line).padStart(gutter)} | ${printable(withoutCredentials(each.value).slice(shift, shift + WIDTH))}`.trimEnd();
      return each.line === line ? `${row}\n${" ".repeat(gutter)} | ${" ".repeat(column - 1 - shift)}^` : row;
    })
    .join("\n");
}

function textOf(path: string): string {
  const stats = statOf(path);
  if (!stats?.isFile() || stats.size > limits.configBytes) return "";
  return orUndefined(() => readFileSync(path, "utf8")) ?? "";
}
