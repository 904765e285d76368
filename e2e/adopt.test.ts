import { describe, expect, test } from "vitest";
import { adopted, built, configOf, FOUR_TOOLS, markdown } from "./testing/adopting.ts";
import { git } from "./testing/git.ts";
import { Rig, skill } from "./testing/rig.ts";

const agent = (name, more = "", body = `You are ${name}.`) =>
  markdown(`name: ${name}\ndescription: Helps.${more}`, body);
const manifest = (value) => JSON.stringify(value);
const filesOf = (list) => list.map(({ file }) => file);

const CLAUDE = {
  "CLAUDE.md": "Be brief.\n",
  "api/CLAUDE.md": "Check input.\n",
  ".claude/agents/team/critic.md": agent("critic", "\ntools:"),
  ".claude/agents/README.md": "# Our agents\n",
  ".claude/commands/git/push.md": "Push $ARGUMENTS.\n",
  ".claude/rules/style.md": markdown("paths: [src/*.ts]"),
  ".claude/skills/pdf/SKILL.md": skill("pdf"),
};

describe("files in Claude Code's formats", () => {
  test("stay where they are, and the config is all that is written", () => {
    const { rig, adoption, build } = adopted(CLAUDE);
    expect(adoption).toMatchObject({ files: { written: ["skillkiln.yaml"] }, left: [], codes: [] });
    expect(configOf(rig)).toEqual({
      name: "project",
      targets: ["claude-code"],
      skills: { standalone: "./.claude/skills" },
      agents: "./.claude/agents",
      commands: "./.claude/commands",
      rules: ["./CLAUDE.md", "./api/CLAUDE.md", "./.claude/rules"],
    });
    expect(build.files.written).toEqual([]);
    rig.remove("skillkiln.yaml");
    expect(rig.tree()).toEqual(new Rig(CLAUDE).tree());
  });

  test("go to a target that is added later", () => {
    const { rig } = adopted(CLAUDE);
    rig.replace("skillkiln.yaml", "[claude-code]", "[claude-code, gemini]");
    built(rig);
    expect(rig.tree()).toMatchObject(CLAUDE);
    expect(rig.read(".gemini/agents/critic.md")).toContain("tools: []");
    expect(rig.read(".gemini/commands/git/push.toml")).toContain("Push {{args}}.");
    expect(rig.read("api/GEMINI.md")).toContain("Check input.");
    expect(rig.exists(".agents/skills/pdf/SKILL.md")).toBe(true);
  });

  test("are taken once, whatever links lead to them", () => {
    const rig = new Rig({ "AGENTS.md": "Be brief.\n", ".agents/skills/pdf/SKILL.md": skill("pdf") });
    rig.link("CLAUDE.md", "AGENTS.md");
    rig.link(".claude/skills", "../.agents/skills");
    const { adoption, build } = adopted(rig);
    expect(filesOf(adoption.adopted)).toEqual(["AGENTS.md", ".agents/skills/pdf"]);
    expect([adoption.targets, build.files.written]).toEqual([["claude-code", "codex"], []]);
  });
});

test("--dry-run says the same, and writes nothing", () => {
  const rig = new Rig({
    "app/.cursor/agents/a.md": agent("a"),
    "app/CLAUDE.md": "Be brief.\n",
    "app/.prettierrc": "{}",
  });
  const before = rig.tree();
  const dry = rig.json(["adopt", "app", "--dry-run"]);
  expect(rig.run(["adopt", "app", "--dry-run"]).stdout).toContain(
    "Would write app/.prettierignore and app/skillkiln.yaml",
  );
  expect([rig.tree(), rig.exists(rig.cacheDir), dry.files.written]).toEqual([before, false, []]);
  expect(rig.json(["adopt", "app"])).toMatchObject({ adopted: dry.adopted, files: { written: dry.wouldWrite } });
});

