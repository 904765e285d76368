import { describe, expect, onTestFinished, test } from "vitest";
import { StorageServer } from "../cache/testing/storage-server.ts";
import { build, defineTarget, generateKeys, openTeam, teamInputs } from "../engine/index.ts";
import { GitHost } from "../engine/sources/testing/git-host.ts";
import { commitAll, git } from "./testing/git.ts";
import { Rig, skill, temporaryFolder } from "./testing/rig.ts";
import { agent, command, configFor, filesOf, SMALL_SETUP, scoped } from "./testing/setup.ts";
import { eventually, startVite } from "./testing/vite.ts";

const optionsOf = (rig) => ({ cwd: rig.root, cache: { dir: rig.cacheDir, remote: false } });

test("a variable keeps its text, however much that looks like a number", () => {
  const values = { a: "3.10", b: "012345678901", c: "1234e56", d: "1234567890123456789", e: "True", f: "7" };
  const vars = `vars: { ${Object.entries(values).map((pair) => pair.join(": "))} }`.replaceAll(",", ", ");
  const uses = Object.keys(values)
    .map((name) => `{{skillkiln.${name}}}`)
    .join(" ");
  const inConfig = new Rig({
    ...configFor("[claude-code]", `agents: ./agents\n${vars}`),
    "agents/a.md": agent("a", uses),
  });
  const inAgent = new Rig({
    ...configFor("[claude-code]", "agents: ./agents"),
    "agents/a.md": agent("a", uses, `${vars}\n`),
  });
  const anchored = `${vars.replace("vars:", "x-shared: &shared")}
skills:
  atomic: { uses: ./uses }
  composed: { a: { compose: [uses], description: Does., vars: { <<: *shared } } }`;
  const byAlias = new Rig({ ...configFor("[claude-code]", anchored), "uses/SKILL.md": skill("uses", uses) });
  for (const rig of [inConfig, inAgent, byAlias]) {
    expect(rig.json().diagnostics).toEqual([]);
    expect(rig.read(".claude/agents/a.md")).toContain(Object.values(values).join(" "));
  }
});

test("list, --check and why know every kind, also from a subfolder", () => {
  const rig = new Rig(SMALL_SETUP);
  const cwd = "skills/pdf";
  expect(rig.run(["list"], { cwd }).stdout).toMatch(/pdf[^]*reviewer|reviewer[^]*pdf/);
  expect(rig.run(["list"]).stdout).toMatch(/fix[^]*style/);
  expect(rig.json([], { cwd }).status).toBe(0);
  rig.append("commands/fix.md", "Then test.\n");
  expect(
    rig
      .json(["--check"])
      .diagnostics.map(({ file }) => file)
      .sort(),
  ).toEqual([".agents/skills/fix/SKILL.md", ".claude/commands/fix.md"]);
  rig.run();
  const ofOutput = rig.run(["why", ".claude/commands/fix.md"]).stdout;
  expect(ofOutput).toContain("commands/fix.md");
  expect(ofOutput).not.toMatch(/style|reviewer|pdf/);
  const ofSource = rig.run(["why", "skills/pdf/notes.md"]).stdout;
  expect(ofSource).toContain(".agents/skills/pdf/notes.md");
  expect(rig.run(["why", "agents/reviewer.md"]).stdout).not.toMatch(/style|fix|pdf/);
});

test("why tells of every part of a shared file, and sees when one is out of date", () => {
  const rig = new Rig({ ...SMALL_SETUP, "rules/tone.md": "Be kind.\n", "AGENTS.md": "By hand.\n" });
  const why = () => rig.run(["why", "AGENTS.md"]).stdout;
  rig.run();
  expect(why()).toMatch(/the rule style, the rule tone\.\nIt is up to date\.\n[^]*rules\/style.md\n {2}rules\/tone.md/);
  rig.append("rules/tone.md", "Always.\n");
  expect(why()).toContain("It is out of date: rules/tone.md changed.");
  rig.run();
  expect(why()).toContain("It is up to date. It was last built because rules/tone.md changed.");
});

