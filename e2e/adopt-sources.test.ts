// What a build must do with the sources that `adopt` lists.
import { expect, test } from "vitest";
import { adopted, markdown } from "./testing/adopting.ts";
import { Rig, skill } from "./testing/rig.ts";

test("`exclude` passes over files and folders, which may then be outputs", () => {
  const rig = new Rig({
    "skillkiln.yaml": `name: a
targets: [codex]
skills: { standalone: [./skills, { path: ./.agents/skills, exclude: [pdf/] }] }
commands: { path: ./commands, exclude: [drafts, ./git/old.md] }
`,
    "skills/pdf/SKILL.md": skill("pdf"),
    ".agents/skills/pdf/SKILL.md": skill("pdf"),
    ".agents/skills/own/SKILL.md": skill("own"),
    "commands/drafts/a.md": "A.\n",
    "commands/git/old.md": Buffer.from([0xff, 0xfe, 0xfd]),
    "commands/git/push.md": "Push.\n",
  });
  expect(rig.json()).toMatchObject({ ok: true, codes: [] });
  rig.append("skills/pdf/SKILL.md", "More.\n");
  expect(rig.json().files.written).toEqual([".agents/skills/pdf/SKILL.md"]);
  expect(Object.keys(rig.tree(".agents/skills")).filter((path) => path.endsWith("SKILL.md"))).toEqual([
    "git-push/SKILL.md",
    "own/SKILL.md",
    "pdf/SKILL.md",
  ]);
});

test("a CLAUDE.md in a hidden folder's subfolder is for that folder, and Claude Code needs no copy", () => {
  const rig = new Rig({
    "skillkiln.yaml": "name: a\ntargets: [claude-code, cursor]\nrules: ./.github/workflows/CLAUDE.md\n",
    ".github/workflows/CLAUDE.md": "Pin each action.\n",
  });
  expect(rig.json().files.written).toEqual([".cursor/rules/github-workflows-claude.mdc"]);
  expect(rig.read(".cursor/rules/github-workflows-claude.mdc")).toContain("globs: .github/workflows/**\n");
});

test("AGENTS.md and a rule named agents are two rules", () => {
  const rig = new Rig({
    "skillkiln.yaml": "name: a\ntargets: [codex]\nrules: [./.claude/rules, ./AGENTS.md]\n",
    "AGENTS.md": "Be brief.\n",
    ".claude/rules/agents.md": "Delegate reviews.\n",
  });
  expect(rig.run().status).toBe(0);
  expect(rig.read("AGENTS.md")).toMatch(/Be brief[^]*Delegate reviews/);
});

test("an AGENTS.md that was too long for Codex already is a loss, and no dead end", () => {
  const rig = new Rig({
    "skillkiln.yaml": "name: a\ntargets: [codex]\nrules: [./AGENTS.md, ./style.md]\n",
    "AGENTS.md": "Be brief.\n".repeat(4000),
    "style.md": "Use tabs.\n",
  });
  const { ok, diagnostics, acceptLoss } = rig.json();
  expect({ ok, acceptLoss }).toEqual({ ok: true, acceptLoss: { codex: ["size"] } });
  expect(diagnostics.map(({ message }) => message).join()).toMatch(/does not get .*"style"/);
});

test("a Markdown agent that is too long for Copilot reads its prompt from a file, if it may read", () => {
  const body = "Check each line.\n".repeat(2000);
  const rig = new Rig({
    "skillkiln.yaml": "name: a\ntargets: [copilot]\nagents: ./agents\n",
    "agents/long.md": `---\nname: long\ndescription: Checks.\n---\n${body}`,
  });
  expect(rig.json()).toMatchObject({ ok: true, acceptLoss: { copilot: ["size"] } });
  expect(rig.read(".github/agents/long.agent.md")).toContain("`.github/support/_agents/long.md`");
  expect(rig.read(".github/support/_agents/long.md")).toBe(body);
  rig.replace("agents/long.md", "name: long", "name: long\ntools: WebFetch");
  expect(rig.json().codes).toContain("too-large");
});