test("one odd file never stops the rest, or the build", () => {
  const odd = {
    ".claude/agents/notes.md": "# Notes\n",
    ".claude/agents/binary.md": Buffer.from([0xff, 0xfd, 0xfc]),
    ".claude/agents/scope.md": agent("scope", "\ntools: Bash(git"),
    ".claude/commands/git/vars.md": "Run {{skillkiln.missing}}.\n",
    ".claude/commands/日本.md": "Text.\n",
    ".claude/commands/con.md": "Windows forbids this name.\n",
    ".claude/agents/aux.md": agent("aux"),
    ".codex/agents/a.toml": "name = ",
    ".cursor/agents/open.md": "---\nname: open\ndescription: Open.\nreadonly: true\nText.\n",
    ".gemini/agents/a.md": agent("a", "\nmaxTurns: 1"),
    ".opencode/agents/bare.md": "No description.\n",
    "CLAUDE.local.md": "Mine.\n",
    "agents.md": "In lower case.\n",
    "docs/example/SKILL.md": skill("example"),
    "test/fixtures/AGENTS.md": "A sample.\n",
    "web/.claude/commands/a.md": "Text.\n",
  };
  const rig = new Rig({ ...CLAUDE, ...odd });
  rig.link(".claude/skills/gone", "../../nowhere");
  const before = rig.tree();
  const { adoption } = adopted(rig, FOUR_TOOLS);
  expect(adoption.adopted).toHaveLength(6);
  expect(filesOf(adoption.left).sort()).toEqual(
    [
      ...Object.keys(odd).slice(0, -3),
      ".claude/skills/gone",
      "docs/example",
      "test/fixtures",
      "web/.claude/commands",
    ].sort(),
  );
  expect(new Set(adoption.codes)).toEqual(new Set(["not-adopted"]));
  expect(rig.tree()).toMatchObject(before);
  expect(rig.exists(".codex/agents/critic.toml")).toBe(true);
});

test("what a build would write over a file that was left is left too", () => {
  const files = { ...CLAUDE, ".cursor/agents/critic.md": "No description.\n" };
  const { rig, adoption } = adopted(files, FOUR_TOOLS);
  expect(filesOf(adoption.left)).toEqual([".cursor/agents/critic.md", ".claude/agents/team/critic.md"]);
  expect(rig.tree()).toMatchObject(files);
});

test("what has a folder or a file in the way of its output is left", () => {
  const { adoption } = adopted({ ...CLAUDE, ".codex/agents/critic.toml/notes.txt": "Mine.\n" }, FOUR_TOOLS);
  expect(filesOf(adoption.left)).toEqual([".claude/agents/team/critic.md"]);
});

test.each([".*\n!.gitignore\n!.cursor\n", "/*/agents/\r\n!/.cursor/agents/\r\n*.json", "dist\n"])(
  "git adds the copies where .gitignore is %j",
  (patterns) => {
    const rig = new Rig({ ".gitignore": patterns, ".cursor/agents/a.md": agent("a") });
    git(rig, "init");
    rig.run(["adopt"]);
    expect(rig.json(["--strict"]).files.written).toEqual([".cursor/agents/a.md"]);
    expect(git(rig, "ls-files", "--others", "--ignored", "--exclude-standard", ".agent-sources").trim()).toBe("");
    expect(rig.read(".gitignore") === patterns).toBe(patterns === "dist\n");
  },
);

test("what git ignores is neither listed nor copied", () => {
  const rig = new Rig({ ".gitignore": ".cursor/\n", "CLAUDE.md": "Be brief.\n", ".cursor/agents/a.md": agent("a") });
  git(rig, "init");
  expect(rig.json(["adopt"])).toMatchObject({
    left: [{ file: ".cursor/agents/a.md" }],
    files: { written: ["skillkiln.yaml"] },
  });
});

