// The shapes that the layout places and the drawing shows.
import type { ViewEdge, ViewNode } from "../engine/index.ts";
import type { Line } from "./captions.ts";

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** `x` and `y` are its centre, within its list. */
export interface Box extends Point, Size {
  readonly node: ViewNode;
  readonly lines: readonly Line[];
  /** A container's own list, and where that begins, from the container's corner. Undefined while it is folded. */
  readonly inner?: DiagramLayout & Point;
}

export interface Arrow {
  readonly edge: ViewEdge;
  /** It leads back to a step that the run has come through. */
  readonly isLoop: boolean;
  readonly lines: readonly Line[];
  readonly label: Point & Size;
  points: readonly Point[];
}

export interface DiagramLayout extends Size {
  readonly boxes: readonly Box[];
  readonly arrows: readonly Arrow[];
}

export const LINE_HEIGHT = 17;
export const PADDING = { x: 14, y: 9 };
export const GAP = 26;

/** How far up (-1) or down (1) the row of a box reaches. The boxes of a row have their middles level. */
export function rimOf(box: Box, boxes: readonly Box[], direction: 1 | -1): number {
  return box.y + (direction * largest(boxes.flatMap(({ y, height }) => (y === box.y ? height : [])))) / 2;
}

export function largest(values: readonly number[]): number {
  return values.reduce((most, value) => Math.max(most, value), Number.NEGATIVE_INFINITY);
}
