// A path that a command creates, changes or removes is the project's file, even if the skill has one of that name.

/** How far back the start of a command is looked for. */
const LONGEST_COMMAND = 300;

const LEAD = String.raw`^[\s>$*-]*(?:\d+\. )?(?:(?:sudo|xargs|[Rr]un|[Tt]hen|do|else) +)*`;
const CHANGES_ALL = new RegExp(
  String.raw`${LEAD}(?:rm|rmdir|unlink|mv|touch|tee|mkdir|truncate|git +(?:add|rm|mv|restore)|(?:sed|perl)(?: +-\S+)*? +(?:-[a-zE]*i|--in-place)\S*)\s`,
);
const CHANGES_LAST = new RegExp(String.raw`${LEAD}(?:cp|ln|rsync|scp|install(?= +-))\s`);
const OPERAND = /\S\s+[^\s\\-]/;
const TARGET_FIRST = /\s(?:-t|--target-directory)[\s=]/;
const COMMAND_END = /^["']?(?:[ \t]+-\S+)*[ \t]*(?:$|[\n`;&|)#]|\d?>)/;
const REDIRECT = /(?:[\w"')}] |\s[\d&])>>? ?$/;
const OUTPUT_OPTION =
  /(?:^|\s)(?:(?:-o|-out|-OutFile|--(?:out(?:put)?(?:-?(?:file|dir|path))?|dest(?:ination)?))(?: +|=)|of=)$/;
const DOWNLOAD = /\b(?:curl\s(?:.*\s)?-[a-zA-Z]*o|wget\s(?:.*\s)?-[a-z]*O) +$/s;
/** Their `-o` takes no value, so what follows it is read. */
const PLAIN_O = /\b(?:unzip|grep|rg)\s(?:.*\s)?-o +$/s;

/** Whether the path between these offsets is written by the shell command that it stands in. */
export function isWrittenByCommand(text: string, start: number, end: number): boolean {
  const from = /["']/.test(text.charAt(start - 1)) ? start - 1 : start;
  const command = commandBefore(text.slice(Math.max(0, from - LONGEST_COMMAND), from));
  const tail = text.slice(Math.max(0, from - 24), from);
  if (REDIRECT.test(tail)) return true;
  // `tee log < input` reads its input.
  if (/< ?$/.test(tail)) return false;
  if (CHANGES_ALL.test(command) || DOWNLOAD.test(command)) return true;
  if (OUTPUT_OPTION.test(command)) return !PLAIN_O.test(command);
  const copy = CHANGES_LAST.exec(command);
  if (!copy || TARGET_FIRST.test(command)) return false;
  return OPERAND.test(command.slice(copy[0].length - 2)) && COMMAND_END.test(text.slice(end, end + 40));
}

/** The end of `text`, from where its last command starts. Quotes and parentheses are passed over whole. */
function commandBefore(text: string): string {
  for (let at = text.length - 1; at >= 0; at--) {
    const character = text[at]!;
    if (character === "\n" ? text[at - 1] !== "\\" : "`;|&(".includes(character)) return text.slice(at + 1);
    if (at === 0 || !`"')`.includes(character)) continue;
    const opening = text.lastIndexOf(character === ")" ? "(" : character, at - 1);
    if (opening > text.lastIndexOf("\n", at)) at = opening;
  }
  return text;
}
