// Reads all that some places hold. It passes over the folders that a build passes over, so that one can be listed whole.
import { posix } from "node:path";
import { MARKDOWN } from "../sources/catalog.ts";
import { holdsNoSources, isLeftOutByName, isLitter, mayHoldSecrets } from "../sources/left-out.ts";
import { skillFilesAmong } from "../sources/skill-folder.ts";
import { slugOf } from "../support/names.ts";
import { childOf, isWithin, leadsOutside, parentOf } from "../support/paths.ts";
import { readContent, wordsOf } from "./content.ts";
import { isNamedAsNotes, NOTES, refusalOfNested, seemsToBeNotes } from "./folder-notes.ts";
import { NO_DESCRIPTION } from "./formats/agents.ts";
import { isRulesyncIndex } from "./formats/rulesync.ts";
import { type Conversion, type Found, type Place, type Refusal, RULESYNC } from "./model.ts";
import { AGAIN, AS_BEFORE, isRefusal, type Project } from "./project.ts";
import { INSTRUCTIONS } from "./scan.ts";

interface Sighting {
  readonly place: Place;
  readonly path: string;
  readonly file: string;
  readonly name: string;
  readonly real: string;
}

/** Each thing once, under the path that it really has if any of the places has that. */
export function findIn(project: Project, places: readonly Place[]): Found[] {
  const sightings = places.flatMap((place) => sightingsIn(project, place));
  const isIndirect = ({ place, path, real }: Sighting) => Number(!place.listed && path !== real);
  const seen = new Map<string, Found | Refusal | undefined>();
  for (const sighting of sightings.toSorted((a, b) => isIndirect(a) - isIndirect(b))) {
    const { place, path, real } = sighting;
    const key = `${place.kind} ${real}`;
    const isFirst = !seen.has(key);
    if (isFirst) seen.set(key, read(project, sighting));
    const known = seen.get(key);
    if (isRefusal(known)) project.leave(place.kind, path, known);
    else if (!isFirst) known?.aliases.push({ place, path });
  }
  return [...seen.values()].flatMap((found) => (found === undefined || isRefusal(found) ? [] : found));
}

function sightingsIn(project: Project, place: Place): Sighting[] {
  const { kind, extension = MARKDOWN, listed } = place;

  function visit(path: string, name: string, ancestors: readonly string[]): Sighting[] {
    const [real, stats, isTop] = [project.realOf(path), project.stat(path), ancestors.length === 0];
    const leave = (reason: string, help: string) => project.leave(kind, path, { reason, help });
    if (!stats) return project.has(path) ? leave("is a link that leads nowhere", `Fix or remove it, ${AGAIN}`) : [];
    if (leadsOutside(real) || ancestors.some((ancestor) => isWithin(ancestor, real))) {
      const where = leadsOutside(real) ? "out of the project" : "in a circle";
      return listed ? [] : leave(`is a link that leads ${where}`, `Replace it with a copy, ${AGAIN}`);
    }
    if (!stats.isDirectory()) {
      const base = posix.basename(path);
      if (kind === "skill" || project.isOutput(path)) return [];
      if (!isTop && isNamedAsNotes(base) && (listed || !extension.test(base))) return [];
      const stem = isTop ? base.replace(extension, "").replace(/(?<=.)\.\w+$/, "") : name.replace(extension, "");
      if (isTop || extension.test(base)) return [{ place, path, file: path, name: stem, real }];
      return MARKDOWN.test(base)
        ? leave("has a name that its tool does not load", "Rename it if it is meant to be loaded.")
        : [];
    }
    const denial = project.denialOf(path);
    if (denial) return project.leave(kind, path, denial);
    const entries = project.list(path);
    const [skill] = skillFilesAmong(entries);
    if (skill && (kind === "skill" || !isTop)) {
      const file = childOf(path, skill.name);
      return kind !== "skill" || project.isOutput(file)
        ? []
        : [{ place, path, file, name: posix.basename(path), real }];
    }
    if (!isTop && holdsNoSources(entries)) return [];
    if (!isTop && place.isFlat)
      return leave("is a folder, which its tool does not look in", `Move its files up, ${AGAIN}`);
    return entries.flatMap((entry) => {
      const inner = isTop ? entry.name : `${name}/${entry.name}`;
      if (isLeftOutByName(entry.name) || listed?.exclude.includes(inner)) return [];
      return visit(childOf(path, entry.name), inner, [...ancestors, real]);
    });
  }

  return visit(place.path, "", []);
}

function read(project: Project, { place, path, file, name, real }: Sighting): Found | Refusal | undefined {
  const content = readContent(project, file, place.convert !== undefined);
  if (isRefusal(content)) return content;
  const { kind, convert } = place;
  if (path !== place.path && isNamedAsNotes(file)) {
    // No tool makes an agent of a file without settings.
    if (kind === "agent" && Object.keys(content.fields).length === 0) return undefined;
    if (seemsToBeNotes(file, content)) return NOTES;
  }
  const isInstructions = INSTRUCTIONS.has(posix.basename(file)) && path === place.path;
  // All that such a file holds may be our blocks.
  if (isInstructions && content.body === "") return undefined;
  if (kind === "rule" && !place.listed && isRulesyncIndex(content.body) && project.has(`${RULESYNC}/rules`))
    return {
      reason: "was generated by rulesync",
      help: "Delete it before you build, or its tool loads those rules twice.",
    };
  if (convert && content.body === "") return { reason: "has no text", help: AS_BEFORE };
  if (convert && place.target !== undefined && path !== real)
    return {
      reason: "is reached through a link, which a build would not replace",
      help: `Put the file there, ${AGAIN}`,
    };
  const converted = convert?.({ ...content, file, name }, project) ?? asWritten(place, content.fields, isInstructions);
  if (isRefusal(converted)) return converted;
  const own = converted.name ?? name;
  if (convert && slugOf(own) === "")
    return { reason: "has no Latin letter or digit in its name", help: `Rename it, ${AGAIN}` };
  const found: Found = {
    ...content,
    ...converted,
    kind: converted.kind ?? kind,
    name: place.listed?.prefix === undefined ? own : `${place.listed.prefix}-${own}`,
    body: converted.body ?? content.body,
    place,
    path,
    file,
    others: kind === "skill" ? filesIn(project, path).filter((each) => each !== posix.basename(file)) : [],
    isNative: !convert,
    aliases: [],
  };
  return refusalOfNested(found) ?? found;
}

function asWritten({ kind, path }: Place, fields: Conversion["fields"], isInstructions: boolean): Conversion | Refusal {
  const folder = parentOf(path);
  if (isInstructions && folder !== ".") {
    const paths = posix.basename(folder).startsWith(".") ? undefined : [`${folder}/**`];
    return { fields: { paths, ...fields }, name: path.replace(/\.md$/, "") };
  }
  if (kind !== "agent") return { fields };
  const valueOf = (key: string) => Object.entries(fields).find(([written]) => written.toLowerCase() === key)?.[1];
  return valueOf("description") ? { fields, name: wordsOf(valueOf("name")) } : NO_DESCRIPTION;
}

/** Links to folders are listed, and not followed. */
function filesIn(project: Project, folder: string): string[] {
  return project.list(folder).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (isLitter(entry.name) || mayHoldSecrets(entry.name) || (project.isIgnored(path) && !project.isIgnored(folder)))
      return [];
    return entry.type === "folder" ? filesIn(project, path).map((inner) => `${entry.name}/${inner}`) : entry.name;
  });
}
