// A shared file also changes with other teams' parts and with the user's own text, and neither is an edit of ours.
import { SHARED_FORMATS } from "../output/formats/index.ts";
import { orUndefined } from "../support/or-undefined.ts";
import type { Version } from "./compare.ts";

/**
 * Whether a part differs in the file, though both versions of the team compile it alike. Undefined if the team has no
 * part of that file. `texts` gives the file as it was and as it is.
 */
export async function hasEditedPart(
  path: string,
  before: Version | undefined,
  after: Version | undefined,
  texts: () => readonly [string, string],
): Promise<boolean | undefined> {
  const [old = [], parts = []] = [before, after].map((version) =>
    [...(version?.outputs.values() ?? [])].filter((output) => output.part && output.path === path),
  );
  const format = await SHARED_FORMATS.get(parts[0]?.part?.format ?? "")?.load();
  if (!format) return undefined;
  const earlier = new Map(old.map(({ key, content }) => [key, content]));
  const ids = parts.flatMap(({ key, content, part }) => (part && earlier.get(key) === content ? part.id : []));
  const [was, is] = texts().map((text) =>
    text === "" ? new Map<string, string>() : orUndefined(() => format.read(text, ids)),
  );
  return !is || ids.some((id) => was?.get(id) !== is.get(id));
}
