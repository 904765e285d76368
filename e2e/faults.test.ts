import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { build, cacheStats } from "../engine/index.ts";
import { randomFrom } from "../engine/support/testing/random.ts";
import { CLI, cleanEnvironment, Rig, SMALL_TEAM, skill } from "./testing/rig.ts";

const INJECT = `--require "${join(import.meta.dirname, "testing/inject-fault.cjs")}"`;
const USERS_FILES = { "AGENTS.md": "# By hand\n", ".claude/agents/mine.md": "Mine.\n", "build/notes.txt": "Mine.\n" };

/** Each version renames an agent, and changes a skill and its support files. */
function version(number) {
  return {
    ...SMALL_TEAM,
    "skillkiln.yaml": `${SMALL_TEAM["skillkiln.yaml"].replace("reviewer:", `reviewer-${number}:`)}targets: [skill, claude-code, codex]\nteam: { flow: [engineer: {}, reviewer-${number}: {}] }\n`,
    "skills/common/SKILL.md": skill("common", `Version ${number}.\n`),
    "skills/common/docs/a.md": `Support ${number}\n`,
  };
}

async function cleanTree(files) {
  const rig = new Rig(files);
  expect((await build({ cwd: rig.root, cache: false })).ok).toBe(true);
  return rig.tree();
}

test.for([
  ["first", 70],
  ["later", 130],
  ["failing", 40, { REFUSED_RENAME: "/.codex/agents/engineer.toml" }],
])("a %s build that is killed at any point is repaired by the next", { timeout: 600_000 }, async (row) => {
  const [which, kills, refusal] = row;
  const env = { NODE_OPTIONS: INJECT, ...refusal };
  const expected = {
    2: await cleanTree({ ...USERS_FILES, ...version(2) }),
    3: await cleanTree({ ...USERS_FILES, ...version(3) }),
  };
  const before = which === "first" ? USERS_FILES : await cleanTree({ ...USERS_FILES, ...version(1) });
  const prepared = () => new Rig({ ...before, ...version(2) });
  const calls = Number(/calls: (\d+)/.exec(prepared().run([], { env }).stderr)[1]);
  const random = randomFrom(kills);

  const killAndRepair = async (point, next) => {
    const rig = prepared();
    const killed = await rig.start([], { env: { ...env, FAULT_AT: String(point) } }).done;
    expect(killed.signal, `call ${point}`).toBe("SIGKILL");
    // The sources may move on before the next build, so that what was half written matches no plan.
    rig.write(version(next));
    const { diagnostics } = await build({ cwd: rig.root, cache: { dir: rig.cacheDir, remote: false } });
    expect({ diagnostics, tree: rig.tree() }, `call ${point}, then version ${next}`).toEqual({
      diagnostics: [],
      tree: expected[next],
    });
  };
  const offset = random.below(calls);
  for (let kill = 0; kill < kills; kill += 2) {
    await Promise.all(
      [kill, kill + 1].map((each) =>
        killAndRepair(1 + (Math.floor(offset + (each * calls) / kills) % calls), 2 + random.below(2)),
      ),
    );
  }
});

test("eight builds at once, beside a watcher and a prune, leave one clean result", async () => {
  const rig = new Rig({ ...USERS_FILES, ...version(1) });
  const watcher = rig.start(["watch"]);
  await vi.waitFor(() => expect(watcher.output.stdout).toContain("Watching"), 30_000);
  for (const number of [2, 3]) {
    rig.write(version(number));
    const runs = [...Array.from({ length: 8 }, () => rig.start()), rig.start(["cache", "prune"])];
    const ends = await Promise.all(runs.map(({ done }) => done));
    expect(ends.map(({ status, stderr }) => [status, stderr])).toEqual(runs.map(() => [0, ""]));
  }
  watcher.child.kill("SIGINT");
  expect((await watcher.done).status).toBe(0);
  expect(rig.tree()).toEqual(await cleanTree({ ...USERS_FILES, ...version(3) }));
});

