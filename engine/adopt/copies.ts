// The sources that adopting writes, for what cannot be a source where it lies.
import { posix } from "node:path";
import { digestOf } from "../../cache/digest.ts";
import { decode } from "../files/decode.ts";
import type { NewFile } from "../init/new-files.ts";
import { pathMentionsIn } from "../markdown/path-mentions.ts";
import { withoutBlocks } from "../output/formats/block-markers.ts";
import { SOURCE_KINDS } from "../sources/catalog.ts";
import { slugOf } from "../support/names.ts";
import { isWithin, leadsOutside, parentOf } from "../support/paths.ts";
import { applyEdits, type TextEdit } from "../support/text.ts";
import type { Choice } from "./choose.ts";
import { textOf } from "./content.ts";
import { withEntry, withSpelling } from "./formats/agents.ts";
import type { Found, Place, Refusal } from "./model.ts";
import { AGAIN, isRefusal, type Loose, type Project } from "./project.ts";

/** It is hidden, and no tool's own, so that no plugin, marketplace or site publishes it. */
export const COPIES = ".agent-sources";

export const COPY_PLACES: readonly Place[] = SOURCE_KINDS.map((kind) => ({ kind, path: `${COPIES}/${kind}s` }));

/** The file that a build reads for this choice. */
export function sourceOf({ found: { kind, file, name: written }, name, isCopied }: Choice): string {
  if (!isCopied) return file;
  // A command keeps its folders, which are part of what a user types.
  const isNested = kind === "command" && written.replaceAll("/", "-") === name;
  return `${COPIES}/${kind}s/${isNested ? written : name}${kind === "skill" ? "/SKILL.md" : ".md"}`;
}

export const originalsOf = ({ file, path, others }: Found) => [file, ...others.map((other) => `${path}/${other}`)];

/** Changes with any of its files, but not with their line endings, or with our blocks in one. */
export function digestOfOriginal(project: Project, found: Found): string {
  const contents = originalsOf(found).map((file) => project.bytes(file));
  const digestOfOwn = (bytes: Buffer) => digestOf(withoutBlocks(decode(bytes) ?? bytes.toString("base64")).trim());
  return digestOf(contents.map((bytes) => (isRefusal(bytes) ? "" : digestOfOwn(bytes))).join());
}

/** `moved` has the copy of each original that a build may remove. */
export function copyOf(
  project: Project,
  choice: Choice,
  moved: ReadonlyMap<string, string>,
): NewFile<string | Buffer>[] | Refusal {
  const { found, respelt } = choice;
  const source = sourceOf(choice);
  const comments = [found, ...respelt].flatMap((each) => each.comments);
  const text = withPathsMoved(project, found, source, moved);
  const body = found.only ? `<!-- skillkiln:only ${found.only.join(", ")} -->\n${text}\n<!-- skillkiln:end -->` : text;
  const files: NewFile<string | Buffer>[] = [[source, textOf({ fields: fieldsOf(choice), body, comments })]];
  for (const other of found.others) {
    const file = `${found.path}/${other}`;
    const bytes = project.bytes(file);
    if (isRefusal(bytes)) return { reason: `has ${other}, which ${bytes.reason}`, help: bytes.help };
    if (project.realOf(file) !== `${project.realOf(found.path)}/${other}`)
      return { reason: `has the link ${other}, which a copy would not keep`, help: `Put the file there, ${AGAIN}` };
    files.push([`${parentOf(source)}/${other}`, bytes, project.stat(file)?.mode]);
  }
  const obstacle = files.find(([path]) => project.has(path));
  return obstacle ? { reason: `would be copied over ${obstacle[0]}`, help: `Move that away, ${AGAIN}` } : files;
}

/** Whether a build writes this agent's successor at the very path of its original. */
export function isWrittenBack({ spelling, file }: Found, name: string): boolean {
  const { target } = spelling?.tool ?? {};
  return target !== undefined && `${target.folder}/${target.spec.agent.path(name)}` === file;
}

function fieldsOf({ found, twins, respelt, skipped, name, keepsIdentity }: Choice): Loose {
  const { name: _, ...rest } = found.fields;
  if (found.kind === "command" || found.kind === "rule") return found.fields;
  if (found.kind === "skill") return { name, ...rest };
  const spellings = [found, ...respelt].flatMap(({ spelling }) => {
    if (!spelling || name === slugOf(found.name) || (keepsIdentity && spelling === found.spelling))
      return spelling ?? [];
    return { ...spelling, fields: { ...spelling.fields, name } };
  });
  const pinned = [found, ...twins].flatMap(
    (each) => (each.isPinned && !isWrittenBack(each, name) && each.place.target) || [],
  );
  return [...skipped, ...pinned].reduce(
    (fields, target) => withEntry(fields, "overrides", target, { emit: false }),
    spellings.reduce(withSpelling, { name, ...rest }),
  );
}

/** The text, with each relative path leading from the copy to what it led to from the original. */
function withPathsMoved(project: Project, found: Found, source: string, moved: ReadonlyMap<string, string>): string {
  const edits = pathMentionsIn(found.body, true).flatMap(({ start, end, base, path, isLink }): TextEdit[] => {
    const target = posix.join(parentOf(found.file), path);
    const comesAlong = found.path !== found.file && isWithin(target.replace(/\/$/, ""), found.path);
    if (base !== "file" || comesAlong || leadsOutside(target) || !project.has(target)) return [];
    const written =
      posix.relative(`/${parentOf(source)}`, `/${moved.get(target) ?? target}`) + (path.endsWith("/") ? "/" : "");
    return [[start, end, isLink ? written.replaceAll(" ", "%20") : written]];
  });
  return applyEdits(found.body, edits);
}
