// The nodes behind `skills.standalone`, `agents`, `commands` and `rules`: what each source holds, and each file's
// frontmatter. The config's own node reads these, so they read nothing of the config.
import { posix } from "node:path";
import { digestOf } from "../../cache/digest.ts";
import { type AgentHeader, agentHeaderOf } from "../artifacts/markdown-agent.ts";
import { readText } from "../files/read-text.ts";
import type { MarkdownDocument } from "../markdown/document-types.ts";
import { withoutBlocks } from "../output/formats/block-markers.ts";
import type { IgnoreRules } from "../repository/ignore-rules.ts";
import { type Catalog, catalogOf, SOURCE_KINDS, type SourceKind } from "../sources/catalog.ts";
import { isMeantAsSource } from "../sources/near-misses.ts";
import { error, type Finding, startOf, warning } from "../support/diagnostic.ts";
import type { Id } from "../support/ids.ts";
import { limits } from "../support/limits.ts";
import { parentOf } from "../support/paths.ts";
import { documentModule } from "./modules.ts";
import { sourceArgument } from "./node-arguments.ts";
import type { NodeContext } from "./node-context.ts";
import type { OutputSurvey } from "./output-survey.ts";

/** These nodes read many sources only for their names, or to plan where they go. */
const ABOUT_OTHERS = /^(?:agent-header|catalog|meant-as-source|shipped-skills|target-plan|\w+-sources) /;

/** For questions about what an output is made from, to which every other source would be the wrong answer. */
export const isAboutOthers = (id: Id) => ABOUT_OTHERS.test(id);

export type SourceNodes = ReturnType<typeof defineSourceNodes>;

export function defineSourceNodes(
  { graph, files, report }: NodeContext,
  survey: OutputSurvey,
  ignoreRules: () => IgnoreRules,
) {
  const catalog = graph.view("catalog", (argument): Catalog => {
    const [kind, path, outDir, ...exclude] = JSON.parse(argument) as [SourceKind, string, string | null, ...string[]];
    const outputsIn = (real: string) => survey.outputsIn(real, outDir ?? undefined);
    return catalogOf({ files, report, ignoreRules, outputsIn }, kind, path, exclude);
  });

  /** One file can hold both a rule and our blocks, as AGENTS.md does. */
  const sourceTextOf = (kind: SourceKind, text: string) => (kind === "rule" ? withoutBlocks(text) : text);

  const document = graph.rule("document", (argument): MarkdownDocument | null => {
    const { kind, file } = sourceArgument.read(argument);
    const { readDocument } = documentModule();
    const info = files.file(file);
    // Kept, so that the copies of a file cost no second read.
    const bytes =
      info.kind === "file" && info.size <= limits.skillBytes ? files.keptBytes(file, info.digest) : undefined;
    const read = readText(files, file, limits.skillBytes);
    if ("problem" in read) {
      report(error(startOf(file), read.problem));
      return null;
    }
    const findings: Finding[] = [];
    const value = readDocument(
      { kind, file, source: sourceTextOf(kind, read.text), hasBom: bytes?.[0] === 0xef },
      findings,
    );
    findings.forEach(report);
    if (kind === "command" && value && value.body[0] === value.body[1]) {
      const help = "Write its prompt after the frontmatter, or delete the file.";
      report(warning(startOf(file), { code: "empty-command", message: `${file} has no text`, help }));
    }
    return value;
  });
  const documentOf = (kind: SourceKind, file: string) => document(sourceArgument.of(kind, file)) ?? undefined;

  /** Of two equal rules only the first is read as a document, so this is all that is read of the second. */
  const ruleDigest = graph.view("rule-digest", (file) => digestOf(withoutBlocks(files.text(file) ?? file).trim()));

  /** It leaves out the description and the body, so that an edit to either does not reach the config. */
  const agentHeader = graph.view("agent-header", (file): AgentHeader | undefined => {
    const read = documentOf("agent", file);
    return read && agentHeaderOf(read, file, report);
  });

  return {
    catalogOf: (kind: SourceKind, path: string, outDir: string | undefined, exclude: readonly string[] = []) =>
      catalog(JSON.stringify([kind, path, outDir, ...exclude])),
    documentOf,
    digestOfRule: (file: string) => ruleDigest(file),
    isMeantAsSource: graph.view("meant-as-source", (file) => isMeantAsSource(files, file)),
    isIgnoredFile: graph.view("ignored-file", (file) => {
      const [git, real] = [ignoreRules(), files.realPath(file) ?? file];
      return git.ignores(git.folderAt(parentOf(real)), posix.basename(real), false);
    }),
    /** Whether a file that the last pass read can take an output: a rule is read without our blocks, and an agent of ours is passed over. */
    takesOutput: (file: string, isPart: boolean) =>
      isPart
        ? graph.isNeeded(document.ids.of(sourceArgument.of("rule", file))) || graph.isNeeded(ruleDigest.ids.of(file))
        : graph.isNeeded(agentHeader.ids.of(file)) && agentHeader(file)?.isGenerated === true,
    sourceTextOf,
    isDocument: (file: string) =>
      SOURCE_KINDS.some((kind) => graph.isNeeded(document.ids.of(sourceArgument.of(kind, file)))),
    headerOf: (file: string) => agentHeader(file) ?? undefined,
    /** The same whichever line endings git checks a file out with. */
    digestOfSource: (file: string): string => {
      const info = files.file(file);
      return info.kind === "file" ? (info.lfDigest ?? info.digest) : file;
    },
  };
}
