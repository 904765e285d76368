// Written by Skillkiln. Decides whether a call keeps to an agent's scopes, such as Bash(git diff:*).
import { lstatSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";

const IS_WINDOWS = process.platform === "win32";
const EDITORS = ["Edit", "Write", "NotebookEdit"];

/** What a scope is held against, in each of Claude Code's tools. */
export const SUBJECTS = {
  Bash: ({ command }) => command,
  Read: (input) => input.file_path,
  Edit: (input) => input.file_path,
  Write: (input) => input.file_path,
  NotebookEdit: (input) => input.notebook_path,
  Grep: ({ path = "." }) => path,
  WebFetch: ({ url }) => url,
  Agent: (input) => input.subagent_type ?? input.agent_type ?? "general-purpose",
  Skill: ({ skill }) => skill,
};

/**
 * Why a call is refused, or undefined if it may go ahead.
 * `allow` and `deny` map each of Claude Code's tool names to its scopes. A tool that is in neither is not limited.
 * `subject` is the call's command, path, URL or name. `places` has the project's `root` and the call's `cwd`.
 */
export function refusalOf({ allow = {}, deny = {} }, tool, subject, places) {
  const scopesOf = (...tools) => tools.flatMap((each) => deny[each] ?? []);
  const matcher = MATCHERS[tool];
  if (allow[tool] && !matcher.allows(allow[tool], subject, places)) {
    const advice =
      tool === "Bash" ? " Write plain commands, with no substitution, variable before them or file redirection." : "";
    return `This agent may use ${tool} only for: ${allow[tool].join(", ")}.${advice}`;
  }
  const denied =
    (EDITORS.includes(tool) ? scopesOf(...EDITORS) : scopesOf(tool)).find((scope) =>
      matcher.denies(scope, subject, places),
    ) ??
    (tool === "Bash" ? scopesOf("Read", ...EDITORS).find((scope) => namesPath(scope, subject, places)) : undefined);
  if (denied !== undefined) return `This agent is denied ${denied}.`;
  // A search of a folder would show what is in the files that the agent may not read.
  const isOneFile = () => statSync(resolve(places.cwd, subject), { throwIfNoEntry: false })?.isFile();
  if (tool !== "Grep" || !deny.Read) return undefined;
  if (!isOneFile()) return `This agent is denied ${deny.Read.join(", ")}, so it may search only one file at a time.`;
  return refusalOf({ deny }, "Read", subject, places);
}

const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** `*` stands for any text. */
export function matchesWildcard(pattern, text) {
  const [first, ...parts] = pattern.split("*");
  const last = parts.pop();
  if (last === undefined) return text === first;
  let at = first.length;
  for (const part of parts) {
    at = text.indexOf(part, at);
    if (at === -1) return false;
    at += part.length;
  }
  return text.startsWith(first) && text.endsWith(last) && at <= text.length - last.length;
}

// Commands

const unquoted = (text) => text.replace(/\\\n|["'\\]/g, "");

/** On Windows, a backslash is an escape in Git Bash, and part of a path in the other shells. A denial heeds both. */
const readingsOf = (line) => (IS_WINDOWS ? [line, line.replaceAll("\\", "/")] : [line]);

/** `git diff:*` and `git diff *` both mean `git diff`, with or without more words. */
function matchesCommand(scope, words) {
  const pattern = unquoted(scope).trim().replace(/:\*$/, " *").replace(/\s+/g, " ");
  return [pattern, pattern.replace(/ \*$/, "")].some((each) => matchesWildcard(each, words.join(" ")));
}

const SEPARATOR = String.raw`&&|\|\||[;|\n]`;
const HARMLESS_REDIRECTION = String.raw`\d?>(?:&\d| ?\/dev\/null)(?![^ \n;|&])`;
const DOUBLE_QUOTED = String.raw`"(?:[^"\\$\x60]|\\[^]|\$(?=[\w"\s/|]))*"`;
const WORD = String.raw`(?!#)(?:[^\s'"\\;&|<>()$\x60]|\\[^]|'[^']*'|${DOUBLE_QUOTED}|\$(?=[A-Za-z_]))+`;
const TOKEN = new RegExp(String.raw`[ \t]+|\\\n|(${SEPARATOR})|${HARMLESS_REDIRECTION}|(${WORD})`, "gy");

/** PowerShell and cmd quote in other ways, so there a quoted separator may be a real one. */
const isUnclearOnWindows = (word) => IS_WINDOWS && /[;&|<>(\n]/.test(word);

/** The words of each command in a line. Undefined if it holds anything else, such as a substitution. */
function plainCommandsIn(line) {
  const commands = [[]];
  let read = 0;
  for (const [token, separator, word] of line.matchAll(TOKEN)) {
    read += token.length;
    if (word && isUnclearOnWindows(word)) return undefined;
    if (separator) commands.push([]);
    else if (word) commands.at(-1).push(unquoted(word));
  }
  return read === line.length ? commands.filter((words) => words.length > 0) : undefined;
}

const HERE_DOCUMENT = String.raw`"\$\(cat <<'(?<mark>\w+)'\n(?:(?!\k<mark>)[^\n]*\n)*\k<mark>\n\s*\)"`;
const TOKEN_OR_TEXT = new RegExp(`${TOKEN.source}|(${HERE_DOCUMENT})`, "gy");
const TAKES_MESSAGE = /^(?:git (?:commit|tag|merge|stash|notes)|gh (?:pr|issue|release)) (?!(?:.* )?-- )/s;
const MESSAGE_OPTION = /^(?:-a?m|--(?:message|title|body|notes))$/;

/** A line without the words that are only stored or printed, such as a commit's message. They name and run nothing. */
function withoutProse(line) {
  let words = [];
  return line.replace(TOKEN_OR_TEXT, (token, separator, plain, hereDocument) => {
    const word = plain ?? hereDocument;
    if (separator) words = [];
    if (!word || isUnclearOnWindows(word)) return token;
    const isMessage =
      TAKES_MESSAGE.test(`${words.join(" ")} `) &&
      (MESSAGE_OPTION.test(words.at(-1)) || MESSAGE_OPTION.test(/^(--\w+)=/.exec(word)?.[1] ?? ""));
    const isProse = isMessage || (words[0] === "echo" && !line.includes("|"));
    words.push(isProse ? "text" : word);
    return words.at(-1);
  });
}

const BEFORE_A_COMMAND = /^(?:\w+\+?=.*|[!{]|if|then|elif|else|while|until|do)$/;
const RUNS_ITS_ARGUMENTS =
  /^(?:env|sudo|doas|command|builtin|exec|eval|coproc|function|trap|time|timeout|nice|nohup|setsid|stdbuf|watch|xargs|find|npx|(?:ba|z|da)?sh|cmd|powershell|pwsh)$/;
/** Windows finds a program whatever the case of its name. */
const foldedProgram = (name) => (IS_WINDOWS ? name.toLowerCase() : name);
const programOf = (word) => foldedProgram(basename(word).replace(/\.(?:exe|cmd|bat)$/i, ""));

/** Whatever might run as a command. It heeds no quotes, so it finds too much rather than too little. */
function* possibleCommandsIn(line) {
  const bare = unquoted(line.replace(/\$(?=["'])/g, "")).replace(/(?:\d|&)?[<>]+&?[ \t]*[^\s;&|()`$]+/g, " ");
  for (const piece of bare.split(/[;&|()`\n]/)) {
    const words = piece.split(/\s+/).filter(Boolean);
    const first = words.findIndex((word) => !BEFORE_A_COMMAND.test(word));
    if (first === -1) continue;
    // A variable's value may be quoted and have spaces, so after one any word may be the command.
    const isOpen =
      RUNS_ITS_ARGUMENTS.test(programOf(words[first])) || words.slice(0, first).some((word) => word.includes("="));
    for (let start = first; start < (isOpen ? words.length : first + 1); start++) {
      yield words.slice(start);
      for (const rest of pastOptions(words.slice(start + 1))) yield [programOf(words[start]), ...rest];
    }
  }
}

const TAKES_NO_VALUE = /^--no-|^--(?:bare|paginate)$|=/;

/** A program's arguments, and what follows each option at their start. `git -C src push` is also `git push`. */
function* pastOptions(words) {
  const starts = new Set([0]);
  for (const start of starts) {
    // Without this, `git --version` would be the bare `git`, which a rule may deny alone.
    if (start === 0 || start < words.length) yield words.slice(start);
    if (!words[start]?.startsWith("-")) continue;
    starts.add(start + 1);
    if (!TAKES_NO_VALUE.test(words[start])) starts.add(start + 2);
  }
}

/** Makes one word of each quoted text and each substitution, as which it may be an option's value. */
const withValuesJoined = (line) =>
  line.replace(/"[^"]*"|'[^']*'|\$\([^()]*\)/g, (text) => text.replace(/[\s()]/g, "_"));

/** A command that is named by a variable or a substitution could be any. */
const COMPUTED_COMMAND = /(?:^|[;&|\n]|\$\()[ \t]*"?(?:\$[{(\w]|`)[^\s/]*(?:\s|$)/;

/** Skillkiln writes this before a support file's path, to find the project from any folder. It runs no program. */
const FINDS_ROOT =
  /\$\(d=\$(?:OLD)?PWD; until \[ -d "\$d\/[\w./-]+" -o -z "\$d" \]; do d=\$\{d%\/\*\}; done; echo "\$d"\)/g;

const command = {
  allows: (scopes, line) =>
    plainCommandsIn(line.replace(FINDS_ROOT, "."))?.every((words) =>
      scopes.some((scope) => matchesCommand(scope, words)),
    ),
  denies(scope, written) {
    const line = withoutProse(written.replace(FINDS_ROOT, "."));
    const scopes = new Set([scope, scope.replace(/\S+/, foldedProgram)]);
    for (const reading of new Set([line, withValuesJoined(line)].flatMap(readingsOf)))
      for (const words of possibleCommandsIn(reading))
        for (const each of scopes) if (matchesCommand(each, words)) return true;
    return COMPUTED_COMMAND.test(line.replace(/'[^']*'/g, "''"));
  },
};

// Paths

/** On Windows, scopes and Git Bash write `C:\a` as `/c/a`. */
const slashed = (path) =>
  IS_WINDOWS ? path.replaceAll("\\", "/").replace(/^(\w):/, (_, drive) => `/${drive.toLowerCase()}`) : path;

/** With links followed, also for a file that is yet to be made. A link that leads nowhere throws. */
export function realPath(path) {
  const exists = dirname(path) === path || lstatOf(path);
  return exists ? realpathSync.native(path) : join(realPath(dirname(path)), basename(path));
}

function lstatOf(path) {
  try {
    return lstatSync(path);
  } catch {
    return undefined;
  }
}

/** `//x` is absolute and `~/x` is in the home folder. Others start from the project, or from the agent's worktree. */
function matchesPath(scope, path, { root, cwd }, isDenial) {
  const [, lead = "", glob] = /^(\/\/|~\/|\.?\/)?(.*?)\/?$/s.exec(scope);
  const worktree = /^.*[\\/]\.claude[\\/]worktrees[\\/][^\\/]+/.exec(cwd)?.[0] ?? root;
  const bases = lead === "~/" ? [homedir()] : [root, worktree];
  const source = glob
    .split(/(\*\*\/|\/\*\*$|\*\*?|\?)/)
    .map((part) => ({ "**/": "(?:.*/)?", "/**": "", "**": ".*", "*": "[^/]*", "?": "[^/]" })[part] ?? escaped(part))
    .join("");
  const isAtAnyDepth = lead === "" && (isDenial || !glob.includes("/"));
  return (lead === "//" ? ["/"] : [...bases, ...bases.map(realPath)]).some((base) => {
    const start = escaped(slashed(base).replace(/\/?$/, "/")) + (isAtAnyDepth ? "(?:.*/)?" : "");
    return new RegExp(`^${start}${source}(?:/|$)`, isDenial ? "is" : "s").test(slashed(path));
  });
}

const path = {
  allows: (scopes, file, places) =>
    scopes.some((scope) => matchesPath(scope, realPath(absolute(file, places)), places, false)),
  denies: (scope, file, places) =>
    [absolute(file, places), realPath(absolute(file, places))].some((each) => matchesPath(scope, each, places, true)),
};

function absolute(file, { cwd }) {
  const native = IS_WINDOWS ? file.replace(/^\/(\w)(?=\/)/, "$1:") : file;
  return resolve(cwd, native.replace(/^~(?=\/|$)/, homedir()));
}

/** A word of a command may be a link that leads nowhere, which is no reason to refuse it. */
function namesOf(file) {
  try {
    return [...new Set([file, realPath(file)])];
  } catch {
    return [file];
  }
}

function namesPath(scope, line, places) {
  const words = readingsOf(withoutProse(line).replace(/\$PWD\b|\$\{PWD\}|\$\(pwd\)/g, ".")).flatMap((each) =>
    unquoted(each).split(/[\s;&|()<>`=]+/),
  );
  // After a `cd`, a path may start from there, or still from where the line began.
  const folders = [places.cwd];
  words.forEach((word, index) => {
    if (word !== "cd" && word !== "pushd") return;
    for (const cwd of new Set([folders.at(-1), places.cwd])) folders.push(absolute(words[index + 1] ?? "~", { cwd }));
  });
  const isDenied = (word, cwd) =>
    namesOf(absolute(word, { cwd })).some((file) => matchesPath(scope, file, places, true));
  return [...new Set(words)].some((word) => word !== "" && [...new Set(folders)].some((cwd) => isDenied(word, cwd)));
}

// Names

const byName = (matches) => ({
  allows: (scopes, name) => scopes.some((scope) => matches(scope, name)),
  denies: matches,
});

/** Claude Code finds an agent whatever the case of its name, and whatever stands between the words. */
export const foldedName = (name) => name.toLowerCase().replace(/[^\p{L}\p{N}:*]/gu, "");

const MATCHERS = {
  Bash: command,
  Read: path,
  Edit: path,
  Write: path,
  NotebookEdit: path,
  Agent: byName((scope, name) => scope.split(",").some((one) => matchesWildcard(foldedName(one), foldedName(name)))),
  Skill: byName((scope, name) => matchesWildcard(scope.replace(/[ :]\*$/, ""), name.replace(/^\//, ""))),
  WebFetch: byName((scope, url) =>
    matchesWildcard(scope.slice("domain:".length).toLowerCase(), new URL(url).hostname.replace(/\.$/, "")),
  ),
};
