import { EVENT_ID, type Event, getScalarValue, parseEvents, SCALAR_STYLE, type ScalarEvent } from "js-yaml";
import { indexAt } from "../support/collections.ts";
import type { Origin, Position } from "../support/diagnostic.ts";
import { limits } from "../support/limits.ts";
import { orUndefined } from "../support/or-undefined.ts";

export type Locator = (origin: Origin) => Position;

interface Place {
  /** Undefined for a value that is left out, as after `key:`. */
  readonly start?: number;
  readonly scalar?: ScalarEvent;
  /** A list's items, or a map's keys and values in turn. */
  readonly children?: Place[];
  readonly isMap?: boolean;
  index?: Map<string, number>;
}

/** Finds origins in one file's text. A path that leads nowhere gives the nearest place on the way. */
export function locatorFor(text: string): Locator {
  // A syntax error is a finding of its own, with its own place.
  const root = treeOf(text, orUndefined(() => parseEvents(text, { maxDepth: limits.yamlDepth })) ?? []);
  const lineStarts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];

  function entryOf(parent: Place | undefined, segment: string | number): (Place | undefined)[] {
    const children = parent?.children ?? [];
    if (!parent?.isMap) return [undefined, children[Number(segment)]];
    parent.index ??= new Map(
      children.flatMap(({ scalar }, at) => (scalar && at % 2 === 0 ? [[getScalarValue(text, scalar), at]] : [])),
    );
    const at = parent.index.get(String(segment));
    return at === undefined ? [] : children.slice(at, at + 2);
  }

  return ({ file, path, key }) => {
    let place = root;
    let offset = place?.start ?? 0;
    for (const [depth, segment] of path.entries()) {
      const [name, value] = entryOf(place, segment);
      const isAtKey = key && depth === path.length - 1;
      offset = (isAtKey ? undefined : value?.start) ?? name?.start ?? value?.start ?? offset;
      place = value;
    }
    const line = indexAt(lineStarts, offset);
    return { file, line: line + 1, column: offset - (lineStarts[line] as number) + 1 };
  };
}

function treeOf(text: string, events: readonly Event[]): Place | undefined {
  const documents: Place = { children: [] };
  const open: Place[] = [];
  const anchors = new Map<string, Place>();
  const dash = /(?<=^[ -]*)-(?!\S)/gm;
  for (const event of events) {
    if (event.type === EVENT_ID.POP) open.pop();
    else if (event.type === EVENT_ID.DOCUMENT) open.push(documents);
    else {
      const parent = open.at(-1) as Place;
      const anchor = text.slice(event.anchorStart, event.anchorEnd);
      let place: Place;
      if (event.type === EVENT_ID.ALIAS) place = { ...anchors.get(anchor), start: event.anchorStart - 1 };
      else if (event.type !== EVENT_ID.SCALAR) {
        place = { start: event.start, children: [], isMap: event.type === EVENT_ID.MAPPING };
        open.push(place);
        dash.lastIndex = event.start;
      } else if (event.valueStart >= 0) {
        place = { start: startOfScalar(text, event), scalar: event };
        dash.lastIndex = event.valueEnd;
      } else {
        // An empty item of a list has no key to stand for it, only its dash.
        place = parent.isMap || parent === documents ? {} : { start: dash.exec(text)?.index };
      }
      parent.children?.push(place);
      if (anchor !== "" && event.type !== EVENT_ID.ALIAS) anchors.set(anchor, place);
    }
  }
  return documents.children?.find(({ start }) => start !== undefined);
}

/** The parser gives the start of the content, which comes after a quote, or on the line after a block's `|`. */
function startOfScalar(text: string, { valueStart, style }: ScalarEvent): number {
  if (style === SCALAR_STYLE.PLAIN) return valueStart;
  if (style === SCALAR_STYLE.SINGLE_QUOTED || style === SCALAR_STYLE.DOUBLE_QUOTED) return valueStart - 1;
  const header = text.lastIndexOf("\n", valueStart - 2) + 1;
  return header + Math.max(0, text.slice(header, valueStart).search(/(?<!\S)[|>][-+\d]*(?:\s+#|\s*$)/));
}
