import { posix } from "node:path";
import type { NamedSource } from "../config/named-sources.ts";
import { fieldOf, type MarkdownDocument } from "../markdown/document-types.ts";
import { foldersOf, globsOf, importsIn, SCOPE_KEYS } from "../markdown/rule-syntax.ts";
import { bodyRange, lineEnd, lineStart } from "../markdown/text.ts";
import type { FoundSource } from "../sources/catalog.ts";
import { joinPath } from "../sources/confined-paths.ts";
import { INSTRUCTIONS_FILE, slugOf } from "../support/names.ts";
import { isFetched, isWithin, parentOf } from "../support/paths.ts";
import { applyEdits, type TextEdit } from "../support/text.ts";
import type { ArtifactKind, KindContext } from "./kind.ts";
import { type MarkdownSource, markdownLoader } from "./markdown-source.ts";

/** Instructions that a tool loads without being asked: always, or when it works on some files. */
export interface Rule extends MarkdownSource, Pick<RuleEntry, "importers"> {
  /** From the project's root. None if it is always on. */
  readonly globs: readonly string[];
  /** Set if the globs are whole folders, and a file of ours may go into each. */
  readonly folders?: readonly string[];
  /** Its text without the imports that are rules of their own. `unfollowed` are the others. */
  bodyFor(target: string | undefined): { readonly body: string; readonly unfollowed: readonly string[] };
}

interface RuleEntry extends NamedSource {
  /** Globs that it has from where it lies, or from the rule that imports it. */
  readonly inherited?: readonly string[];
  /** The places of the rules that import it. */
  readonly importers?: readonly string[];
}

/** As deep as Claude Code goes. */
const IMPORT_DEPTH = 4;

export const rule: ArtifactKind<Rule> = {
  define(context) {
    const { graph, config, configFolder } = context;
    /** A file of ours in one of these would be read back as a source. */
    const sourceFolders = graph.view("source-folders", () => {
      const { setup, declarations = [] } = config() ?? {};
      const skills = declarations.flatMap((declared) => (declared.kind === "atomic" && declared.folder) || []);
      return [...(setup?.sources.flatMap(({ path }) => path ?? []) ?? []), ...skills].map((path) =>
        joinPath(configFolder(), path),
      );
    });

    return markdownLoader(
      context,
      "rule",
      () => withImports(context, listRules(context)),
      (source, { inherited, importers }): Rule => {
        const globs = globsFor(source.document, inherited);
        const folders = globs.length > 0 ? foldersOf(globs) : undefined;
        const isFree = (folder: string) => !sourceFolders().some((other) => isWithin(folder, other));
        const bodyFor = (target: string | undefined) => withoutImports(source, target, context);
        return { ...source, globs, folders: folders?.every(isFree) ? folders : undefined, importers, bodyFor };
      },
    );
  },
};

/** An import that is a rule of its own goes with its line. Any other is left as the name of its file. */
function withoutImports(source: MarkdownSource, target: string | undefined, { files, sources }: KindContext) {
  const written = source.versionFor(target).body;
  const unfollowed: string[] = [];
  const edits = (source.document.imports ? importsIn(written) : []).flatMap(({ start, end, path }): TextEdit[] => {
    const file = joinPath(parentOf(source.file), path);
    const named: TextEdit = [start, end, `\`${path}\``];
    if (posix.basename(file) === "AGENTS.md" || (/\.md$/i.test(path) && sources.imported(source, path))) {
      const [from, to] = [lineStart(written, start), lineEnd(written, end)];
      const isWholeLine = written.slice(from, to).trim().length === end - start;
      return [isWholeLine ? [from, Math.min(to + 1, written.length), ""] : named];
    }
    const isFile = /^[~/]/.test(path) ? /\.\w+$/.test(path) : !isFetched(file) && files.realPath(file) !== undefined;
    if (!isFile) return [];
    unfollowed.push(path);
    return [named];
  });
  const body = applyEdits(written, edits);
  return { body: body.slice(...bodyRange(body, 0)), unfollowed };
}

