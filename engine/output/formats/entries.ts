// Our keys and list members in a file of data, whatever its syntax. All else in the file keeps its bytes.

import { canonicalText, isCollection } from "../../support/canonical.ts";
import { groupBy } from "../../support/collections.ts";
import { withCommentsAbove } from "./comments.ts";
import { keyId, memberId, placeOfEntry, resembles } from "./entry-ids.ts";
import type { Range } from "./lines.ts";
import type { SharedFormat } from "./shared-format.ts";
import { textAndEncodingOf } from "./text.ts";

export type Pointer = readonly string[];

/** A key of a map, or the position of a member in a list. */
export type ChildName = string | number;

export interface NewChild {
  /** Undefined in a list. */
  readonly key?: string;
  readonly value: unknown;
}

/** Edits one syntax by splicing its text. Each function throws an Error that says why it cannot. */
export interface DataSyntax {
  /** Undefined if the text holds no value, only comments. */
  parse(text: string): unknown;
  /** Adds to a container that exists, or to the top of a text with no value. They go last unless `before` is given. */
  add(
    text: string,
    container: Pointer,
    children: readonly NewChild[],
    before: ChildName | undefined,
    newline: string,
  ): string;
  replace(text: string, container: Pointer, key: string, value: unknown, newline: string): string;
  remove(text: string, container: Pointer, children: readonly ChildName[]): string;
  /** Where these children are written, with their keys. */
  rangesOf(text: string, container: Pointer, children: readonly ChildName[]): Range[];
  commentsIn(text: string): Range[];
  /** The range between the brackets of an empty container. Undefined if it is written without any. */
  insideOf(text: string, container: Pointer): Range | undefined;
  /** Takes the empty container at the top out of the text. */
  removeTop(text: string): string;
}

/** What a container looked like that was there, empty, before we added to it. Null is a text with no value at all. */
type EmptyContainer = readonly [container: Pointer, inside: string | null];

export function entryFormat(syntax: DataSyntax): SharedFormat {
  const topOf = (text: string) => {
    const top = syntax.parse(text);
    if (top !== undefined && (!isCollection(top) || Array.isArray(top))) throw new Error("it must hold a map");
    return top;
  };

  /** The text, by id, of each entry that passes the test in the containers of these. */
  function entriesAround(file: string, ids: Iterable<string>, test: (id: string) => boolean): Map<string, string> {
    const top = topOf(textAndEncodingOf(file).text);
    const containers = new Map(Array.from(ids, (id) => [groupOf(id), placeOfEntry(id).container]));
    return new Map(
      [...containers.values()].flatMap((container) =>
        childrenOf(top, container).flatMap(({ id, text }) => (test(id) ? [[id, text] as const] : [])),
      ),
    );
  }

  function read(file: string, ids: Iterable<string> = []): Map<string, string> {
    const wanted = new Set(ids);
    return entriesAround(file, wanted, (id) => wanted.has(id));
  }

  const lookalikesOf = (file: string, ids: readonly string[]) =>
    entriesAround(file, ids, (id) => ids.some((original) => resembles(id, original)));

  function emptyContainersFor(file: string, ids: Iterable<string>): string[] {
    const { text } = textAndEncodingOf(file);
    const top = topOf(text);
    const found = Array.from(ids).flatMap((id): EmptyContainer[] => {
      if (top === undefined) return [[[], null]];
      const container = deepestExisting(top, placeOfEntry(id).container);
      if (!isEmpty(valueAt(top, container))) return [];
      const [start, end] = syntax.insideOf(text, container) ?? [0, 0];
      return [[container, text.slice(start, end).replaceAll("\r\n", "\n")]];
    });
    return [...new Set(found.map((each) => JSON.stringify(each)))];
  }

  const write: SharedFormat["write"] = (file, parts, successors, emptyContainers = []) => {
    const { bom, newline, text: saved } = textAndEncodingOf(file ?? "");
    let text = saved;
    const emptied: Pointer[] = [];
    // Each step is checked by reading the file back, so a layout that we splice wrongly is refused and never written.
    const change = (container: Pointer, edit: () => string, expect: (value: unknown) => void) => {
      const expected = structuredClone(topOf(text)) ?? {};
      expect(valueAt(expected, container));
      text = edit();
      if (canonicalText(withoutEmpty(parseOrNull(text))) !== canonicalText(withoutEmpty(expected)))
        throw new Error(
          `the way that ${container.join(".") || "its top"} is written leaves no safe place for our change`,
        );
    };
    const parseOrNull = (edited: string) => {
      try {
        return syntax.parse(edited) ?? {};
      } catch {
        return null;
      }
    };
    const sparingComments = (container: Pointer, names: readonly ChildName[]) =>
      withCommentsAbove(text, syntax.rangesOf(text, container, names), syntax.commentsIn(text), newline);
    const remove = (container: Pointer, names: readonly ChildName[]) =>
      change(
        container,
        () => syntax.remove(sparingComments(container, names), container, names),
        (holder) => {
          for (const name of names.toReversed()) {
            if (Array.isArray(holder)) holder.splice(name as number, 1);
            else delete (holder as Record<string, unknown>)[name];
          }
        },
      );
    const add = (container: Pointer, children: readonly NewChild[], before: ChildName | undefined) =>
      change(
        container,
        () => syntax.add(text, container, children, before, newline),
        (holder) => {
          if (Array.isArray(holder))
            holder.splice((before as number) ?? holder.length, 0, ...children.map(({ value }) => value));
          else for (const { key = "", value } of children) setKey(holder as object, key, value);
        },
      );

    for (const group of groupBy(parts, ([id]) => groupOf(id)).values()) {
      const { container, key: firstKey } = placeOfEntry((group[0] as [string, unknown])[0]);
      const present = () => new Map(childrenOf(topOf(text), container).map((child) => [child.id, child]));
      const before = present();
      const changed = group.flatMap(([id, json]) =>
        json === undefined || before.get(id)?.text === json
          ? []
          : { id, key: placeOfEntry(id).key, value: JSON.parse(json) as unknown },
      );
      for (const { key = "", value } of changed.filter(({ id }) => before.has(id)))
        change(
          container,
          () => syntax.replace(sparingComments(container, [key]), container, key, value, newline),
          (holder) => setKey(holder as object, key, value),
        );

      for (const [successor, children] of groupBy(
        changed.filter(({ id }) => !before.has(id)),
        ({ id }) => successors?.get(id),
      )) {
        const top = topOf(text);
        const existing = deepestExisting(top, container);
        const holder = valueAt(top, existing) ?? {};
        const needsList = existing.length === container.length && firstKey === undefined;
        if (!isCollection(holder) || Array.isArray(holder) !== needsList || valueAt(top, existing) === null)
          throw new Error(`${existing.join(".")} must be a ${needsList ? "list" : "map"}`);
        if (existing.length === container.length) add(container, children, present().get(successor ?? "")?.name);
        else {
          const [key, ...below] = container.slice(existing.length) as [string, ...string[]];
          const inner: unknown =
            firstKey === undefined
              ? children.map(({ value }) => value)
              : Object.fromEntries(children.map((child) => [child.key, child.value]));
          const value = below.reduceRight((nested, name) => ({ [name]: nested }), inner);
          add(existing, [{ key, value }], sortedPlaceAmong(Object.keys(holder), key));
        }
      }

      const gone = new Set(group.flatMap(([id, json]) => (json === undefined ? id : [])));
      const names = [...present().values()].filter(({ id }) => gone.has(id)).map(({ name }) => name);
      if (names.length === 0) continue;
      remove(container, names);
      emptied.push(container);
    }

    // Containers that held only our entries go too, unless they were there before us or hold a comment.
    const found = new Map(
      emptyContainers
        .map((each) => JSON.parse(each) as EmptyContainer)
        .map(([container, inside]) => [keyId(container), inside]),
    );
    for (let container = emptied.pop(); container; container = emptied.pop()) {
      const value = valueAt(topOf(text), container);
      if (value !== undefined && value !== null && !isEmpty(value)) continue;
      const [start, end] = (value ? syntax.insideOf(text, container) : undefined) ?? [0, 0];
      const inside = found.get(keyId(container));
      if (text.slice(start, end).trim() !== "") continue;
      if (typeof inside === "string") text = text.slice(0, start) + inside.replaceAll("\n", newline) + text.slice(end);
      else if (container.length === 0) text = value === undefined ? text : syntax.removeTop(text);
      else {
        if (value !== undefined) remove(container.slice(0, -1), container.slice(-1));
        emptied.unshift(container.slice(0, -1));
      }
    }
    return text.trim() === "" && !found.has(keyId([])) ? undefined : bom + text;
  };

  const commentsIn = (text: string) => syntax.commentsIn(text).map((range) => text.slice(...range));

  return { read, write, groupOf, emptyContainersFor, lookalikesOf, commentsIn };
}

