import { describe, expect, test } from "vitest";
import { cloneOf, commitAll, git } from "./testing/git.ts";
import { Rig, skill } from "./testing/rig.ts";
import { agent, command, configFor, FOUR, filesOf, lossesOf, scoped } from "./testing/setup.ts";

const SOURCES = `skills:
  standalone: [./.claude/skills, ./more]
  composed: { writer: { compose: [pdf], description: Writes. } }
agents: ./.claude/agents
commands: ./.claude/commands
rules: [./CLAUDE.md, ./.claude/rules]`;
const MINE = {
  ".claude/skills/pdf/SKILL.md": skill("pdf"),
  ".claude/agents/reviewer.md": agent("reviewer"),
  ".claude/commands/fix.md": command("Fix it."),
  ".claude/rules/api.md": scoped("src/api/**", "Check the input."),
  "CLAUDE.md": "Write plainly.\n",
  "more/docx/SKILL.md": skill("docx"),
};
const project = (targets = "[claude-code, codex]") => new Rig({ ...configFor(targets, SOURCES), ...MINE });
const added = (rig) => filesOf(rig).filter((path) => !(path in MINE) && path !== "skillkiln.yaml");

test("a source in place serves its tool untouched, and the other tools get theirs", () => {
  const rig = project();
  expect(rig.json(["--strict"]).diagnostics).toEqual([]);
  expect(rig.tree()).toMatchObject(MINE);
  expect(added(rig)).toEqual([
    ".agents/skills/docx/SKILL.md",
    ".agents/skills/fix/SKILL.md",
    ".agents/skills/fix/agents/openai.yaml",
    ".agents/skills/pdf/SKILL.md",
    ".claude/agents/writer.md",
    ".claude/skills/docx/SKILL.md",
    ".codex/agents/reviewer.toml",
    ".codex/agents/writer.toml",
    "AGENTS.md",
    "src/api/AGENTS.md",
  ]);
  expect(rig.read(".codex/agents/reviewer.toml")).toContain(".claude/agents/reviewer.md");
});

test("a file that is added there is picked up, and one that is deleted takes its copies along", () => {
  const rig = project();
  rig.run();
  const before = rig.tree();
  rig.write({ ".claude/agents/tester.md": agent("tester"), ".claude/skills/csv/SKILL.md": skill("csv") });
  expect(rig.json().files.written).toEqual([".agents/skills/csv/SKILL.md", ".codex/agents/tester.toml"]);
  rig.remove(".claude/agents/tester.md");
  rig.remove(".claude/skills/csv");
  rig.run();
  expect(rig.tree()).toEqual(before);
});

