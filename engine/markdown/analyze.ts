import type { Root } from "mdast";
import type { Finding } from "../support/diagnostic.ts";
import { error, warning } from "../support/diagnostic.ts";
import { lineNumberAt, oneLine } from "../support/text.ts";
import { fingerprintBlocks } from "./blocks.ts";
import { signatureOf } from "./command-syntax.ts";
import { declaredIn } from "./declared.ts";
import { inOrder } from "./edits.ts";
import { readFrontmatter } from "./frontmatter.ts";
import { normalize } from "./normalize.ts";
import { notesOn } from "./notes.ts";
import { packed } from "./packed.ts";
import { excessIn, withoutCostlyAddresses } from "./parse-limits.ts";
import { skillSyntax } from "./skill-syntax.ts";
import { supportPaths } from "./support-paths.ts";
import { bodyRange } from "./text.ts";
import type { SkillAnalysis, SkillInput } from "./types.ts";
import { variablesIn, varies } from "./variation.ts";

const asText = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));

const ANNOTATORS = [normalize({ depth: 3 }), supportPaths, skillSyntax, fingerprintBlocks];

/** Takes the parser, since there are two. */
export function analyzerWith(parse: (text: string) => Root): (skill: SkillInput) => SkillAnalysis {
  return (skill) => {
    const { name, file, source, folderName, supportFiles } = skill;
    const findings: Finding[] = [];
    const frontmatter = readFrontmatter(source);
    const { description, terms } = declaredIn(frontmatter, skill, findings);
    const body = bodyRange(source, frontmatter?.end ?? 0);
    const notes = notesOn(source, body, { files: supportFiles, folderName, destination: name });
    notes.signature = signatureOf((key) => frontmatter?.fields.get(key), false);
    const excess = excessIn(notes.text);
    if (excess) {
      const { offset, ...problem } = excess;
      findings.push(error({ file, line: lineNumberAt(source, body[0] + offset), column: 1 }, problem));
    } else {
      const tree = parse(withoutCostlyAddresses(notes.text));
      for (const annotate of ANNOTATORS) annotate(tree, notes);
    }

    for (const { line, column, ...problem } of notes.warnings) findings.push(warning({ file, line, column }, problem));
    const needs = oneLine([frontmatter?.fields.get("compatibility") ?? []].flat().map(asText).join(", "));
    const { headings, blocks, labels, crossReferences, anchors, legend } = notes;
    return {
      name,
      findings,
      terms,
      body,
      ...packed({ edits: inOrder(notes.edits), headings }, blocks),
      ...(description && { description }),
      ...(supportFiles.some((path) => !/^licen[cs]e/i.test(path)) && { namesFolder: true }),
      ...(needs && { needs }),
      ...(legend !== undefined && { legend }),
      ...(varies(source) && { variables: variablesIn(source) }),
      ...(labels.length > 0 && { labels }),
      ...(crossReferences.length > 0 && { crossReferences }),
      ...(anchors.length > 0 && { anchors }),
    };
  };
}