describe("plugins", () => {
  const MARKETPLACE = {
    ".claude-plugin/marketplace.json": manifest({
      plugins: [
        { name: "web", source: "./plugins/web" },
        { name: "data", source: "./plugins/data", skills: ["./extra/sql"] },
        { name: "far", source: { source: "github", repo: "o/r" } },
      ],
    }),
    "plugins/web/agents/critic.md": agent("critic", "", "Review pages."),
    "plugins/web/commands/git/push.md": "Push pages.\n",
    "plugins/web/commands/lint.md": "Lint.\n",
    "plugins/data/agents/critic.md": agent("critic", "", "Review tables."),
    "plugins/data/agents/loader.md": agent("loader"),
    "plugins/data/commands/git/push.md": "Push tables.\n",
    "plugins/data/commands/lint.md": "Lint.\n",
    "plugins/data/extra/sql/SKILL.md": skill("sql"),
  };

  test("a name that two have gets each one's prefix, unless they are equal", () => {
    const { rig, adoption } = adopted(MARKETPLACE);
    expect(Object.keys(rig.tree(".claude")).filter((path) => !path.startsWith("."))).toEqual([
      "agents/data-critic.md",
      "agents/loader.md",
      "agents/web-critic.md",
      "commands/data-git-push.md",
      "commands/lint.md",
      "commands/web-git-push.md",
      "skills/sql/SKILL.md",
    ]);
    expect(adoption.left).toMatchObject([{ kind: "plugin", reason: expect.stringMatching(/: far$/) }]);
    expect(rig.tree()).toMatchObject(MARKETPLACE);
    expect(rig.json(["adopt"]).files.written).toEqual([]);
  });

  test("a command that only one of them describes keeps its description", () => {
    const { rig } = adopted({
      ...MARKETPLACE,
      "plugins/web/commands/lint.md": markdown("description: Checks.", "Lint."),
    });
    expect(rig.read(".claude/commands/lint.md")).toContain("description: Checks.");
  });

  test("a repository that is one gets no copy in a folder that it publishes", () => {
    const files = {
      ".claude-plugin/plugin.json": manifest({ name: "kit" }),
      "gemini-extension.json": manifest({ name: "kit" }),
      "GEMINI.md": "For the extension's users.\n",
      "skills/templates/SKILL.md": skill("templates"),
      "agents/helper.agent.md": markdown("description: Helps.\ntools: [codebase]"),
    };
    const { rig, adoption } = adopted({ ...files, ".cursor/agents/a.md": agent("a") });
    expect(filesOf(adoption.left)).toEqual(["GEMINI.md"]);
    expect(Object.keys(rig.tree()).filter((path) => /^(?:skills|agents)\//.test(path))).toHaveLength(2);
    expect(rig.tree()).toMatchObject(files);
    expect(rig.read(".claude/agents/helper.md")).toContain("Grep");
    expect(rig.exists(".claude/skills/templates/SKILL.md")).toBe(true);
  });
});

describe("copies for several tools", () => {
  test("become one source, whose edits reach each tool", () => {
    const { rig, adoption } = adopted({
      ".claude/agents/critic.md": agent("critic", "\ntools: Read"),
      ".gemini/agents/critic.md": agent("critic", "\ntools: [read_file]"),
      ".claude/skills/pdf/SKILL.md": skill("pdf"),
      ".claude/skills/pdf/notes.md": "Notes.\n",
      ".agents/skills/pdf/SKILL.md": skill("pdf").replaceAll("\n", "\r\n"),
      ".agents/skills/pdf/notes.md": "Notes.\n",
      ".agents/skills/own/SKILL.md": skill("own"),
      ".claude/commands/fix.md": "Fix $ARGUMENTS.\n",
      ".gemini/commands/fix.toml": 'prompt = "Fix {{args}}."\n',
      ".claude/rules/api.md": markdown("paths: [src/*.ts]"),
      ".cursor/rules/endpoints.mdc": markdown("globs: src/*.ts"),
    });
    expect([adoption.codes, rig.exists(".agent-sources/agents"), rig.exists(".cursor/rules/endpoints.mdc")]).toEqual([
      [],
      false,
      false,
    ]);
    for (const file of ["agents/critic.md", "skills/pdf/notes.md", "commands/fix.md", "rules/api.md"])
      rig.append(`.claude/${file}`, "Edited.\n");
    built(rig);
    for (const file of [
      ".gemini/agents/critic.md",
      ".agents/skills/pdf/notes.md",
      ".gemini/commands/fix.toml",
      ".cursor/rules/api.mdc",
    ])
      expect(rig.read(file)).toContain("Edited.");
  });

  test.each([
    ["Fix it", []],
    ["Mends a fault.", ["copies-differ"]],
  ])("with the description %j, which the source lacks, report %j", (description, codes) => {
    const rig = new Rig({
      ".claude/commands/fix.md": "Fix it.\n",
      ".gemini/commands/fix.toml": `description = "${description}"\nprompt = "Fix it."\n`,
    });
    expect(rig.json(["adopt"]).codes).toEqual(codes);
  });

  test("of one prompt keep each tool's own settings", () => {
    const { rig } = adopted({
      ".cursor/agents/critic.md": agent("critic", "\nis_background: true"),
      ".gemini/agents/critic.md": agent("critic", "\ntools: [glob]\ntemperature: 0.2"),
    });
    expect(Object.keys(rig.tree(".agent-sources/agents"))).toEqual(["critic.md"]);
    expect(rig.read(".gemini/agents/critic.md")).toMatch(/tools:\n {2}- glob\n[^]*temperature|temperature[^]*- glob/);
  });

  test("that differ are reported, and none is lost", () => {
    const claude = {
      ".claude/agents/critic.md": agent("critic"),
      ".claude/skills/pdf/SKILL.md": skill("pdf"),
      ".claude/commands/fix.md": "Fix it.\n",
      "CLAUDE.md": "Run all the tests before you push.\nOnly for Claude.\n",
    };
    const { rig, adoption } = adopted({
      ...claude,
      ".cursor/agents/critic.md": agent("critic", "", "Cursor's critic."),
      ".agents/skills/pdf/SKILL.md": skill("pdf"),
      ".agents/skills/pdf/more.md": "Codex's notes.\n",
      ".cursor/commands/fix.md": "Cursor's fix.\n",
      "AGENTS.md": "Run all the tests before you push.\n",
    });
    expect(adoption.codes).toEqual(Array(4).fill("copies-differ"));
    expect(rig.tree()).toMatchObject(claude);
    expect(rig.read(".cursor/agents/critic-cursor.md")).toMatch(/name: critic-cursor\n[^]*Cursor's critic/);
    expect(rig.read(".agents/skills/pdf-codex/more.md")).toBe("Codex's notes.\n");
    expect(rig.read(".claude/commands/fix-cursor.md")).toContain("Cursor's fix.");
  });

  test("that differ leave each tool its own agent, where neither is in place", () => {
    const { rig } = adopted({
      ".cursor/agents/critic.md": agent("critic"),
      ".gemini/agents/critic.md": agent("critic", "", "Gemini's critic."),
    });
    expect(Object.keys(rig.tree(".gemini/agents"))).toEqual(["critic-gemini.md"]);
    expect(rig.read(".gemini/agents/critic-gemini.md")).toMatch(/name: critic\n[^]*Gemini's critic/);
  });

  test("never give a restricted agent's name to one that is not", () => {
    const claude = { ".claude/agents/critic.md": agent("critic") };
    const { rig, adoption } = adopted(
      { ...claude, ".cursor/agents/critic.md": agent("critic", "\nreadonly: true") },
      FOUR_TOOLS,
    );
    expect(filesOf(adoption.left)).toEqual(Object.keys(claude));
    expect(rig.tree()).toMatchObject(claude);
    expect(rig.read(".cursor/agents/critic.md")).toContain("readonly: true");
  });
});

describe("a later run", () => {
  test("takes in what is new, and keeps the config's own text", () => {
    const { rig } = adopted({ "CLAUDE.md": "Be brief.\n", ".cursor/agents/a.md": agent("a") }, FOUR_TOOLS);
    rig.replace("skillkiln.yaml", "name: project", "# Ours.\nname: project");
    const config = rig.read("skillkiln.yaml");
    expect(rig.run(["adopt"]).stdout).toContain("There is nothing new");
    expect(rig.read("skillkiln.yaml")).toBe(config);

    rig.write({ ".claude/agents/b.md": agent("b"), ".gemini/agents/c.md": agent("c"), "api/AGENTS.md": "Check.\n" });
    const again = rig.json(["adopt"]);
    expect(filesOf(again.adopted.filter(({ isKnown }) => !isKnown))).toEqual([
      "api/AGENTS.md",
      ".claude/agents/b.md",
      ".gemini/agents/c.md",
    ]);
    expect(rig.read("skillkiln.yaml")).toMatch(/^# Ours\.\n/);
    built(rig);
    expect(Object.keys(rig.tree(".gemini/agents"))).toEqual(["a.md", "b.md", "c.md"]);
  });

  test("does not take a copy that stayed for a second thing, once the source is edited", () => {
    const server = manifest({ mcpServers: { docs: { command: "a" } } });
    const { rig } = adopted({
      ".claude/skills/pdf/SKILL.md": skill("pdf"),
      ".rulesync/skills/pdf/SKILL.md": skill("pdf"),
      ".mcp.json": server,
      ".rulesync/mcp.json": server,
    });
    rig.append(".claude/skills/pdf/SKILL.md", "More.\n");
    rig.replace(".mcp.json", '"a"', '"b"');
    expect(rig.json(["adopt"])).toMatchObject({ files: { written: [] }, left: [{ file: ".rulesync/mcp.json" }] });
  });

  test("after the config is deleted writes the same one", () => {
    const rig = new Rig({ ".cursor/agents/a.md": agent("a") });
    rig.run(["adopt"]);
    const config = rig.read("skillkiln.yaml");
    rig.remove("skillkiln.yaml");
    adopted(rig);
    expect(rig.read("skillkiln.yaml")).toBe(config);
  });

  test("takes a file that was left and is now mended, in a config saved with CRLF and a BOM", () => {
    const { rig } = adopted({ ".claude/agents/a.md": agent("a"), ".claude/agents/b.md": "Notes.\n" });
    const config = `\ufeff${rig.read("skillkiln.yaml").replaceAll("\n", "\r\n")}`;
    rig.write({ "skillkiln.yaml": config, ".claude/agents/b.md": agent("b") });
    rig.run(["adopt"]);
    expect(rig.read("skillkiln.yaml")).toBe(`${config}  - ./.claude/agents/b.md\r\n`);
    expect(rig.json(["-t", "cursor"]).files.written).toEqual([".cursor/agents/a.md", ".cursor/agents/b.md"]);
  });

  test("before any build keeps the first run's claims", () => {
    const rig = new Rig({ ".cursor/agents/a.md": agent("a") });
    rig.run(["adopt"]);
    rig.write({ ".cursor/agents/b.md": agent("b") });
    rig.run(["adopt"]);
    expect(rig.json()).toMatchObject({ codes: [], files: { written: [".cursor/agents/a.md", ".cursor/agents/b.md"] } });
  });

  test("takes nothing that a build wrote for the user's, in any tool's folder", () => {
    const settings = { hooks: { Stop: [{ hooks: [{ type: "command", command: "true" }] }] } };
    const permissions = { deny: ["Bash(rm:*)", "Read(.env)"], ask: ["Bash(git push:*)"] };
    const files = {
      ...CLAUDE,
      ".claude/settings.json": manifest({ ...settings, permissions }),
      ".mcp.json": manifest({ mcpServers: { docs: { command: "docs" } } }),
    };
    for (const targets of ["codex,cursor,copilot,gemini,opencode,windsurf,goose,roo-code,kiro,junie", "plugin,skill"]) {
      const { rig } = adopted(files, ["--target", targets]);
      expect(rig.json(["adopt"])).toMatchObject({ codes: [], left: [], files: { written: [] } });
    }
  });

  test("adds to a config in a subfolder what is new in the project that its outDir names", () => {
    const rig = new Rig({
      "tools/ai/skillkiln.yaml": "name: a\ntargets: [codex]\noutDir: ../..\nrules: ./rules\n",
      "tools/ai/rules/brief.md": "Be brief.\n",
      ".claude/commands/fix.md": "Fix it.\n",
      ".claude/commands/odd.md": "{{skillkiln.unknown}}\n",
      ".cursor/agents/a.md": agent("a"),
      ".cursor/mcp.json": manifest({ mcpServers: { docs: { command: "docs" } } }),
    });
    const { stdout } = rig.run(["adopt", "tools/ai"]);
    expect(stdout).toMatch(/left \.claude\/commands\/odd\.md[^]*Next, run `skillkiln` in tools\/ai\./);
    expect(rig.read("tools/ai/skillkiln.yaml")).toContain("../../.agent-sources/agents");
    const cwd = "tools/ai";
    expect(rig.json([], { cwd }).ok).toBe(true);
    expect(rig.read(".cursor/agents/a.md")).toContain("Generated by Skillkiln");
    expect(rig.exists(".agents/skills/fix/SKILL.md")).toBe(true);
    expect(rig.json(["adopt"], { cwd }).files.written).toEqual([]);

    expect(rig.json(["prune"]).restored).toEqual([]);
    rig.remove("tools");
    rig.run(["prune"]);
    expect(rig.read(".cursor/agents/a.md")).toBe(agent("a"));
  });

  test.each(["out", "../out"])("with the outDir %s passes over those outputs, and replaces no original", (outDir) => {
    const files = { ...CLAUDE, ".cursor/agents/a.md": agent("a") };
    const rig = new Rig({ ...files, "skillkiln.yaml": `name: a\ntargets: [codex, gemini]\noutDir: ${outDir}\n` });
    rig.run(["adopt"]);
    built(rig);
    expect(rig.tree()).toMatchObject(files);
    expect(rig.exists(`${outDir}/.gemini/agents/a.md`)).toBe(true);
    expect(rig.exists(".cursor/.skillkiln")).toBe(false);
    expect(rig.json(["adopt"])).toMatchObject({ codes: [], left: [], files: { written: [] } });
  });

  test("adds to a team that `init` started, without taking its skills or outputs", () => {
    const rig = new Rig();
    rig.run(["init"]);
    rig.run();
    rig.write({ ".claude/commands/fix.md": "Fix it.\n" });
    expect(rig.json(["adopt"])).toMatchObject({ adopted: [{ file: ".claude/commands/fix.md" }], left: [] });
    built(rig);
  });
});

test.each([
  [{}, [], 1, ["nothing-to-adopt"]],
  [{ ".agent-sources/originals.json": "{}", "CLAUDE.md": "A.\n" }, [], 1, ["unreadable-file"]],
  [{ ".agent-sources": "a file", ".cursor/agents/a.md": agent("a") }, [], 1, ["write-failed"]],
  [{ "CLAUDE.md": "A.\n" }, ["--target", "codx"], 2, ["usage"]],
  [{ "CLAUDE.md": "A.\n" }, ["nowhere"], 2, ["usage"]],
  [{ "CLAUDE.md": "A.\n" }, ["CLAUDE.md"], 2, ["usage"]],
])("refuses and writes nothing: %#", (files, args, status, codes) => {
  const rig = new Rig(files);
  expect(rig.json(["adopt", ...args])).toMatchObject({ status, codes });
  expect(rig.tree()).toEqual(files);
});

test("a link to the folder that holds the project is left, and nothing beside the project is taken", () => {
  const rig = new Rig({ ...CLAUDE, "../neighbour/SKILL.md": skill("neighbour") });
  rig.link(".claude/skills/up", "../../..");
  const { adopted: taken, left } = rig.json(["adopt"]);
  expect(left).toMatchObject([{ file: ".claude/skills/up", reason: "is a link that leads out of the project" }]);
  expect(taken.map(({ name }) => name)).not.toContain("neighbour");
});