test.for(["skills/common/SKILL.md", "skills/common/docs/a.md"])(
  "%s edited during a build is never missed",
  async (file) => {
    const edited = { ...version(2), [file]: `${version(2)[file]}Edited during the build.\n` };
    const expected = await cleanTree(edited);
    for (const point of [1, 4, 9, 20]) {
      const rig = new Rig(version(1));
      rig.run();
      rig.write(version(2));
      const env = { NODE_OPTIONS: INJECT, FAULT: "edit", FAULT_AT: String(point), FAULT_FILE: rig.path(file) };
      expect([rig.run([], { env }).status, rig.run().status]).toEqual([0, 0]);
      expect(rig.tree()).toEqual(expected);
    }
  },
);

test.each([
  ["is refused once", () => {}, "Edited."],
  ["cannot be done", (temporary) => fs.rmSync(temporary), undefined],
])("when one of many renames %s, all files are replaced or none", async (_, interfere, edit) => {
  const agents = Array.from({ length: 40 }, (_, index) => `    a${index}: { compose: [s], description: D. }\n`);
  const files = (text) => ({
    "skillkiln.yaml": `name: many\nskills:\n  atomic: { s: ./s }\n  composed:\n${agents.join("")}`,
    "s/SKILL.md": skill("s", `${text}\n`),
  });
  const rig = new Rig(files("First."));
  await build({ cwd: rig.root, cache: false });
  rig.write(files("Edited."));
  const before = rig.tree();
  const rename = vi.spyOn(fs.promises, "rename").mockImplementationOnce(async (temporary) => {
    interfere(temporary);
    throw Object.assign(new Error("held"), { code: "EBUSY" });
  });
  const { ok } = await build({ cwd: rig.root, cache: false });
  expect(rename).toHaveBeenCalledTimes(40);
  rename.mockRestore();
  expect({ ok, tree: rig.tree() }).toEqual({ ok: Boolean(edit), tree: edit ? await cleanTree(files(edit)) : before });
});

const inShell = (rig, script, wrapper = []) => {
  const [command, ...args] = [...wrapper, "sh", "-c", script];
  const env = cleanEnvironment({ SKILLKILN_CACHE_DIR: rig.cacheDir, NODE: process.execPath, CLI });
  return spawnSync(command, args, { cwd: rig.root, encoding: "utf8", env });
};
const OWN_MOUNTS = ["unshare", "--map-root-user", "--mount"];
const canMount =
  spawnSync(OWN_MOUNTS[0], [...OWN_MOUNTS.slice(1), "mount", "-t", "tmpfs", "none", "/tmp"]).status === 0;

test("a write that is cut short changes nothing", () => {
  const rig = new Rig(version(1));
  rig.run();
  rig.write({ ...version(2), "skills/review/SKILL.md": skill("review", "A long line of text.\n".repeat(20_000)) });
  const before = rig.tree();
  const { status, stderr } = inShell(rig, 'ulimit -f 100; "$NODE" "$CLI"');
  expect({ status, stderr }).toEqual({
    status: 1,
    stderr: expect.stringMatching(/^error\[output-unwritable\].*file too large/),
  });
  expect(rig.tree()).toEqual(before);
});

test.runIf(canMount)("a full disk changes nothing", () => {
  const rig = new Rig({ ...SMALL_TEAM, "build/.keep": "", "long.md": "A long line of text.\n".repeat(20_000) });
  const listing = "find build -type f -exec cksum {} + | sort; find build | sort";
  const script = `mount -t tmpfs -o size=256k none build && "$NODE" "$CLI" >/dev/null && (${listing}) > before
    cat long.md >> skills/common/SKILL.md; "$NODE" "$CLI"; status=$?; (${listing}) > after; exit $status`;
  expect(inShell(rig, script, OWN_MOUNTS)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("no space left on device"),
  });
  expect(rig.read("after")).toBe(rig.read("before"));
});

test.runIf(canMount)("a read-only output folder is an error, and a read-only cache is not", () => {
  const rig = new Rig(version(1));
  rig.run();
  rig.write(version(2));
  const before = rig.tree();
  const readOnly = (folder) =>
    inShell(rig, `mount -o bind,ro "${folder}" "${folder}" && "$NODE" "$CLI" --strict`, OWN_MOUNTS);
  expect(readOnly(".claude")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^error\[output-unwritable\].*read-only/),
  });
  expect(rig.tree()).toEqual(before);
  expect(readOnly(rig.cacheDir)).toMatchObject({ status: 0, stderr: expect.stringContaining("cache-unavailable") });
  expect(rig.json(["--check"]).status).toBe(0);
});