test.each([
  ["an agent's own text", "agents/a.md"],
  ["a file of a skill that it composes", "skills/pdf/notes.md"],
  ["a file that is copied for it", "docs/guide.md"],
])("a dead path in %s is a loss that the pasted entry accepts", (_, file) => {
  const rig = new Rig({
    "skillkiln.yaml":
      "name: a\nversion: 1.0.0\ntargets: [plugin]\nagents: ./agents\nskills: { atomic: { pdf: ./skills/pdf } }\n",
    "agents/a.md": "---\nname: a\ndescription: Helps.\ncompose: [pdf]\n---\nRead [the guide](../docs/guide.md).\n",
    "skills/pdf/SKILL.md": skill("pdf"),
    "skills/pdf/notes.md": "Notes.\n",
    "docs/guide.md": "Guide.\n",
    "../outside.md": "Far.\n",
  });
  expect(rig.json(["--strict"]).codes).toEqual([]);
  rig.append(file, `\nSee [this](${"../".repeat(file.split("/").length)}outside.md).\n`);
  const { status, codes, acceptLoss } = rig.json(["--strict"]);
  expect({ status, codes, acceptLoss }).toEqual({
    status: 1,
    codes: ["dangling-link"],
    acceptLoss: { plugin: ["links"] },
  });
  rig.append("skillkiln.yaml", `acceptLoss: ${JSON.stringify(acceptLoss)}\n`);
  expect(rig.json(["--strict"])).toMatchObject({ status: 0, codes: [] });
});

test("an agent, command or rule with the name of a README is taken, or left with a reason", () => {
  const { rig, adoption, build } = adopted({
    ".claude/agents/readme.md": markdown("name: readme-writer\ndescription: Writes docs."),
    ".claude/agents/team/README.md": "# Our agents\n",
    ".claude/commands/fix.md": "Fix it.\n",
    ".claude/commands/readme.md": "Update the README for $ARGUMENTS.\n",
    ".claude/commands/git/changelog.md": "List the commits.\n",
    ".claude/commands/git/README.md": "# Our commands\n",
    ".claude/rules/license.md": "Add the licence header.\n",
    ".gemini/commands/changelog.toml": 'prompt = "Write the changelog."\n',
  });
  expect(adoption.left.map(({ file }) => file).sort()).toEqual([
    ".claude/commands/git/README.md",
    ".claude/commands/git/changelog.md",
  ]);
  expect(build.files.written).toEqual(
    expect.arrayContaining([
      ".claude/commands/changelog.md",
      ".gemini/agents/readme-writer.md",
      ".gemini/commands/readme.toml",
      "GEMINI.md",
    ]),
  );
  expect([rig.json(["--strict"]).ok, rig.json(["adopt"]).files.written]).toEqual([true, []]);
});

test("a build warns of a README that has the content of a source, until it is listed", () => {
  const rig = new Rig({
    "skillkiln.yaml": "name: a\ntargets: [gemini]\nagents: ./agents\ncommands: ./commands\n",
    "agents/critic.md": markdown("description: Finds faults."),
    "agents/readme.md": markdown("name: writer\ndescription: Writes docs."),
    "commands/fix.md": "Fix it.\n",
    "commands/readme.md": "Update the README for $ARGUMENTS.\n",
    "commands/git/README.md": "Each command takes $ARGUMENTS.\n",
  });
  const warned = () => rig.json().diagnostics.flatMap(({ severity, file }) => (severity === "warning" ? file : []));
  expect(warned()).toEqual(["agents/readme.md", "commands/readme.md"]);
  rig.replace("skillkiln.yaml", "./agents\n", "[./agents, ./agents/readme.md]\n");
  rig.replace("skillkiln.yaml", "./commands\n", "{ path: ./commands, exclude: [readme.md] }\n");
  expect(warned()).toEqual([]);
});
