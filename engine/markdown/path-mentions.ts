// Finds the words of a text that may be paths to files outside its own folder. It needs no parser.
import { percentDecoded } from "../support/paths.ts";
import { lineEnd, lineStart } from "./text.ts";

/**
 * What a path starts from: the text's own folder, that of its skill, that of its plugin, or the folder of skills where
 * its author expected them to be `installed`.
 */
export type PathBase = "file" | "skill" | "plugin" | "installed";

export interface PathMention {
  readonly start: number;
  readonly end: number;
  readonly base: PathBase;
  /** From the base, decoded. Empty for the base itself. */
  readonly path: string;
  /** It is the destination of a link. */
  readonly isLink: boolean;
}

/** The placeholders that tools expand, and the forms that authors make up for the same purpose. */
const SKILL_FOLDER = String.raw`(?:(?:claude|this|current)[_ -])?(?:skill[_ -]?(?:base[_ -]?)?(?:dir(?:ectory)?|root|path|folder|home)|path[_ -]to[_ -](?:this[_ -])?skill|baseDir)`;
const PLUGIN_FOLDER = String.raw`(?:(?:claude|codex|cursor|copilot|this)[_ -])?(?:plugin[_ -]?(?:root|dir(?:ectory)?|path|folder)|path[_ -]to[_ -](?:this[_ -])?plugin|extensionPath)`;

const placeholderOf = (name: string) =>
  String.raw`\$\{${name}(?::-[^\s}]{0,80})?\}|\$(?:env:)?${name}\b|\{\{[ ]?${name}[ ]?\}\}|\{${name}\}|<${name}>|%${name}%`;

export const SKILL_PLACEHOLDER = new RegExp(`^(?:${placeholderOf(SKILL_FOLDER)})$`, "i");
/** Those that some tool fills in, so that the text can mean nothing else by them. */
export const IS_EXPANDED = /^\$(?:\{|env:)?CLAUDE_(?:SKILL_DIR|PLUGIN_ROOT)|^\{baseDir\}|^\$\{extensionPath\}/;

const SEGMENTS = String.raw`[\w.@+%\u00c0-\u024f/-]{0,1000}`;
const PLACEHOLDER_PATH = new RegExp(
  `(?:(${placeholderOf(SKILL_FOLDER)})|${placeholderOf(PLUGIN_FOLDER)})(/${SEGMENTS})?`,
  "gi",
);
const UPWARD_PATH = new RegExp(String.raw`(?<![\w./}>%-])(?:\./)?\.\./${SEGMENTS}`, "g");
const INSTALLED_PATH = new RegExp(
  String.raw`(?<![\w./}>%~$-])((?:(?:~|\$HOME|\$\{HOME\})/(?=\.)|\./)?(?:\.[a-z]{1,20}/)?skills/)([\w.-]{1,64}/\w${SEGMENTS})`,
  "g",
);
/** It starts with a character, and only then looks behind, since a search that starts by looking behind is slow. */
const LINK =
  /(\((?<=\]\()|:(?<=^ {0,3}\[[^\]\n]{1,200}\]:) )(?:<([^>\n#]{1,1000})|(?![a-z][a-z\d+.-]*:|[/$<{%])([^\s()#?]{1,1000}))/gim;
const MAY_LEAVE =
  /\.\.\/|skills\/[\w.-]{1,64}\/\w|plugin[_ -]?(?:root|dir|path|folder)|skill[_ -]?(?:base|dir|root|path|folder|home)|path[_ -]to[_ -]|baseDir|extensionPath|skill\.md[)#]/i;
const RELATIVE_LINK = /\]\((?![a-z][a-z\d+.-]*:|[/#)])|\]: (?![a-z][a-z\d+.-]*:|[/#])/i;

/** False for most texts. With `links`, any relative link counts, as it does in a file that moves without its folder. */
export function mayNamePaths(text: string, links: boolean): boolean {
  return MAY_LEAVE.test(text) || (links && RELATIVE_LINK.test(text));
}

/** In order, and without overlaps. */
export function pathMentionsIn(text: string, links: boolean): PathMention[] {
  const found: PathMention[] = [];
  const add = (start: number, lead: number, written: string, base: PathBase) => {
    // A full stop ends the sentence, unless it is part of a last `..`.
    const whole = /(?:^|\/)\.\.$/.test(written) ? written : written.replace(/\.{1,3}$/, "");
    // Of a pattern such as `templates/day-*.md`, only the folder is a path.
    const isPattern = /^(?:[$<{[]|\*+[\w./])/.test(
      text.slice(start + lead + written.length, start + lead + written.length + 4),
    );
    const path = isPattern ? written.slice(0, written.lastIndexOf("/") + 1) : whole;
    const isLink = /\]\(<?$|\]: <?$/.test(text.slice(Math.max(0, start - 4), start));
    found.push({ start, end: start + lead + path.length, base, path: isLink ? percentDecoded(path) : path, isLink });
  };
  for (const { index, 0: written, 1: ofSkill, 2: rest = "" } of text.matchAll(PLACEHOLDER_PATH))
    add(index, written.length - rest.length + Math.sign(rest.length), rest.slice(1), ofSkill ? "skill" : "plugin");
  for (const { index, 1: lead = "", 2: bracketed, 3: plain } of text.matchAll(LINK)) {
    const path = (bracketed ?? plain) as string;
    if (links || /\.\.\/|skill\.md$/i.test(path)) add(index + lead.length + (bracketed ? 1 : 0), 0, path, "file");
  }
  for (const { index, 0: path } of matchesNear("../", UPWARD_PATH, text)) add(index, 0, path, "file");
  for (const { index, 1: lead = "", 2: path = "" } of matchesNear("skills/", INSTALLED_PATH, text))
    add(index, lead.length, path, "installed");
  let reached = 0;
  return found.sort((a, b) => a.start - b.start).filter(({ start, end }) => start >= reached && (reached = end) > 0);
}

/** Searches only the lines that have `sign`, which every match of the pattern holds. */
function matchesNear(sign: string, pattern: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  for (let at = text.indexOf(sign), end = 0; at !== -1; at = text.indexOf(sign, end)) {
    const start = lineStart(text, at);
    end = lineEnd(text, at);
    for (const match of text.slice(start, end).matchAll(pattern)) {
      match.index += start;
      matches.push(match);
    }
  }
  return matches;
}