test.runIf(canMount)("a rename that fails undoes the renames and removals before it", () => {
  const rig = new Rig({ ...USERS_FILES, ...version(1) });
  rig.run();
  rig.write({ ...version(2), "../host.md": rig.read("AGENTS.md") });
  rig.replace("skillkiln.yaml", "name: team", "name: crew");
  const before = rig.tree();
  expect(inShell(rig, 'mount --bind ../host.md AGENTS.md && "$NODE" "$CLI"', OWN_MOUNTS)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^error\[output-unwritable\]: AGENTS\.md .*busy/),
  });
  expect(rig.tree()).toEqual(before);
  expect(rig.json().codes).toEqual([]);
});

test("without a temporary folder --check works, and a build says what is wrong", () => {
  const rig = new Rig(SMALL_TEAM);
  rig.run();
  rig.link("../dangling", "gone/tmp");
  const options = { env: { TMPDIR: rig.path("../dangling") } };
  expect(rig.json(["--check", "--no-cache"], options).status).toBe(0);
  expect(rig.json(["--no-cache"], options).diagnostics).toMatchObject([{ help: expect.stringContaining("TMPDIR") }]);
});

test("a cache folder that cannot exist costs nothing but time", () => {
  const rig = new Rig({ ...SMALL_TEAM, "../cache": "a file" });
  expect(rig.json(["--strict"])).toMatchObject({ status: 0, files: { unchanged: 0 } });
  expect(rig.json(["--strict"])).toMatchObject({ status: 0, files: { unchanged: 2 } });
});

test("a closed pipe ends the output, not the build", async () => {
  const rig = new Rig(SMALL_TEAM);
  const { child, done } = rig.start();
  child.stdout.destroy();
  expect(await done).toMatchObject({ status: 0, stderr: "" });
  expect(rig.exists("build/reviewer/SKILL.md")).toBe(true);
});

test("the cache stays within its bound over two thousand edits", async () => {
  const rig = new Rig(SMALL_TEAM);
  const maxBytes = 200_000;
  const size = () =>
    Object.keys(rig.tree(rig.cacheDir)).reduce(
      (sum, path) => sum + (path.endsWith("/") ? 0 : fs.statSync(join(rig.cacheDir, path)).size),
      0,
    );
  for (let edit = 0; edit < 2000; edit++) {
    rig.write({ "skills/common/SKILL.md": skill("common", `Edit ${edit}.\n`) });
    await build({ cwd: rig.root, cache: { dir: rig.cacheDir, maxBytes, remote: false } });
    if (edit % 100 === 99) expect(size()).toBeLessThanOrEqual(maxBytes);
  }
});

test("damaged bytecode is replaced, and a folder for it that others can write to is not used", () => {
  const rig = new Rig({ ...SMALL_TEAM, "../tmp/.keep": "" });
  const run = () => (
    fs.rmSync(rig.path("build"), { recursive: true, force: true }), rig.run([], { env: { TMPDIR: rig.path("../tmp") } })
  );
  const clean = run();
  const folder = `../tmp/skillkiln-code-${process.getuid()}`;
  const damage = () =>
    rig.write(Object.fromEntries(Object.keys(rig.tree(folder)).map((name) => [`${folder}/${name}`, "damaged"])));
  const sizes = () => new Set(Object.values(rig.tree(folder)).map(({ length }) => length));
  damage();
  expect(run()).toEqual(clean);
  expect(sizes().size).toBeGreaterThan(1);
  damage();
  fs.chmodSync(rig.path(folder), 0o777);
  expect(run()).toEqual(clean);
  expect(sizes().size).toBe(1);
});

test("the cache stays within its bound over many checkouts that compute nothing", async () => {
  const cache = { dir: new Rig().cacheDir, maxBytes: 200_000, remote: false };
  for (let checkout = 0; checkout < 100; checkout++) await build({ cwd: new Rig(SMALL_TEAM).root, cache });
  expect((await cacheStats(cache)).bytes).toBeLessThanOrEqual(cache.maxBytes);
});