test("affected names what changed of each kind", () => {
  const rig = new Rig(SMALL_SETUP);
  git(rig, "init", "--initial-branch=main");
  commitAll(rig);
  rig.append("skills/pdf/notes.md", "More.\n");
  rig.remove("commands/fix.md");
  rig.write({ "commands/ship.md": command("Ship it.") });
  const [team] = rig.json(["affected", "--base", "main"]).teams;
  expect(team.agents).toEqual([]);
  expect(team.others.map(({ change, kind, name }) => `${change} ${kind} ${name}`).sort()).toEqual([
    "added command ship",
    "changed skill pdf",
    "removed command fix",
  ]);
  expect(rig.run(["affected", "--base", "main", "--markdown"]).stdout).toMatch(/pdf/);
});

describe("what each tool always loads", () => {
  const FILES = { ...SMALL_SETUP, "rules/api.md": scoped("src/api/**", "Check the input. ".repeat(200)) };

  test("is in the matrix, and counts no scoped rule and no body", async () => {
    const rig = new Rig(FILES);
    const team = openTeam(optionsOf(rig));
    const { value: before } = await team.setup();
    expect(
      before.artifacts.map(({ kind, name, cells }) => [kind, name, ...cells.map(({ file }) => file)]).sort(),
    ).toEqual([
      ["agent", "reviewer", ".claude/agents/reviewer.md", ".codex/agents/reviewer.toml"],
      ["command", "fix", ".claude/commands/fix.md", ".agents/skills/fix/SKILL.md"],
      ["rule", "api", ".claude/rules/api.md", "src/api/AGENTS.md"],
      ["rule", "style", "AGENTS.md", "AGENTS.md"],
      ["skill", "pdf", ".claude/skills/pdf/SKILL.md", ".agents/skills/pdf/SKILL.md"],
    ]);
    for (const file of ["rules/api.md", "skills/pdf/SKILL.md", "agents/reviewer.md"])
      rig.append(file, "word ".repeat(50));
    expect((await team.setup()).value.targets).toEqual(before.targets);
    rig.append("rules/style.md", "word ".repeat(50));
    const grown = (await team.setup()).value.targets.map(({ tokens }, at) => tokens - before.targets[at].tokens);
    for (const tokens of grown) expect(tokens).toBeCloseTo(50, -1);
  });

  test("is shown by stats, and capped by budget", () => {
    const rig = new Rig(FILES);
    expect(rig.run(["stats"]).stdout).toMatch(/claude-code[^]*rules\/style\.md/);
    rig.append("skillkiln.yaml", "budget: 200\n");
    expect(rig.json().status).toBe(0);
    rig.append("rules/style.md", "word ".repeat(300));
    const { status, diagnostics } = rig.json();
    expect([status, diagnostics.map(({ code }) => code)]).toEqual([1, ["over-budget", "over-budget"]]);
    expect(JSON.stringify(diagnostics[0])).toContain("Largest: rule style");
  });
});

test("watch picks up a new file of each kind", async () => {
  const rig = new Rig(SMALL_SETUP);
  const { output } = rig.start(["watch"]);
  await eventually(() => output.stdout).toContain("written");
  rig.write({
    "skills/csv/SKILL.md": skill("csv"),
    "agents/tester.md": agent("tester"),
    "commands/git/push.md": command("Push."),
    "rules/api.md": scoped("src/**", "Check."),
  });
  const expected = [
    ".claude/skills/csv/SKILL.md",
    ".codex/agents/tester.toml",
    ".claude/commands/git/push.md",
    "src/AGENTS.md",
  ];
  await eventually(() => expected.filter((file) => !rig.exists(file))).toEqual([]);
  rig.remove("skills/csv");
  await eventually(() => rig.exists(expected[0])).toBe(false);
});

test("another machine takes every result from the remote cache", async () => {
  const server = await new StorageServer().start();
  onTestFinished(() => server.stop());
  const keys = await generateKeys();
  const [first, second] = [new Rig(SMALL_SETUP), new Rig(SMALL_SETUP)];
  const buildIn = (rig) => build({ cwd: rig.root, cache: { dir: rig.cacheDir, remote: server.url, ...keys } });
  await buildIn(first);
  const { nodes, diagnostics } = await buildIn(second);
  expect([nodes.computed, nodes.remote > 0, diagnostics]).toEqual([0, true, []]);
  expect(second.tree()).toEqual(first.tree());
});

test("a build system is told of every source", async () => {
  const rig = new Rig(SMALL_SETUP);
  expect(JSON.stringify(await teamInputs({ cwd: rig.root, cache: false }))).toMatch(
    /(?=.*skills)(?=.*agents)(?=.*commands)(?=.*rules)/,
  );
});

