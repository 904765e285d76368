import { applyEdits } from "../support/text.ts";
import { below, inOrder, withSupportPrefix } from "./edits.ts";
import { fromAnyFolder, startsFromRoot } from "./from-any-folder.ts";
import { marksOf } from "./packed.ts";
import type { ComposedPart, SkillAnalysis } from "./types.ts";

/** Whether the section is the same in every agent for which this holds, given the same support prefix. */
export function isShared(part: ComposedPart): boolean {
  return part.edits.length === 0;
}

/** The skill's section from its H2 on, ending in a newline. `source` is the text that was analyzed. */
export function renderPart(
  source: string,
  analysis: SkillAnalysis,
  part: ComposedPart,
  supportPrefix: string,
  isSkill = false,
): string {
  const { name, body } = analysis;
  const own = marksOf(analysis).edits;
  const edits = isShared(part) ? own : inOrder([...own, ...part.edits]);
  const written = source.slice(body[0], body[1]);
  const text = applyEdits(
    written,
    fromAnyFolder(written, withSupportPrefix(edits, supportPrefix, isSkill), supportPrefix, isSkill),
  );
  const base = startsFromRoot(supportPrefix)
    ? ", under the working directory or the nearest folder above it that has them"
    : "";
  const folder = analysis.namesFolder
    ? `\nThis skill's own files are in \`${below(supportPrefix, name)}/\`${base}.\n`
    : "";
  const legend = analysis.legend && !isSkill ? `\n${analysis.legend}\n` : "";
  const needs = analysis.needs ? `\nCompatibility: ${analysis.needs}\n` : "";
  return `## ${name}\n${needs}${folder}${legend}${body[0] === body[1] ? "" : `\n${text}\n`}`;
}