describe("a build never reads its own output back", () => {
  test.each(["[claude-code, codex]", FOUR, "[gemini, opencode, claude-code]"])(
    "in a fresh clone, for %s",
    (targets) => {
      const rig = project(targets);
      rig.run();
      git(rig, "init");
      commitAll(rig);
      const clone = cloneOf(rig);
      expect(clone.json(["--check"]).status).toBe(0);
      clone.remove("more/docx");
      clone.write({ "more/csv/SKILL.md": skill("csv") });
      clone.replace("skillkiln.yaml", "writer", "author");
      expect(clone.json(["--no-cache"]).status).toBe(0);
      expect(filesOf(clone).filter((path) => /docx|writer/.test(path))).toEqual([]);
    },
  );

  test("from a file that holds both a rule of the user's and blocks of ours", () => {
    const rig = new Rig({
      ...configFor("[codex, cursor, kiro]", "rules: [./AGENTS.md, ./rules]"),
      "AGENTS.md": "Mine.\n",
      "rules/style.md": "Write plainly.\n",
    });
    rig.run();
    const first = rig.tree();
    expect(rig.json(["--no-cache"]).files.written).toEqual([]);
    expect(rig.read("AGENTS.md").match(/Mine\.|Write plainly/g)).toEqual(["Mine.", "Write plainly"]);
    rig.remove("rules/style.md");
    rig.write({ "rules/other.md": "Other.\n" });
    rig.run();
    expect(Object.values(first).join()).toContain("plainly");
    expect(Object.values(rig.tree()).join()).not.toContain("plainly");
  });

  test("from a source folder that holds the output folders", () => {
    const rig = new Rig({
      ...configFor("[skill, plugin, claude-code]", "version: 1.0.0\nskills: { standalone: . }"),
      "pdf/SKILL.md": skill("pdf"),
    });
    rig.run();
    rig.append("pdf/SKILL.md", "More.\n");
    expect(rig.json(["--no-cache"])).toMatchObject({ status: 0, diagnostics: [] });
    expect(rig.read("build/pdf/SKILL.md")).toContain("More.");
    expect(rig.json(["--out-dir", "out", "--target", "skill"]).status).toBe(0);
    rig.append("pdf/SKILL.md", "Still more.\n");
    expect(rig.json()).toMatchObject({ status: 0, diagnostics: [] });
  });

  test("when its records were not committed", () => {
    const rig = project();
    rig.run();
    const outputs = added(rig);
    for (const folder of [".claude", ".codex"]) rig.remove(`${folder}/.skillkiln`);
    expect(rig.json(["--no-cache"])).toMatchObject({ status: 0, diagnostics: [] });
    expect(added(rig)).toEqual(outputs);
  });
});

describe("tools' folders that are links", () => {
  test("to the source need no copy", () => {
    const rig = new Rig({
      ...configFor("[claude-code, codex]", "skills: { standalone: ./skills }"),
      "skills/pdf/SKILL.md": skill("pdf"),
    });
    for (const tool of [".claude", ".agents"]) rig.link(`${tool}/skills`, "../skills");
    expect(rig.json()).toMatchObject({ status: 0, files: { written: [] } });
    expect(rig.read("skills/pdf/SKILL.md")).toBe(skill("pdf"));
  });

  test("to one place share one copy", () => {
    const rig = new Rig({
      ...configFor("[claude-code, codex]", "skills: { standalone: ./skills }"),
      "skills/pdf/SKILL.md": skill("pdf"),
      ".agents/skills/.keep": "",
    });
    rig.link(".claude/skills", "../.agents/skills");
    const { diagnostics, files } = rig.json(["--strict"]);
    expect([diagnostics, files.written.length]).toEqual([[], 1]);
    expect(rig.read(".claude/skills/pdf/SKILL.md")).toBe(skill("pdf"));
    expect(rig.json(["--check"]).status).toBe(0);
  });

  test("as CLAUDE.md to AGENTS.md get a rule once", () => {
    const rig = new Rig({
      ...configFor("[claude-code, codex]", "rules: ./rules"),
      "rules/style.md": "Write plainly.\n",
      "AGENTS.md": "Mine.\n",
    });
    rig.link("CLAUDE.md", "AGENTS.md");
    expect(rig.json(["--strict"]).files.written).toEqual(["AGENTS.md"]);
  });
});

test.each([
  [".claude/agents/reviewer.md", agent("reviewer", "Hello.\n", "compose: [pdf]\n")],
  [".claude/skills/pdf/SKILL.md", skill("pdf", "For {{skillkiln.target}}.\n")],
  ["CLAUDE.md", "<!-- skillkiln:only codex -->\nHello.\n<!-- skillkiln:end -->\n"],
])("%s cannot vary or compose where it lies", (file, text) => {
  const rig = project();
  rig.write({ [file]: text });
  const { status, diagnostics } = rig.json();
  expect([status, diagnostics.map(({ code, file }) => [code, file])]).toEqual([1, [["source-in-place", file]]]);
});

