// Projects often ignore a tool's folder, where the record lies, and commit some of the outputs.
import { describe, expect, test } from "vitest";
import { GitRig } from "./testing/git-rig.ts";
import { skill } from "./testing/rig.ts";

const BASE = "name: team\ntargets: [claude-code, codex]\nskills: { standalone: ./skills }\n";
const OURS = `mcpServers: { docs: { command: our-server } }
hooks: { Stop: [{ hooks: [{ type: command, command: our-hook }] }] }
`;
const FILES = {
  "skillkiln.yaml": BASE + OURS,
  "skills/kept/SKILL.md": skill("kept"),
  "skills/dropped/SKILL.md": skill("dropped"),
};
const MINE = '{ "mcpServers": { "mine": { "command": "my-server" } } }\n';
const FOLDERS = ".claude/\n.codex/\n";
const MOST_OF_FOLDERS = ".claude/*\n!.claude/settings.json\n!.claude/skills/\n!.claude/guard/\n.codex/\n";
const TRACES = /our-server|our-hook|dropped/;

function committed(ignored, files = {}) {
  const rig = new GitRig({ ...FILES, ".mcp.json": MINE, ".gitignore": ignored, ...files });
  expect(rig.json().codes).toEqual([]);
  rig.commit();
  return rig;
}

/** Leaves what a clone would have. */
function cloned(rig) {
  rig.git("clean", "-qfdx");
  rig.remove(".git/skillkiln");
  rig.remove(rig.cacheDir);
  return rig;
}

function dropOurs(rig) {
  rig.write({ "skillkiln.yaml": BASE });
  rig.remove("skills/dropped");
}

const tracesIn = (rig, folder = ".") =>
  Object.entries(rig.tree(folder)).flatMap(([path, text]) =>
    !path.startsWith(".git/") && TRACES.test(text) ? path : [],
  );

describe.each([FOLDERS, MOST_OF_FOLDERS])("with %j ignored", (ignored) => {
  test("the first build in a clone removes what the sources no longer give", () => {
    const rig = cloned(committed(ignored));
    dropOurs(rig);
    expect([rig.json().codes, tracesIn(rig), rig.read(".mcp.json")]).toEqual([[], [], MINE]);
  });

  test("a build in a clone changes nothing that git has, and an edit needs no --force", () => {
    const rig = cloned(committed(ignored));
    expect([rig.json().codes, rig.git("status", "--porcelain")]).toEqual([[], ""]);
    cloned(rig).replace("skillkiln.yaml", "our-server", "next-server");
    rig.append("skills/kept/SKILL.md", "More.\n");
    expect([rig.json().codes, rig.json(["--check"]).codes]).toEqual([[], []]);
  });
});

test("--check advises a commit only for a missing file that git would add", () => {
  const rig = cloned(committed(FOLDERS));
  rig.remove(".agents/skills/kept");
  const { diagnostics } = rig.json(["--check"]);
  const helpFor = (path) => diagnostics.find(({ file }) => file === path).help;
  expect(helpFor(".agents/skills/kept/SKILL.md")).toContain("commit the result");
  expect(helpFor(".claude/skills/kept/SKILL.md")).toMatch(/Git ignores this file.*git status --porcelain/);
});

test("our server stays ours after a build on a branch without it", () => {
  const rig = committed(FOLDERS);
  rig.git("checkout", "-qb", "without");
  dropOurs(rig);
  rig.run();
  rig.commit();
  rig.git("checkout", "-q", "-");
  rig.run();
  dropOurs(rig);
  expect([rig.json().codes, tracesIn(rig)]).toEqual([[], []]);
});

test("--check passes in a clone that has every output", () => {
  const rig = committed(".claude/*\n!.claude/settings.json\n!.claude/skills/\n!.claude/guard/\n");
  expect(cloned(rig).json(["--check"]).codes).toEqual([]);
});

test("the entries move from record to record with the patterns, and stay ours", () => {
  const rig = committed("");
  rig.git("rm", "-rq", "--cached", ".claude", ".codex");
  rig.write({ ".gitignore": FOLDERS });
  expect([rig.json().codes, rig.exists(".skillkiln")]).toEqual([[], true]);
  rig.write({ ".gitignore": "" });
  expect([rig.json().codes, rig.exists(".skillkiln")]).toEqual([[], false]);
  dropOurs(rig);
  expect([rig.json().codes, tracesIn(rig)]).toEqual([[], []]);
});

test("a teammate who lacks the author's own patterns keeps the committed record", () => {
  const rig = new GitRig({ ...FILES, ".git/info/exclude": FOLDERS });
  rig.run();
  rig.commit();
  cloned(rig).write({ ".git/info/exclude": "" });
  expect([rig.json().codes, rig.git("diff", "--name-only")]).toEqual([[], ""]);
});

