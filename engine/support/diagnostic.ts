import { indexAt } from "./collections.ts";

export type Severity = "error" | "warning" | "hint";

/** A place in a YAML file by its path, so that moving a line changes no result. */
export interface Origin {
  readonly file: string;
  readonly path: readonly (string | number)[];
  /** Point at the last key of the path instead of its value. */
  readonly key?: boolean;
}

/** A place in any file. Lines and columns count from 1. */
export interface Position {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

/** What is wrong and what to do next. */
export interface Problem {
  readonly code: string;
  readonly message: string;
  readonly help?: string;
}

/** Which loss a problem reports. */
export interface LossKey {
  readonly target: string;
  /** What `acceptLoss` calls it. */
  readonly name: string;
  /** The name of the agent or other artifact that loses it. */
  readonly of?: string;
}

/** A problem as a check reports it. The engine turns its origin into a position. */
export interface Finding extends Problem {
  readonly severity: Severity;
  readonly at: Origin | Position;
  /** The step numbers (such as "2.1") of the route that shows a flow's fault. */
  readonly route?: readonly string[];
  /** The flow that the route is in, if the config has several. */
  readonly flow?: string;
  readonly loss?: LossKey;
}

export type Report = (finding: Finding) => void;

/** A problem as users see it. `file` is relative to the root config. */
export interface Diagnostic extends Position {
  readonly code: string;
  readonly severity: Severity;
  readonly message: string;
  readonly help: string;
  readonly route?: readonly string[];
  /** The flow that the route is in, if the config has several. */
  readonly flow?: string;
  readonly loss?: LossKey;
}

export function located<T>(value: T, origin: Origin, ...path: (string | number)[]): { value: T; at: Origin } {
  return { value, at: within(origin, ...path) };
}

export function within(origin: Origin, ...path: (string | number)[]): Origin {
  return { file: origin.file, path: [...origin.path, ...path] };
}

export function atKey(origin: Origin): Origin {
  return { ...origin, key: true };
}

export function startOf(file: string): Position {
  return { file, line: 1, column: 1 };
}

/** For a fault that no check of the graph reports, and that has no place within its file. */
export function errorAbout(file: string, { code, message, help = "" }: Problem): Diagnostic {
  return { code, severity: "error", message, help, ...startOf(file) };
}

export function error(at: Finding["at"], problem: Problem): Finding {
  return { severity: "error", ...problem, at };
}

export function warning(at: Finding["at"], problem: Problem): Finding {
  return { severity: "warning", ...problem, at };
}

export function hint(at: Finding["at"], problem: Problem): Finding {
  return { severity: "hint", ...problem, at };
}

export function hasErrors(findings: readonly { severity: Severity }[]): boolean {
  return findings.some(({ severity }) => severity === "error");
}

/** The last text in which a position was asked for, since one text can have many thousands. */
let placed = { text: "", lineStarts: [0] };

/** An offset before the text, as a failed search gives, stands for its start. */
export function positionAt(file: string, text: string, offset: number): Position {
  if (text !== placed.text)
    placed = { text, lineStarts: [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)] };
  const row = Math.max(0, indexAt(placed.lineStarts, offset));
  return { file, line: row + 1, column: Math.max(0, offset) - placed.lineStarts[row]! + 1 };
}
