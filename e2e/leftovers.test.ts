import * as fs from "node:fs";
import { describe, expect, test } from "vitest";
import { commitAll, git } from "./testing/git.ts";
import { Rig, SMALL_TEAM } from "./testing/rig.ts";

const CONFIG = `${SMALL_TEAM["skillkiln.yaml"]}targets: [claude-code]\n`;
const OTHER = `name: other
targets: [claude-code, codex]
skills:
  atomic: { review: ./skills/review }
  composed: { auditor: { compose: [review], description: Audits. } }
team: { enforce: false, flow: [auditor: {}] }
`;

function built(...runs) {
  const rig = new Rig({ ...SMALL_TEAM, "skillkiln.yaml": CONFIG, "other.yaml": OTHER });
  for (const args of runs) expect(rig.json(args).codes).toEqual([]);
  return rig;
}

const rename = (rig, config = "skillkiln.yaml") => rig.replace(config, "reviewer:", "critic:");
const named = (rig, name) => Object.keys(rig.tree()).filter((path) => path.includes(name));

/** A build warns and keeps the files, --check fails, and the command in the message removes them. */
function expectReported(rig, files, args = []) {
  for (const _ of ["cold", "warm"]) {
    const { status, diagnostics } = rig.json(args);
    expect([status, diagnostics.map(({ code, file }) => `${code} ${file}`)]).toEqual([
      0,
      files.map((file) => `output-leftover ${file}`),
    ]);
  }
  const check = rig.json([...args, "--check"]);
  expect(check.status).toBe(1);
  expect(rig.json(/`skillkiln (.*?)`/.exec(check.diagnostics[0].help)[1].split(" ")).status).toBe(0);
  expect(rig.json([...args, "--check", "--strict"])).toMatchObject({ status: 0, codes: [] });
}

describe("what is surely ours and unwanted is removed", () => {
  test.each(["agent-teams", "gemini", "skill", "roo-code"])("after a one-off --target %s", (target) => {
    const rig = built([], ["-t", target]);
    rename(rig);
    expect(rig.json(["--check"]).status).toBe(1);
    expect(rig.json().codes).toEqual([]);
    expect(JSON.stringify(rig.tree())).not.toContain("reviewer");
    expect(rig.json(["-t", target, "--check"]).drift.map(({ kind }) => kind)).not.toContain("leftover");
    expect(rig.json(["--check"]).status).toBe(0);
  });

  test("a file that two targets shared is still ours when the config drops the one that kept it current", () => {
    const rig = built([], ["-t", "agent-teams"]);
    rig.append("skills/review/SKILL.md", "More.\n");
    rig.run();
    rig.replace("skillkiln.yaml", "[claude-code]", "[skill]");
    rig.run();
    rename(rig);
    expect(rig.json()).toMatchObject({
      codes: [],
      files: { removed: expect.arrayContaining([".claude/agents/reviewer.md"]) },
    });
  });

  test("a moved config takes along the records of targets that it has not built yet", () => {
    const rig = built([], ["-t", "gemini"]);
    fs.renameSync(rig.path("skillkiln.yaml"), rig.path("moved.yaml"));
    expect(rig.json(["-c", "moved.yaml", "-t", "gemini"]).codes).toEqual([]);
    rename(rig, "moved.yaml");
    expect(rig.json(["-c", "moved.yaml"]).codes).toEqual([]);
    expect(named(rig, "reviewer")).toEqual([]);
  });
});

