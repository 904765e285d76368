import type { Problem } from "../support/diagnostic.ts";
import { suggest } from "../support/spelling.ts";
import type { Span } from "./cell-set.ts";
import { pathNear } from "./near-paths.ts";
import type { Field, NearField, State } from "./state.ts";
import { rationedSuggestions } from "./suggestions.ts";
import { COUNT, MOST_NESTED, typeName, UNKNOWN, type ValueType } from "./value-type.ts";
import type { Value } from "./values.ts";

/** The key under which a list keeps the place that stands for each of its items. */
export const ITEM = Symbol("item");
/** The key of the place that stands for how many items a list has. */
export const LENGTH = Symbol("length");

/**
 * A field, a member or a list's item. Only the places that a flow mentions exist. Each covers a
 * span of cells that includes its children's, so two places overlap exactly when their spans do.
 */
export interface Place extends Span {
  readonly field: Field;
  readonly parent?: Place;
  readonly key: string | typeof ITEM | typeof LENGTH;
  readonly type: ValueType;
  readonly children: Map<Place["key"], Place>;
  from: number;
  to: number;
}

/** The name that a map gives its item, and the names that the maps around it give theirs. */
export interface Scope {
  readonly name: string;
  /** Absent if the map's list did not resolve. */
  readonly item?: Place;
  /** The scope whose item holds this map's list. */
  readonly source?: Scope;
  readonly outer?: Scope;
  /** A map around this one has items of the same list, so the two names may mean different items. */
  readonly isAlias: boolean;
  /** The map's own `state`. Inside the map, it hides any other field of the same name. */
  readonly fields: Map<string, Field>;
}

export interface Resolved {
  readonly place: Place;
  /** Set when the path starts at a map's item. */
  readonly scope?: Scope;
}

export class Places {
  /** The entries that paths have used as fields, and that only a misspelt `type` keeps from being fields. */
  readonly misspeltFields = new Set<NearField>();
  readonly #state: State;
  readonly #roots = new Map<Field, Place>();
  readonly #suggest = rationedSuggestions();

  constructor(state: State) {
    this.#state = state;
  }

  /** Yields nothing for a path under a map or an entry whose own fault is reported. */
  resolve(path: string, innermost?: Scope, mayCount = false): Resolved | Problem | undefined {
    const explicit = path.startsWith("state.");
    const text = explicit ? path.slice("state.".length) : path;
    // A field's own name may hold dots.
    const [head = "", ...members] = this.#fieldNamed(text, innermost) ? [text] : text.split(".");
    const scope = explicit ? undefined : scopeNamed(head, innermost);
    const field = this.#fieldNamed(head, innermost);
    let place = scope ? scope.item : field && this.rootOf(field);
    if (!place) return scope ? undefined : this.#unknownRoot(head, explicit ? undefined : innermost);
    if (members.length > MOST_NESTED) return unknown(`A path has at most ${MOST_NESTED} members`, "Flatten the type.");

    for (const name of members) {
      const type: ValueType = place.type;
      if (type.kind === "unknown") return undefined;
      if (type.kind === "list" && name === "length" && mayCount) {
        place = lengthOf(place);
        continue;
      }
      const member = type.kind === "record" ? type.members.get(name) : undefined;
      if (!member) return unknownMember(path, name, type);
      place = childOf(place, name, member);
    }
    return { place, scope };
  }

  /** The type of the item or field that has this name, if one does. */
  typeNamed(name: string, innermost?: Scope): ValueType | undefined {
    const scope = scopeNamed(name, innermost);
    return scope ? (scope.item?.type ?? UNKNOWN) : this.#fieldNamed(name, innermost)?.type;
  }

