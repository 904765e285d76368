import { describe, expect, test } from "vitest";
import { analyzeSkill } from "./index.ts";
import { agentOf, skill } from "./testing/agents.ts";

const sectionOf = (source) => agentOf([skill("a", source)]).sections[0];
const analyze = (source) => analyzeSkill(skill("a", source));
const placesOf = (source) => analyze(source).findings.map(({ code, at }) => `${code} ${at.line}:${at.column}`);

describe("normalize", () => {
  test.each([
    ["# T\n\n## S\n\n###### deep\n", "### T\n\n#### S\n\n###### deep\n"],
    ["##### only\n", "### only\n"],
    ["One\ntwo\n===\ntext\n\nC#\n---\n", "### One two\ntext\n\n#### C# #\n"],
    ["[r]: /url\nTitle\n===\n", "[r]: /url\n### Title\n"],
    ["> # quoted\n\n```\n# code\n```\n", "> ### quoted\n\n```\n# code\n```\n"],
    ["\n\n    indented\n* [ ] a_b & <N>  \n\n\n", "    indented\n* [ ] a_b & <N>  \n"],
    ["---\n\nA rule, not frontmatter.\n\n---\n", "---\n\nA rule, not frontmatter.\n\n---\n"],
  ])("%j", (source, expected) => {
    expect(sectionOf(source)).toBe(`## a\n\n${expected}`);
    expect(placesOf(source)).toEqual([]);
  });

  test("a skill without text is only its heading", () => {
    expect(sectionOf("---\nname: a\n---")).toBe("## a\n");
  });

  test.each([
    ["````md\n```\ninner\n```", "````", "unclosed-fence"],
    ["~~~", "~~~", "unclosed-fence"],
    ["<!-- note\n\nmore", "-->", "unclosed-html"],
    ["<script src=x>\ncode", "</script>", "unclosed-html"],
  ])("%j is closed", (open, closer, code) => {
    const source = `---\nname: a\n---\n\ntext\n\n${open}\n`;
    expect(sectionOf(source)).toBe(`## a\n\ntext\n\n${open}\n${closer}\n`);
    expect(placesOf(source)).toEqual([`${code} 7:1`]);
  });

  test("a comment that opens inside an HTML block is closed with that block", () => {
    expect(sectionOf("<div>\n<!-- note\n\ntext\n")).toBe("## a\n\n<div>\n<!-- note\n-->\n\ntext\n");
    expect(placesOf("<div>\n<!-- note\n\ntext -->\n")).toEqual([]);
  });

  test("nesting without end is refused", () => {
    expect(placesOf(`text\n\n${">".repeat(1_000_000)} a`)).toEqual(["nesting-too-deep 3:1"]);
  });
});