describe("what may not be is reported", () => {
  test("a one-off target's file, in a build of another target", () => {
    const rig = built([], ["-t", "gemini"]);
    rename(rig);
    expectReported(rig, [".gemini/agents/reviewer.md"], ["-t", "claude-code"]);
    expect(named(rig, ".gemini/agents")).toEqual([".gemini/agents/engineer.md"]);
  });

  test("a deleted config's files and parts, also where the build had nothing else to do", () => {
    const rig = built(["-c", "other.yaml"], [], []);
    rig.append("AGENTS.md", "\nMine.\n");
    rig.remove("other.yaml");
    const claude = [".claude/agents/auditor.md", ".claude/skills/other-orchestrator/SKILL.md"];
    const codex = [".codex/agents/auditor.toml", ".codex/skills/other-orchestrator/SKILL.md", "AGENTS.md"];
    expectReported(rig, [...claude, ...codex]);
    expect([named(rig, "auditor"), rig.exists(".codex"), rig.read("AGENTS.md")]).toEqual([[], false, "Mine.\n"]);
  });

  test("a deleted config's files are not taken over with a new target, even by a team of its name", () => {
    const rig = built();
    rig.replace("other.yaml", "name: other", "name: team");
    rig.run(["-c", "other.yaml"]);
    rig.run(["-t", "skill"]);
    rig.remove("other.yaml");
    expect(rig.json().files.removed).toEqual([]);
  });

  test("the files of a team that moved and was renamed at once", () => {
    const rig = new Rig(Object.fromEntries(Object.entries(SMALL_TEAM).map(([path, text]) => [`web/${path}`, text])));
    const args = (folder) => ["-c", folder, "-o", ".", "-t", "claude-code"];
    rig.run(args("web"));
    fs.renameSync(rig.path("web"), rig.path("front"));
    rig.replace("front/skillkiln.yaml", "name: team", "name: front");
    rename(rig, "front/skillkiln.yaml");
    expectReported(rig, ["../.claude/agents/reviewer.md"], args("front"));
    expect(named(rig, ".claude/agents")).toEqual([".claude/agents/critic.md", ".claude/agents/engineer.md"]);
  });

  test.each([
    [["-o", "dist/app"], [], "dist/app/.claude/agents/reviewer.md"],
    [[], ["-o", "out"], ".claude/agents/reviewer.md"],
    [["-o", ".."], [], "../.claude/agents/reviewer.md"],
    [["-o", "out", "-t", "skill"], [], "out/reviewer/SKILL.md"],
  ])("a renamed agent's file in an earlier output folder: %j, then %j", (first, then, file) => {
    const rig = built(first, then);
    rename(rig);
    expectReported(rig, [file], then);
    expect([rig.exists(file), rig.exists(file.replace("reviewer", "engineer"))]).toEqual([false, true]);
  });

  test("the files above a team that moved into a subfolder", () => {
    const rig = built([]);
    fs.mkdirSync(rig.path("web"));
    for (const name of ["skillkiln.yaml", "skills"]) fs.renameSync(rig.path(name), rig.path(`web/${name}`));
    expectReported(rig, ["../.claude/agents/engineer.md", "../.claude/agents/reviewer.md"], ["-c", "web"]);
  });

  test("an earlier output folder among many, which arrives when the build has nothing else to do", () => {
    const old = built(["-o", "apps/z"]);
    const rig = built();
    rig.write(Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`apps/a${index}/index.js`, ""])));
    rename(rig);
    for (const _ of ["cold", "stamped", "warm"]) rig.run();
    fs.cpSync(old.path("apps/z"), rig.path("apps/z"), { recursive: true });
    expectReported(rig, ["apps/z/.claude/agents/reviewer.md"]);
  });

  test("--strict stops before it writes", () => {
    const rig = built(["-c", "other.yaml"]);
    rig.remove("other.yaml");
    const before = rig.tree();
    expect(rig.json(["--strict"]).status).toBe(1);
    expect(rig.tree()).toEqual(before);
  });
});

describe("prune", () => {
  test("it needs no config, and keeps an edited file until --force", () => {
    const rig = built([]);
    rig.remove("skillkiln.yaml");
    rig.append(".claude/agents/reviewer.md", "Mine.\n");
    expect(rig.json(["prune"])).toMatchObject({ status: 1, codes: ["edited-output"], files: { removed: [] } });
    expect(rig.json(["prune", "--force"]).files.removed).toHaveLength(2);
    expect(rig.exists(".claude")).toBe(false);
  });

  test("it leaves what a team produces or reads, and all of a team that does not compile", () => {
    const rig = built([], ["-c", "other.yaml", "-t", "skill"]);
    rig.remove("other.yaml");
    rig.replace("skillkiln.yaml", "./skills/review", "./build/auditor");
    expect(rig.json(["prune"]).files.removed).toEqual(["build/other-orchestrator/SKILL.md"]);
    rig.append("skillkiln.yaml", "]");
    expect(rig.json(["prune"])).toMatchObject({ status: 1, files: { removed: [] } });
  });

  test.each(["vendor/kit", "kit"])("it leaves a plugin that another project built, copied to %s", (folder) => {
    const theirs = built();
    theirs.replace("skillkiln.yaml", "name: team", "name: theirs");
    rename(theirs);
    theirs.run(["plugin"]);
    const rig = built([]);
    fs.cpSync(theirs.path("plugin"), rig.path(folder), { recursive: true });
    expect([rig.json(["--check"]).status, rig.json(["prune"]).files.removed]).toEqual([0, []]);
  });

  test.each([
    ["a hidden folder", ".turbo/1", {}],
    ["an ignored folder", "tmp", { ".gitignore": "tmp\n" }],
    ["a tagged cache", "store/1", { "store/CACHEDIR.TAG": "" }],
    ["Nx's cache", "store/1", { "store/terminalOutputs/1": "" }],
  ])("it leaves the copies that a tool keeps in %s, and no build reports them", (_, folder, files) => {
    const rig = built([], ["-o", "out"]);
    git(rig, "init");
    rig.write(files);
    fs.cpSync(rig.path("out"), rig.path(`${folder}/out`), { recursive: true });
    const before = rig.tree(folder);
    expect([rig.json(["--check"]).codes, rig.json(["prune"]).files.removed]).toEqual([[], []]);
    expect(rig.tree(folder)).toEqual(before);
  });

  test("it takes the ignored outputs that a team left behind when it moved", () => {
    const rig = new Rig({ ".gitignore": ".claude\n" });
    git(rig, "init");
    for (const folder of ["old", "new"]) fs.cpSync(built([]).root, rig.path(folder), { recursive: true });
    rig.remove("old/skillkiln.yaml");
    const removed = ["old/.claude/agents/engineer.md", "old/.claude/agents/reviewer.md"];
    expect(rig.json(["prune"]).files.removed).toEqual(removed);
  });

  test("it leaves the scripts and linked files that only another output root has copies of", () => {
    const hooks = "hooks: { Stop: [{ hooks: [{ type: command, command: ./hooks/stop.sh }] }] }\n";
    const rig = new Rig({ ...SMALL_TEAM, "skillkiln.yaml": CONFIG + hooks, "hooks/stop.sh": "", "docs/guide.md": "" });
    rig.append("skills/coding/SKILL.md", "See [the guide](../../docs/guide.md).\n");
    rig.run();
    rig.run(["-o", "dist/skillkiln/team"]);
    const before = rig.tree("dist");
    expect(Object.keys(before).filter((path) => /(stop\.sh|guide\.md)$/.test(path))).toHaveLength(2);
    expect([rig.json(["--check"]).codes, rig.json(["prune"]).files.removed]).toEqual([[], []]);
    expect(rig.tree("dist")).toEqual(before);
  });

  test("a config that a sparse checkout leaves out is not gone", () => {
    const rig = built(["-c", "other.yaml"], []);
    git(rig, "init");
    commitAll(rig);
    git(rig, "sparse-checkout", "set", "--no-cone", "/*", "!/other.yaml");
    expect(rig.exists("other.yaml")).toBe(false);
    expect([rig.json(["--check"]).status, rig.json(["prune"]).files.removed]).toEqual([0, []]);
  });
});

