import { describe, expect, test } from "vitest";
import { cloneOf, commitAll, git } from "./testing/git.ts";
import { GitRig } from "./testing/git-rig.ts";
import { Rig, skill } from "./testing/rig.ts";
import { configFor, filesOf, SMALL_SETUP, scoped } from "./testing/setup.ts";

describe("two teams that write into one project", () => {
  const COPY = ".claude/skills/pdf/SKILL.md";
  const team = (name, sources = "skills: { standalone: ../../shared/pdf }\nrules: ../../shared/style.md") => ({
    [`teams/${name}/skillkiln.yaml`]: `name: ${name}\ntargets: [claude-code, codex]\noutDir: ../..\n${sources}\n`,
  });
  const build = (rig, name, ...flags) => rig.json(["--config", `teams/${name}`, ...flags]);
  const outputs = (rig) => filesOf(rig).filter((path) => !/^(teams|shared)\//.test(path));

  function both() {
    const rig = new Rig({
      ...team("a"),
      ...team("b"),
      "shared/pdf/SKILL.md": skill("pdf"),
      "shared/pdf/run.sh": "true\n",
      "shared/style.md": "Write plainly.\n",
    });
    for (const name of ["a", "b"]) expect(build(rig, name)).toMatchObject({ status: 0, diagnostics: [] });
    return rig;
  }

  test("own their equal outputs together, and a shared rule is there once", () => {
    const rig = both();
    expect(rig.read("AGENTS.md").match(/Write plainly/g)).toHaveLength(1);
    for (const name of ["a", "b"]) expect(build(rig, name, "--check").status).toBe(0);
  });

  test.each([
    ["a", "b"],
    ["b", "a"],
  ])("can build one after the other when the source changes: %s, then %s", (...order) => {
    const rig = both();
    for (const word of ["Once", "Twice"]) {
      for (const file of ["pdf/SKILL.md", "pdf/run.sh", "style.md"]) rig.append(`shared/${file}`, `${word}.\n`);
      expect(build(rig, order[0])).toMatchObject({ status: 0, diagnostics: [] });
    }
    expect(build(rig, order[1])).toMatchObject({ status: 0, diagnostics: [] });
    for (const file of [COPY, ".agents/skills/pdf/run.sh", "AGENTS.md"])
      expect(rig.read(file).match(/Twice/g)).toHaveLength(1);
    for (const name of order) expect(build(rig, name, "--check").status).toBe(0);
  });

  test("a disagreement is an error that overwrites nothing, even with --force", () => {
    const rig = both();
    rig.write({ ...team("b", "skills: { standalone: ./pdf }"), "teams/b/pdf/SKILL.md": skill("pdf", "Ours.\n") });
    const before = rig.tree();
    for (const flags of [[], ["--force"]]) {
      const { status, codes, diagnostics } = build(rig, "b", ...flags);
      expect([status, new Set(codes)]).toEqual([1, new Set(["output-clash"])]);
      expect(diagnostics[0].message).toContain("a/skillkiln.yaml");
    }
    expect(rig.tree()).toEqual(before);
  });

  test("the last to drop an output removes it, also after the other has changed it", () => {
    const rig = both();
    rig.append("shared/pdf/SKILL.md", "More.\n");
    rig.append("shared/style.md", "More.\n");
    build(rig, "a");
    const before = outputs(rig);
    rig.write(team("a", "skills: { standalone: [] }"));
    expect(build(rig, "a").status).toBe(0);
    expect(outputs(rig)).toEqual(before);
    expect(rig.read("AGENTS.md")).toContain("Write plainly.");
    rig.write(team("b", "skills: { standalone: [] }"));
    for (const name of ["b", "a"]) expect(build(rig, name).status).toBe(0);
    expect(outputs(rig)).toEqual([]);
  });

  test.each(["rules: ../../shared/style.md", "skills: { standalone: ../../shared/pdf }"])(
    "--check fails once both have dropped an output, and keep only `%s`",
    (rest) => {
      const rig = both();
      rig.write({ ...team("a", rest), ...team("b", rest) });
      for (const name of ["a", "b"]) expect(build(rig, name, "--check").codes).toContain("output-changed");
      for (const name of ["a", "b"]) build(rig, name);
      for (const name of ["a", "b"]) expect(build(rig, name, "--check").status).toBe(0);
    },
  );

  test("give the same bytes whichever builds first, also with an entry that both have", () => {
    const servers = (name) => team(name, `mcpServers: { ${name}: { command: own }, both: { command: shared } }`);
    const [one, other] = ["ab", "ba"].map((order) => {
      const rig = new Rig({ ...servers("a"), ...servers("b") });
      for (const name of order) build(rig, name);
      for (const name of order) expect(build(rig, name, "--check").status).toBe(0);
      return rig.tree();
    });
    expect(one).toEqual(other);
  });

  test("are named when their rules together are too long", () => {
    const long = (name) => ({
      ...team(name, `rules: ./${name}.md`),
      [`teams/${name}/${name}.md`]: `Keep ${name} tidy.\n`.repeat(1500),
    });
    const rig = new Rig({ ...long("a"), ...long("b") });
    build(rig, "a");
    expect(build(rig, "b").diagnostics.find(({ code }) => code === "too-large").help).toContain("../a/skillkiln.yaml");
  });

  describe("after a merge of branches that each added an entry", () => {
    const SETTINGS = ".claude/settings.json";
    const denying = (name, ...hosts) => ({
      [`teams/${name}/skillkiln.yaml`]: `name: ${name}\ntargets: [claude-code]\noutDir: ../..\npermissions: { deny: ${JSON.stringify(hosts.map((host) => `Bash(${host}:*)`))} }\n`,
    });
    const deniedIn = (rig) => JSON.parse(rig.read(SETTINGS)).permissions.deny;

    function conflicted(edit = () => {}) {
      const rig = new GitRig({ ...denying("a", "a1"), ...denying("b", "b1") });
      for (const name of ["a", "b"]) build(rig, name);
      rig.commit();
      rig.git("tag", "base");
      for (const name of ["a", "b"]) {
        rig.git("checkout", "-qb", name, "base");
        rig.write(denying(name, `${name}1`, `${name}2`));
        build(rig, name);
        if (name === "a") edit(rig);
        rig.commit();
      }
      expect(() => rig.git("merge", "a")).toThrow();
      return rig;
    }

    test.each([
      ["a", "b"],
      ["b", "a"],
    ])("a build of %s settles the conflict and keeps the entries of %s", (first, second) => {
      const rig = conflicted();
      const all = ["a1", "a2", "b1", "b2"].map((name) => `Bash(${name}:*)`);
      expect([build(rig, first).codes, deniedIn(rig).toSorted()]).toEqual([[], all]);
      expect([build(rig, second).codes, deniedIn(rig)]).toEqual([[], all]);
    });

    describe.each(["merge", "rebase"])("and a %s in which one of them removed an entry", (operation) => {
      function removing(keptByHand = false) {
        const rig = new GitRig({ ...denying("a", "a1", "old"), ...denying("b", "b1") });
        for (const name of ["a", "b"]) build(rig, name);
        rig.commit();
        rig.git("checkout", "-qb", "other");
        rig.write(denying("a", "a1"));
        build(rig, "a");
        if (keptByHand) rig.replace(SETTINGS, '"Bash(b1:*)"', '"Bash(b1:*)",\n      "Bash(old:*)"');
        rig.commit();
        rig.git("checkout", "-q", "-");
        rig.write(denying("b", "b1", "b2"));
        build(rig, "b");
        rig.commit();
        expect(() => rig.git(operation, "other")).toThrow();
        return rig;
      }

      test.each([undefined, "--ours", "--theirs"])("the entry goes, after a checkout of %s", (side) => {
        const rig = removing();
        if (side) rig.git("checkout", side, SETTINGS);
        for (const name of ["b", "a"]) expect(build(rig, name).codes).toEqual([]);
        expect(deniedIn(rig)).toEqual(["Bash(a1:*)", "Bash(b1:*)", "Bash(b2:*)"]);
      });

      test("it stays if that side has kept it by hand", () => {
        const rig = removing(true);
        rig.git("checkout", "other", "--", SETTINGS);
        for (const name of ["b", "a"]) expect(build(rig, name).codes).toEqual([]);
        expect(deniedIn(rig)).toContain("Bash(old:*)");
      });
    });

    test("a conflict with an entry of the user's is left to them", () => {
      const rig = conflicted((own) => own.replace(SETTINGS, '"Bash(a2:*)",', '"Bash(a2:*)", "Bash(mine:*)",'));
      const before = rig.read(SETTINGS);
      expect(build(rig, "b").diagnostics).toMatchObject([{ help: expect.stringContaining("Git has left a conflict") }]);
      expect(rig.read(SETTINGS)).toBe(before);
    });
  });

  test("an edit by hand is still an edit", () => {
    const rig = both();
    rig.append(COPY, "Mine.\n");
    expect(build(rig, "b").codes).toEqual(["edited-output"]);
  });
});

describe("a rule's block that was moved with its folder", () => {
  function moved() {
    const rig = new GitRig({
      ...configFor("[codex]", "rules: ./rules"),
      "rules/api.md": scoped("src/api/**", "Use REST."),
    });
    rig.run();
    rig.commit();
    rig.git("mv", "src/api", "src/http");
    rig.remove("rules/api.md");
    return rig;
  }

  test.each(["api", "http"])("gives way to the rule %s that is written there", (name) => {
    const rig = moved();
    rig.write({ [`rules/${name}.md`]: scoped("src/http/**", "Use gRPC.") });
    expect(rig.json().codes).toEqual([]);
    expect(rig.read("src/http/AGENTS.md").match(/Use \w+/g)).toEqual(["Use gRPC"]);
  });

  test("fails --check, and is removed, if no rule is written there", () => {
    const rig = moved();
    rig.write({ "rules/style.md": "Write plainly.\n" });
    expect(rig.json(["--check"]).drift).toContainEqual({ file: "src/http/AGENTS.md", kind: "leftover" });
    expect([rig.json().codes, rig.addableWith("REST")]).toEqual([[], []]);
  });

  test("stays if it was edited since", () => {
    const rig = moved();
    rig.replace("src/http/AGENTS.md", "REST", "SOAP");
    rig.write({ "rules/api.md": scoped("src/http/**", "Use gRPC.") });
    expect([rig.json().status, rig.read("src/http/AGENTS.md")]).toEqual([1, expect.stringContaining("SOAP")]);
  });
});

describe("outDir", () => {
  const FILES = Object.fromEntries(Object.entries(SMALL_SETUP).map(([path, text]) => [`repo/team/${path}`, text]));
  const cwd = "repo/team";
  const place = (rig, outDir) =>
    rig.write({ [`${cwd}/skillkiln.yaml`]: `${SMALL_SETUP["skillkiln.yaml"]}${outDir ? `outDir: ${outDir}\n` : ""}` });
  const PLACES = [undefined, "..", "out", "../../far/away"];
  const moves = PLACES.flatMap((from) => PLACES.filter((to) => to !== from).map((to) => [from, to]));

  test.each(moves)("from %s to %s, what was written is reported, and prune removes it", (from, to) => {
    const [rig, fresh] = [new Rig(FILES), new Rig(FILES)];
    place(rig, from);
    const { written } = rig.json([], { cwd }).files;
    place(rig, to);
    const { status, diagnostics } = rig.json([], { cwd });
    expect(status).toBe(0);
    expect(new Set(diagnostics.map(({ code }) => code))).toEqual(new Set(["output-leftover"]));
    expect(written.length).toBeGreaterThan(5);
    expect(rig.json(["--check"], { cwd }).status).toBe(1);

    const advice = /`skillkiln (prune[^`]*)`/.exec(diagnostics[0].help)[1];
    expect(rig.json(advice.split(" "), { cwd }).status).toBe(0);
    expect(rig.json(["--strict"], { cwd })).toMatchObject({ status: 0, diagnostics: [] });
    place(fresh, to);
    fresh.run([], { cwd });
    expect(Object.entries(rig.tree()).filter(([path]) => !path.endsWith("/"))).toEqual(Object.entries(fresh.tree()));
  });

  test("what several targets own is reported once, with all their records", () => {
    const rig = new Rig({ ...SMALL_SETUP, ...configFor("[codex, copilot]", "skills: { standalone: ./skills }") });
    rig.run();
    rig.append("skillkiln.yaml", "outDir: out\n");
    const { diagnostics } = rig.json();
    expect(diagnostics.map(({ file }) => file)).toEqual([".agents/skills/pdf/SKILL.md", ".agents/skills/pdf/notes.md"]);
    expect(diagnostics[0].help).toMatch(/codex-\w+\.owned and .*copilot-\w+\.owned/);
  });

  test("a clone with no cache finds the earlier place", () => {
    const rig = new Rig(FILES);
    place(rig, "../../far/away");
    rig.run([], { cwd });
    git(rig, "init");
    commitAll(rig);
    const clone = cloneOf(rig);
    place(clone, undefined);
    expect(clone.json([], { cwd }).codes).toContain("output-leftover");
  });

  test("--out-dir beats it, and leaves its outputs alone", () => {
    const rig = new Rig(FILES);
    place(rig, "..");
    rig.run([], { cwd });
    const { diagnostics, files } = rig.json(["--out-dir", "preview"], { cwd });
    expect(diagnostics).toEqual([]);
    expect(files.written.filter((path) => !path.startsWith("preview/"))).toEqual([]);
    expect(rig.json(["--check", "--strict"], { cwd }).status).toBe(0);
  });
});
