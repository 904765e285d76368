// The ways in which tools' MCP servers refer to variables, and which of them a build can give back.

import { withoutWorkspace } from "../support/workspace-placeholder.ts";
import type { Refusal } from "./model.ts";
import { AGAIN, type Loose } from "./project.ts";

/** Each matches the whole of a reference that some tool fills in. */
export const SPELLINGS = {
  none: /(?!)/,
  plain: /^\$\{\w+(?::-.*)?\}$/,
  afterDollar: /^\$/,
  withoutDollar: /^\{/,
  any: /./,
};

const ANY_REFERENCE = /\$?\{env:\w+\}|\$\{\w+(?::-[^}]*)?\}/g;
/** An editor fills these in itself. They look like variables of the environment, but are none. */
const OF_AN_EDITOR =
  /\$\{(?:userHome|workspace(?:Root|Folder)\w*|pathSeparator|\/|cwd|execPath|(?:relativeF|f)ile(?:[A-Z]\w*)?)\}/;
const OF_ANOTHER_KIND = /\$\{\w+:[^-}][^}]*\}|\{file:[^}]*\}/;

const rewritten = (server: Loose, rewrite: (text: string) => string) =>
  JSON.parse(rewrite(JSON.stringify(server))) as Loose;

/** Turns `$NAME` into `${NAME}` in every text. A default is not searched, as in Gemini CLI. */
export const withBraces = (server: Loose) =>
  rewritten(server, (text) =>
    text.replace(/\$\{[^}"]*\}|\$([A-Z_]\w*)/gi, (all, name?: string) => (name ? `\${${name}}` : all)),
  );

export const inOneSpelling = (server: Loose) => rewritten(server, (text) => text.replace(/\$?\{env:(\w+)\}/g, "${$1}"));

export const withRelativePaths = (server: Loose) => rewritten(server, withoutWorkspace);

/** What its tool fills in, and a build has no way to give back. */
export function placeholderIn(server: Loose, mayNameWorkspace: boolean): string | undefined {
  const text = JSON.stringify(inOneSpelling(mayNameWorkspace ? withRelativePaths(server) : server));
  return OF_AN_EDITOR.exec(text)?.[0] ?? OF_ANOTHER_KIND.exec(text)?.[0];
}

/** Refuses a server with text that its tool passes on as it is, but that would be a reference in a source. */
export function refusalOfLiteral(name: string, server: Loose, spelling: RegExp): Refusal | undefined {
  const literal = JSON.stringify(server)
    .match(ANY_REFERENCE)
    ?.find((each) => !spelling.test(each));
  if (literal === undefined) return undefined;
  return {
    reason: `has the server "${name}" with ${literal}, which is plain text to its tool, but would become a variable`,
    help: `If you mean a variable, write it in that tool's own way, ${AGAIN}`,
  };
}