  /** The path of a text that a word, which names nothing, looks like a slip for. */
  pathNear(word: string, innermost?: Scope): string | undefined {
    const names = [...this.#namesIn(innermost)];
    return pathNear(
      word,
      names.map((name) => [name, this.typeNamed(name, innermost)!]),
    );
  }

  mentions(field: Field): boolean {
    return this.#roots.has(field);
  }

  /** The places of the fields that the flow mentions. */
  roots(): Place[] {
    return [...this.#roots.values()];
  }

  /** Gives each place its span, once all are known, and returns the number of cells. */
  number(): number {
    let next = 0;
    const visit = (place: Place): void => {
      place.from = next;
      // One extra cell stands for the members of this value that no path names.
      // A list's own cell is its length.
      const { type, children } = place;
      if (type.kind === "record" ? children.size < Math.max(1, type.members.size) : !children.has(LENGTH)) next++;
      for (const child of place.children.values()) visit(child);
      place.to = next;
    };
    for (const root of this.#roots.values()) visit(root);
    return next;
  }

  rootOf(field: Field): Place {
    const root = this.#roots.get(field) ?? newPlace(field, undefined, field.declared.name, field.type);
    this.#roots.set(field, root);
    return root;
  }

  #fieldNamed(name: string, innermost: Scope | undefined): Field | undefined {
    return innermost
      ? (innermost.fields.get(name) ?? this.#fieldNamed(name, innermost.outer))
      : this.#state.fields.get(name);
  }

  *#namesIn(innermost: Scope | undefined): Iterable<string> {
    for (let scope = innermost; scope; scope = scope.outer) yield* [scope.name, ...scope.fields.keys()];
    yield* this.#state.fields.keys();
  }

  #unknownRoot(name: string, innermost: Scope | undefined): Problem | undefined {
    const nearField = this.#state.nearFields.get(name);
    if (nearField) return void this.misspeltFields.add(nearField);
    const isType = this.#state.records.some((record) => record.name === name);
    const declare = isType
      ? `${name} is a type. A field is an entry with \`type:\`, such as \`value: { type: ${name} }\`.`
      : `To add it, put \`${name}: { type: string }\` under state.`;
    return unknown(
      `"${name}" is not a field of the state`,
      `${this.#suggest(name, this.#namesIn(innermost)) ?? ""} ${declare}`.trim(),
    );
  }
}

function scopeNamed(name: string, scope: Scope | undefined): Scope | undefined {
  return !scope || scope.name === name ? scope : scopeNamed(name, scope.outer);
}

function newPlace(field: Field, parent: Place | undefined, key: Place["key"], type: ValueType): Place {
  return { field, parent, key, type, children: new Map(), from: 0, to: 0 };
}

export function childOf(parent: Place, key: Place["key"], type: ValueType): Place {
  const child = parent.children.get(key) ?? newPlace(parent.field, parent, key, type);
  parent.children.set(key, child);
  return child;
}

export function itemOf(list: Place): Place {
  return childOf(list, ITEM, list.type.kind === "list" ? list.type.item : UNKNOWN);
}

export function lengthOf(list: Place): Place {
  return childOf(list, LENGTH, COUNT);
}

/** Tells apart the items that a path can mean. Undefined for the one item that every map over a list is taken to share. */
export function aliasOf({ scope }: Resolved): Scope | undefined {
  return scope?.isAlias ? scope : undefined;
}

/** Whether a path means something that belongs to the current item of this map, and to no other of its items. */
export function belongsTo(map: Scope, { place, scope }: Resolved): boolean {
  for (let own = scope; own; own = own.source) if (own === map) return true;
  for (let owner = place.field.owner; owner; owner = owner.outer) if (owner === map) return true;
  return false;
}

/** The value at a place when its field has its default. An item has none. */
export function initialAt(place: Place): Value {
  if (!place.parent) return place.field.initial;
  const outer = initialAt(place.parent);
  if (place.key === LENGTH) return Array.isArray(outer) ? outer.length : undefined;
  return outer instanceof Map && typeof place.key === "string" ? outer.get(place.key) : undefined;
}

/** What to add to the path of `outer` to reach a place inside it. `[]` stands for each item of a list. */
export function pathBelow(outer: Place | undefined, place: Place | undefined): string {
  if (!place || place === outer) return "";
  const { key, parent } = place;
  return pathBelow(outer, parent) + (key === ITEM ? "[]" : key === LENGTH ? ".length" : `.${key}`);
}

/** A place and all that hold it, innermost first. */
export function lineage(place: Place): Place[] {
  const places = [place];
  for (let outer = place.parent; outer; outer = outer.parent) places.push(outer);
  return places;
}

export function overlap(a: Span, b: Span): boolean {
  return a.from < b.to && b.from < a.to;
}

function unknownMember(path: string, name: string, type: ValueType): Problem {
  const ofList =
    name === "length" ? "Only a condition can use a list's length." : "Reach a list's items with a map step.";
  const otherwise = type.kind === "list" ? ofList : `Remove ".${name}" from the path.`;
  const help = (type.kind === "record" && suggest(name, type.members.keys())) || otherwise;
  return unknown(`${path}: ${typeName(type)} has no member "${name}"`, help);
}

function unknown(message: string, help: string): Problem {
  return { code: "unknown-field", message, help };
}