/** Entries of one container can be put in order among themselves. */
function groupOf(id: string): string {
  const { container, key } = placeOfEntry(id);
  return `${key === undefined ? "list" : "map"} ${keyId(container)}`;
}

function valueAt(top: unknown, pointer: Pointer): unknown {
  const childOf = (value: unknown, key: string) =>
    isCollection(value) && !Array.isArray(value) && Object.hasOwn(value, key)
      ? (value as Record<string, unknown>)[key]
      : undefined;
  return pointer.reduce(childOf, top);
}

function deepestExisting(top: unknown, pointer: Pointer): Pointer {
  const missing = pointer.findIndex((_, depth) => valueAt(top, pointer.slice(0, depth + 1)) === undefined);
  return missing === -1 ? pointer : pointer.slice(0, missing);
}

/** Of equal members only the first counts, so that a copy which the user added stays theirs. */
function childrenOf(top: unknown, container: Pointer): { id: string; name: ChildName; text: string }[] {
  const holder = valueAt(top, container);
  const children = Object.entries(isCollection(holder) ? holder : {}).map(([key, value], index) => {
    const text = canonicalText(value);
    return Array.isArray(holder)
      ? { id: memberId(container, text), name: index, text }
      : { id: keyId([...container, key]), name: key, text };
  });
  return [...groupBy(children, ({ id }) => id).values()].flatMap((equal) => equal.slice(0, 1));
}

/** Goes back from the end past the keys that sort later, so that the result is the same whichever was added first. */
function sortedPlaceAmong(keys: readonly string[], key: string): string | undefined {
  return keys[keys.findLastIndex((other) => other < key) + 1];
}

/** A plain assignment would not do for the key `__proto__`. */
function setKey(map: object, key: string, value: unknown): void {
  Object.defineProperty(map, key, { value, enumerable: true, configurable: true, writable: true });
}

function isEmpty(value: unknown): boolean {
  return isCollection(value) && Object.keys(value).length === 0;
}

/** In TOML and YAML, a container that loses its last entry may vanish or read as null. */
function withoutEmpty(value: unknown): unknown {
  if (!isCollection(value) || Array.isArray(value)) return value;
  const entries = Object.entries(value).map(([key, each]) => [key, withoutEmpty(each)] as const);
  return Object.fromEntries(entries.filter(([, each]) => each !== null && !isEmpty(each)));
}
