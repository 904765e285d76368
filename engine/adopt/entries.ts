// The entries that the config needs for some choices, and those that it has already.

import { posix } from "node:path";
import { SOURCE_KINDS, type SourceKind } from "../sources/catalog.ts";
import { groupBy, isMap, unique } from "../support/collections.ts";
import { slugOf } from "../support/names.ts";
import { isWithin, parentOf } from "../support/paths.ts";
import { type Choice, isInstructions } from "./choose.ts";
import type { Config } from "./config-text.ts";
import { COPY_PLACES, sourceOf } from "./copies.ts";
import { isNamedAsNotes } from "./folder-notes.ts";
import { isInstructionCopy, staysASource } from "./instruction-copies.ts";
import type { AdoptedKind, Found, Left, Place } from "./model.ts";
import { pathFrom } from "./plugins.ts";
import type { Loose } from "./project.ts";
import type { Situation } from "./proposal.ts";
import { areEqual } from "./twins.ts";

/** One item of a list in the config. */
export interface Entry {
  readonly kind: AdoptedKind;
  readonly value: unknown;
}

export const keyOf = (kind: AdoptedKind): string[] =>
  kind === "skill" ? ["skills", "standalone"] : [SOURCE_KINDS.some((each) => each === kind) ? `${kind}s` : kind];

/** A path of the project, as the config's folder sees it. */
export const fromConfig = ({ file }: Config, path: string) => posix.relative(`/${parentOf(file)}`, `/${path}`) || ".";

/** A path of the project, as it is written in the config. */
export const writtenIn = (config: Config, path: string) => fromConfig(config, path).replace(/^(?!\.\.?(?:\/|$))/, "./");

/** The reverse. Undefined if it leads out of the project. */
export const namedBy = ({ file }: Config, written: unknown) => pathFrom(parentOf(file), written);

export function itemsIn(config: Loose, kind: AdoptedKind): unknown[] {
  return [keyOf(kind).reduce<unknown>((inner, key) => (isMap(inner) ? inner[key] : undefined), config) ?? []].flat();
}

/** The project's own folders and files that a config lists. */
export function listedPlaces(config: Config): Place[] {
  const placeOf = (kind: SourceKind, item: unknown): Place | [] => {
    const { path: source, prefix, exclude = [] } = isMap(item) ? item : ({ path: item } as Loose);
    const path = namedBy(config, source)?.replace(kind === "skill" ? /\/skill\.md$/i : /$/, "");
    const listed = {
      prefix: prefix as string | undefined,
      exclude: [exclude].flat().flatMap((each) => pathFrom(".", each) ?? []),
    };
    return path === undefined ? [] : { kind, path, listed };
  };
  return config.layers.flatMap((layer) =>
    SOURCE_KINDS.flatMap((kind) => itemsIn(layer, kind).flatMap((item) => placeOf(kind, item))),
  );
}

/** A twin that no build may replace is listed too if it is equal, so that a build tells when the two drift apart. */
export function isListedTwin(situation: Situation, choice: Choice, twin: Found): boolean {
  const { project } = situation;
  const { found, prefix, isCopied } = choice;
  if (isCopied || prefix !== undefined || !twin.isNative || project.isIgnored(twin.path)) return false;
  if (isInstructions(twin)) return isInstructionCopy(choice, twin) && staysASource(situation, twin);
  return twin.place.target === undefined && slugOf(twin.name) === slugOf(found.name) && areEqual(project, found, twin);
}

/** A folder is listed whole, so that what is added to it later is built too. What was not taken from it is excluded. */
export function entriesFor(situation: Situation, choices: readonly Choice[], left: readonly Left[]): Entry[] {
  const { config, all, listed } = situation;
  const written = (path: string) => writtenIn(config, path);
  const plain = new Set(
    choices.flatMap((choice) => [
      ...(choice.isCopied || choice.prefix !== undefined ? [] : [choice.found]),
      ...choice.twins.filter((twin) => twin.place.listed || isListedTwin(situation, choice, twin)),
    ]),
  );
  const isListed = ({ kind, path }: Place) => listed.some((place) => place.kind === kind && place.path === path);
  const passedOver = [
    ...left.map(({ kind, file }) => ({ kind, path: file })),
    ...all.flatMap((found) =>
      plain.has(found) && found.place.listed?.prefix === undefined
        ? []
        : [found, ...found.aliases].map(({ place, path }) => ({ kind: place.kind, path })),
    ),
  ];
  const fresh = all.filter((found) => plain.has(found) && !found.place.listed);
  const byPlace = groupBy(
    fresh.filter(({ file }) => !isNamedAsNotes(file)),
    ({ place }) => place,
  );
  const singles = [
    ...fresh,
    ...choices
      .filter(({ isCopied }) => isCopied)
      .map((choice) => ({ kind: choice.found.kind, file: sourceOf(choice) })),
  ].flatMap(({ kind, file }): Entry | [] => (isNamedAsNotes(file) ? { kind, value: written(file) } : []));
  const folders = [...byPlace].flatMap(([place, members]): Entry[] => {
    const { kind, path } = place;
    // The folder's own entry has excluded them, and adopting changes no entry.
    if (isListed(place)) return members.map((found) => ({ kind, value: written(found.path) }));
    const inside = passedOver.filter((each) => each.kind === kind && each.path !== path && isWithin(each.path, path));
    const exclude = unique(inside.map((each) => posix.relative(path, each.path))).sort();
    return [{ kind, value: exclude.length > 0 ? { path: written(path), exclude } : written(path) }];
  });
  const prefixed = choices.flatMap(({ found: { kind, path, name }, prefix, isCopied }): Entry | [] => {
    // A file that is listed by its own path is named without its folders.
    const lostFolders = kind === "agent" ? "" : name.replace(/[^/]*$/, "");
    return prefix === undefined || isCopied
      ? []
      : { kind, value: { path: written(path), prefix: slugOf(`${prefix}-${lostFolders}`) } };
  });
  const copied = COPY_PLACES.filter(
    (place) =>
      !isListed(place) &&
      !byPlace.has(place) &&
      choices.some(
        (choice) => choice.isCopied && !isNamedAsNotes(sourceOf(choice)) && isWithin(sourceOf(choice), place.path),
      ),
  );
  return [...folders, ...prefixed, ...copied.map(({ kind, path }) => ({ kind, value: written(path) })), ...singles];
}