test("Vite serves each kind as a module with types, and follows edits", async () => {
  const rig = new Rig(SMALL_SETUP);
  const { server } = await startVite(rig);
  const load = (id) => server.environments.ssr.runner.import(`virtual:skillkiln/${id}`);
  expect((await load("agents/reviewer")).prompt).toBe("You are reviewer.\n");
  expect((await load("skills")).default).toMatchObject([{ name: "pdf", files: [{ source: "skills/pdf/notes.md" }] }]);
  expect((await load("rules/style")).text).toBe("Write plainly.\n");
  await expect(load("commands/fox")).rejects.toThrow('Did you mean "fix"?');

  expect((await load("commands")).default).toHaveLength(1);
  rig.append("rules/style.md", "And briefly.\n");
  rig.write({ "commands/git/push.md": command("Push.") });
  await eventually(async () => (await load("rules/style")).text).toContain("And briefly.");
  await eventually(async () => (await load("commands")).default.map(({ text }) => text)).toEqual([
    "Fix it.\n",
    "Push.\n",
  ]);
  await eventually(() => rig.read("skillkiln-env.d.ts")).toContain('"virtual:skillkiln/commands/git-push"');
});

test("a target of your own ships them too, and shares a folder with the others", async () => {
  const rig = new Rig(SMALL_SETUP);
  const notes = defineTarget({
    name: "notes",
    folder: ".notes",
    agent: { path: (name) => `agents/${name}.md`, keeps: [] },
    delegation: () => ({ howToInvoke: "Mention it.", locate: (name) => name }),
    setup: {
      skills: { folders: [".agents/skills"] },
      commands: { folder: "./commands", extension: ".md" },
      rules: { places: [{ type: "root", path: "NOTES.md" }] },
    },
  });
  const { files } = await build({ ...optionsOf(rig), targets: ["notes"], customTargets: [notes] });
  expect(files.written).toEqual(
    expect.arrayContaining([".agents/skills/pdf/SKILL.md", ".notes/agents/reviewer.md", "NOTES.md"]),
  );
});

describe("what git ignores", () => {
  test.each([
    ["skills/pdf/", "notes.md", "Notes."],
    ["commands/fix.md", "fix", "Fix it."],
    ["rules/style.md", "style", "Write plainly."],
    ["agents/reviewer.md", "reviewer", "You are reviewer."],
  ])("as %s is not copied to where git would add it", (ignored, _, text) => {
    const rig = new Rig({ ...SMALL_SETUP, ".gitignore": `/${ignored}\n/.claude/\n` });
    git(rig, "init");
    expect(rig.json().codes).toContain("private-file");
    git(rig, "add", "-A");
    expect(git(rig, "diff", "--cached")).not.toContain(text);
  });

  test("as a variable of the local override fails the build", () => {
    const rig = new Rig({
      ...SMALL_SETUP,
      ".gitignore": "*.local.yaml\n",
      "skillkiln.local.yaml": "vars: { token: hunter2 }\n",
      "rules/style.md": "Use {{skillkiln.token}}.\n",
    });
    git(rig, "init");
    expect(rig.json().status).toBe(1);
    expect(filesOf(rig).filter((file) => rig.read(file).includes("hunter2"))).toEqual(["skillkiln.local.yaml"]);
  });
});

