import { describe, expect, test } from "vitest";
import { analyzeSkill, composeAgent, isShared } from "./index.ts";
import { agentOf, nodesOf, skill } from "./testing/agents.ts";

const RULES = "Keep each change small, and explain in the commit message why it was needed at all.";
const LONG = `First check the working tree for stray files. ${"Then go on. ".repeat(30)}Finish by telling the user.`;
const pair = (a, b, options) => agentOf([skill("a", a), skill("b", b)], options);

describe("dedupe", () => {
  test("a repeated section keeps its heading and points at the first", () => {
    const { sections, parts } = pair(`# Rules\n\n${RULES}`, `# B\n\n## Rules\n${RULES}\n## Next`);
    const pointer = 'Same as the "Rules" section of the a skill above.';
    expect(sections[1]).toBe(`## b\n\n### B\n\n#### Rules\n\n${pointer}\n\n#### Next\n`);
    expect(parts[1].removedBytes).toBe(RULES.length - pointer.length - 2);
  });

  test("a skill between a repeat and its original is not read", () => {
    const read = [];
    const parts = [skill("a", LONG), skill("b", RULES), skill("c", LONG)].map((one) => ({
      ...one,
      analysis: analyzeSkill(one),
      source: () => (read.push(one.name), one.source),
    }));
    expect(composeAgent({ name: "agent", dedupe: true, parts }).parts[2].removedBytes).toBeGreaterThan(0);
    expect(read).toEqual(["a", "c"]);
  });

  test.each([31, 32, 33, 70])("an original is found %i skills earlier", (distance) => {
    const between = Array.from({ length: distance - 1 }, (_, index) => skill(`s${index}`, `Skill ${index}.`));
    const { sections } = agentOf([skill("a", LONG), ...between, skill("z", LONG)]);
    expect(sections.at(-1)).toBe("## z\n\nSame as the opening of the a skill above.\n");
  });

  test("a long run is named by its first and last words", () => {
    const { sections } = pair(`# A\n\nOwn.\n\n${LONG}\n\n${RULES}`, `# B\n\n${LONG}\n\n${RULES}\n\nOther.`);
    expect(sections[1]).toBe(
      '## b\n\n### B\n\nSame as the text from "First check the working tree" to "why it was needed at all." in the "A" section of the a skill above.\n\nOther.\n',
    );
  });

  test("a pointer says which of several equal titles it means, and leaves out subsections", () => {
    const { sections } = pair(`# Rules\n\nOther.\n\n# Rules\n\n${LONG}\n\n## More`, `# Rules\n\n${LONG}`);
    expect(sections[1]).toContain('Same as the opening of the 2nd "Rules" section of the a skill above.');
  });

  test.each([
    ["equal headings over other text", `# Rules\n\n${RULES}`, `# Rules\n\n${RULES.replace("small", "large")}`],
    ["a short text under another heading", `# Do\n\n${RULES}`, `# Never\n\n${RULES}`],
    [
      "a section shorter than its pointer",
      "# Rules\n\nKeep each change very small.",
      "# Rules\n\nKeep each change very small.",
    ],
    ["half of a tag pair", `<example>\n${LONG}\n\nA\n</example>`, `<example>\n${LONG}\n\nB\n</example>`],
    ["references that lead apart", `${LONG} [r]\n\n[r]: /a`, `${LONG} [r]\n\n[r]: /b`],
  ])("%s stay", (_, a, b) => {
    expect(pair(a, b).removedBytes).toBe(0);
  });

  test.each(["`refs/a.md`", "a.md", "`refs/`"])("equal text that names %s of different skills stays", (path) => {
    const withFiles = (files) => agentOf(["a", "b"].map((name) => skill(name, `${LONG} ${path}`, files)));
    expect(withFiles(["refs/a.md"]).removedBytes).toBe(0);
    expect(withFiles([]).removedBytes).toBeGreaterThan(0);
  });

  test("it can be switched off", () => {
    expect(pair(LONG, LONG, { dedupe: false }).sections[1]).toBe(`## b\n\n${LONG}\n`);
  });

  test("skills that share nothing are composed without their text", () => {
    const parts = [skill("a", `# T\n\n${LONG}`), skill("b", `# T\n\n${RULES}`)].map((one) => ({
      ...one,
      analysis: analyzeSkill(one),
      source: () => expect.unreachable(),
    }));
    const composed = composeAgent({ name: "agent", dedupe: true, parts }).parts;
    expect(composed.map(isShared)).toEqual([true, true]);
  });
});

