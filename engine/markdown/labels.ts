import { bodyOf, labelKey } from "./text.ts";
import type { AgentPart, Edit } from "./types.ts";

function definedBy({ analysis }: AgentPart): Set<string> {
  return new Set(analysis.labels?.filter((label) => label[3]).map((label) => label[2]));
}

/**
 * Labels hold for a whole document. A skill's label is renamed where an earlier skill defines it too, or where it
 * would turn another skill's bracketed text into a link.
 */
export function renameClashingLabels(parts: readonly AgentPart[]): Edit[][] {
  if (parts.length < 2 || !parts.some(({ analysis }) => analysis.labels)) return [];
  const defined = parts.map(definedBy);
  const taken = new Set<string>();
  parts.forEach((part, index) => {
    for (const [, label] of bodyOf(part).matchAll(/\[((?:[^\\[\]]|\\[^]){1,999})\]/g)) {
      const key = labelKey(label!);
      if (!defined[index]!.has(key)) taken.add(key);
    }
  });

  return parts.map((part, index) => {
    const renamed = new Map<string, string>();
    for (const label of defined[index]!) {
      let fresh = label;
      for (let n = 1; taken.has(labelKey(fresh)) || (fresh !== label && defined[index]!.has(fresh)); n++) {
        fresh = `${label}-${part.name.replace(/[^\w-]/g, "-")}${n > 1 ? `-${n}` : ""}`;
      }
      taken.add(labelKey(fresh));
      if (fresh !== label) renamed.set(label, fresh);
    }
    return (part.analysis.labels ?? [])
      .filter(([, , label]) => renamed.has(label))
      .map(([start, end, label]): Edit => [start, end, `[${renamed.get(label)}]`]);
  });
}
