import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { Rig } from "../../../e2e/testing/rig.ts";
import { randomFrom } from "../../support/testing/random.ts";
import { refusalOf } from "./scopes.mjs";

const PLACES = { root: "/project", cwd: "/project" };
const passes = (rules, tool, subject, places = PLACES) => refusalOf(rules, tool, subject, places) === undefined;

describe("a command", () => {
  const allow = { Bash: ["git diff:*", "npm test", "ls *"] };
  const deny = { Bash: ["git push:*", "rm -rf *"] };

  test.each([
    "git diff",
    "git  diff 'a; b' \"$HOME\"",
    "git diff 2>&1 | ls -l",
    "npm test >/dev/null && ls",
    "git diff \\\n --stat",
  ])("is within the scope: %j", (line) => expect(passes({ allow }, "Bash", line)).toBe(true));

  test.each([
    "git difftool",
    "npm test -- -u",
    "ls; rm a",
    "ls & rm a",
    "ls `rm a`",
    'ls "$(rm a)"',
    'ls "$\\\n(rm a)"',
    "ls <(rm a)",
    "ls ${a@P}",
    "ls > a",
    "ls >/dev/null/../../a",
    "PAGER=rm git diff",
    "ls # '\nrm a\n'",
    "ls \\\\\nrm a",
    "ls 'open",
  ])("is outside it: %j", (line) => expect(passes({ allow }, "Bash", line)).toBe(false));

  test.each([
    "git push",
    "cd a && git  push origin",
    "if true; then 'git' push; fi",
    'A="b c" git push',
    "echo `git push`",
    "bash -c 'git push'",
    "env -i /usr/bin/git push",
    ">log git push",
    "git push>log",
    "ls | xargs rm -rf",
    "g=git; $g push",
    "$(which git) push",
    "git -C . push",
    "git --no-pager -c a=b --git-dir=.git push origin",
    'git -C "my folder" -c user.name="A B" push',
    "git -C $(pwd) push",
    'git commit -m "a" && git push',
    'git commit -m "$(git push)"',
  ])("is denied: %j", (line) => expect(passes({ deny }, "Bash", line)).toBe(false));

  test.each([
    "git pushy",
    "git --no-pager stash push",
    "git -C . log push",
    'git commit -m "Test; git push later"',
    "git commit -m 'git push later'",
    "rm a",
    "echo $HOME $(pwd)",
    "awk '{ print;$1 }' a",
  ])("is not denied: %j", (line) => expect(passes({ deny }, "Bash", line)).toBe(true));

  test("that passes never has bash run what is forbidden", () => {
    const rig = new Rig();
    const random = randomFrom(15);
    const pieces = [
      "echo ",
      "echo ",
      "echo a",
      "touch made",
      " ",
      " ",
      ";",
      "&&",
      "|",
      "&",
      "\n",
      "'",
      '"',
      "\\",
      "$(",
      ")",
      "`",
      "#",
      "$",
      "{ ",
      "}",
      "A=1 ",
      "(",
    ];
    const pick = () => random.pick(pieces);
    const lines = Array.from(
      { length: 40_000 },
      (_, index) => `echo ${Array.from({ length: 2 + (index % 6) }, pick).join("")}`,
    );
    for (const rules of [{ allow: { Bash: ["echo *"] } }, { deny: { Bash: ["touch *"] } }]) {
      const passed = [...new Set(lines)]
        .filter((line) => line.includes("touch") && passes(rules, "Bash", line))
        .slice(0, 600);
      expect(passed.length).toBeGreaterThan(300);
      // A function takes the program's place, and tells of the line that reached it.
      const script =
        'touch() { printf "%q\\n" "$line" >&3; }; exec 3>&1; while IFS= read -rd "" line; do (eval "$line"; wait) </dev/null &>/dev/null; done';
      const run = (all) =>
        spawnSync("bash", ["-c", script], { cwd: rig.root, input: `${all.join("\0")}\0`, encoding: "utf8" }).stdout;
      expect(run(["echo; touch made"])).not.toBe("");
      expect(run(passed)).toBe("");
    }
  });
});

