// Skills and commands can both be started by name, and Claude Code expands the same syntax in both.
import { signatureOf, type Token, tokensOf } from "../markdown/command-syntax.ts";
import { fieldOf } from "../markdown/document-types.ts";
import type { Recipient } from "./kind.ts";
import type { MarkdownSource, SourceReader } from "./markdown-source.ts";

export interface Invocable extends MarkdownSource {
  /** The arguments, shell snippets and files in its body, or in what has been made of that. */
  tokensIn(body: string): Token[];
}

const textsIn = (value: unknown): string[] =>
  typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(textsIn);

/** What comes from git or npm runs no program, and skips no prompt, unless the root config grants that. */
export function invocable(
  source: MarkdownSource,
  isCommand: boolean,
  sources: SourceReader,
  { target }: Recipient,
): Invocable {
  const { document } = source;
  const tokensIn = (body: string) =>
    tokensOf(
      body,
      signatureOf((name) => fieldOf(document, name), isCommand),
    );
  if (source.isRemote && target !== undefined) {
    // The text as the target gets it, since a variable could change a command, and a block hide half of a snippet.
    const { fields, body } =
      document.varies || document.syntax?.includes("shell") ? source.versionFor(target) : { ...document, body: "" };
    const filesFor = (value: unknown) => [
      ...(isCommand ? [] : sources.filesOf(source.file)),
      ...source
        .referencesIn(textsIn(value).join("\n"))
        .flatMap((reference) => reference.copy()?.files ?? [])
        .map(([path, file]) => ({ ...file, path })),
    ];
    for (const key of ["hooks", "allowed-tools"] as const) {
      const value = fields.flatMap(([name, set]) =>
        name.replaceAll("-", "") === key.replace("-", "") && set ? [set] : [],
      );
      if (value.length === 0) continue;
      const power = { key, what: `sets \`${key}\``, value, files: filesFor(value) };
      sources.checkTrust(source, power, source.positionOfKey(key));
    }
    const snippets = tokensIn(body).filter((token) => token.kind === "shell");
    const [shell] = snippets;
    const at = shell && source.positionOf(body.slice(shell.start, shell.end + 8));
    const value = snippets.map(({ end, commandEnd }) => body.slice(end, commandEnd));
    const what = "runs a shell command when it is loaded";
    if (at) sources.checkTrust(source, { key: "shell", what, value, files: filesFor(value) }, at);
  }
  return { ...source, tokensIn };
}