describe("frontmatter", () => {
  test.each([
    ["description: Use when: x, or y: z", "Use when: x, or y: z"],
    ["description: `code` first", "`code` first"],
    ['description: "never closed', "never closed"],
    ['description: "two\nlines"', "two lines"],
    ["description: >\n  folded\n  text\nother: a: b", "folded text"],
    ["description: Fixes issue #12 and more", "Fixes issue #12 and more"],
    ["name: other\ndescription: [WIP] Draft", "[WIP] Draft"],
    ["description: 2024", "2024"],
    ["when to use: often\ndescription: a: b\n\n# Comment\nversion: 1", "a: b"],
    ["{ description: flow }", "flow"],
  ])("%j", (yaml, description) => {
    const source = `\n\n--- \n${yaml}\n---\nText\n`;
    expect(analyze(source)).toMatchObject({ description, findings: [] });
    expect(sectionOf(source)).toBe("## a\n\nText\n");
  });

  test.each([
    ["disable-model-invocation: true", true],
    ["disable-model-invocation: true # by hand", true],
    ["Disable-Model-Invocation: 'Yes'", true],
    ["description: a: b\ndisable-model-invocation: true", true],
    ['description: "open\n  disable-model-invocation: true', true],
    ["disable-model-invocation: false\ndisable-model-invocation: true", true],
    ["disable-model-invocation:true", true],
    ["disable-model-invocation: false", false],
    ["description: a: b\ndisable-model-invocation: false # any", false],
  ])("%j", (yaml, userOnly) => {
    expect(analyze(`---\n${yaml}\n---\n`).terms.userOnly).toBe(userOnly);
  });

  test("faulty YAML pre-approves no stray word", () => {
    const source = "---\nallowed-tools: Read Bash(echo: *) # not Write\nnever use: Edit\n---\n";
    expect(analyze(source).terms.allowedTools).toEqual(["Read", "Bash(echo: *)"]);
  });

  test("without its closing line, it does not swallow the text", () => {
    const source = "---\nname: a\ndisable-model-invocation: true\n\n# Title\n\nSome text.\n\n---\n\nMore.\n";
    expect(sectionOf(source)).toBe("## a\n\n### Title\n\nSome text.\n\n---\n\nMore.\n");
    expect(placesOf(source)).toEqual(["unclosed-frontmatter 1:1"]);
    expect(analyze(source).terms.userOnly).toBe(true);
  });

  test.each(["disallowedTools: Bash", "description: 'open\n  disallowedTools: [Bash]"])("%j restricts", (yaml) => {
    expect(analyze(`---\n${yaml}\ndisallowed-tools: Edit\n---\n`).terms.disallowedTools.toSorted()).toEqual([
      "Bash",
      "Edit",
    ]);
  });

  test("an agent file's list of tools warns, and one under metadata does not", () => {
    expect(placesOf("---\nname: a\ntools: Read\n---\n")).toEqual(["frontmatter-dropped 3:1"]);
    expect(placesOf("---\nmetadata:\n  tools: Read\n---\n")).toEqual([]);
  });

  test("only a field that changes behaviour warns", () => {
    const source = "---\nversion: 1\nuser-invocable: true\nhooks:\n  Stop: []\n---\n";
    expect(placesOf(source)).toEqual(["frontmatter-dropped 4:1"]);
  });
});