test("--check fails when git gets a file that only an ignored record lists", () => {
  const rig = committed(FOLDERS);
  rig.git("add", "-f", ".claude/settings.json");
  expect(rig.json(["--check"]).drift).toEqual([{ file: expect.stringMatching(/^\.skillkiln\//), kind: "changed" }]);
  expect([rig.json().codes, rig.json(["--check"]).codes]).toEqual([[], []]);
});

test("the committed record does not name a skill whose copy git ignores", () => {
  const rig = committed(`${MOST_OF_FOLDERS}.claude/skills/dropped/\n.agents/skills/dropped/\n`);
  expect([rig.addableWith("skills/kept/").length, rig.addableWith("skills/dropped/")]).toEqual([2, [".gitignore"]]);
});

test("git gets no record where it ignores every output", () => {
  const rig = new GitRig({ ...FILES, ".gitignore": `${FOLDERS}.agents/\n.mcp.json\n` });
  expect([rig.json().codes, rig.exists(".skillkiln")]).toEqual([[], false]);
});

test("a build of one target leaves the other's outputs, and a dropped target's go", () => {
  const rig = cloned(committed(FOLDERS));
  expect([rig.json(["--target", "codex"]).codes, rig.git("status", "--porcelain")]).toEqual([[], ""]);
  rig.replace("skillkiln.yaml", "claude-code, ", "");
  expect([rig.json().codes, rig.read(".mcp.json")]).toEqual([[], MINE]);
});

test("prune keeps what is wanted, and removes all once the config is gone", () => {
  const rig = cloned(committed(FOLDERS));
  expect([rig.json(["prune"]).codes, rig.git("status", "--porcelain")]).toEqual([[], ""]);
  rig.remove("skillkiln.yaml");
  expect([rig.json(["prune"]).codes, tracesIn(rig)]).toEqual([[], ["skills/dropped/SKILL.md"]]);
  expect(rig.exists(".skillkiln")).toBe(false);
});

test("what an earlier outDir holds is reported, ignored or not, and pruned", () => {
  const rig = committed(FOLDERS, { "skillkiln.yaml": `${BASE}${OURS}outDir: app\n` });
  rig.write({ "skillkiln.yaml": BASE + OURS });
  const left = rig.json().diagnostics.map(({ file }) => file);
  expect(left).toEqual(expect.arrayContaining(["app/.mcp.json", "app/.claude/skills/kept/SKILL.md"]));
  expect([rig.json(["prune"]).codes, tracesIn(rig, "app")]).toEqual([[], []]);
});

test("two teams that share a server can change it, one after the other", () => {
  const config = (name) => `name: ${name}\ntargets: [claude-code]\noutDir: ..\nmcpServers: ../servers.json\n`;
  const rig = new GitRig({
    ".gitignore": FOLDERS,
    "servers.json": MINE,
    "a/skillkiln.yaml": config("a"),
    "b/skillkiln.yaml": config("b"),
  });
  const buildBoth = () => ["a", "b"].flatMap((cwd) => rig.json([], { cwd }).codes);
  expect(buildBoth()).toEqual([]);
  rig.replace("servers.json", "my-server", "next-server");
  expect([buildBoth(), rig.read(".mcp.json")]).toEqual([[], expect.stringContaining("next-server")]);
});

test("a project with such a record is still searched for skills", () => {
  const rig = new GitRig({
    ".gitignore": FOLDERS,
    "skillkiln.yaml": "name: all\ntargets: [claude-code]\nskills: { standalone: ./kits }\n",
    ...Object.fromEntries(Object.entries(FILES).map(([path, text]) => [`kits/one/${path}`, text])),
  });
  expect([rig.json([], { cwd: "kits/one" }).codes, rig.exists("kits/one/.skillkiln")]).toEqual([[], true]);
  expect([rig.json().codes, rig.exists(".claude/skills/kept/SKILL.md")]).toEqual([[], true]);
});

test("a build warns if git ignores every place for the record, and has the file of its entries", () => {
  const rig = new GitRig({ ...FILES, ".gitignore": `${FOLDERS}.skillkiln/\n` });
  const { codes, diagnostics } = rig.json();
  expect([codes, diagnostics[0].file]).toEqual([["ignored-record"], ".mcp.json"]);
  rig.append(".gitignore", ".mcp.json\n");
  expect(rig.json().codes).toEqual([]);
});

test("for a plugin, that warning names the plugin's own record", () => {
  const config = BASE.replace("claude-code, codex", "plugin") + OURS;
  const rig = new GitRig({ ...FILES, "skillkiln.yaml": config, ".gitignore": "/plugin/.skillkiln/\n" });
  const { help } = rig.json().diagnostics.find(({ code }) => code === "ignored-record");
  expect(help).toContain("stop ignoring plugin/.skillkiln/");
});

test("a tool's cache is not searched for skills, even if it holds a config", () => {
  const rig = new GitRig({
    "skillkiln.yaml": "name: all\ntargets: [claude-code]\nskills: { standalone: ./kits }\n",
    "kits/kept/SKILL.md": skill("kept"),
    "kits/cache/CACHEDIR.TAG": "",
    "kits/cache/skillkiln.yaml": BASE,
    "kits/cache/dropped/SKILL.md": skill("dropped"),
  });
  expect([rig.json().codes, Object.keys(rig.tree(".claude/skills"))]).toEqual([[], ["kept/SKILL.md"]]);
});
