// A file that the text tells the agent to write is the project's, even if the skill has a template of that name.

/** How much of a sentence is read on each side of a path. */
const REACH = 80;

const MARKS = "[*_`\"']*";
const ARTICLE = "(?:(?:an?|the|new|empty|file|called|named) )*";
const CREATES = new RegExp(String.raw`\b(?:create|write|generate|overwrite|save) ${ARTICLE}${MARKS}$`, "i");
/** In `openapi generate spec.yaml`, the verb belongs to a command, which reads the file. */
const SUBCOMMAND = /(?<!\b(?:and|then|must|to))(?<=\w) (?:create|write|generate|overwrite|save) $/;
/** A few words may say what is saved, but none that starts another clause. */
const SAVES_TO = new RegExp(
  String.raw`\b(?:save[ds]?|write|written|append(?:ed)?)(?: (?!(?:according|and|or|refer|then)\b)[\w'-]+){0,4} (?:to|into) ${ARTICLE}${MARKS}$`,
  "i",
);
const IN_PROJECT = new RegExp(
  String.raw`^${MARKS}(?: file)? (?:in|at) (?:the|your) (?:(?:repo|repository|project|workspace)(?:'s)? root|root of (?:the|your) (?:repo|project|workspace))`,
  "i",
);
const NAMES_TEMPLATE = /\b(?:templates?|copy|bundled|this (?:skill|directory|folder)|skill's)\b/i;

const wordsBefore = (text: string, start: number) => text.slice(Math.max(0, start - REACH), start);

/** Whether the sentence around these offsets says to write that path, or places it in the project. */
export function isWrittenByProse(text: string, start: number, end: number): boolean {
  const before = wordsBefore(text, start);
  return (
    (CREATES.test(before) && !SUBCOMMAND.test(before)) ||
    SAVES_TO.test(before) ||
    IN_PROJECT.test(text.slice(end, end + REACH))
  );
}

/** Whether the sentence around these offsets speaks of the skill's own file. */
export function isCalledTemplate(text: string, start: number, end: number): boolean {
  const before = wordsBefore(text, start)
    .split(/[.!?] |\n/)
    .at(-1);
  const after = text.slice(end, end + REACH).split(/[.!?] |\n/)[0];
  return NAMES_TEMPLATE.test(`${before} ${after}`);
}