test.each([
  ["docs/**", "docs/a/b.md", true],
  ["docs/**", "docs/../top.md", false],
  ["docs/**", "src/docs/a.md", false],
  ["docs", "docs-old/a.md", false],
  ["*.md", "a/b.md", true],
  ["/*.md", "a/b.md", false],
  ["src/**/*.ts", "src/a.ts", true],
  ["//tmp/*", "/tmp/a", true],
  ["docs/**", "/elsewhere/docs/a.md", false],
])("Edit(%s) lets %s be edited: %s", (scope, path, expected) => {
  expect(passes({ allow: { Edit: [scope] } }, "Edit", path)).toBe(expected);
});

test("a path's scope starts from the agent's worktree too", () => {
  const places = { root: "/project", cwd: "/project/.claude/worktrees/one" };
  expect(passes({ allow: { Edit: ["docs/**"] } }, "Edit", "docs/a.md", places)).toBe(true);
});

test("a denied path is denied to every tool that names it", () => {
  const rules = { deny: { Edit: ["secrets/**"], Read: [".env"] } };
  const calls = [
    ["Write", "a/Secrets/b"],
    ["Read", "app/.env"],
    ["Bash", "cat .env"],
    ["Grep", "."],
  ];
  expect(calls.filter((call) => passes(rules, ...call))).toEqual([]);
  expect([passes(rules, "Read", "secrets/b"), passes(rules, "Bash", "cat .envrc")]).toEqual([true, true]);
});

test.each([
  ["WebFetch", "domain:docs.example", "https://docs.example/a", "https://docs.example@other.example/"],
  ["WebFetch", "domain:*.example", "https://A.example./", "https://example.test/"],
  ["Agent", "one, code-review", "Code Review", "general-purpose"],
  ["Skill", "deploy *", "deploy", "deploy-all"],
])("%s(%s) matches %s and not %s", (tool, scope, inside, outside) => {
  const scopes = { [tool]: [scope] };
  expect([inside, outside].map((each) => passes({ allow: scopes }, tool, each))).toEqual([true, false]);
  expect([inside, outside].map((each) => passes({ deny: scopes }, tool, each))).toEqual([false, true]);
});

test("a denied path is refused to a command that names a link to it", () => {
  const rig = new Rig({ "secrets/a": "", "open/a": "" });
  for (const [link, target] of Object.entries({ file: "secrets/a", folder: "secrets", fine: "open", broken: "gone" }))
    rig.link(link, target);
  const lines = ["cat file", "cat folder/a", "cd folder && cat a", "cat fine/a", "rm broken"];
  const places = { root: rig.root, cwd: rig.root };
  const allowed = lines.filter((line) => passes({ deny: { Read: ["secrets/**"] } }, "Bash", line, places));
  expect(allowed).toEqual(["cat fine/a", "rm broken"]);
});

test.each([
  ["cd sub && cat ../.env", false],
  ["cd sub; cd deep; cat ../../secrets/a", false],
  ["cat $PWD/.env", false],
  ["cd sub && cat ../notes.md", true],
])("a denied path is followed through %j", (line, isAllowed) =>
  expect(passes({ deny: { Read: ["./.env", "./secrets/**"] } }, "Bash", line)).toBe(isAllowed),
);

test.each([
  ['git commit -m "mention .env"', true],
  ["git add a && git commit -am 'Ignore .env' --message='and .env too'", true],
  ["git commit -m \"$(cat <<'EOF'\nIgnore .env\nEOF\n)\"", true],
  ['gh pr create --title "Read .env" --body "See .env"', true],
  ["echo .env >> .gitignore", true],
  ['git commit -m "a" .env', false],
  ["git commit -- -m .env", false],
  ['git commit -m "$(cat .env)"', false],
  ["git commit -m \"$(cat <<'EOF'\na\nEOF\ncat .env\nEOF\n)\"", false],
  ["git commit -F .env", false],
  ['sh -c "cat .env"', false],
  ["echo .env | xargs cat", false],
  ["echo a > .env", false],
  ["echo a; cat .env", false],
])("text that is only stored or printed names no path: %j passes: %s", (line, isAllowed) =>
  expect(passes({ deny: { Read: [".env"] } }, "Bash", line)).toBe(isAllowed),
);
