// The words on the diagram, which the layout measures and the drawing shows.
import type { ViewEdge, ViewNode } from "../engine/index.ts";

const LONGEST = 54;

export const KIND_NAMES: Readonly<Record<ViewNode["kind"], string>> = {
  agent: "agent",
  async: "async",
  gate: "gate · waits for a person",
  discussion: "discussion",
  map: "map",
  subflow: "sub-flow",
  parallel: "parallel",
  branch: "branch",
  start: "start",
  end: "end",
  blocked: "blocked",
};

export interface Line {
  readonly role: "kind" | "title" | "note" | "data" | "condition";
  readonly text: string;
}

export function isMarker({ kind }: ViewNode): boolean {
  return kind === "start" || kind === "end" || kind === "blocked";
}

export function isStep(node: ViewNode): boolean {
  return !isMarker(node) && node.kind !== "branch";
}

function line(role: Line["role"], text: string): Line {
  const characters = Array.from(text.replace(/\s+/g, " "));
  return { role, text: characters.slice(0, LONGEST).join("") + (characters.length > LONGEST ? "…" : "") };
}

export function linesOf(node: ViewNode): Line[] {
  const { id, kind, label, agents, detail, held, reads, writes, holds } = node;
  if (!isStep(node)) return [line(kind === "branch" ? "kind" : "note", label)];
  const paths = (verb: string, all: readonly string[]) =>
    all.length > 0 ? line("data", `${verb} ${all.map((path) => path.replace(/^state\./, "")).join(", ")}`) : [];
  const cast = agents.join(", ");
  return [
    line("kind", `${id} · ${held === undefined ? KIND_NAMES[kind] : "held"}`),
    label === kind ? [] : line("title", label),
    cast && cast !== label ? line("note", cast) : [],
    [held, detail].flatMap((text) => (text ? line("note", text) : [])),
    paths("reads", reads),
    paths("writes", writes),
    paths("holds", holds),
  ].flat();
}

/** A long condition breaks at its operators. */
export function edgeLinesOf({ label }: ViewEdge): Line[] {
  const pieces = label.length > 28 ? label.split(/ (?=&&|\|\||\(max \d+\)$)/) : [label];
  return label === "" ? [] : pieces.map((piece) => line("condition", piece));
}
