import * as fs from "node:fs";
import { describe, expect, test } from "vitest";
import { cloneOf, commitAll, git, workingTree } from "./testing/git.ts";
import { Rig, skill } from "./testing/rig.ts";

const SKILL = "skills/work/SKILL.md";
const AGENT = ".claude/agents/clerk.md";
const FILES = {
  "skillkiln.yaml": `name: shop
targets: [claude-code, codex, roo-code]
skills:
  atomic: { work: ./skills/work }
  composed:
    clerk: { compose: [work], description: Tidies. }
    porter: { compose: [work], description: Carries. }
team: { flow: [clerk: {}] }
`,
  [SKILL]: skill("work", "One\n\nTwo\n\nKeep this.\n\nThree\n\nFour\n"),
  "skills/work/notes.md": "First\n\nmiddle\n\nLast\n",
};

function build(rig, args = []) {
  expect(rig.json(args)).toMatchObject({ status: 0, codes: [] });
}

function edit(rig, from, to = `${from}!`, file = SKILL) {
  rig.replace(file, from, to);
  build(rig);
}

function started() {
  const rig = new Rig(FILES);
  git(rig, "init", "-b", "main");
  build(rig);
  commitAll(rig);
  return rig;
}

/** The branch `side` and `main` each change the one skill and its support file, in different places. */
function diverged() {
  const rig = started();
  git(rig, "checkout", "-b", "side");
  rig.replace("skills/work/notes.md", "First", "First!");
  edit(rig, "One", "One a\n\nOne b");
  commitAll(rig);
  git(rig, "checkout", "main");
  rig.replace("skills/work/notes.md", "Last", "Last!");
  edit(rig, "Two");
  commitAll(rig);
  return rig;
}

const merged = () => {
  const rig = diverged();
  git(rig, "merge", "side");
  return rig;
};

const WAYS = {
  merge: merged,
  "squash, uncommitted": (rig = diverged()) => (git(rig, "merge", "--squash", "side"), rig),
  rebase: (rig = diverged()) => (git(rig, "rebase", "main", "side"), rig),
  "cherry-pick": (rig = diverged()) => (git(rig, "cherry-pick", "side"), rig),
  "stash pop, twice": (rig = started()) => {
    for (const word of ["One", "Four"]) {
      edit(rig, word);
      git(rig, "stash");
    }
    edit(rig, "Three");
    commitAll(rig);
    git(rig, "stash", "pop");
    git(rig, "add", "-A");
    git(rig, "stash", "pop");
    return rig;
  },
  "squash, in a clone without the branch": (rig = diverged()) => {
    git(rig, "merge", "--squash", "side");
    commitAll(rig);
    git(rig, "branch", "-D", "side");
    return cloneOf(rig);
  },
  "merge, in a shallow clone": () => cloneOf(merged(), ["--depth=1"]),
  "merge, in a shallow CRLF clone": () => cloneOf(merged(), ["--depth=1", "-c", "core.autocrlf=true"]),
};

describe.each(Object.keys(WAYS))("after a %s", (way) => {
  test("--check passes, a hand edit is refused, and a source edit needs no --force", () => {
    const rig = WAYS[way]();
    rig.remove(rig.cacheDir, { force: true });
    build(rig, ["--check"]);
    rig.replace(SKILL, "One", "Once");
    rig.append("skills/work/notes.md", "More.\n");

    const agent = rig.read(AGENT);
    rig.write({ [AGENT]: agent.replace(/Keep this\.\s+/, "") });
    expect(rig.json().diagnostics).toMatchObject([{ code: "edited-output", file: AGENT }]);
    rig.write({ [AGENT]: agent });
    build(rig);
    build(rig, ["--check"]);
    expect(rig.read(".roomodes")).toContain("Once");
  });
});

test.each([AGENT, ".roomodes"])("a hand edit of %s that was committed with a merge is refused in any clone", (file) => {
  const rig = merged();
  rig.replace(file, "Keep this.", "Mine now.");
  commitAll(rig);
  for (const checkout of [rig, cloneOf(rig, ["--depth=1"])]) {
    checkout.replace(SKILL, "Four", "Five");
    expect(checkout.json().diagnostics).toMatchObject([{ code: "edited-output", file }]);
  }
});

test.each([AGENT, ".roomodes"])("taking back by hand what one side of a merge did to %s is an edit", (file) => {
  const rig = merged();
  rig.write({ [file]: rig.read(file).replace(/ *One b\n/, "") });
  commitAll(rig);
  expect(rig.json().diagnostics).toMatchObject([{ code: "edited-output", file }]);
});

test("typing into an output what another branch has there is an edit", () => {
  const rig = started();
  git(rig, "checkout", "-b", "side");
  edit(rig, "One");
  commitAll(rig);
  git(rig, "checkout", "main");
  rig.replace(AGENT, "One", "One!");
  expect(rig.json().codes).toEqual(["edited-output"]);
});

test("prune removes a merged output in a clone that lacks what was merged", () => {
  const rig = cloneOf(merged(), ["--depth=1"]);
  rig.replace("skillkiln.yaml", ", codex", "");
  rig.replace("skillkiln.yaml", "porter", "mover");
  expect(rig.json(["prune"])).toMatchObject({
    status: 0,
    files: { removed: expect.arrayContaining([".codex/agents/porter.toml"]) },
  });
});