describe("folders that are links to one another", () => {
  test.each([
    [".cursor/agents", "../.claude/agents"],
    [".cursor", ".claude"],
  ])("with %s linked, targets come and go and the file stays", (link, to) => {
    const rig = built([]);
    rig.link(link, to);
    let targets = "[claude-code]";
    for (const next of ["[claude-code, cursor]", "[claude-code]", "[cursor]", "[claude-code]"]) {
      rig.replace("skillkiln.yaml", targets, next);
      rig.append("skills/review/SKILL.md", `For ${next.length}.\n`);
      targets = next;
      expect(rig.json().status, next).toBe(0);
      expect(rig.read(".claude/agents/reviewer.md")).toContain(`For ${next.length}.`);
      expect(rig.json(["--check"]).status).toBe(0);
    }
  });

  test("two targets that come to differ are a clash, though only one of them changed", () => {
    const rig = built([]);
    rig.link(".cursor/agents", "../.claude/agents");
    rig.replace("skillkiln.yaml", "[claude-code]", "[claude-code, cursor]");
    rig.run();
    rig.replace("skillkiln.yaml", "Reviews.", "Reviews., overrides: { cursor: { model: fast } }");
    expect(rig.json().codes).toContain("output-clash");
  });
});

describe("backing out of adopt", () => {
  const MINE = { ".cursor/agents/reviewer.md": "---\nname: reviewer\ndescription: Mine.\n---\nMy only copy.\n" };

  test.each(["reviewer", "critic"])("a new team with the agent %s does not get the original", (name) => {
    const rig = new Rig(MINE);
    rig.run(["adopt"]);
    rig.write({
      ...SMALL_TEAM,
      "skillkiln.yaml": CONFIG.replace("reviewer:", `${name}:`).replace("claude-code", "cursor"),
    });
    expect(rig.json().codes).toEqual(name === "reviewer" ? ["foreign-file"] : []);
    expect(rig.tree()).toMatchObject(MINE);
  });

  test("prune does not take the original", () => {
    const rig = new Rig(MINE);
    rig.run(["adopt"]);
    rig.remove("skillkiln.yaml");
    rig.run(["prune", "--force"]);
    expect(rig.tree()).toMatchObject(MINE);
  });
});

test.each(["a/b/c/d", "a/b/c/d/e", ".hidden/out"])("what is left under --out-dir %s is reported", (outDir) => {
  const rig = built([], ["--out-dir", outDir]);
  for (const args of [[], ["--out-dir", outDir]])
    expect(rig.json([...args, "--check"])).toMatchObject({ status: 0, codes: [] });
  rename(rig);
  expectReported(rig, [`${outDir}/.claude/agents/reviewer.md`]);
  rig.remove(outDir);
  rig.run();
  expect(named(rig, "out-dirs")).toEqual([]);
});