describe("clashes", () => {
  test("anchor links follow their own headings", () => {
    const source = "# Set `up`\n\n# [B](/x)\n\n[s](#set-up) [b](#b) [o](#other)";
    const urls = nodesOf(pair(source, source).text, "link").map(({ url }) => url);
    expect(urls).toEqual(["/x", "#set-up", "#b", "#other", "/x", "#set-up-1", "#b-2", "#other"]);
  });

  test("HTML anchors are renamed with their links", () => {
    const source = '<a id="top"></a> [t](#top) <a href="#top">t</a>';
    expect(pair(source, source).sections).toEqual([
      `## a\n\n${source}\n`,
      `## b\n\n${source.replaceAll("top", "top-b")}\n`,
    ]);
  });

  test("definitions and footnotes are renamed with their references", () => {
    const source = (url) => `[Doc] [doc][] [t][DOC] x[^1]\n\n[doc]: ${url}\n\n[^1]: Note.`;
    expect(pair(source("/a"), source("/b")).sections).toEqual([
      `## a\n\n${source("/a")}\n`,
      "## b\n\n[Doc][doc-b] [doc][doc-b] [t][doc-b] x[^1-b]\n\n[doc-b]: /b\n\n[^1-b]: Note.\n",
    ]);
  });

  test("a definition does not turn another skill's brackets into a link", () => {
    expect(nodesOf(pair("Print [done].", "[done]: /b").text, "linkReference")).toEqual([]);
  });
});

describe("sibling skills", () => {
  const linking = skill("a", "[s](../b/SKILL.md) [h](../b/SKILL.md#use) [f](../b/x.md#top) `../b/x.md`\n\n# Use");
  const sibling = skill("b", "# Use", ["x.md"]);

  test.each([sibling, { ...sibling, file: "fetched/elsewhere/SKILL.md" }])("links reach $file", (other) => {
    const { text, codes } = agentOf([linking, other]);
    expect(text).toContain("[s](#b) [h](#use-1) [f](support/b/x.md#top) `support/b/x.md`");
    expect(codes).toEqual([]);
  });

  test("links to one that is not composed stay and warn", () => {
    const { text, findings } = agentOf([linking]);
    expect(text).toContain("[s](../b/SKILL.md)");
    expect(findings.map(({ code, at }) => [code, at.column])).toEqual([1, 20, 43].map((n) => ["dangling-link", n]));
  });
});

describe("terms", () => {
  const declaring = (a, b) => pair(`---\n${a}\n---\n`, `---\n${b}\n---\n`);

  test("only what every skill pre-approves stays pre-approved", () => {
    const both = declaring("allowed-tools: Read, Write Bash(gh pr:*)", "allowed-tools:\n  - Bash\n  - Read");
    expect(both.terms.allowedTools).toEqual(["Read", "Bash(gh pr:*)"]);
    expect(both.codes).toEqual(["allowed-tools-narrowed", "allowed-tools-narrowed"]);
    expect(declaring("allowed-tools: Read", "name: b").terms.allowedTools).toBeUndefined();
  });

  test("one skill that only users may invoke decides for the agent", () => {
    expect(declaring("name: a", "disable-model-invocation: true").terms.userOnly).toBe(true);
  });

  test("a licence is claimed only for the skills that have it", () => {
    expect(declaring("license: MIT", "license: MIT").terms.license).toBe("MIT");
    expect(declaring("license: MIT", "name: b").terms.license).toBe("a: MIT");
  });
});
