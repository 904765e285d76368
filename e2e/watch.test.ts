import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { REPOSITORY, Rig, SMALL_TEAM, skill } from "./testing/rig.ts";
import { eventually, PLUGIN, WATCHERS } from "./testing/vite.ts";

const CODING = "skills/coding/SKILL.md";
const ENGINEER = "build/engineer/SKILL.md";
// Longer than the watcher's quiet time, after which nothing is left that could find a change but an event.
const settled = () => pause(250);
const textOf = (rig, file) => (rig.exists(file) ? rig.read(file) : "");

describe.each(Object.keys(WATCHERS))("%s", (host) => {
  async function watching(files = {}, poll = false) {
    const rig = new Rig({ ...SMALL_TEAM, ...files });
    const printed = await WATCHERS[host](rig, poll);
    const reaches = async (text, file = ENGINEER) => {
      await eventually(() => textOf(rig, file)).toContain(text);
      await settled();
    };
    const seesEdits = async (source = CODING) => {
      const text = `Edit ${Math.random()}.`;
      rig.append(source, `\n${text}\n`);
      await reaches(text);
    };
    await settled();
    return { rig, printed, reaches, seesEdits };
  }

  test("survives every way of saving a file", async () => {
    const { rig, reaches, seesEdits } = await watching();
    rig.write({ "skills/coding/.SKILL.md.tmp": skill("coding", "Renamed over.\n") });
    fs.renameSync(rig.path("skills/coding/.SKILL.md.tmp"), rig.path(CODING));
    await reaches("Renamed over.");

    fs.renameSync(rig.path(CODING), rig.path(`${CODING}~`));
    rig.write({ [CODING]: skill("coding", "Moved aside.\n") });
    rig.remove(`${CODING}~`);
    await reaches("Moved aside.");

    for (const delay of [1, 5, 20, 40]) {
      fs.truncateSync(rig.path(CODING));
      await pause(delay);
      rig.write({ [CODING]: skill("coding", `Truncated for ${delay}.\n`) });
      await reaches(`Truncated for ${delay}.`);
    }
    for (const digit of "123456789") {
      rig.write({ [CODING]: skill("coding", `Same size ${digit}.\n`) });
      await pause(2);
    }
    await reaches("Same size 9.");
    await seesEdits();
    expect(rig.json(["--check", "--no-cache"]).codes).toEqual([]);
  });

  test("survives a folder that is deleted, moved or swapped", async () => {
    const { rig, printed, reaches, seesEdits } = await watching();
    const good = rig.read(ENGINEER);
    rig.remove("skills/coding");
    await eventually(printed).toContain("error[");
    expect(rig.read(ENGINEER)).toBe(good);
    rig.write({ [CODING]: skill("coding", "Restored.\n") });
    await reaches("Restored.");
    await seesEdits();

    rig.remove("skills");
    rig.write(SMALL_TEAM);
    await reaches("How to do coding.");
    await seesEdits();

    fs.cpSync(rig.path("skills"), rig.path("next"), { recursive: true });
    rig.append("next/coding/SKILL.md", "\nSwapped in.\n");
    await settled();
    fs.renameSync(rig.path("skills"), rig.path("old"));
    fs.renameSync(rig.path("next"), rig.path("skills"));
    await reaches("Swapped in.");
    await seesEdits();
  });

  test("survives a branch switch", async () => {
    const { rig, reaches, seesEdits } = await watching({ ".gitignore": "build\n*.d.ts\nnode_modules\n" });
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], {
        cwd: rig.root,
        stdio: "pipe",
      });
    const commit = () => [git("add", "-A"), git("commit", "--no-gpg-sign", "-m", "Save")];
    git("init", "-b", "first");
    commit();
    git("switch", "-c", "second");
    rig.remove("skills/coding");
    rig.write({ "other/coding/SKILL.md": skill("coding", "On the second branch.\n") });
    rig.replace("skillkiln.yaml", "./skills/coding", "./other/coding");
    rig.replace("skillkiln.yaml", "reviewer:", "critic:");
    commit();
    await reaches("On the second branch.");

    git("switch", "first");
    await reaches("How to do coding.");
    expect([rig.exists("build/reviewer"), rig.exists("build/critic")]).toEqual([true, false]);
    git("switch", "second");
    await reaches("On the second branch.");
    await seesEdits("other/coding/SKILL.md");
  });

  test("follows the graph to imports, sub-flows, the override, support files and outside folders", async () => {
    const { rig, reaches, seesEdits } = await watching();
    rig.replace("skillkiln.yaml", "skills:", "imports: [../shared/deep/base.yaml]\nskills:");
    rig.replace("skillkiln.yaml", "[common, coding]", "[common, coding, far]");
    await settled();
    rig.write({
      "../shared/deep/base.yaml": "name: base\nskills:\n  atomic: { far: ./far }\n",
      "../shared/deep/far/SKILL.md": skill("far"),
    });
    await reaches("How to do far.");
    await seesEdits("../shared/deep/far/SKILL.md");

    rig.write({ "skills/coding/references/new/style.md": "First." });
    await reaches("First.", "build/engineer/coding/references/new/style.md");
    rig.append("skills/coding/references/new/style.md", "Second.");
    await reaches("Second.", "build/engineer/coding/references/new/style.md");
    rig.remove("skills/coding/references");
    await eventually(() => rig.exists("build/engineer/coding")).toBe(false);

    const override = "skills:\n  composed:\n    engineer: { compose: [coding], description: Mine alone. }\n";
    rig.write({ "skillkiln.local.yaml": override });
    await reaches("Mine alone.");
    rig.remove("skillkiln.local.yaml");
    await reaches("Builds.");

    rig.write({ "flows/sub.yaml": "name: sub\nskills: { atomic: {} }\nteam:\n  flow:\n    - engineer: {}\n" });
    rig.append("skillkiln.yaml", "team:\n  flow:\n    - inner: { flow: flows/sub.yaml }\n");
    await reaches("engineer", "build/team-orchestrator/SKILL.md");
    rig.append("flows/sub.yaml", "    - ship: { gate: Ring the bell }\n");
    await reaches("Ring the bell", "build/team-orchestrator/SKILL.md");
  });

  test("sees a role file come and go", async () => {
    const role = (name) =>
      `name: ${name}\ndisplay_name: A\ndescription: Speaks.\ntriggers: [x]\nrules: Be brief.\nconvergence_criteria: [Done]\n`;
    const config = SMALL_TEAM["skillkiln.yaml"].replace("  composed:", "  roles: { panel: ./panel }\n  composed:");
    const { rig, reaches } = await watching({ "skillkiln.yaml": config, "panel/design.yaml": role("design") });
    rig.write({ "panel/risk.yaml": role("risk") });
    await reaches("Be brief.", "build/risk/SKILL.md");
    rig.remove("panel/design.yaml");
    await eventually(() => rig.exists("build/design")).toBe(false);
  });

  test("follows a link to where the file is, also when the link moves", async () => {
    const { rig, reaches, seesEdits } = await watching();
    for (const place of ["one", "two"]) {
      rig.write({ [`../${place}/SKILL.md`]: skill("coding", `In ${place}.\n`) });
      fs.rmSync(rig.path("skills/coding"), { recursive: true });
      rig.link("skills/coding", rig.path(`../${place}`));
      await reaches(`In ${place}.`);
      await seesEdits(`../${place}/SKILL.md`);
    }
  });

  test("sees the target of a broken link appear, go and come back", async () => {
    const { rig, reaches } = await watching({ "docs/.keep": "", "skills/coding/other.md": "Other." });
    const copy = "build/engineer/coding/notes.md";
    rig.link("skills/coding/notes.md", "../../docs/notes.md");
    await settled();
    await settled();
    for (const text of ["First.", "Second."]) {
      rig.write({ "docs/notes.md": text });
      await reaches(text, copy);
      rig.remove("docs/notes.md");
      await eventually(() => rig.exists(copy)).toBe(false);
      await settled();
    }
  });

  test("when polling, finds changes that send no event", async () => {
    const { rig, seesEdits } = await watching({}, true);
    // A write through a hard link is told only to the link's own folder.
    fs.mkdirSync(rig.path("../elsewhere"));
    fs.linkSync(rig.path(CODING), rig.path("../elsewhere/link.md"));
    await settled();
    await seesEdits("../elsewhere/link.md");
    await seesEdits("../elsewhere/link.md");
  });

  test("restores outputs that are deleted, without a save", async () => {
    const { rig, reaches, seesEdits } = await watching();
    await seesEdits();
    const built = rig.tree("build");
    for (const path of [ENGINEER, "build/engineer", "build/.skillkiln", "build", ENGINEER]) {
      rig.remove(path);
      await eventually(() => rig.exists(path)).toBe(true);
      await reaches("How to do coding.");
      expect(rig.tree("build")).toEqual(built);
    }
  });

  test("follows its config to another of the usual names", async () => {
    const { rig, printed, reaches, seesEdits } = await watching();
    for (const [from, to] of [
      ["skillkiln.yaml", "skillkiln.yml"],
      ["skillkiln.yml", "skillfold.yaml"],
    ]) {
      fs.renameSync(rig.path(from), rig.path(to));
      await settled();
      await seesEdits();
      rig.replace(to, "description: Builds.", `description: Builds. From ${to}.`);
      await reaches(`From ${to}.`);
    }
    expect(printed()).not.toContain("missing-file");
    expect(rig.json(["--check", "--no-cache"]).codes).toEqual([]);

    rig.remove("skillfold.yaml");
    await eventually(printed).toContain("missing-file");
    await settled();
    rig.write({ "skillkiln.yml": SMALL_TEAM["skillkiln.yaml"].replace("Builds.", "Is back.") });
    await reaches("Is back.");
  });

  test("starts on a broken config, and keeps a hand-edited output until it is moved", async () => {
    const { rig, printed, reaches } = await watching({ "skillkiln.yaml": "name: [" });
    expect(printed()).toContain("skillkiln.yaml:1");
    rig.write(SMALL_TEAM);
    await reaches("How to do coding.");

    rig.append(ENGINEER, "By hand.\n");
    rig.append(CODING, "\nLater.\n");
    await eventually(printed).toContain("edited-output");
    expect(rig.read(ENGINEER)).toContain("By hand.");
    await settled();
    rig.remove(ENGINEER);
    await reaches("Later.");
  });
});

