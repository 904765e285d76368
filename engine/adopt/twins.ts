// Tells whether two files are copies of one thing, so that one source can stand for both.
import { isDeepStrictEqual } from "node:util";
import { digestsOf } from "../files/decode.ts";
import { globsOf } from "../markdown/rule-syntax.ts";
import { isWithin } from "../support/paths.ts";
import { readToolList } from "../support/tool-list.ts";
import { keysOf } from "./content.ts";
import { givesBack } from "./formats/agents.ts";
import { type Found, RULESYNC } from "./model.ts";
import { isRefusal, type Project } from "./project.ts";

/** `same` loses nothing. `respelt` is an agent whose other settings the first one's copy can hold as overrides. */
type Likeness = "same" | "respelt";

export function likenessOf(project: Project, first: Found, other: Found): Likeness | undefined {
  if (first.body !== other.body) return undefined;
  if (first.place.kind === "rule") {
    // rulesync gives a rule without globs to some tools as one that a model may choose.
    if (first.kind !== other.kind) return isWithin(first.path, RULESYNC) ? "same" : undefined;
    const [ours, theirs] = [first, other].map(({ fields }) => new Set(globsOf(fields.paths)));
    return first.place !== other.place && isDeepStrictEqual(ours, theirs) ? "same" : undefined;
  }
  if (other.spelling) {
    if (givesBack({ name: first.name, ...first.fields }, other.spelling)) return "same";
    return !first.isNative && first.spelling?.tool !== other.spelling.tool ? "respelt" : undefined;
  }
  const valueOf = ({ fields }: Found, key: string) => (/tools$/i.test(key) ? readToolList(fields[key]) : fields[key]);
  const keys = [...keysOf(other.fields), ...Object.keys(other.fields).filter((key) => key === "tools")];
  const isKept = (key: string) =>
    // Tools that need a description of a command are often given its first line.
    (key === "description" && first.kind === "command" && !first.fields.description) ||
    (key in first.fields && isDeepStrictEqual(valueOf(first, key), valueOf(other, key)));
  return keys.every(isKept) && haveEqualOthers(project, first, other) ? "same" : undefined;
}

/** As a build judges two sources of one name. */
export function areEqual(project: Project, first: Found, other: Found): boolean {
  return haveEqualBytes(project, first.file, other.file) && haveEqualOthers(project, first, other);
}

function haveEqualOthers(project: Project, first: Found, other: Found): boolean {
  const isEqual = (path: string) => haveEqualBytes(project, `${first.path}/${path}`, `${other.path}/${path}`);
  return isDeepStrictEqual(first.others, other.others) && first.others.every(isEqual);
}

function haveEqualBytes(project: Project, ...files: [string, string]): boolean {
  const [ours, theirs] = files.map((file) => {
    const bytes = project.bytes(file);
    return isRefusal(bytes) ? project.realOf(file) : digestsOf(bytes).at(-1);
  });
  return ours === theirs;
}
