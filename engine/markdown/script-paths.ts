// Finds the paths that a script builds from its own place, as `"$(dirname "$0")/../lib.sh"` or `Path(__file__).parents[2]`.
import { posix } from "node:path";
import type { PathMention } from "./path-mentions.ts";
import { lineStart } from "./text.ts";

/** How shells, JavaScript, Python, Ruby, PHP, PowerShell and batch files name the running script, and its folder. */
const OWN_FILE = String.raw`\$\{?(?:0\b|BASH_SOURCE\b)|\b__(?:file|FILE|filename)(?:__)?\b|import\.meta\.(?:url|filename)`;
const OWN_FOLDER = String.raw`\b__(?:dirname|dir__|DIR__)|import\.meta\.dirname|\$PSScriptRoot|%~dp0`;
const OWN_PLACE = new RegExp(`(${OWN_FILE})|(${OWN_FOLDER})`, "g");
/** Few scripts have any of these, and the others need no closer look. */
const GOES_UP = /\.\.(?<=[/\\"'0]\.\.)(?!\.)|\.parent|dirname|%\/\*/;
const MOST_VARIABLES = 50;
/** Stands for the script's name, which any step up removes. */
const SCRIPT = "script";

/** The calls that an expression stands in. */
const OPENING = /(?:\$\(\w+ +(?:-\S+ +)*["']?|\b[\w.]+\()*$/;
const ASSIGNMENT = /^\s*(?:(?:const|let|var|local|readonly|export) +)?\$?([A-Za-z_]\w*)(?:: *\w+)? *= *["']?$/;
const LONGEST_OPENING = 200;

const PATH = String.raw`[\w.@+/\\-]{1,500}`;
/** What may follow a place: a step up, some steps up, a quoted or a bare path, or something that leads nowhere else. */
const STEP = new RegExp(
  [
    String.raw`(\.parent\b|%/\*)`,
    String.raw`\.parents\[(\d)\]`,
    String.raw`(?: *[,+/] *| \. | |\.joinpath\()["'](${PATH})`,
    String.raw`((?:[/\\]|(?<=%~dp0))${PATH})`,
    String.raw`["')}]|\[0\]|\.(?:resolve|absolute)\(\)|(?: *[&\d]?>&? ?[\w/]+)* *(?:&&|;) *pwd(?: -P)?`,
  ].join("|"),
  "y",
);

/** Those that lead above the script's folder, in order. It follows a variable that is set to such a place. */
export function scriptPathsIn(text: string): PathMention[] {
  const found: PathMention[] = [];
  if (!GOES_UP.test(text)) return found;
  const variables = new Map<string, string>();
  let places = OWN_PLACE;
  let reached = 0;
  for (;;) {
    places.lastIndex = reached;
    const match = places.exec(text);
    if (!match) return found;
    reached = places.lastIndex;
    const { index, 1: ownFile, 2: ownFolder, 3: name = "" } = match;
    const place = ownFile ? SCRIPT : ownFolder ? "." : variables.get(name);
    if (place === undefined) continue;
    const near = text.slice(Math.max(0, index - LONGEST_OPENING), index);
    const before = near.slice(lineStart(near, near.length));
    const opening = OPENING.exec(before)?.[0] ?? "";
    const ups = opening.match(/\bdirname\b/g)?.map(() => "..") ?? [];
    const { steps, end } = stepsFrom(text, reached);
    const path = posix.join(place, ...ups, ...steps).replace(/\/$/, "");
    const variable = ASSIGNMENT.exec(before.slice(0, before.length - opening.length))?.[1];
    if (variable !== undefined && variables.size < MOST_VARIABLES) {
      variables.set(variable, path);
      places = ownPlaceOr([...variables.keys()]);
    }
    if (path !== place && /^\.\.(?:\/|$)/.test(path))
      found.push({ start: index - opening.length, end, base: "file", path, isLink: false });
    reached = end;
  }
}

function ownPlaceOr(variables: readonly string[]): RegExp {
  return new RegExp(String.raw`${OWN_PLACE.source}|(?:\$\{?)?\b(${variables.join("|")})\b(?<![./-]\3)`, "g");
}

function stepsFrom(text: string, start: number): { steps: string[]; end: number } {
  const steps: string[] = [];
  let end = start;
  STEP.lastIndex = start;
  for (let match = STEP.exec(text); match && steps.length < 50; match = STEP.exec(text)) {
    const { 1: up, 2: ups, 3: quoted, 4: bare } = match;
    const path = (quoted ?? bare)?.replaceAll("\\", "/");
    // A quote after a bare path was opened before the expression.
    if (!/^["']$/.test(match[0]) || text.slice(start, end).includes(match[0] + steps.at(-1))) end = STEP.lastIndex;
    if (up !== undefined || ups !== undefined) steps.push("../".repeat(Number(ups ?? 0) + 1));
    // Of a name that is partly filled in, only the folder is known.
    if (path !== undefined) steps.push(/[${*%]/.test(text.charAt(end)) ? path.replace(/[^/]*$/, "") : path);
  }
  return { steps, end };
}
