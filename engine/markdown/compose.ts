import type { Finding } from "../support/diagnostic.ts";
import { resolveCrossReferences } from "./cross-references.ts";
import { dedupeParts } from "./dedupe.ts";
import { renameClashingLabels } from "./labels.ts";
import { blocksOf, marksOf } from "./packed.ts";
import type { DedupePart } from "./sections.ts";
import { combineTerms } from "./terms.ts";
import { bodyOf } from "./text.ts";
import type { AgentInput, AgentPart, Composition } from "./types.ts";

function forDedupe(part: AgentPart): DedupePart {
  const { name, analysis } = part;
  const read = () => ({ body: bodyOf(part), headings: marksOf(analysis).headings });
  return { name, length: analysis.body[1] - analysis.body[0], blocks: blocksOf(analysis), read };
}

/** Works out what an agent changes in each of its skills. It parses nothing, and for most agents reads no text. */
export function composeAgent(agent: AgentInput): Composition {
  const findings: Finding[] = [];
  const terms = combineTerms(agent, findings);
  const links = resolveCrossReferences(agent, findings);
  const labels = renameClashingLabels(agent.parts);
  const deduped = agent.dedupe ? dedupeParts(agent.parts.map(forDedupe)) : [];
  const parts = agent.parts.map((_, index) => ({
    edits: (deduped[index]?.edits ?? []).concat(links[index]?.edits ?? [], labels[index] ?? []),
    removedBytes: deduped[index]?.removedBytes ?? 0,
    ...(links[index]?.outside.length && { outside: links[index].outside }),
  }));
  return { findings, terms, parts };
}
