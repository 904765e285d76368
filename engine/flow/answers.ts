// The parts of a gate's answer with which a person can say no.
import type { Span } from "./cell-set.ts";
import type { Access } from "./model.ts";
import type { Place } from "./places.ts";
import { STAGE_RESULT, type ValueType } from "./value-type.ts";

/** Types that use each other several times can hold exponentially many members. */
const MOST_MEMBERS = 1000;

export interface Choice {
  readonly path: string;
  readonly cells: Span;
}

/** Each bool and enum that a write sets, outside any list. A stage's status is left to `unchecked-result`. */
export function choicesIn({ path, place }: Access): Choice[] {
  const parts: (Choice & { type: ValueType; place?: Place })[] = [{ path, cells: place, type: place.type, place }];
  for (const outer of parts) {
    const { type, cells } = outer;
    if (type.kind !== "record" || type === STAGE_RESULT || parts.length > MOST_MEMBERS) continue;
    for (const [name, member] of type.members) {
      const own = outer.place?.children.get(name);
      // The members that no path names share their record's first cell.
      const span = own ?? { from: cells.from, to: cells.from + 1 };
      parts.push({ path: `${outer.path}.${name}`, cells: span, type: member, place: own });
    }
  }
  return parts.filter(({ type }) => type.kind === "bool" || type.kind === "enum");
}