test.each(["new", "built"])(
  "in a %s project, a save runs only the nodes it affects, once, and our own writes lead to nothing",
  async (state) => {
    const rig = new Rig(SMALL_TEAM);
    if (state === "built") rig.json();
    const { child, output, done } = rig.start(["watch", "--json"]);
    const builds = () =>
      output.stdout
        .split("\n")
        .slice(0, -1)
        .map((line) => JSON.parse(line));
    await eventually(builds).toHaveLength(1);
    rig.append(CODING, "\nMore.\n");
    await eventually(builds).toHaveLength(2);
    await settled();
    child.kill("SIGINT");
    expect((await done).status).toBe(0);
    expect(builds().slice(1)).toMatchObject([
      { changed: [CODING], files: { written: [ENGINEER] }, nodes: { computed: 3 } },
    ]);
    expect(rig.json().nodes.computed).toBe(0);
  },
);

test("a question that takes in a change does not hide it from the watcher", async () => {
  const { openTeam } = await import(join(REPOSITORY, "dist/index.js"));
  const rig = new Rig(SMALL_TEAM);
  const team = openTeam({ config: rig.root, cache: false });
  const watcher = await team.watch({ onBuild() {}, onError: expect.unreachable });
  onTestFinished(() => watcher.close());
  await team.validate();
  rig.append(CODING, "\nAsked about first.\n");
  // Holds the event back until the file is old enough for its stamp to be trusted.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60);
  await team.validate();
  await eventually(() => rig.read(ENGINEER)).toContain("Asked about first.");
});

test("memory stays flat over 5,000 edits under Vite", () => {
  const rig = new Rig(SMALL_TEAM);
  const script = join(REPOSITORY, "e2e/bench/vite-memory.mjs");
  const args = ["--expose-gc", script, PLUGIN, rig.root, CODING, "engineer", rig.cacheDir];
  const { stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8", timeout: 280_000 });
  expect(stderr).toBe("");
  const { edits, retainedBytes } = JSON.parse(stdout);
  expect(edits).toBe(5000);
  // Keeping any one copy of each edit would add 16 MB.
  expect(retainedBytes.at(-1) - retainedBytes[0]).toBeLessThan(2e6);
}, 300_000);
