// Translates a command, or a skill that only a user may start, into a tool's own form of a command.
import type { Invocable } from "../../artifacts/invocable.ts";
import type { NewHome } from "../../artifacts/relocate.ts";
import { inWords, legendOf, type Token, wholeInWords } from "../../markdown/command-syntax.ts";
import { fieldOf, textFieldOf } from "../../markdown/document-types.ts";
import type { Output } from "../../output/outputs.ts";
import { childOf } from "../../support/paths.ts";
import { applyEdits, type TextEdit } from "../../support/text.ts";
import { notice } from "../kit/documents.ts";
import type { EmitContext } from "../target.ts";
import { descriptionOf } from "./frontmatter-edits.ts";
import type { Tool } from "./neighbours.ts";
import type { CommandSpec, CommandSyntax } from "./setup-spec.ts";
import { withMovedPaths } from "./skill-copy.ts";
import type { SourceLosses } from "./source-losses.ts";

export const REQUEST = "what the user wrote when they asked for this";

/** For each kind of token: its name in `acceptLoss`, and what happens once it is in words. */
const IN_WORDS = {
  arguments: ["arguments", "$ARGUMENTS", "the model is told to take them from the request"],
  argument: ["arguments", "the single arguments", "the model is told to take them from the request"],
  shell: ["shell", "the shell snippets", "the model is told to run them"],
  file: ["files", "the files after @", "the model is told to read them"],
} as const;

/** `kinds` are those of the tokens that the tool does not expand. */
export function loseSyntax(kinds: readonly Token["kind"][], isInWords: boolean, losses: SourceLosses): void {
  for (const kind of new Set(kinds)) {
    if (kind === "literal") continue;
    const [name, what, instead] = IN_WORDS[kind];
    const outcome = isInWords ? instead : "it shares Claude Code's file, and takes them for text";
    // The whole request reaches the model either way, so words lose nothing there.
    const severity = kind === "arguments" && isInWords ? "hint" : undefined;
    losses.lose(name, `does not expand ${what} of ${losses.subject}: ${outcome}`, { severity });
  }
}

interface Translation {
  readonly text: string;
  /** The kinds of tokens that are in words. */
  readonly lost: Token["kind"][];
}

/** Undefined if some of the author's text would be taken for the tool's own syntax. */
function translate(body: string, tokens: readonly Token[], syntax: CommandSyntax): Translation | undefined {
  const edits: TextEdit[] = [];
  /** The same edits, with something in the place of the tool's syntax that it does not expand. */
  const masks: TextEdit[] = [];
  const spelt: Token[] = [];
  const add = (start: number, end: number, text: string) => {
    edits.push([start, end, text]);
    masks.push([start, end, text.startsWith("{") ? "{ " : " "]);
  };
  const spellingOf = (token: Token) =>
    token.kind === "arguments"
      ? syntax.arguments
      : token.kind === "argument"
        ? syntax.argument?.(token.position)
        : undefined;
  const within = (start: number, end: number) =>
    tokens.filter((token) => token.start >= start && token.start < end && token.kind !== "literal");
  for (const token of tokens) {
    const { start, end } = token;
    let around: readonly [open: string, close: string] | undefined;
    let [innerEnd, outerEnd] = [end, end];
    if (token.kind === "shell") {
      [innerEnd, outerEnd] = [token.commandEnd, token.closeEnd];
      around = within(end, innerEnd).every(spellingOf) ? syntax.shell?.(body.slice(end, innerEnd)) : undefined;
    } else if (token.kind === "file") {
      innerEnd = outerEnd = token.pathEnd;
      // A tool that has no single arguments reads its files before it fills in any.
      around = within(end, innerEnd).length === 0 || syntax.argument ? syntax.file : undefined;
    }
    const spelling = around?.[0] ?? spellingOf(token);
    if (spelling !== undefined) add(start, end, spelling);
    if (around) add(innerEnd, outerEnd, around[1]);
    if (spelling !== undefined) continue;
    spelt.push(token);
    edits.push(inWords(token, body));
    masks.push(inWords(token, body));
  }
  const inOrder = (some: TextEdit[]) => some.sort((a, b) => a[0] - b[0]);
  if (syntax.expands?.test(applyEdits(body, inOrder(masks)))) return undefined;
  const legend = legendOf(spelt, syntax.arguments === undefined ? REQUEST : `"${syntax.arguments}"`);
  return {
    text: (legend ? `${legend}\n\n` : "") + applyEdits(body, inOrder(edits)) + lineForRest(tokens, syntax),
    lost: spelt.map(({ kind }) => kind),
  };
}

/** Names one more argument than the author did, so that each of theirs stays one word. */
function lineForRest(tokens: readonly Token[], { argument, lastTakesRest }: CommandSyntax): string {
  const count = tokens.reduce(
    (most, token) => (token.kind === "argument" ? Math.max(most, token.position + 1) : most),
    0,
  );
  return argument && lastTakesRest && count > 0 ? `\n\nFurther arguments, if any: ${argument(count)}` : "";
}

interface CommandSite {
  readonly tool: Tool;
  readonly location: string;
  readonly home: NewHome;
  /** Goes before the body. */
  readonly lead?: string;
}

/** `path` is its name, with any folders. The command itself comes first. */
export function commandFiles(
  source: Invocable,
  path: string,
  site: CommandSite,
  losses: SourceLosses,
  context: EmitContext,
): Output[] {
  const { tool, location, home, lead = "" } = site;
  const { extension, nests, serialize, honours = [], modelOf, syntax = {} } = tool.commands as CommandSpec;
  const outputs: Output[] = [];
  const version = source.versionFor(tool.name);
  const moved = lead + withMovedPaths(source, version.body, home, outputs, losses);
  const tokens = source.tokensIn(moved);
  let translation = translate(moved, tokens, syntax);
  if (!translation) {
    const file = childOf(tool.folder, `support/commands/${source.name}.md`);
    outputs.push({
      type: "file",
      path: file,
      content: `<!-- ${notice(context)} -->\n\n${wholeInWords(moved, tokens, REQUEST)}\n`,
    });
    const request = syntax.arguments === undefined ? "" : `\n\nWhat the user wrote: ${syntax.arguments}`;
    translation = { text: `Read all of \`${file}\` and follow it.${request}`, lost: tokens.map(({ kind }) => kind) };
  }
  loseSyntax(translation.lost, true, losses);
  const named = source.modelFor(tool.name);
  const model = named === undefined ? undefined : modelOf?.(named);
  losses.loseKeysBut(model === undefined ? honours : [...honours, "model"]);
  const content = serialize?.({
    name: source.name,
    description: descriptionOf(source.name, version),
    hint: textFieldOf(version, "argument-hint"),
    model,
    isForked: fieldOf(version, "context") === "fork",
    body: `${translation.text}\n`,
    notice: notice(context),
  });
  return [
    { type: "file", path: `${childOf(location, nests ? path : source.name)}${extension}`, content: content ?? "" },
    ...outputs,
  ];
}
