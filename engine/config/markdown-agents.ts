// Makes declarations of what the config's sources hold, so that a flow or a `compose` can name it.
import { posix } from "node:path";
import type { Files } from "../files/files.ts";
import { resolveSource } from "../sources/resolve.ts";
import { atKey, error, type Report, startOf, warning } from "../support/diagnostic.ts";
import { slugOf } from "../support/names.ts";
import { isInstalled, parentOf } from "../support/paths.ts";
import { byReference, type Declaration, type SkillDeclaration } from "./declarations.ts";
import type { ComposedSkill } from "./model.ts";
import { type Naming, namedSources } from "./named-sources.ts";
import type { Setup, SourceEntry } from "./setup-model.ts";
import { checkTrust } from "./trust.ts";
import { variablesOf } from "./variables.ts";

type Header = Pick<ComposedSkill, "compose" | "settings" | "budget" | "dedupe" | "emit" | "vars"> & {
  readonly name?: string;
  readonly isGenerated?: true;
};

interface SourceContext extends Omit<Naming, "nameOf"> {
  /** Undefined if the file is no agent. */
  readonly headerOf: (file: string) => Header | undefined;
}

export function withResolvedSources(setup: Setup, files: Files, report: Report): Setup {
  const sources = setup.sources.map((entry): SourceEntry => {
    const resolved = resolveSource(files, entry.source, entry.at.file, "skill");
    if ("problem" in resolved) report(error(entry.at, resolved.problem));
    const path = "path" in resolved ? resolved.path : undefined;
    return { ...entry, path, isRemote: entry.isRemote || isInstalled(path ?? "") };
  });
  return { ...setup, sources };
}

/** `declared` are the config's own. They keep their names, and a Markdown agent keeps its own against a shipped skill. */
export function sourceDeclarations(
  setup: Setup,
  declared: readonly Declaration[],
  context: SourceContext,
): Declaration[] {
  const agents = markdownAgents(setup, byReference(declared), context);
  const taken = new Set([...byReference(declared).keys(), ...agents.map(({ name }) => name)]);
  // Shipping the skills reports what is wrong with them, and tells which of two with one name are equal.
  const skills = namedSources("skill", setup.sources, { catalog: context.catalog, contentOf: () => "", report() {} });
  const shipped = new Set(skills.map(({ name }) => name));
  return [
    ...skills.map(({ name, file }): SkillDeclaration => {
      const folder = parentOf(file);
      const at = { file, path: ["name"] };
      return { kind: "atomic", name, source: folder, folder, standalone: true, isShadowed: taken.has(name), at };
    }),
    // An agent that composes its own name can only mean the skill.
    ...agents.map((agent) => ({
      ...agent,
      compose: agent.compose.map((part) => (part === agent.name && shipped.has(part) ? `skills/${part}` : part)),
    })),
  ];
}

function markdownAgents(setup: Setup, declared: ReadonlyMap<string, Declaration>, context: SourceContext) {
  const { headerOf, report } = context;
  const generated: [name: string, file: string][] = [];
  const nameOf = ({ file }: { file: string }) => {
    const header = headerOf(file);
    const name = header && (header.name ?? posix.basename(file).replace(/(?:\.agent)?\.\w+$/i, ""));
    // Its record may not have been committed with it.
    if (name === undefined || !header?.isGenerated) return name;
    return void generated.push([slugOf(name), file]);
  };
  const sources = namedSources("agent", setup.sources, { ...context, nameOf });
  for (const [name, file] of generated) {
    if (declared.has(name) || sources.some((source) => source.name === name)) continue;
    const message = `${file} says that Skillkiln generated it, so it is not taken as an agent`;
    const help = "Delete it, or remove that line to make it your own.";
    report(warning(startOf(file), { code: "not-a-source", message, help }));
  }
  return sources.flatMap((source): ComposedSkill | [] => {
    const { name, file } = source;
    const { name: _, isGenerated: __, ...header } = headerOf(file) as Header;
    const at = { file, path: [] };
    const other = declared.get(name);
    if (other) {
      const message = `"${name}" is also defined in ${other.at.file}`;
      report(error(atKey({ file, path: ["name"] }), { code: "duplicate-name", message, help: "Rename one of them." }));
      return [];
    }
    if (source.isRemote) {
      const variables = [...setup.variables, ...variablesOf(header.vars ?? {}, at, [])];
      const values = new Map(variables.map((variable) => [variable.name, variable.value]));
      checkTrust({ name, at }, header.settings, setup.trust, report, values);
    }
    return { kind: "composed", name, ...header, markdown: source, at };
  });
}
