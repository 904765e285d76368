import { EVENT_ID, type Event, SCALAR_STYLE } from "js-yaml";
import type { Problem } from "../support/diagnostic.ts";

interface Trap extends Problem {
  readonly offset: number;
}

const OTHER = 0;
const KEY = 1;
const VALUE = 2;

/**
 * Finds valid YAML that does not mean what its author did. On the way it marks keys such as `007` as quoted, since
 * they would otherwise be read as numbers and come out as other names.
 */
export function trapsIn(text: string, events: readonly Event[]): Trap[] {
  const traps: Trap[] = [];
  const trap = (offset: number, message: string, help: string) =>
    traps.push({ offset, code: "yaml-syntax", message, help });
  /** What each open collection expects next. */
  const open: number[] = [];
  for (const event of events) {
    if (event.type === EVENT_ID.POP) {
      open.pop();
      continue;
    }
    const place = open[open.length - 1] ?? OTHER;
    if (place !== OTHER) open[open.length - 1] = place === KEY ? VALUE : KEY;
    if ("tagStart" in event && event.tagStart >= 0 && event.tagEnd - event.tagStart === 1) {
      trap(event.tagStart, "YAML reads this ! as a tag, and drops it", "Put the whole value in quotes.");
    }
    if (event.type === EVENT_ID.SCALAR) {
      const first = text.charCodeAt(event.valueStart);
      if (place === KEY && event.style === SCALAR_STYLE.PLAIN && first >= 48 && first <= 57)
        event.style = SCALAR_STYLE.SINGLE_QUOTED;
    } else if (event.type !== EVENT_ID.ALIAS) {
      if (place === KEY && "start" in event)
        trap(event.start, "A key here is a map or a list", "Put text that starts with { or [ in quotes.");
      open.push(event.type === EVENT_ID.MAPPING ? KEY : OTHER);
    }
  }
  return traps;
}
