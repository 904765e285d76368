import type { Finding } from "../support/diagnostic.ts";
import { resolveCrossReferences } from "./cross-references.ts";
import { dedupeParts } from "./dedupe.ts";
import { renameClashingLabels } from "./labels.ts";
import { blocksOf, marksOf } from "./packed.ts";
import { possibleRepeats } from "./possible-repeats.ts";
import type { DedupePart } from "./sections.ts";
import { combineTerms } from "./terms.ts";
import { bodyOf } from "./text.ts";
import type { AgentInput, ComposedPart, Composition, SkillText } from "./types.ts";

function forDedupe(part: SkillText): DedupePart {
  const { name, analysis } = part;
  const read = () => ({ body: bodyOf(part), headings: marksOf(analysis).headings });
  return { name, length: analysis.body[1] - analysis.body[0], blocks: blocksOf(analysis), read };
}

/** What dedupe changes in each of these skills, if they follow one another. */
export function dedupeSkills(skills: readonly SkillText[]): ComposedPart[] {
  return dedupeParts(skills.map(forDedupe));
}

/** By the index of the part. Parts that cannot be involved in a repeat have no bearing on the rest. */
function dedupedPartsOf({ parts, dedupeAmong }: AgentInput): Map<number, ComposedPart | undefined> {
  const involved = [...possibleRepeats(parts.map(forDedupe)).involved].sort((a, b) => a - b);
  if (involved.length === 0) return new Map();
  const results = dedupeAmong?.(involved) ?? dedupeSkills(involved.map((index) => parts[index]!));
  return new Map(involved.map((index, position) => [index, results[position]]));
}

/** Works out what an agent changes in each of its skills. It parses nothing, and for most agents reads no text. */
export function composeAgent(agent: AgentInput): Composition {
  const findings: Finding[] = [];
  const terms = combineTerms(agent, findings);
  const links = resolveCrossReferences(agent, findings);
  const labels = renameClashingLabels(agent.parts);
  const deduped = agent.dedupe ? dedupedPartsOf(agent) : undefined;
  const parts = agent.parts.map((_, index) => ({
    edits: (deduped?.get(index)?.edits ?? []).concat(links[index]?.edits ?? [], labels[index] ?? []),
    removedBytes: deduped?.get(index)?.removedBytes ?? 0,
    ...(links[index]?.outside.length && { outside: links[index].outside }),
  }));
  return { findings, terms, parts };
}