describe("support paths", () => {
  const files = ["refs/a.md", "refs/deep/b.md", "run.sh", "README.md", "img/my file.png", "资料/说明.md"];
  const textOf = (source, prefix = "P") =>
    agentOf([skill("a", source, files)], { prefix })
      .sections[0].split("\n\n")
      .slice(2)
      .join("\n\n")
      .trimEnd();

  test.each([
    ["[x](refs/a.md#top 'title')", "[x](P/a/refs/a.md#top 'title')"],
    ["[x](./README.md) [y](../a/refs/../run.sh)", "[x](P/a/README.md) [y](P/a/run.sh)"],
    ["![x](img/my%20file.png) `img/my file.png`", "![x](P/a/img/my%20file.png) `P/a/img/my file.png`"],
    ["[r]: <refs/a.md>", "[r]: <P/a/refs/a.md>"],
    [
      "Read refs/a.md. Or **run.sh**, _refs/a.md_, refs/deep/",
      "Read P/a/refs/a.md. Or **P/a/run.sh**, _P/a/refs/a.md_, P/a/refs/deep/",
    ],
    ["```\n./run.sh --in=refs/a.md\n```", "```\nP/a/run.sh --in=P/a/refs/a.md\n```"],
    ['<img src="refs/a.md">', '<img src="P/a/refs/a.md">'],
    ["见refs/a.md和`资料/说明.md`、`./资料/说明.md`", "见P/a/refs/a.md和`P/a/资料/说明.md`、`P/a/资料/说明.md`"],
    ["cd ${CLAUDE_SKILL_DIR} && cat {baseDir}/README.md", "cd P/a && cat P/a/README.md"],
    ["`${CLAUDE_SKILL_DIR}/refs/x-*.md` {baseDir}/$NAME", "`P/a/refs/x-*.md` P/a/$NAME"],
    ['"$SKILL_DIR"/run.sh', '"P/a"/run.sh'],
    ["`$SKILL_DIR/run.sh` `<path-to-skill>/run.sh` a/run.sh", "`P/a/run.sh` `P/a/run.sh` P/a/run.sh"],
    ["`~/.claude/skills/a/run.sh` ${CLAUDE_PLUGIN_ROOT}/skills/a/run.sh", "`P/a/run.sh` P/a/run.sh"],
  ])("%j moves", (source, expected) => {
    expect(textOf(source)).toBe(expected);
  });

  test.each([
    "Update the project's `README.md`.",
    "`src/refs/a.md` `my-run.sh` `refs/a.md.bak` `refs/missing.md` `/run.sh`",
    "https://example.com/skills/a/run.sh and https://example.com/?file=run.sh",
    "```\n├── run.sh\n```",
    "`SKILL_DIR=new; mkdir $SKILL_DIR/refs`",
    "`~/.claude/skills/b/run.sh` `$OUT/run.sh`",
    "```\ncat x > run.sh\n```",
  ])("%j stays", (source) => {
    expect(textOf(source)).toBe(source);
  });

  // «» marks the paths that move.
  test.each([
    "cp «run.sh» ./run.sh",
    'sudo cp -f "«run.sh»" "run.sh" && cat «refs/a.md»',
    "cp «run.sh» «refs/a.md» out",
    "cp «run.sh» .",
    "cp -t out «refs/a.md» «run.sh»",
    "cp $(pwd)/x \\\n  refs/a.md # keep",
    "rm -f run.sh refs/a.md; sh «run.sh»",
    "mv run.sh refs/a.md",
    "sed -i 's|a|b|' run.sh",
    "sed -n 1p «run.sh» | tee refs/a.md",
    "tee log < «run.sh»",
    "tool «refs/a.md» -o run.sh --output=refs/a.md 2> run.sh",
    "curl -sSLo run.sh url",
    "unzip -o «refs/a.md»",
    "python -O «run.sh»",
    "chmod +x «run.sh»",
    "rm 资料/说明.md",
  ])("what a command writes stays: %j", (command) => {
    for (const wrap of [(text) => `\`\`\`sh\n${text}\n\`\`\``, (text) => `Don't wait: \`${text}\`.`]) {
      expect(textOf(wrap(command.replace(/[«»]/g, "")))).toBe(wrap(command.replace(/«(.*?)»/g, "P/a/$1")));
    }
  });

  test.each([
    "Create `run.sh` in the repository root from [the template](«run.sh»). Save your result to `run.sh`.",
    "Write a new file named **refs/a.md**, then run `«run.sh»`.",
    "Findings are appended to `./refs/a.md`.",
    "Look for `run.sh` at the project root.",
    "Create `run.sh`. Read `run.sh` before each step. The template is `«run.sh»`.",
    "Run `openapi generate «refs/a.md»`, and then create run.sh",
    "Create the report from `«refs/a.md»`.",
    "Write the tests according to `«refs/a.md»`.",
    "Save your work and refer to «refs/a.md»",
    "Before you write, read «refs/a.md»",
  ])("what the text says to write stays: %j", (source) => {
    expect(textOf(source.replace(/[«»]/g, ""))).toBe(source.replace(/«(.*?)»/g, "P/a/$1"));
  });

  test("words about commands do not keep a path from moving", () => {
    expect(textOf("Never touch run.sh. After `rm x`, read refs/a.md")).toBe(
      "Never touch P/a/run.sh. After `rm x`, read P/a/refs/a.md",
    );
  });

  test("a prefix with a space keeps a link whole", () => {
    expect(textOf("[x](run.sh) `run.sh`", "my out")).toBe("[x](my%20out/a/run.sh) `my out/a/run.sh`");
  });

  test("a dangling link or placeholder warns, and a template's link does not", () => {
    const source = "[t](url) [u]({dir}/x.md)\n😀 [gone](refs/gone.md)\n`${CLAUDE_SKILL_DIR}/gone.sh`";
    expect(placesOf(source)).toEqual(["dangling-link 2:4", "dangling-link 3:2"]);
  });
});
