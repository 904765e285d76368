import { rmSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { openLocalStore } from "../../cache/local-store.ts";
import { scratchFolder } from "../../cache/testing/scratch.ts";
import { answering, StorageServer } from "../../cache/testing/storage-server.ts";
import { FetchedSources } from "./fetched-sources.ts";
import { runGit } from "./git/run.ts";
import { GitHost, writeFiles } from "./testing/git-host.ts";

const A = "github:o/r/skills/a@main";
const B = "https://github.com/o/r/tree/main/skills/b";
const newStore = () => openLocalStore({ dir: scratchFolder(), maxBytes: 2 ** 30 });

let host, first, rootDir, local;

beforeEach(() => {
  host = new GitHost(scratchFolder());
  for (const [name, value] of Object.entries(host.env)) vi.stubEnv(name, value);
  first = host.commit("o/r", {
    "skills/a/SKILL.md": "a1\n",
    "skills/a/run.sh": { script: "true" },
    "skills/b/SKILL.md": "b1\n",
  });
  rootDir = scratchFolder();
  vi.stubEnv("TMPDIR", scratchFolder());
  local = newStore();
});
afterEach(() => vi.unstubAllEnvs());

async function build(requests, { stores = { local }, ...options } = {}) {
  const sources = new FetchedSources({ rootDir, configName: "skillkiln.yaml", stores: async () => stores, ...options });
  await sources.prepare(requests);
  const results = requests.map((request) => sources.lookup(request));
  const bodies = results.map(
    ({ path, problem }) => problem?.code ?? sources.file(`${path}/SKILL.md`)?.bytes.toString().trim(),
  );
  const { text: lockText, ...lock } = sources.lockfile(requests);
  return { sources, ...results[0], bodies, lockText, ...lock };
}

describe("fetching", () => {
  test("skills of one repository and ref share a fetch, and bring their support files", async () => {
    const progress = [];
    const { sources, path, bodies } = await build([A, B], { onProgress: (line) => progress.push(line) });
    expect([bodies, host.takeConnections(), progress]).toEqual([["a1", "b1"], 1, ["Fetching github.com/o/r at main"]]);
    expect(path).toBe(`git:github.com/o/r@${first.slice(0, 12)}/skills/a`);
    expect(sources.entries(path).map(({ name }) => name)).toEqual(["SKILL.md", "run.sh"]);
    expect(sources.file(`${path}/run.sh`).executable).toBe(true);
  });

  test("every kind of ref", async () => {
    host.git("o/r", ["tag", "--annotate", "--message=Release", "2024"]);
    host.git("o/r", ["branch", "feature/skills"]);
    host.git("o/r", ["branch", "1234567"]);
    host.commit("o/r", { "skills/a/SKILL.md": "a2" });
    const refs = ["2024", "1234567", "feature/skills", first, first.slice(0, 7)];
    const old = refs.flatMap((ref) => [`github:o/r/skills/a@${ref}`, `https://github.com/o/r/tree/${ref}/skills/a`]);
    old.push(`https://github.com/o/r/tree/feature/skills/skills/a@${first}`);
    const latest = [
      "github:o/r/skills/a",
      "git@git.example:o/r.git/skills/a",
      "git+ssh://git@git.example/o/r.git#main:skills/a",
    ];
    const { bodies, lockText } = await build([...old, ...latest]);
    expect(bodies).toEqual([...old.map(() => "a1"), "a2", "a2", "a2"]);
    expect((await build([...old, ...latest], { lockText, stores: {} })).bodies).toEqual(bodies);
  });

  test("a moved path names its likely new place", async () => {
    host.commit("o/r", {
      "skills/a": null,
      ".tool/skills/a/SKILL.md": "copy",
      "docs/a/notes.md": "",
      "team/skills/a/SKILL.md": "a",
    });
    const { problem, bodies } = await build([A, B]);
    expect([bodies, problem.help]).toEqual([["missing-source", "b1"], expect.stringContaining('"team/skills/a"')]);
  });

  test("a misspelt ref gets a hint, and a missing repository git's reason", async () => {
    expect((await build(["github:o/r/skills/a@mian"])).problem).toMatchObject({
      code: "unknown-ref",
      help: 'Did you mean "main"?',
    });
    const { problem } = await build(["github:o/gone/x"]);
    expect(problem.message).toMatch(/^Could not fetch github.com\/o\/gone: the repository does not appear/);
  });

  test("an import takes what its config names, and nothing else", async () => {
    host.commit("o/r", {
      "teams/web/skillfold.yaml": "imports: [../base.yaml]\nskills: { atomic: { a: ../../skills/a, bad: ../../../x } }",
      "teams/base.yaml":
        "imports: [web]\nskills: { roles: { r: ./roles } }\nteam: { flow: [{ inner: { flow: inner.yaml } }] }",
      "teams/inner.yaml": "name: inner",
      "teams/roles/x.yaml": "",
      "unrelated/link": { link: "/" },
    });
    const { sources, path } = await build(["import github:o/r/teams/web"]);
    const names = (folder) => sources.entries(path.replace("/teams/web", folder)).map(({ name }) => name);
    expect(["", "/skills", "/teams"].map(names)).toEqual([
      ["skills", "teams"],
      ["a"],
      ["base.yaml", "inner.yaml", "roles", "web"],
    ]);
  });

  test("the project's own git settings apply, and a hook's environment does not", async () => {
    host.commit("the/project", {});
    host.git("the/project", ["config", `url.${host.pathOf("o/r")}.insteadOf`, "https://github.com/private/r.git"]);
    vi.stubEnv("GIT_OBJECT_DIRECTORY", join(rootDir, "objects"));
    expect((await build(["github:private/r/skills/a"], { rootDir: host.pathOf("the/project") })).bodies).toEqual([
      "a1",
    ]);
  });
});

describe("a git server", () => {
  async function serve(intercept) {
    const server = await new StorageServer().start();
    onTestFinished(() => server.stop());
    server.intercept = intercept;
    vi.stubEnv("GIT_ALLOW_PROTOCOL", "http");
    vi.stubEnv("no_proxy", "127.0.0.1");
    return server;
  }

  test.each(["//", "//secret@", "//me:secret@"])(
    "that wants a password is an error, not a prompt or a leak (%s)",
    async (user) => {
      host.serveFrom((await serve(answering(401))).url.replace("//", user));
      const { problem } = await build([A]);
      expect(problem.message).toMatch(/prompts disabled|Authentication failed/);
      expect(JSON.stringify(problem)).not.toContain("secret");
    },
  );

  test("that is silent is given up on", async () => {
    const { url } = await serve(() => true);
    await expect(runGit(["ls-remote", url], { silenceMs: 300 })).rejects.toThrow("no answer for 0.3 s");
  });

  test("other than GitHub never sees GITHUB_TOKEN, even when it stands in for it", async () => {
    const seen = [];
    const server = await serve(
      (request, response) => (seen.push(request.headers.authorization), answering(403)(request, response)),
    );
    host.serveFrom(server.url);
    vi.stubEnv("GITHUB_TOKEN", "secret");
    await build([A]);
    expect(seen).toEqual([undefined, undefined]);
  });
});

describe("untrusted content", () => {
  test("links are followed within the repository, and reported when they lead nowhere", async () => {
    host.commit("o/r", {
      alias: { link: "skills/a" },
      "skills/a/shared": { link: "../b" },
      "skills/a/gone": { link: "nowhere" },
      "skills/a/loop": { link: "." },
      "skills/a/self": { link: "self" },
      "skills/a/big.png": "version https://git-lfs.github.com/spec/v1\n",
    });
    const { sources, path, findings } = await build(["github:o/r/alias"]);
    expect(sources.file(`${path}/shared/SKILL.md`).bytes.toString()).toBe("b1\n");
    expect(sources.entries(path).map(({ name }) => name)).toEqual(["SKILL.md", "run.sh", "shared"]);
    expect(findings.map(({ code, at }) => `${code} ${at.file.slice(path.length)}`)).toEqual([
      "unfetched-file /big.png",
      "broken-link /gone",
      "broken-link /loop",
      "broken-link /self",
    ]);
  });

  test.each(["../../../private", "/private"])("a link to %s is refused", async (link) => {
    host.commit("o/r", { "skills/a/notes.md": { link } });
    expect((await build([A, B])).bodies).toEqual(["source-escape", "b1"]);
  });

  const tree = (entries) => host.git("o/r", ["mktree"], entries.map((entry) => `${entry}\n`).join(""));
  const publish = (root) =>
    host.git("o/r", ["branch", "crafted", host.git("o/r", ["commit-tree", "-m", "Crafted", root])]);

  test.each(["..", ".", ".GIT", "a\\b"])("a folder named %j is refused", async (name) => {
    publish(tree([`040000 tree ${host.git("o/r", ["rev-parse", "HEAD:skills/a"])}\t${name}`]));
    expect((await build(["github:o/r@crafted"])).bodies).toEqual(["source-escape"]);
  });

  test.each([
    [10_001, "x", "10000 files"],
    [101, "x".repeat(2 ** 20), "100 MiB"],
  ])("%i files are too much", async (count, content, limit) => {
    const blob = host.git("o/r", ["hash-object", "-w", "--stdin"], content);
    publish(tree(Array.from({ length: count }, (_, index) => `100644 blob ${blob}\t${index}`)));
    expect((await build(["github:o/r@crafted"])).problem.message).toContain(limit);
  });
});

describe("the lockfile", () => {
  let lockText, second;
  beforeEach(async () => {
    ({ lockText } = await build([B, A]));
    second = host.commit("o/r", { "skills/a/SKILL.md": "a2\n", "skills/a/run.sh": null, "skills/b/SKILL.md": "b2\n" });
    host.takeConnections();
  });

  test("keeps a pin when its source is written another way", async () => {
    const page = "https://github.com/o/r/tree/main/skills/a/";
    const respelt = await build([page, B], { lockText });
    expect([respelt.bodies, respelt.moved, host.takeConnections()]).toEqual([["a1", "b1"], [], 0]);
    expect(respelt.lockText).toBe(lockText.replace(A, page));
    expect((await build([page], { lockText, frozen: true })).bodies).toEqual(["lock-drift"]);
    const [moved] = (await build([page], { lockText, update: true })).moved;
    expect([moved.from, moved.to, moved.files.length]).toEqual([first, second, 2]);

    host.git("o/r", ["branch", "other"]);
    const others = ["github:o/r/skills/a@other", "https://git.example/o/r.git/skills/a@main"];
    expect((await build(others, { lockText })).bodies).toEqual(["a2", "a2"]);
  });

  test("is sorted and versioned", () => {
    const { version, sources } = JSON.parse(lockText);
    expect([version, Object.keys(sources)]).toEqual([1, [A, B]]);
    expect(sources[A]).toEqual({
      commit: first,
      path: "skills/a",
      digest: expect.stringMatching(/^sha256:/),
      configs: ["skillkiln.yaml"],
    });
  });

  test("holds the pins: with no request when warm, and one when cold", async () => {
    const saved = `\uFEFF${lockText.replaceAll("\n", "\r\n").replaceAll("  ", "\t")}`;
    expect(await build([A, B], { lockText: saved, offline: true, frozen: true })).toMatchObject({
      bodies: ["a1", "b1"],
      findings: [],
    });
    expect(await build([A, B], { lockText: saved })).toMatchObject({ changed: false, moved: [] });
    expect(host.takeConnections()).toBe(0);
    expect((await build([A, B], { lockText, stores: {} })).bodies).toEqual(["a1", "b1"]);
    expect(host.takeConnections()).toBe(1);
  });

  test("the remote fills the local store, but not offline", async () => {
    const stores = { local: newStore(), remote: local };
    expect((await build([A], { lockText, stores, offline: true })).bodies).toEqual(["offline"]);
    expect((await build([A, B], { lockText, stores })).bodies).toEqual(["a1", "b1"]);
    expect((await build([B], { lockText, stores: { local: stores.local } })).bodies).toEqual(["b1"]);
    expect(host.takeConnections()).toBe(0);
  });

  test.each([true, false])(
    "an update moves only the named pin, and tells what changed (cached: %s)",
    async (isCached) => {
      const { bodies, moved } = await build([A, B], { lockText, update: [A], stores: isCached ? { local } : {} });
      expect(bodies).toEqual(["a2", "b1"]);
      const files = [
        { path: "skills/a/SKILL.md", change: "changed", diff: ["@@ -1,1 +1,1 @@", "-a1", "+a2"] },
        { path: "skills/a/run.sh", change: "removed", diff: expect.arrayContaining(["-true"]) },
      ];
      expect(moved).toEqual([{ request: A, from: first, to: second, files }]);
    },
  );

  test("frozen refuses a new source and an unused pin, and fetches nothing", async () => {
    const result = await build([A, "github:o/r/skills/b"], { lockText, frozen: true });
    expect(result).toMatchObject({
      bodies: ["a1", "lock-drift"],
      changed: false,
      findings: [{ code: "lock-drift", at: { path: ["sources", B] } }],
    });
    expect(host.takeConnections()).toBe(0);
  });

  test("configs in one folder keep each other's pins", async () => {
    const other = await build([A], { lockText, configName: "other.yaml" });
    expect(Object.keys(JSON.parse(other.lockText).sources)).toEqual([A, B]);
    const emptied = await build([], { lockText: other.lockText });
    expect(JSON.parse(emptied.lockText).sources).toEqual({
      [A]: expect.objectContaining({ commit: first, configs: ["other.yaml"] }),
    });
    expect((await build([], { lockText: emptied.lockText, update: true })).lockText).toBeUndefined();
    writeFiles(rootDir, { "other.yaml": "" });
    expect((await build([], { lockText: emptied.lockText, update: true })).changed).toBe(false);
  });

  test.each([
    ["digest", (sources) => (sources[A].digest = sources[B].digest)],
    ["commit", (sources) => (sources[A].commit = second)],
    ["path and digest", (sources) => (sources[A] = sources[B])],
  ])("an edited %s is caught, although the cache is warm", async (_, edit) => {
    const lock = JSON.parse(lockText);
    edit(lock.sources);
    expect((await build([A, B], { lockText: JSON.stringify(lock) })).bodies).toEqual(["lock-mismatch", "b1"]);
  });

  test("a pinned commit that is gone is an error, not a new pin", async () => {
    rmSync(host.pathOf("o/r"), { recursive: true });
    host.commit("o/r", { "skills/a/SKILL.md": "rewritten" });
    expect(await build([A, B], { lockText, stores: {} })).toMatchObject({
      bodies: ["missing-commit", "missing-commit"],
      changed: false,
    });
    expect((await build([A], { lockText, stores: {}, update: true })).bodies).toEqual(["rewritten"]);
  });

  test.each([
    ["merge conflict", (text) => text.replace('  "sources"', '<<<<<<< ours\n  "sources"'), { line: 3 }],
    ["format version 2", (text) => text.replace('"version": 1', '"version": 2'), { path: ["version"] }],
    ["cannot be parsed", (text) => text.slice(0, 30), { line: 3 }],
    ["cannot be parsed", () => "[".repeat(100_000), { line: 1 }],
    ['no valid "version"', () => "", { path: ["version"] }],
    ['no valid "commit"', (text) => text.replace(first, "--upload-pack=program"), { path: ["sources", A, "commit"] }],
    ["duplicate", (text) => text.replace(B, A), { line: 12 }],
  ])("damage is located and nothing is pinned anew: %s", async (what, damage, at) => {
    const result = await build([A], { lockText: damage(lockText), update: true });
    const finding = {
      code: "invalid-lockfile",
      message: expect.stringContaining(what),
      at: { file: "skillkiln.lock", ...at },
    };
    expect(result).toMatchObject({ bodies: ["invalid-lockfile"], changed: false, findings: [finding] });
    expect(host.takeConnections()).toBe(0);
  });
});