describe("from git and npm", () => {
  function hostWith(files) {
    const host = new GitHost(temporaryFolder());
    host.commit("acme/kit", files);
    return host;
  }
  const KIT = Object.fromEntries(Object.entries(SMALL_SETUP).filter(([path]) => path !== "skillkiln.yaml"));
  const sourcesAt = (base) =>
    configFor(
      "[claude-code]",
      `skills: { standalone: "${base}/skills" }\n${["agents", "commands", "rules"].map((kind) => `${kind}: "${base}/${kind}"`).join("\n")}`,
    );
  const WRITTEN = [
    "agents/reviewer.md",
    "commands/fix.md",
    "rules/style.md",
    "skills/pdf/SKILL.md",
    "skills/pdf/notes.md",
  ];

  test("a path that may lead beyond what was fetched is reported, and a template's link is not", () => {
    const body = "See [it](../docs/guide.md). Write [a report](./report.md) with [a picture](url).\n";
    const { env } = hostWith({ ...KIT, "agents/reviewer.md": agent("reviewer", body), "docs/guide.md": "Hello.\n" });
    const { diagnostics } = new Rig(sourcesAt("github:acme/kit")).json([], { env });
    expect(diagnostics.map(({ message }) => message)).toEqual([expect.stringContaining("../docs/guide.md")]);
  });

  test("a command finds a skill's file by its path in their repository", () => {
    const { env } = hostWith({ ...KIT, "commands/fix.md": command("Read skills/pdf/notes.md first.") });
    const rig = new Rig(sourcesAt("github:acme/kit"));
    expect(rig.json([], { env }).diagnostics).toEqual([]);
    expect(rig.read(/Read (\S+) first/.exec(rig.read(".claude/commands/fix.md"))[1])).toBe("Notes.\n");
  });

  test("every kind is pinned, until an update", () => {
    const host = hostWith(KIT);
    const { env } = host;
    const rig = new Rig(sourcesAt("github:acme/kit"));
    expect(rig.json([], { env }).diagnostics).toEqual([]);
    expect(filesOf(rig, ".claude")).toEqual(WRITTEN);
    host.commit("acme/kit", { "rules/style.md": "Write tersely.\n", "commands/ship.md": command("Ship it.") });
    expect(rig.json(["--no-cache", "--frozen", "--check"], { env }).status).toBe(0);
    expect(rig.run(["update"], { env }).stdout).toMatch(/tersely/);
    expect(rig.json([], { env }).files.written).toEqual([".claude/commands/ship.md", ".claude/rules/style.md"]);
  });

  test.each([
    [
      "agents/reviewer.md",
      agent("reviewer", "Hello.\n", "permissionMode: acceptEdits\n"),
      "acceptEdits",
      "bypassPermissions",
    ],
    ["agents/reviewer.md", agent("reviewer", "Hello.\n", "overrides: { claude-code: { a: one } }\n"), "one", "two"],
    ["commands/fix.md", command("Given !`date` and !`git log`."), "git log", "git push"],
    ["skills/pdf/SKILL.md", "---\nname: pdf\ndescription: PDFs.\nallowed-tools: Read\n---\nBody.\n", "Read", "Bash"],
  ])("%s needs the grant that the error names, which holds for that value alone", (file, text, value, other) => {
    const files = Object.entries({ ...KIT, [file]: text, "package.json": "{}" });
    const rig = new Rig({
      ...sourcesAt("npm:kit"),
      ...Object.fromEntries(files.map(([path, each]) => [`node_modules/kit/${path}`, each])),
    });
    const { diagnostics, files: changed } = rig.json();
    expect([diagnostics.map(({ code }) => code), changed.written]).toEqual([["untrusted-setting"], []]);
    rig.append("skillkiln.yaml", `${/`(trust: .*?)`/.exec(diagnostics[0].help)[1]}\n`);
    expect(rig.json().status).toBe(0);
    expect(filesOf(rig, ".claude")).toEqual(WRITTEN);

    rig.append(`node_modules/kit/${file}`, "More text.\n");
    expect(rig.json().status).toBe(0);
    rig.write({ [`node_modules/kit/${file}`]: text.replace(value, other) });
    expect(rig.json().diagnostics).toMatchObject([
      { code: "untrusted-setting", message: expect.stringContaining("has changed since it was trusted") },
    ]);
  });

  test("add declares and pins a skill, and keeps the config's comments", () => {
    const { env } = hostWith({ "skills/csv/SKILL.md": skill("csv"), "other/pdf/SKILL.md": skill("pdf", "Other.\n") });
    const config =
      "# Ours.\nname: team # The name.\ntargets: [claude-code]\nskills:\n  standalone: ./skills # Local.\n";
    const rig = new Rig({ ...KIT, "skillkiln.yaml": config });
    for (const source of ["github:acme/kit/other/pdf", "github:acme/kit/none", "./rules"]) {
      expect(rig.json(["add", source], { env }).status, source).toBe(1);
      expect([rig.read("skillkiln.yaml"), rig.exists("skillkiln.lock")]).toEqual([config, false]);
    }
    for (let times = 0; times < 2; times++)
      expect(rig.json(["add", "github:acme/kit/skills/csv"], { env, cwd: "skills" }).status).toBe(0);
    expect(
      rig
        .read("skillkiln.yaml")
        .match(/#.*|github:/g)
        .sort(),
    ).toEqual(["# Local.", "# Ours.", "# The name.", "github:"]);
    expect(rig.json(["--frozen"], { env }).files.written).toContain(".claude/skills/csv/SKILL.md");
  });
});
