// Each of these texts would take minutes or hours if its cost grew with its square, and so would pass the test's timeout.

import { expect, test } from "vitest";
import { limits } from "../support/limits.ts";
import { analyzeSkill, composeAgent } from "./index.ts";
import { marksOf } from "./packed.ts";

const inputOf = (name) => ({ name, file: `${name}/SKILL.md`, folderName: name, supportFiles: ["a.md"] });
const analyze = (source, name = "a") => analyzeSkill({ ...inputOf(name), source });
const placesOf = (source) => analyze(source).findings.map(({ code, at }) => `${code} ${at.line}`);

test.each([
  ["unmatched emphasis", "*b ".repeat(600_000) + "c_ ".repeat(600_000), "too-large"],
  ["unmatched emphasis over many lines", "~~a\n".repeat(20_000), "too-large"],
  ["lines that start like footnotes", "[^a]\n".repeat(600_000), "too-large"],
  ["underscores in one word", "_a.".repeat(9000), "too-large"],
  ["footnotes within footnotes", "[^a]: ".repeat(600_000), "nesting-too-deep"],
])("%s past the limit is refused at its line", (_, text, code) => {
  expect(placesOf(`Text.\n\n${text}`)).toEqual([`${code} 3`]);
});

test("any number of paragraphs may each reach the limit", () => {
  expect(placesOf(`${"*a* ".repeat(limits.marksInParagraph / 2)}\n\n`.repeat(3))).toEqual([]);
});

test.each([
  ["addresses among brackets", "[www.".repeat(200_000)],
  ["addresses among backticks", "``a`http://".repeat(100_000)],
  ["punctuation after an address", `www.a${")".repeat(1_000_000)}x`],
  ["a path that only goes up", `[a](${"../".repeat(500_000)})`],
])("after %s, a link is still found", (_, text) => {
  const source = `${text}\n\n[a](a.md)`;
  expect(marksOf(analyze(source)).edits).toEqual([[source.length - 5, source.length - 5, "a/", "url"]]);
});

test("a description with many # and a second line is read", () => {
  expect(analyze(`---\ndescription: a${" #b".repeat(1_000_000)}\n  # c\n---\nText.`).description).toBe("a");
});

test("long lists of allowed tools are compared", () => {
  const tools = Array.from({ length: 150_000 }, (_, index) => `Bash(c${index}:*)`);
  const parts = [tools, tools.slice(1), ["Bash"]].map((allowed, index) => {
    const source = `---\nallowed-tools: ${allowed.join(" ")}\n---\nText.`;
    return { ...inputOf(`s${index}`), analysis: analyze(source, `s${index}`), source: () => source };
  });
  expect(composeAgent({ name: "e", dedupe: true, parts }).terms.allowedTools).toEqual(tools.slice(1));
});
