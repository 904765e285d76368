import type { Compiler } from "../compile/compiler.ts";
import { isPublished } from "../sources/support-files.ts";
import { TEXT_KINDS } from "./texts.ts";

/** The file of each agent, shipped skill, command and rule that git ignores, by an id such as `rules/style`. */
export function ignoredSourcesOf(compiler: Compiler): Map<string, string> {
  const { nodes } = compiler;
  const found = new Map<string, string>();
  if (!nodes.config()?.setup.sources.length) return found;
  for (const name of nodes.outline()?.agents ?? []) {
    const { markdown } = nodes.agentDefinition(name);
    if (markdown?.isIgnored) found.set(`agents/${name}`, markdown.file);
  }
  for (const kind of TEXT_KINDS) {
    const loader = nodes.loaderOf(kind);
    for (const name of loader.names()) {
      const { file, isIgnored } = loader.ingredientsOf?.(name) ?? {};
      if (isIgnored && file !== undefined) found.set(`${kind}s/${name}`, file);
    }
  }
  return found.size > 0 && compiler.isProjectIgnored() ? new Map() : found;
}

/** The files of the skills in an agent that git ignores, but for those of installed packages. */
export function ignoredSkillsIn(compiler: Compiler, agent: string): string[] {
  const { nodes } = compiler;
  const files = nodes.skillsOf(agent).map(({ skill }) => skill.file);
  const ignored = files.filter((file) => !isPublished(file) && nodes.isIgnoredFile(file));
  return ignored.length > 0 && compiler.isProjectIgnored() ? [] : ignored;
}
