// Names for keys and list members in files of data. Emitting needs these, so this file loads no parser.
import { digestOf } from "../../../cache/digest.ts";
import { canonicalText, isCollection } from "../../support/canonical.ts";
import type { EntryOutput } from "../outputs.ts";

interface EntryPlace {
  /** The map or list that holds the entry. */
  readonly container: readonly string[];
  /** Undefined for a member of a list, which is known by its value. */
  readonly key?: string;
}

export function keyId(pointer: readonly string[]): string {
  return JSON.stringify(pointer);
}

/**
 * It has only digests, since records are committed even where the file is not. The first is of the whole value. A map
 * also has a short one for each plain value in it, by which it is recognised after an edit.
 */
export function memberId(list: readonly string[], text: string): string {
  const traits = text.startsWith("{") ? traitsOf("", JSON.parse(text)) : [];
  return `${JSON.stringify(list)}#${[digestOf(text).slice(0, 16), ...new Set(traits)].join(".")}`;
}

function traitsOf(key: string, value: unknown): string[] {
  if (!isCollection(value)) return [digestOf(JSON.stringify([key, value])).slice(0, 4)];
  return Object.entries(value).flatMap(([name, inner]) => traitsOf(Array.isArray(value) ? key : name, inner));
}

/** Whether a member is in the list of another, and has at least half of that one's plain values. */
export function resembles(id: string, original: string): boolean {
  const split = (each: string) => /^(.*\])#\w+\.([\w.]+)$/s.exec(each)?.slice(1) ?? [];
  const [[list, traits = ""], [originalList, originalTraits]] = [split(id), split(original)];
  if (originalTraits === undefined || list !== originalList) return false;
  const all = originalTraits.split(".");
  return all.filter((trait) => traits.includes(trait)).length * 2 >= all.length;
}

export function entryOf({ type, pointer, value }: EntryOutput): { id: string; text: string } {
  const text = canonicalText(value);
  return { id: type === "key" ? keyId(pointer) : memberId(pointer, text), text };
}

export function placeOfEntry(id: string): EntryPlace {
  const end = id.lastIndexOf("]") + 1;
  const pointer = JSON.parse(id.slice(0, end)) as string[];
  return end < id.length ? { container: pointer } : { container: pointer.slice(0, -1), key: pointer.at(-1) };
}
