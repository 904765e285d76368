// A run's values. None is ever changed in place, so a ticket can keep what it read at its start.
import type { Cells } from "./position.ts";
import type { Field, Json, MapStep, Path, Values } from "./program.ts";
import { isRecord } from "./schema.ts";

type Key = string | number;

export function memberAt(value: Json | undefined, keys: readonly Key[]): Json | undefined {
  let part = value;
  for (const key of keys) {
    if (typeof part !== "object" || part === null) break;
    part = Object.hasOwn(part, key) ? (part as Values)[key] : undefined;
  }
  return part;
}

/** A copy with one member replaced, or removed if `member` is undefined. */
export function withMember(
  value: Json | undefined,
  keys: readonly Key[],
  member: Json | undefined,
  depth = 0,
): Json | undefined {
  const key = keys[depth];
  if (key === undefined) return member;
  const inner = withMember(memberAt(value, [key]), keys, member, depth + 1);
  if (typeof key === "number") {
    const list = Array.isArray(value) ? value.slice() : [];
    list[key] = inner;
    return list;
  }
  if (value === undefined && inner === undefined) return undefined;
  const record: Record<string, Json | undefined> = { ...(isRecord(value) && value), [key]: inner };
  if (inner === undefined) delete record[key];
  return record as Values;
}

/** The fields of the run, or those of one item of a map. */
export class Scope {
  /** The positions of this item and of those around it, outermost first. */
  readonly items: readonly number[];
  readonly #cells: Cells;
  readonly #fields: readonly Field[];
  readonly item?: { readonly outer: Scope; readonly map: MapStep; readonly index: number };

  constructor(fields: readonly Field[], given: Values, cells: Cells, item?: Scope["item"]) {
    this.#fields = fields;
    this.#cells = cells;
    this.item = item;
    this.items = item ? [...item.outer.items, item.index + 1] : [];
    for (const { name, default: initial } of fields)
      cells[`.${name}`] ??= { value: Object.hasOwn(given, name) ? given[name] : initial, writes: 0 };
  }

  get values(): Values {
    const all = Object.entries(this.#cells).map(([key, { value }]) => [key.slice(1), value]);
    return Object.fromEntries(all.filter(([, value]) => value !== undefined));
  }

  /** How often one of its own fields has been written. */
  writesOf(field: string): number {
    return this.#cells[`.${field}`]!.writes;
  }

  read(path: Path): Json | undefined {
    const { cell, keys } = this.#locate(path);
    const value = memberAt(cell.value, keys);
    return path.isLength && Array.isArray(value) ? value.length : value;
  }

  write(path: Path, value: Json | undefined): void {
    const { cell, keys } = this.#locate(path);
    cell.value = withMember(cell.value, keys, value);
    cell.writes++;
  }

  /** Changes one of its own fields. That counts as no write, since the value came from the field's file. */
  edit(field: string, value: Json): void {
    this.#cells[`.${field}`]!.value = value;
  }

  /** Back to its default, or to having no value. A member of an item has no default. */
  clear(path: Path): void {
    const field = this.#owner(path.map).#fields.find(({ name }) => name === path.field);
    this.write(path, memberAt(field?.default, path.members));
  }

  #owner(map: string | undefined): Scope {
    return this.item?.map.number === map ? this : this.item!.outer.#owner(map);
  }

  #locate({ map, field, members }: Path): { cell: Cells[string]; keys: readonly Key[] } {
    const scope = this.#owner(map);
    // A field that the flow never uses may still be asked for, and has no value.
    if (field !== undefined) return { cell: scope.#cells[`.${field}`] ?? { writes: 0 }, keys: members };
    const { outer, map: step, index } = scope.item!;
    const { cell, keys } = outer.#locate(step.over);
    return { cell, keys: keys.concat(index, members) };
  }
}
