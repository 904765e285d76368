import { isDeepStrictEqual } from "node:util";
import type { Root } from "mdast";
import type { Plugin, Processor, Transformer } from "unified";
import { applyEdits } from "../support/text.ts";
import { fingerprintBlocks } from "./blocks.ts";
import { dedupeParts } from "./dedupe.ts";
import { inOrder, withSupportPrefix } from "./edits.ts";
import { readFrontmatter } from "./frontmatter.ts";
import type { NormalizeOptions } from "./normalize.ts";
import { normalize } from "./normalize.ts";
import type { Annotator, Notes, Support } from "./notes.ts";
import { notesOn } from "./notes.ts";
import { supportPaths } from "./support-paths.ts";
import { bodyRange } from "./text.ts";

export type { NormalizeOptions };

export interface SupportPathsOptions {
  /** Posix paths, relative to the document. */
  readonly files: readonly string[];
  /** The folder that the files are moving to, as the text should name it. */
  readonly prefix: string;
  /** The name of the folder that they are in now, to recognize paths such as `~/.claude/skills/<name>/file`. */
  readonly folderName?: string;
}

type Outcome = Pick<Notes, "edits" | "warnings">;

interface Job {
  readonly annotators: readonly Annotator[];
  readonly support?: Support;
  readonly outcome?: (notes: Notes) => Outcome;
}

/**
 * Applies a job's edits to the file's text, and hands later plugins the tree of the result. That text is the output,
 * unless another plugin changes the tree: only then does the processor's own compiler serialize it.
 */
function editText(processor: Processor, { annotators, support, outcome }: Job): Transformer<Root> {
  const { compiler } = processor;
  const parse = (text: string) => processor.parse(text) as Root;
  const textOf: NonNullable<typeof compiler> = (tree, file) => {
    if (isDeepStrictEqual(tree, parse(String(file)))) return String(file);
    if (!compiler) file.fail("Use Skillkiln's plugins before any that change the tree, or after remark-stringify");
    return compiler!(tree, file);
  };
  processor.compiler = textOf;

  return (tree, file) => {
    const source = (textOf(tree, file) as string).replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
    const body = bodyRange(source, readFrontmatter(source)?.end ?? 0);
    const notes = notesOn(source, body, support);
    const bodyTree = parse(notes.text);
    for (const annotate of annotators) annotate(bodyTree, notes);

    const { edits, warnings } = outcome?.(notes) ?? notes;
    for (const { code, message, help, line, column } of warnings) {
      file.message(message, { place: { line, column }, ruleId: code, source: "skillkiln" }).note = help;
    }
    file.value =
      source.slice(0, body[0]) + applyEdits(notes.text, withSupportPrefix(inOrder(edits), "")) + source.slice(body[1]);
    return parse(file.value);
  };
}

/** Gives LF endings, leaves at most one H1, and closes a fence or comment that is left open. */
export const remarkNormalize: Plugin<[NormalizeOptions?], Root> = function (options) {
  return editText(this, { annotators: [normalize(options)] });
};

/** Points the links and paths that name `files` at their place below `prefix`. */
export const remarkSupportPaths: Plugin<[SupportPathsOptions], Root> = function ({ files, prefix, folderName = "" }) {
  const support = { files, folderName, destination: prefix.replace(/\/$/, "") };
  return editText(this, { annotators: [supportPaths], support });
};

/** Replaces a repeated section or long run of blocks with a pointer to the first. */
export const remarkDedupe: Plugin<[], Root> = function () {
  return editText(this, {
    annotators: [normalize(), supportPaths, fingerprintBlocks],
    outcome: ({ text, blocks, headings }) => {
      const [part] = dedupeParts([{ length: text.length, blocks, read: () => ({ body: text, headings }) }]);
      return { edits: [...part!.edits], warnings: [] };
    },
  });
};
