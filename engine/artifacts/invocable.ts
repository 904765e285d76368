// Skills and commands can both be started by name, and Claude Code expands the same syntax in both.
import { signatureOf, type Token, tokensOf } from "../markdown/command-syntax.ts";
import { fieldOf } from "../markdown/document-types.ts";
import type { Recipient } from "./kind.ts";
import type { MarkdownSource, SourceReader } from "./markdown-source.ts";

export interface Invocable extends MarkdownSource {
  /** The arguments, shell snippets and files in its body, or in what has been made of that. */
  tokensIn(body: string): Token[];
}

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
    for (const key of ["hooks", "allowed-tools"] as const) {
      const set = document.fields.filter(([name, value]) => name.replaceAll("-", "") === key.replace("-", "") && value);
      const power = { key, what: `sets \`${key}\``, value: set.map(([, value]) => value) };
      if (set.length > 0) sources.checkTrust(source, power, source.positionOfKey(key));
    }
    // The text as the target gets it, since a block could hide half of a snippet.
    const body = document.varies || document.syntax?.includes("shell") ? source.versionFor(target).body : "";
    const snippets = tokensIn(body).filter((token) => token.kind === "shell");
    const [shell] = snippets;
    const at = shell && source.positionOf(body.slice(shell.start, shell.end + 8));
    const value = snippets.map(({ end, commandEnd }) => body.slice(end, commandEnd));
    if (at) sources.checkTrust(source, { key: "shell", what: "runs a shell command when it is loaded", value }, at);
  }
  return { ...source, tokensIn };
}
