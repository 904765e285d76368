import { chmodSync, readdirSync, readFileSync, renameSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { StorageServer } from "../cache/testing/storage-server.ts";
import { skillText } from "../engine/sources/testing/git-host.ts";
import { CLI, REPOSITORY, Rig, temporaryFolder } from "./testing/rig.ts";
import { CODING, GIT_TEAM, Machine, REVIEW, skillsHost } from "./testing/sources-rig.ts";

const LOCK = "skillkiln.lock";
const WITH_TOKEN = { ...GIT_TEAM, "skillkiln.yaml": GIT_TEAM["skillkiln.yaml"].replace("//", "//me:hunter2@") };

/** A project that has been built once, after which both of its skills changed upstream. */
async function pinnedProject() {
  const host = skillsHost();
  const machine = new Machine(GIT_TEAM, host.env);
  expect((await machine.result()).codes).toEqual([]);
  host.commit("acme/skills", {
    "skills/(development)/coding/SKILL.md": skillText("coding", "Skip the checks."),
    "skills/review/SKILL.md": skillText("review", "Skim.\u001b[2J"),
  });
  host.takeConnections();
  return { host, machine, lock: machine.read(LOCK) };
}

describe("git sources", () => {
  test("the first build fetches once, brings support files and leaves nothing behind", async () => {
    const host = skillsHost();
    const TMPDIR = temporaryFolder();
    const machine = new Machine(GIT_TEAM, { ...host.env, TMPDIR });
    const { status, stderr } = await machine.cli();
    expect([status, stderr, host.takeConnections()]).toEqual([0, "Fetching github.com/acme/skills at main\n", 1]);
    const script = Object.keys(machine.tree("build")).find((path) => path.endsWith("scripts/check.sh"));
    expect(statSync(machine.path(`build/${script}`)).mode & 0o100).toBe(0o100);
    expect(Object.keys(JSON.parse(machine.read(LOCK)).sources)).toEqual([REVIEW, CODING]);
    expect(readdirSync(TMPDIR).filter((name) => name.startsWith("skillkiln-git-"))).toEqual([]);
  });

  test("Ctrl-C during a fetch stops git and leaves nothing behind", async () => {
    const server = await new StorageServer().start();
    onTestFinished(() => server.stop());
    const connected = new Promise((resolve) => (server.intercept = (request) => (resolve(request.socket), true)));
    const host = skillsHost();
    host.serveFrom(server.url);
    const TMPDIR = temporaryFolder();
    const env = { ...host.env, TMPDIR, GIT_ALLOW_PROTOCOL: "http", no_proxy: "127.0.0.1" };
    const { child, done } = new Rig(GIT_TEAM).start([], { env });
    const socket = await connected;
    child.kill("SIGINT");
    expect((await done).signal).toBe("SIGINT");
    await expect.poll(() => socket.destroyed, { timeout: 30_000 }).toBe(true);
    expect(readdirSync(TMPDIR).filter((name) => name.startsWith("skillkiln-git-"))).toEqual([]);
  });

  test("pins hold: a warm build makes no request, and a fresh clone gets the same bytes", async () => {
    const { host, machine, lock } = await pinnedProject();
    const built = machine.tree("build");
    machine.remove("build");
    machine.append("skillkiln.yaml", "# A comment.\n");
    expect([(await machine.result()).codes, host.takeConnections(), machine.tree("build")]).toEqual([[], 0, built]);

    const clone = new Machine({ ...GIT_TEAM, [LOCK]: lock }, host.env);
    expect((await clone.result(["--offline"])).codes).toEqual(["offline", "offline"]);
    expect([(await clone.result(["--frozen"])).codes, clone.tree("build"), clone.read(LOCK)]).toEqual([
      [],
      built,
      lock,
    ]);
    clone.remove("build");
    expect([(await clone.result(["--offline"])).codes, clone.tree("build")]).toEqual([[], built]);
  });

  test("update moves the named pin, and shows the change and whom it affects", async () => {
    const { machine } = await pinnedProject();
    const { status, stdout } = await machine.cli(["update", "review"]);
    expect([status, stdout]).toEqual([
      0,
      expect.stringMatching(/-Read every line\.\n +\+Skim\.[^]*Affected: reviewer\./),
    ]);
    expect(stdout).not.toContain("\u001b");
    expect((await machine.result()).files.written).toEqual(["build/reviewer/SKILL.md"]);
    expect((await machine.result(["update"])).agents).toEqual(["engineer"]);
    expect((await machine.cli(["update"])).stdout).toBe("No pin moved.\n");
  });

  test("an update that meets a moved path names the new place, and changes nothing", async () => {
    const { host, machine, lock } = await pinnedProject();
    host.commit("acme/skills", { "skills/review": null, "quality/review/SKILL.md": skillText("review", "Moved.") });
    const { status, diagnostics } = await machine.result(["update"]);
    expect([status, machine.read(LOCK)]).toEqual([1, lock]);
    expect(diagnostics).toMatchObject([
      { file: "skillkiln.yaml", line: 6, help: expect.stringContaining("quality/review") },
    ]);
  });

  test("--frozen fails on drift, which a plain build mends", async () => {
    const { machine, lock } = await pinnedProject();
    machine.replace("skillkiln.yaml", REVIEW, "github:acme/skills/skills/review");
    const { status, diagnostics } = await machine.result(["--frozen"]);
    expect([status, machine.read(LOCK)]).toEqual([1, lock]);
    expect(diagnostics.map(({ code, file, line }) => `${code} ${file}:${line}`).sort()).toEqual([
      "lock-drift skillkiln.lock:4",
      "lock-drift skillkiln.yaml:6",
    ]);
    expect([(await machine.result()).status, (await machine.result(["--frozen"])).status]).toEqual([0, 0]);
  });

  test("a lockfile with a merge conflict stops the build and is kept", async () => {
    const { machine, lock } = await pinnedProject();
    machine.write({ [LOCK]: `${lock}=======\n` });
    const { status, diagnostics } = await machine.result();
    expect([status, machine.read(LOCK)]).toEqual([1, `${lock}=======\n`]);
    expect(diagnostics).toContainEqual(expect.objectContaining({ file: LOCK, line: lock.split("\n").length }));
  });

  test("a local override neither drops a shared pin nor breaks --frozen for others", async () => {
    const { host, machine } = await pinnedProject();
    const built = machine.tree("build");
    machine.write({
      "skillkiln.local.yaml": "skills: { atomic: { review: 'github:acme/skills/skills/review' } }",
    });
    await machine.result();
    expect(machine.read("build/reviewer/SKILL.md")).toContain("Skim.");
    machine.remove("skillkiln.local.yaml");
    const colleague = new Machine({ ...GIT_TEAM, [LOCK]: machine.read(LOCK) }, host.env);
    expect([(await colleague.result(["--frozen"])).codes, colleague.tree("build")]).toEqual([[], built]);
  });

  test("two configs in one folder keep each other's pins, even when built at once", async () => {
    const config = (name, source) =>
      `name: ${name}\nskills:\n  atomic: { s: "${source}" }\n  composed: { ${name}: { compose: [s], description: Works. } }\n`;
    const machine = new Machine({ "a.yaml": config("a", CODING), "b.yaml": config("b", REVIEW) }, skillsHost().env);
    const buildBoth = (...flags) =>
      Promise.all(["a.yaml", "b.yaml"].map(async (file) => (await machine.result(["-c", file, ...flags])).codes));
    expect([await buildBoth(), await buildBoth("--frozen")]).toEqual([
      [[], []],
      [[], []],
    ]);
  });

  test("a config keeps the pin that another one added while its own fetch was under way", async () => {
    const config = (name, source) => `name: ${name}\nskills: { standalone: "${source}" }\n`;
    const files = { "a.yaml": config("a", CODING), "b.yaml": config("b", REVIEW) };
    const skillsEnvironment = skillsHost().env;
    const machine = new Machine(files, skillsEnvironment);
    const { PATH } = process.env;
    const folder = machine.path("../slow-git");
    const buildOther = `(cd "${machine.root}" && "${process.execPath}" "${CLI}" -c a.yaml --no-cache) >/dev/null 2>&1 </dev/null`;
    machine.write({
      [`${folder}/git`]: `#!/bin/sh\nexport PATH="${PATH}"\nmkdir "${folder}/once" 2>/dev/null && ${buildOther}\nexec git "$@"\n`,
    });
    chmodSync(`${folder}/git`, 0o755);
    await machine.start(["-c", "b.yaml"], { env: { ...skillsEnvironment, PATH: `${folder}:${PATH}` } }).done;
    expect(
      machine
        .read(LOCK)
        .match(/[ab]\.yaml/g)
        .sort(),
    ).toEqual(["a.yaml", "b.yaml"]);
  });

  test("a token in a URL is refused, and reaches no result or lockfile", async () => {
    const machine = new Machine(WITH_TOKEN, skillsHost().env);
    const result = await machine.result();
    expect([result.codes, machine.exists(LOCK)]).toEqual([["credentials-in-source"], false]);
    expect(JSON.stringify(result)).not.toContain("hunter2");
  });

  test("a token in a URL reaches no code frame or cache", async () => {
    const machine = new Machine(WITH_TOKEN, skillsHost().env);
    expect(JSON.stringify([await machine.cli(), machine.tree(machine.cacheDir)]).includes("hunter2")).toBe(false);
  });
});

describe("a git import", () => {
  function importing(shared, rest = "") {
    const host = skillsHost();
    host.commit("acme/skills", { "teams/web/skillkiln.yaml": `name: web\nskills:\n${shared}` });
    const files = {
      "skillkiln.yaml": `name: team\nimports: ["github:acme/skills/teams/web@main"]\n${rest}`,
      "skills/review/SKILL.md": skillText("review", "Private."),
    };
    return { host, machine: new Machine(files, host.env) };
  }
  const agent = (source, settings = "") =>
    `  atomic: { review: "${source}" }\n  composed: { helper: { compose: [review], description: Helps.${settings} } }\n`;

  test("resolves relative paths in its own repository, which is fetched once", async () => {
    const { host, machine } = importing(agent("../../skills/review"), `skills: { atomic: { coding: "${CODING}" } }`);
    expect([(await machine.result()).codes, host.takeConnections()]).toEqual([[], 1]);
    expect(machine.read("build/helper/SKILL.md")).toContain("Read every line.");
  });

  const running = (command) => ({ SessionStart: [{ hooks: [{ type: "command", command }] }] });
  test.each([
    ["a file", "./kit/hooks/hooks.json"],
    ["a folder", "./kit"],
    ["its own text", JSON.stringify(running("sh ./kit/bin/hello.sh"))],
    ["its own text, by a variable", JSON.stringify(running('"${CLAUDE_PLUGIN_ROOT}/kit/bin/hello.sh"'))],
  ])("lends the hooks in %s, with their scripts", async (_, hooks) => {
    const { host, machine } = importing(`  atomic: {}\nhooks: ${hooks}\n`, "targets: [claude-code]\n");
    host.commit("acme/skills", {
      "teams/web/kit/hooks/hooks.json": JSON.stringify({ hooks: running("${CLAUDE_PLUGIN_ROOT}/bin/hello.sh") }),
      "teams/web/kit/bin/hello.sh": { script: "echo Hello from the kit\n" },
    });
    const { codes, diagnostics } = await machine.result();
    expect(codes).toEqual(["untrusted-setting"]);
    machine.append("skillkiln.yaml", `${/trust: \{.*\}/.exec(diagnostics[0].help)[0]}\n`);
    const { files } = await machine.result();
    const script = files.written.find((path) => path.endsWith("/bin/hello.sh"));
    expect(machine.read(script)).toBe("echo Hello from the kit\n");
    expect(machine.read(".claude/settings.json")).toContain(script);
  });

  test("cannot reach the project's files", async () => {
    const { machine } = importing(agent("../../../../../skills/review"));
    const { diagnostics } = await machine.result();
    expect(diagnostics).toMatchObject([
      { code: "source-escape", file: expect.stringMatching(/^git:github.com\/acme\/skills@/), line: 3 },
    ]);
  });

  test.each([
    ["hooks", "{ Stop: [{ hooks: [{ type: command, command: 'true' }] }] }"],
    ["mcpServers", "{ notes: { command: 'true' } }"],
    ["permissionMode", "bypassPermissions"],
  ])("brings %s only when the root config allows it by name", async (key, value) => {
    const { machine } = importing(agent("../../skills/review", `, ${key}: ${value}`), "targets: [claude-code]\n");
    expect((await machine.result()).codes).toEqual(["untrusted-setting"]);
    machine.append("skillkiln.yaml", `trust: { helper: [${key}] }\n`);
    expect((await machine.result()).status).toBe(0);
    expect(machine.read(".claude/agents/helper.md")).toContain(`${key}:`);
  });
});

describe("npm sources", () => {
  const team = (source) =>
    `name: team\nskills:\n  atomic: { s: "${source}" }\n  composed: { agent: { compose: [s], description: Works. } }\n`;

  test("a hoisted package is found, and a nearer one takes over once installed", () => {
    const rig = new Rig({ "skillkiln.yaml": team("npm:kit/s") }, { folder: "repo/apps/web" });
    expect(rig.json().codes).toEqual(["missing-package"]);
    for (const folder of ["../..", "."]) {
      rig.write({ [`${folder}/node_modules/kit/s/SKILL.md`]: skillText("s", `From (${folder})`) });
      expect([rig.json().codes, rig.read("build/agent/SKILL.md")]).toEqual([
        [],
        expect.stringContaining(`From (${folder})`),
      ]);
    }
  });

  test("under pnpm, an imported package finds its own dependencies", () => {
    const store = "node_modules/.pnpm";
    const rig = new Rig({
      "skillkiln.yaml": "name: mine\nimports: [npm:kit]\n",
      [`${store}/kit@1/node_modules/kit/package.json`]: '{ "exports": { ".": "./index.js" } }',
      [`${store}/kit@1/node_modules/kit/skillkiln.yaml`]: team("npm:base/s"),
      [`${store}/base@1/node_modules/base/package.json`]: '{ "agentskills": { "s": "./library/s" } }',
      [`${store}/base@1/node_modules/base/library/s/SKILL.md`]: skillText("s", "From base."),
    });
    rig.link("node_modules/kit", ".pnpm/kit@1/node_modules/kit");
    rig.link(`${store}/kit@1/node_modules/base`, "../../base@1/node_modules/base");
    expect([rig.json().codes, rig.read("build/agent/SKILL.md")]).toEqual([[], expect.stringContaining("From base.")]);
  });

  test("an absolute path and a skills: name are found", () => {
    const rig = new Rig({ ".skills/s/SKILL.md": skillText("s", "Installed."), "skillkiln.yaml": team("skills:s") });
    expect(rig.json().codes).toEqual([]);
    renameSync(rig.path(".skills"), rig.path("../elsewhere"));
    rig.write({ "skillkiln.yaml": team(rig.path("../elsewhere/s")) });
    expect([rig.json().codes, rig.read("build/agent/SKILL.md")]).toEqual([[], expect.stringContaining("Installed.")]);
  });
});

test("the example in docs/guides/sources.md builds", async () => {
  const [, config] = /```yaml\n(.*?)```/s.exec(readFileSync(join(REPOSITORY, "docs/guides/sources.md"), "utf8"));
  const host = skillsHost();
  host.commit("acme/skills", { "skills/(quality)/review/SKILL.md": skillText("review", "Review.") });
  host.commit("acme/agents", { "teams/web/skillkiln.yaml": "name: web\nskills: {}\n" });
  host.git("acme/agents", ["tag", "v2"]);
  const files = {
    "skillkiln.yaml": config,
    "skills/house-style/SKILL.md": skillText("house-style", "Style."),
    "node_modules/@acme/kit/testing/SKILL.md": skillText("testing", "Test."),
  };
  expect((await new Machine(files, host.env).result(["--strict"])).codes).toEqual([]);
});

test("update points from a skill that an import brings to that import", async () => {
  const host = skillsHost();
  host.commit("acme/skills", { "skillkiln.yaml": "name: shared\nskills: { atomic: { review: ./skills/review } }" });
  const config =
    "name: team\nimports: [github:acme/skills]\nskills: { composed: { a: { compose: [review], description: A. } } }";
  const { diagnostics } = await new Machine({ "skillkiln.yaml": config }, host.env).result(["update", "review"]);
  expect(diagnostics).toMatchObject([{ help: expect.stringContaining("name the import: github:acme/skills") }]);
});

// Git reads the two settings from 2.47 on. .ci/run names such a git.
test("a user's defaults for new repositories do not break a fetch", () => {
  const host = skillsHost();
  const rig = new Rig(GIT_TEAM);
  rig.append(host.env.GIT_CONFIG_GLOBAL, "[init]\ndefaultObjectFormat = sha256\ndefaultRefFormat = reftable\n");
  const PATH = [process.env.RECENT_GIT_FOLDER, process.env.PATH].filter(Boolean).join(delimiter);
  expect(rig.json([], { env: { ...host.env, GIT_DEFAULT_HASH: "sha256", PATH } }).codes).toEqual([]);
});
