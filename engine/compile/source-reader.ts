// Presents the config's sources to the kinds of artifacts that are Markdown files.

import type { Recipient } from "../artifacts/kind.ts";
import type { MarkdownSource, SourceReader, SourceText, Version } from "../artifacts/markdown-source.ts";
import { type NamedSource, namedSources } from "../config/named-sources.ts";
import { checkPower } from "../config/trust.ts";
import { type MarkdownDocument, textFieldOf } from "../markdown/document-types.ts";
import { positionOf } from "../markdown/restrictions.ts";
import { bodyRange } from "../markdown/text.ts";
import { mayVary } from "../markdown/variation.ts";
import type { FoundSource, SourceKind } from "../sources/catalog.ts";
import { joinPath } from "../sources/confined-paths.ts";
import type { SourceFile } from "../sources/source-file.ts";
import { memoized } from "../support/collections.ts";
import { positionAt, startOf } from "../support/diagnostic.ts";
import { parentOf } from "../support/paths.ts";
import type { ConfigNodes } from "./config-nodes.ts";
import type { NodeContext } from "./node-context.ts";
import type { OutputSurvey } from "./output-survey.ts";
import { defineReferences } from "./references.ts";
import type { SourceNodes } from "./source-nodes.ts";
import type { SupportNodes } from "./support-nodes.ts";
import type { TargetNodes } from "./target-nodes.ts";
import { type AgentScope, type VariationNodes, withTexts } from "./variation-nodes.ts";

/** Stands for a file that cannot be read, which fails the build. */
const UNREADABLE: MarkdownDocument = { body: [0, 0], fields: [], faults: [] };

export interface Surroundings {
  readonly skillFolder?: string;
  readonly carries?: (path: string) => boolean;
  readonly agent?: AgentScope;
}

export type Sources = ReturnType<typeof defineSourceReader>;

export function defineSourceReader(
  context: NodeContext,
  nodes: ConfigNodes & SourceNodes & SupportNodes & TargetNodes & VariationNodes & OutputSurvey,
) {
  const { graph, files, report } = context;
  const { config, outDir } = nodes;
  const entriesOf = graph.view(
    "source-entries",
    (kind) => config()?.setup.sources.filter((each) => each.kind === kind) ?? [],
  );
  const trust = graph.view("trust", () => config()?.setup.trust ?? {});

  function list(kind: SourceKind, options: Parameters<SourceReader["list"]>[1] = {}): NamedSource[] {
    const entries = entriesOf(kind);
    return namedSources(kind, entries, {
      catalog,
      contentOf: (file) => contentOf(kind, file),
      isMeantAsSource: nodes.isMeantAsSource,
      report,
      ...options,
    });
  }

  const catalog = (kind: SourceKind, path: string, exclude?: readonly string[]) =>
    nodes.catalogOf(kind, path, outDir() ?? undefined, exclude);

  function contentOf(kind: SourceKind, file: string): string {
    if (kind === "rule") return nodes.digestOfRule(file);
    const others = kind === "skill" ? nodes.shippedFiles(file) : [];
    return JSON.stringify([
      nodes.digestOfSource(file),
      others.map(({ path, lfDigest, digest }) => [path, lfDigest ?? digest]),
    ]);
  }

  function imported({ file }: Pick<NamedSource, "file">, path: string): FoundSource | undefined {
    const target = /^[~/]/.test(path) ? undefined : joinPath(parentOf(file), path);
    if (target === undefined || !references.mayBeNamedBy(file, target)) return undefined;
    const listed = catalog("rule", target);
    return "found" in listed ? listed.found.find((each) => each.file === target) : undefined;
  }

  const skills = graph.view("shipped-skills", () => list("skill"));
  const skillsByFolder = memoized(
    (all: readonly NamedSource[]) => new Map(all.flatMap(({ name, places }) => places.map((place) => [place, name]))),
  );
  const skillAt = graph.view("skill-at", (real) => skillsByFolder(skills()).get(real));
  const references = defineReferences(context, {
    ...nodes,
    isOutput: (real) => nodes.outputsIn(real, outDir() ?? undefined).includes(real),
    skillAt: (real) => skillAt(real) ?? undefined,
  });

  function textOf(file: string, text: () => string, recipient: Recipient, around: Surroundings = {}): SourceText {
    const positionOf = (words: string) => positionAt(file, text(), text().indexOf(words));
    return {
      file,
      text,
      positionOf,
      expand: (some, target) =>
        mayVary(some) ? nodes.expandFor(some, { file, whole: text() }, recipient, target, around.agent) : some,
      referencesIn: (some) =>
        references.referencesIn(some, { file, ...around, positionOf: (_, written) => positionOf(written) }),
    };
  }

  function inSkill(skillFile: string): Surroundings {
    const carries = (path: string) =>
      /^skill\.md$/i.test(path) || nodes.shippedFiles(skillFile).some((each) => `${each.path}/`.startsWith(`${path}/`));
    return { skillFolder: parentOf(skillFile), carries };
  }

  function open(kind: SourceKind, source: NamedSource, recipient: Recipient, agent?: AgentScope): MarkdownSource {
    const { file } = source;
    const document = nodes.documentOf(kind, file) ?? UNREADABLE;
    const info = files.file(file);
    const { digest = "", lfDigest } = info.kind === "file" ? info : {};
    if (source.isIgnored) recipient.markPrivate({ fileOf: file });
    const text = () =>
      document === UNREADABLE ? "" : nodes.sourceTextOf(kind, files.textWith(file, digest) as string);
    const own = textOf(file, text, recipient, kind === "skill" ? inSkill(file) : { agent });

    function versionFor(target: string | undefined): Version {
      const written = text().slice(...document.body);
      if (!document.varies) return { fields: document.fields, body: written };
      const body = own.expand(written, target);
      const fields = withTexts(document.fields, (value) => own.expand(value, target));
      return { fields, body: body.slice(...bodyRange(body, 0)) };
    }

    return {
      ...source,
      ...own,
      at: startOf(file),
      document,
      original: { source: file, digest, lfDigest, executable: false },
      versionFor,
      modelFor(target) {
        const model = textFieldOf(document, "model");
        return model && nodes.modelOn(target, own.expand(model, target));
      },
      positionOfKey: (key) => positionOf(key, { file, source: text() }),
    };
  }

  const textOfFile = ({ source, digest }: SourceFile, recipient: Recipient, around: Surroundings) =>
    textOf(source, () => files.textWith(source, digest) ?? "", recipient, around);

  const reader: SourceReader = {
    list,
    open,
    contentOf,
    imported,
    skills,
    documentOf: nodes.documentOf,
    filesOf: nodes.shippedFiles,
    textOf: (file, skill, recipient) => textOfFile(file, recipient, inSkill(skill.file)),
    checkTrust({ name, isRemote }, power, at) {
      if (isRemote) checkPower(name, power, trust(), at, report);
    },
  };
  return { reader, openSource: open, textOfFile, trust, ...references };
}
