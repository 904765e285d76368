import type { HeadingMark, SkillText } from "./types.ts";

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

export function lineEnd(text: string, offset: number): number {
  const end = text.indexOf("\n", offset);
  return end === -1 ? text.length : end;
}

/** The offset after the last visible character before `end`. */
export function visibleEnd(text: string, end: number): number {
  while (end > 0 && text.charCodeAt(end - 1) <= 32) end--;
  return end;
}

/** The text after `from`, without the blank lines around it. */
export function bodyRange(source: string, from: number): [number, number] {
  const end = visibleEnd(source, source.length);
  if (end <= from) return [from, from];
  let start = from;
  while (source.charCodeAt(start) <= 32) start++;
  return [lineStart(source, start), lineEnd(source, end)];
}

export function bodyOf({ source, analysis }: SkillText): string {
  return source().slice(...analysis.body);
}

export function headingStart(heading: HeadingMark): number {
  return typeof heading === "number" ? heading : heading[0];
}

export function headingText(body: string, heading: HeadingMark): string {
  if (typeof heading !== "number") return heading[1];
  return body.slice(heading, lineEnd(body, heading)).replace(/^#+/, "").trim();
}

/** CommonMark matches labels without regard to case or spacing. */
export function labelKey(label: string): string {
  return label
    .replace(/\n[ \t>]*/g, " ")
    .replace(/\s+/g, " ")
    .trim()
    .toUpperCase()
    .toLowerCase();
}
