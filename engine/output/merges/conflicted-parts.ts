// A conflict that git left in a shared file is settled by a build, if it is only about generated parts.
import type { SharedFormat } from "../formats/shared-format.ts";
import type { OwnedOutput } from "../records/record-format.ts";
import { idOf, type Parts, readIfValid, without } from "../shared-file.ts";
import { sidesOf } from "./merged-text.ts";

/** The file's text. If git left a conflict between these parts, and nothing else differs, the text of each side instead. */
export function settledSides(format: SharedFormat, text: string, ids: ReadonlySet<string>): string[] {
  const sides = sidesOf(text);
  if (!sides) return [text];
  const restOf = (version: string) =>
    readIfValid(format, Buffer.from(version)) ? (without(format, version, ids) ?? "") : undefined;
  const [whole, one, other] = [text, ...sides].map(restOf);
  // Such lines inside one of our parts may be its very text, as in advice on merging.
  const isOutsideParts = whole === undefined || sidesOf(whole) !== undefined;
  return isOutsideParts && one !== undefined && one === other ? sides : [text];
}

/** Whether the sides of a conflict differ in a part of other teams alone, and the second has what none of them wrote. */
export function hasEditAmong(
  [first, second]: readonly Parts[],
  ours: readonly OwnedOutput[],
  ofOthers: readonly OwnedOutput[],
) {
  return [...(second ?? [])].some(
    ([id, { digest }]) =>
      digest !== first?.get(id)?.digest &&
      !ours.some((part) => idOf(part) === id) &&
      !ofOthers.some((part) => idOf(part) === id && part.digest === digest),
  );
}