test("a merge is recognised after later commits changed the sources without a build", () => {
  const rig = diverged();
  git(rig, "merge", "--squash", "side");
  commitAll(rig);
  git(rig, "branch", "-D", "side");
  rig.replace(SKILL, "Four", "Five");
  commitAll(rig);
  build(cloneOf(rig));
});

describe("branches that add agents", () => {
  const add = (rig, name, before) => {
    rig.replace("skillkiln.yaml", before, `    ${name}: { compose: [work], description: New. }\n${before}`);
    build(rig);
    commitAll(rig);
  };
  const coldTreeOf = (rig) => {
    const cold = new Rig({ ...FILES, "skillkiln.yaml": rig.read("skillkiln.yaml") });
    build(cold);
    return cold.tree();
  };

  test("they merge cleanly, into the bytes that a first build gives", () => {
    const rig = started();
    git(rig, "checkout", "-b", "side");
    add(rig, "new-b", "    clerk:");
    git(rig, "checkout", "main");
    add(rig, "new-a", "team:");
    git(rig, "merge", "side");
    build(rig, ["--check"]);
    build(rig);
    expect(workingTree(rig)).toEqual(coldTreeOf(rig));
  });

  test("if they conflict, settling the config and building repairs .roomodes", () => {
    const rig = started();
    git(rig, "checkout", "-b", "side");
    add(rig, "new-b", "team:");
    git(rig, "checkout", "main");
    add(rig, "new-a", "team:");
    expect(() => git(rig, "merge", "side")).toThrow();
    expect(rig.read(".roomodes")).toContain("<<<<<<<");
    rig.write({ "skillkiln.yaml": rig.read("skillkiln.yaml").replace(/^[<=>]{7}.*\n/gm, "") });
    build(rig);
    expect(workingTree(rig)).toEqual(coldTreeOf(rig));
  });
});

test("a shared file's bytes depend neither on the order of edits nor on which team was built first", () => {
  const other = FILES["skillkiln.yaml"]
    .replace("shop", "bank")
    .replaceAll("clerk", "teller")
    .replace("porter", "guard");
  const swapped = FILES["skillkiln.yaml"].replace(/( +clerk:.*\n)( +porter:.*\n)/, "$2$1");
  const [one, two] = [FILES["skillkiln.yaml"], swapped].map(
    (config) => new Rig({ ...FILES, "skillkiln.yaml": config, "bank.yaml": other }),
  );
  for (const config of ["bank.yaml", "skillkiln.yaml"]) build(one, ["-c", config]);
  for (const config of ["skillkiln.yaml", "bank.yaml"]) build(two, ["-c", config]);
  two.write(FILES);
  build(two);
  expect(two.tree()).toEqual(one.tree());
});

test.each([["stash"], ["checkout", "."]])("the files of a rename that `git %s` undid are removed", (...command) => {
  const rig = started();
  const before = workingTree(rig);
  edit(rig, "porter", "mover", "skillkiln.yaml");
  git(rig, ...command);
  rig.remove(rig.cacheDir);
  expect(rig.json(["--check"]).codes).toContain("output-leftover");
  build(rig);
  expect(workingTree(rig)).toEqual(before);
});

test("those files are also removed once the checkout has moved", () => {
  const rig = started();
  const before = workingTree(rig);
  edit(rig, "porter", "mover", "skillkiln.yaml");
  git(rig, "stash");
  const moved = new Rig();
  fs.cpSync(rig.root, moved.root, { recursive: true });
  build(moved);
  expect(workingTree(moved)).toEqual(before);
});

test("a record gets its merge attributes again, and their absence fails no check", () => {
  const rig = started();
  rig.remove(".claude/.skillkiln/.gitattributes");
  build(rig, ["--check"]);
  build(rig);
  expect(git(rig, "status", "--porcelain")).toBe("");
});

describe("line endings that git converts", () => {
  test("copies from a git source are current in a CRLF clone, until the source's own endings change", () => {
    const upstream = new Rig({
      "work/SKILL.md": skill("work"),
      "work/unix.md": "a\nb\n",
      "work/dos.bat": "a\r\nb\r\n",
    });
    git(upstream, "init", "-b", "main");
    commitAll(upstream);
    const rig = new Rig(FILES);
    rig.replace("skillkiln.yaml", "./skills/work", `"file://${upstream.root}//work@main"`);
    git(rig, "init", "-b", "main");
    git(rig, "config", "core.autocrlf", "input");
    build(rig);
    commitAll(rig);
    for (const setting of ["true", "false"]) build(cloneOf(rig, ["-c", `core.autocrlf=${setting}`]), ["--check"]);

    upstream.write({ "work/dos.bat": "a\nb\n" });
    commitAll(upstream);
    build(rig, ["update"]);
    build(rig);
    expect(rig.read(".claude/support/shop/work/dos.bat")).toBe("a\nb\n");
  });

  test("a copy passes --check where only its source is kept from being converted", () => {
    const rig = started();
    rig.write({ ".gitattributes": "skills/** eol=lf\n" });
    commitAll(rig);
    build(cloneOf(rig, ["-c", "core.autocrlf=true"]), ["--check"]);
  });
});