test("Claude Code does not load a rule in place again through AGENTS.md", () => {
  const rig = new Rig({
    ...configFor("[claude-code, codex]", "rules: ./.claude/rules"),
    ".claude/rules/a.md": "Hello.\n",
  });
  expect(rig.json().diagnostics).toEqual([]);
  expect(rig.read(".claude/CLAUDE.md")).not.toContain("@../AGENTS.md");
});

test("a restriction in place that its own tool ignores is only a warning", () => {
  const rig = project("[claude-code]");
  rig.write({ ".claude/agents/reviewer.md": agent("reviewer", "Hello.\n", "tools: Read, Bash(git diff:*)\n") });
  const result = rig.json();
  expect([result.status, lossesOf(result)]).toEqual([0, ["claude-code tools"]]);
});

test.each([
  ["disallowed-tools: Write", "disallowedTools"],
  ["Tools: Read", "tools"],
  ["Hooks: { PreToolUse: [{ hooks: [{ type: command, command: check }] }] }", "hooks"],
])("`%s` in place is reported, since the tool knows only one spelling", (line, name) => {
  const rig = project("[claude-code]");
  rig.write({ ".claude/agents/reviewer.md": agent("reviewer", "Hello.\n", `${line}\n`) });
  expect(lossesOf(rig.json())).toEqual([`claude-code ${name}`]);
});

test("the advice to write `access` in a file that is in place says to move it first", () => {
  const rig = project("[claude-code, cursor]");
  rig.write({ ".claude/agents/reviewer.md": agent("reviewer", "Hello.\n", "tools: Read\n") });
  const { help } = rig.json().diagnostics.find(({ code }) => code === "lost-restriction");
  expect(help).toContain("move the file out of .claude/agents, and write `access: read-only`");
});

describe.each(["agents", ".claude/agents"])("a restricted agent in %s", (folder) => {
  const built = (targets, more = "") =>
    new Rig({
      ...configFor(targets, `agents: ./${folder}`),
      [`${folder}/reviewer.md`]: agent("reviewer", "Hello.\n", `tools: Read\n${more}`),
    }).json();

  test("cannot be kept from a tool that loads Claude Code's copy", () => {
    const result = built("[claude-code, goose]", "overrides: { goose: { emit: false } }\n");
    expect([result.status, lossesOf(result)]).toEqual([1, ["goose tools"]]);
    expect(JSON.stringify(built("[claude-code, goose]").diagnostics)).not.toContain("emit: false");
  });

  test("is not written in silence where `emit` is a word", () => {
    expect(built("[codex]", "overrides: { codex: { emit: no } }\n").codes).toContain("invalid-value");
  });

  test("can be kept from a tool that loads no other's", () => {
    expect(built("[claude-code, codex]", "overrides: { codex: { emit: false } }\n").diagnostics).toEqual([]);
  });
});

test("a flow's step can name an agent in place", () => {
  const rig = project();
  rig.append("skillkiln.yaml", "team:\n  flow:\n    - reviewer: {}\n");
  expect(rig.json().status).toBe(0);
  expect(rig.tree()).toMatchObject(MINE);
  expect(rig.json(["plan"]).status).toBe(0);
});

test.each([
  ["the same bytes", "Use pnpm.\n"],
  ["CRLF", "Use pnpm.\r\n"],
  ["a BOM", "\ufeffUse pnpm.\n"],
])("a listed AGENTS.md that equals CLAUDE.md, with %s, takes the other rules", (_, text) => {
  const rig = new Rig({
    "skillkiln.yaml": "name: a\ntargets: [claude-code, codex]\nrules: [./CLAUDE.md, ./AGENTS.md, ./.claude/rules]\n",
    "CLAUDE.md": "Use pnpm.\n",
    "AGENTS.md": text,
    ".claude/rules/style.md": "Be brief.\n",
  });
  expect([rig.json().codes, rig.json(["--check"]).codes]).toEqual([[], []]);
  expect(rig.read("AGENTS.md").match(/Use pnpm|Be brief/g)).toEqual(["Use pnpm", "Be brief"]);
});