/** Other tools' keys for a scope count too, so that a scoped rule is never loaded always. */
function globsFor(document: MarkdownDocument | undefined, inherited: readonly string[] = []): readonly string[] {
  const key = document && SCOPE_KEYS.find((name) => fieldOf(document, name));
  return document && key && fieldOf(document, "alwaysapply") !== true ? globsOf(fieldOf(document, key)) : inherited;
}

/** A CLAUDE.md or the like that the config names is for its own folder, and is named after that. */
function listRules({ sources, configFolder, config }: KindContext): RuleEntry[] {
  const inherited = new Map<string, string[]>();
  const byContent = new Map<string, string>();
  // A project may well have both AGENTS.md and .claude/rules/agents.md, and can rename neither without moving it.
  const isNameOfInstructions = (name: string) =>
    INSTRUCTIONS_FILE.test(`${name.toUpperCase()}.md`) &&
    config()?.setup.sources.some(({ kind, path }) => kind === "rule" && path === `${name.toUpperCase()}.md`);
  function nameOf({ name, file }: FoundSource): string {
    if (!INSTRUCTIONS_FILE.test(file)) return isNameOfInstructions(name) ? `${name}-rule` : name;
    if (isFetched(file) || file.includes("node_modules/")) return name;
    const folder = parentOf(joinPath(configFolder(), file));
    const isNamed = config()?.setup.sources.some(({ path }) => path === file);
    const isForFolder = isNamed && !/(?:^|\/)\.[^/]*$|^\.\.\//.test(folder) && !isWithin(configFolder(), folder);
    if (isForFolder) inherited.set(file, [`${folder}/**`]);
    const own = isForFolder || /^\.\w/.test(posix.basename(folder)) ? slugOf(`${folder}-${name}`) : name;
    // Projects keep equal copies under each tool's name, and those are one rule.
    const content = `${isForFolder ? folder : ""} ${sources.contentOf("rule", file)}`;
    if (!byContent.has(content)) byContent.set(content, own);
    return byContent.get(content) as string;
  }
  return sources.list("rule", { nameOf }).map((entry) => ({ ...entry, inherited: inherited.get(entry.file) }));
}

/** Most tools follow no import, so each imported Markdown file becomes a rule with the scope of its importer. */
function withImports({ sources }: KindContext, listed: readonly RuleEntry[]): RuleEntry[] {
  const rules = [...listed];
  const depths = new Map(listed.map(({ name }) => [name, 0]));
  for (let index = 0; index < rules.length; index++) {
    const importer = rules[index] as RuleEntry;
    const depth = (depths.get(importer.name) as number) + 1;
    const document = sources.documentOf("rule", importer.file);
    for (const path of depth > IMPORT_DEPTH ? [] : (document?.imports ?? [])) {
      const found = /\.md$/i.test(path) ? sources.imported(importer, path) : undefined;
      // An AGENTS.md that holds only our blocks is no rule.
      const [start, end] = (found && sources.documentOf("rule", found.file)?.body) ?? [];
      if (!found || start === end) continue;
      const importers = [...importer.places, ...(importer.importers ?? [])];
      const known = rules.findIndex(({ places }) => places.includes(found.real));
      const earlier = rules[known];
      if (earlier) {
        rules[known] = { ...earlier, importers: [...(earlier.importers ?? []), ...importers] };
        continue;
      }
      let name = slugOf(found.name, 56) || "import";
      if (depths.has(name)) name = `${name}-${rules.length}`;
      depths.set(name, depth);
      const { file, real, isIgnored = importer.isIgnored } = found;
      rules.push({
        name,
        file,
        places: [real],
        isIgnored,
        importers,
        inherited: globsFor(document, importer.inherited),
      });
    }
  }
  return rules;
}
