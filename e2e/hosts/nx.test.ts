// examples/monorepo with real Nx and the packed package. Each test starts from the same commit.
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { afterAll, beforeAll, beforeEach, describe, expect, inject, onTestFinished, test, vi } from "vitest";
import { parse } from "yaml";
import { generateKeys } from "../../cache/remote/signing.ts";
import { answering, StorageServer } from "../../cache/testing/storage-server.ts";
import { builtInTargets } from "../../engine/targets/index.ts";
import teamSchema from "../../plugin-nx/schemas/team.json" with { type: "json" };
import { examplesIn, NxWorkspace } from "../testing/nx-workspace.ts";
import { REPOSITORY, skill } from "../testing/rig.ts";

const base = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "skillkiln-nx-")));
const workspace = new NxWorkspace(base);
const WRITER = ".claude/agents/docs-writer.md";
const PLAIN_WRITING = "libs/skills/plain-writing/SKILL.md";
let start;
const tarball = inject("tarball");

const teamOf = (name, source, agent = `${name}-agent`) =>
  `name: ${name}\ntargets: [claude-code]\nskills:\n  atomic: { own: "${source}" }\n  composed:\n    ${agent}: { compose: [own], description: Works. }\n`;

async function startServer() {
  const server = await new StorageServer().start();
  onTestFinished(() => server.stop());
  return server;
}

/** Nx takes an upload that is answered with 201 for a failure. */
async function startNxServer() {
  const server = await startServer();
  server.intercept = (request, response, body) =>
    request.method === "PUT" && server.objects.set(request.url, body) && answering(200)(request, response, body);
  return server;
}

beforeAll(async () => {
  fs.cpSync(join(REPOSITORY, "examples/monorepo"), workspace.root, { recursive: true });
  workspace.install("nx-24", tarball);
  await workspace.run("build handbook");
  start = workspace.commit();
});
beforeEach(() => {
  workspace.git("reset", "--quiet", "--hard", start);
  workspace.git("clean", "--quiet", "-dx", "--force", "--exclude=node_modules", "--exclude=.nx");
});
afterAll(() => fs.rmSync(base, { recursive: true, force: true, maxRetries: 3 }));

describe("the project graph", () => {
  test("has an edge from each team to the library, and a name for every team", async () => {
    workspace.write({
      "apps/shop/project.json": '{ "name": "storefront" }',
      "apps/shop/skillkiln.yaml": teamOf("shop", "../../libs/skills/testing"),
      "teams/handbook/skillkiln.yaml": teamOf("handbook", "../../libs/skills/testing"),
      "one/skillfold.yaml": teamOf("twin", "../libs/skills/testing"),
      "two/Skillkiln.YAML": teamOf("twin", "../libs/skills/testing"),
      "spaced/skillkiln.yaml": teamOf('"My: Team"', "../libs/skills/testing", "agent"),
    });
    workspace.editJson("nx.json", { plugins: [{ plugin: "skillkiln/nx", options: { checkTargetName: "verify" } }] });
    const { nodes, dependencies } = await workspace.graph();
    const teams = ["My-Team", "api", "docs", "one", "storefront", "teams-handbook", "two", "web"];
    expect(Object.keys(nodes).sort()).toEqual([...teams, "handbook", "skills"].sort());
    for (const team of teams) {
      expect(dependencies[team].map(({ target }) => target)).toEqual(["skills"]);
      expect(Object.keys(nodes[team].data.targets).sort()).toEqual(["bundle", "compile", "verify", "watch"]);
    }
  });

  test("survives a broken config, whose own task fails with our diagnostics", async () => {
    workspace.write({ "teams/broken/skillkiln.yaml": "name: manual\nskills: [unclosed\n" });
    workspace.append("libs/skills/testing/SKILL.md", "\nCover empty input.\n");
    const { ok, output } = await workspace.nx("run-many -t compile");
    expect(ok).toBe(false);
    expect(output).toMatch(/error\[.*\n +at teams\/broken\/skillkiln.yaml:\d+:\d+/);
    expect(output).toContain("manual:compile");
    expect(workspace.read(".claude/agents/web-engineer.md")).toContain("Cover empty input.");
    expect(workspace.read(".claude/agents/api-engineer.md")).toContain("Cover empty input.");
  });

  test("refuses a misspelt or mistyped option, and two targets of one name", async () => {
    const options = { outdir: "{workspaceRoot}", checkTargetName: "compile", targets: 5 };
    workspace.editJson("nx.json", { plugins: [{ plugin: "skillkiln/nx", options }] });
    const { ok, output } = await workspace.nx("run docs:compile");
    expect(ok).toBe(false);
    expect(output).toContain('`outdir` is not an option. Did you mean "outDir"? The `targets` option is 5, but');
    expect(output).toContain('Two targets are named "compile".');
    expect(output).not.toMatch(/^\s+at /m);
  });

  test("a wrong option of one project fails its task alone, and is not blamed on its config", async () => {
    const project = (name, options) => JSON.stringify({ name, targets: { compile: { options } } });
    workspace.write({
      "teams/api/project.json": project("api", { outDir: 5 }),
      "teams/web/project.json": project("web", { targets: ["codx"] }),
    });
    const { output } = await workspace.nx("run-many -t compile --output-style=static");
    expect(output).toContain("The `outDir` option is 5, but takes: string.");
    expect(output).toContain('In the `targets` option: "codx" is not a target.');
    expect(output).toContain("0 written, 0 removed");
    expect(output).not.toMatch(/^\s+at /m);
  });

  test("never fetches, and a task does", async () => {
    workspace.host.commit("acme/skills", {
      "own/SKILL.md": skill("own", "From afar.\n"),
      "skillkiln.yaml": "name: kit\nskills:\n  atomic: { own: ./own }\n",
    });
    const config =
      "name: far\nimports: [github:acme/skills]\nskills:\n  composed:\n    far: { compose: [own], description: Works. }\n";
    workspace.write({ "teams/far/skillkiln.yaml": config });
    workspace.host.takeConnections();
    const { nodes } = await workspace.graph();
    expect(workspace.host.takeConnections()).toBe(0);
    expect(nodes.far.data.targets.compile.inputs).toEqual(["{workspaceRoot}/**/*"]);
    expect((await workspace.nx("run far:bundle")).output).toContain("skillkiln.lock");
    await workspace.run("run far:compile");
    expect(workspace.read("teams/far/build/far/SKILL.md")).toContain("From afar.");
    expect((await workspace.graph()).nodes.far.data.targets.compile.inputs).toContain(
      "{workspaceRoot}/teams/far/skillkiln.lock",
    );
  });
});

describe("affected", () => {
  test("a skill's edit compiles exactly the teams that use it, and then the app", async () => {
    workspace.append("libs/skills/accessibility/SKILL.md", "- Support zoom.\n");
    expect(await workspace.selected("compile")).toEqual(["web:compile"]);
    await workspace.run("affected -t compile --base=HEAD");
    const changed = workspace.git("diff", "--name-only", ".claude/agents");
    expect(changed).toBe(".claude/agents/web-engineer.md\n.claude/agents/web-reviewer.md\n");
    workspace.git("checkout", ".claude");
    await workspace.run("affected -t build --base=HEAD");
    expect(workspace.read("dist/handbook/index.md")).toContain("Support zoom.");
  });

  test("an import's edit selects its importers", async () => {
    workspace.append("libs/skills/engineering.yaml", "# A comment.\n");
    expect(await workspace.selected("compile")).toEqual(["api:compile", "web:compile"]);
  });

  test("unrelated edits select nothing", async () => {
    workspace.write({
      "README.md": "Other.",
      "teams/web/notes.md": "Notes.",
      ".claude/agents/mine.md": "Mine.",
      "libs/skills/unused/SKILL.md": skill("unused"),
    });
    expect(await workspace.selected("compile check bundle")).toEqual([]);
  });

  test("links, odd names and deleted support files are inputs", async () => {
    workspace.write({
      "vendor/real/SKILL.md": skill("own"),
      "teams/linked/own": { link: "../../vendor/real" },
      "teams/linked/skillkiln.yaml": teamOf("linked", "./own"),
      "libs/(odd) [name]/SKILL.md": skill("own"),
      "teams/(odd)/skillkiln.yaml": teamOf("odd", "../../libs/(odd) [name]"),
      "libs/skills/plain-writing/references/terms.md": "Terms.",
    });
    workspace.commit();
    workspace.append("vendor/real/SKILL.md", "More.\n");
    workspace.append("libs/(odd) [name]/SKILL.md", "More.\n");
    workspace.write({ "libs/skills/plain-writing/references": null });
    expect(await workspace.selected("compile")).toEqual(["docs:compile", "linked:compile", "odd:compile"]);
    const output = await workspace.run("run-many -t compile bundle -p odd --output-style=static");
    expect(output.match(/add `outDir: \.\.\/\.\.` to the config/g)).toHaveLength(1);
    expect(workspace.read("teams/(odd)/.claude/agents/odd-agent.md")).toContain("More.");
  });

  test.each(["notes/guide.md", "notes"])(
    "%s, which a skill links to, selects its team when it goes or comes",
    async (linked) => {
      workspace.write({ "notes/guide.md": "Guide.\n" });
      workspace.append(PLAIN_WRITING, `See [this](../../../${linked}).\n`);
      for (const [from, to] of [
        ["notes", "manual"],
        ["manual", "notes"],
      ]) {
        workspace.commit();
        workspace.git("mv", from, to);
        expect(await workspace.selected("check bundle")).toEqual(["docs:bundle", "docs:check"]);
      }
    },
  );

  test("a change to a generated file or a record alone selects check, which fails after having passed", async () => {
    await workspace.run("run-many -t check");
    workspace.append(WRITER, "By hand.\n");
    const record = workspace
      .list(".claude/.skillkiln")
      .find((name) => workspace.read(`.claude/.skillkiln/${name}`).includes("api-engineer"));
    workspace.write({ [`.claude/.skillkiln/${record}`]: null });
    expect(await workspace.selected("compile check")).toEqual(["api:check", "docs:check"]);
    const { ok, output } = await workspace.nx("affected -t check --base=HEAD");
    expect(ok).toBe(false);
    expect(output).toContain("error[output-changed]");
    expect(output).toContain("error[output-missing]");
    expect(output).toContain("-By hand.");
  });
});

describe("files in place", () => {
  test("hand-written ones survive every kind of run, and a removed agent leaves nothing", async () => {
    const config = workspace.read("teams/docs/skillkiln.yaml");
    const mine = ".claude/agents/mine.md";
    workspace.write({ [mine]: "First." });
    await workspace.run("run-many -t compile bundle -p docs");
    workspace.append("teams/docs/skillkiln.yaml", "    extra: { compose: [plain-writing], description: Extra. }\n");
    await workspace.run("run-many -t compile bundle -p docs --batch=false");
    expect(workspace.list("dist/skillkiln/docs/.claude/agents")).toEqual(["docs-writer.md", "extra.md"]);
    const agents = () => workspace.list(".claude/agents").filter((name) => !/^(web|api)-/.test(name));
    expect(agents()).toEqual(["docs-writer.md", "extra.md", "mine.md"]);

    workspace.write({
      [mine]: "Second.",
      ".claude/later.md": "Later.",
      "teams/docs/skillkiln.yaml": config,
    });
    expect(await workspace.run("run-many -t compile bundle -p docs")).toMatch(/1 out of 2 tasks/);
    await workspace.run("run docs:check");
    expect(workspace.list("dist/skillkiln/docs/.claude/agents")).toEqual(["docs-writer.md"]);
    expect(agents()).toEqual(["docs-writer.md", "mine.md"]);
    expect([workspace.read(mine), workspace.read(".claude/later.md")]).toEqual(["Second.", "Later."]);
  });

  test("--check and --outDir are never ignored", async () => {
    const before = workspace.read(WRITER);
    workspace.append(PLAIN_WRITING, "More.\n");
    expect((await workspace.nx("run docs:compile --check")).ok).toBe(false);
    expect(workspace.read(WRITER)).toBe(before);
    const { ok, output } = await workspace.nx("run docs:bundle --outDir=elsewhere");
    expect([ok, output]).toEqual([false, expect.stringContaining("always writes to dist/skillkiln/docs")]);
  });

  test("an edited output stops compile until --force", async () => {
    workspace.append(WRITER, "By hand.\n");
    expect((await workspace.nx("run docs:compile")).ok).toBe(false);
    expect((await workspace.nx("run docs:check")).output).toContain("run `nx run docs:compile --force`");
    expect(workspace.read(WRITER)).toContain("By hand.");
    await workspace.run("run docs:compile --force");
    expect(workspace.read(WRITER)).not.toContain("By hand.");
  });

  test("a workspace's defaults cannot put them under Nx's cache", async () => {
    const greedy = { cache: true, outputs: ["{projectRoot}/.claude"] };
    workspace.editJson("nx.json", { targetDefaults: { compile: greedy, check: greedy, bundle: greedy } });
    const { ok, output } = await workspace.nx("run-many -t compile check bundle -p docs");
    expect(ok).toBe(false);
    expect(output).toContain('docs:compile has "cache": true');
    expect(output).toContain('docs:check has "cache": true');
    expect(output).toContain("docs:bundle must have one output");
    await workspace.run("g skillkiln:init");
    await workspace.run("run-many -t compile check bundle -p docs");
  });

  test("teams share the workspace's .claude through outDir, and a project can keep its own", async () => {
    workspace.write({ "nx.json": examplesIn("reference/nx.md", "json")[0], ".claude": null });
    for (const config of ["web", "api", "docs"].map((team) => `teams/${team}/skillkiln.yaml`))
      workspace.write({ [config]: workspace.read(config).replace(/outDir.*\n/, "") });
    const targets = { agents: { options: { outDir: "{projectRoot}/out" } } };
    workspace.write({
      "teams/api/project.json": JSON.stringify({ name: "api", targets }),
      ".claude/agents/mine.md": "Mine.",
    });
    workspace.write({ "libs/kit/skillkiln.yaml": teamOf("kit", "../skills/testing").replace(/targets.*\n/, "") });
    const [, repair] = /Run `nx (.*?)`/.exec((await workspace.nx("run docs:check")).output);
    expect(repair).toBe("run docs:agents");
    await workspace.run("run-many -t agents");
    await workspace.run("run-many -t check");
    expect([workspace.list("kit-agent"), workspace.list("libs/kit/build/kit-agent")]).toEqual([[], ["SKILL.md"]]);
    expect(workspace.list(".claude/agents")).toEqual(
      expect.arrayContaining(["docs-writer.md", "mine.md", "web-engineer.md"]),
    );
    expect(workspace.list(".claude/agents")).not.toContain("api-engineer.md");
    expect(workspace.list("teams/api/out/.claude/agents")).toContain("api-engineer.md");
  });

  test("a batch skips a team whose dependency failed", async () => {
    workspace.write({
      "teams/web/project.json": '{ "name": "web", "targets": { "compile": { "dependsOn": ["docs:compile"] } } }',
    });
    workspace.write({ [PLAIN_WRITING]: null });
    workspace.append("libs/skills/testing/SKILL.md", "\nCover empty input.\n");
    expect((await workspace.nx("run-many -t compile")).ok).toBe(false);
    expect(workspace.read(".claude/agents/api-engineer.md")).toContain("Cover empty input.");
    expect(workspace.read(".claude/agents/web-engineer.md")).not.toContain("Cover empty input.");
  });

  test("watch compiles after a save, and ends with Nx", async () => {
    const running = workspace.nx("run docs:watch");
    onTestFinished(() => void running.child.kill());
    let output = "";
    running.child.stdout.on("data", (chunk) => (output += chunk));
    await vi.waitFor(() => expect(output).toContain("Watching for changes"), 60_000);
    workspace.append(PLAIN_WRITING, "- Watched.\n");
    await vi.waitFor(() => expect(workspace.read(WRITER)).toContain("Watched."), 60_000);
    running.child.kill("SIGINT");
    await running;
  });
});

describe("caches", () => {
  test("bundle misses after changes that Nx's file hashes cannot see", async () => {
    workspace.write({
      "../outside/SKILL.md": skill("own"),
      "teams/outside/own": { link: "../../../outside" },
      "teams/outside/skillkiln.yaml": teamOf("outside", "./own"),
      "teams/ignored/.gitignore": "own\n",
      "teams/ignored/own/SKILL.md": skill("own"),
      "teams/ignored/skillkiln.yaml": teamOf("ignored", "./own"),
      "libs/skills/plain-writing/run.sh": "true\n",
    });
    await workspace.run("run-many -t bundle");
    workspace.append("../outside/SKILL.md", "Outside.\n");
    workspace.append("teams/ignored/own/SKILL.md", "Ignored.\n");
    workspace.write({ "teams/api/skillkiln.local.yaml": "targets: [skill]\n" });
    fs.chmodSync(workspace.path("libs/skills/plain-writing/run.sh"), 0o755);
    expect(await workspace.run("run-many -t bundle")).toMatch(/1 out of 5 tasks/);
    expect(workspace.read("dist/skillkiln/outside/.claude/agents/outside-agent.md")).toContain("Outside.");
    expect(workspace.read("dist/skillkiln/ignored/.claude/agents/ignored-agent.md")).toContain("Ignored.");
    expect(workspace.list("dist/skillkiln/api")).toContain("api-engineer");
    const script = workspace.path("dist/skillkiln/docs/.claude/support/docs/plain-writing/run.sh");
    expect(fs.statSync(script).mode & 0o100).not.toBe(0);
  });

  test("bundle follows the files that only it copies", async () => {
    workspace.write({
      "notes/guide.md": "Version 1.\n",
      "notes/other.md": "",
      "teams/docs/hooks/guard.sh": '#!/bin/sh\n. "$(dirname "$0")/lib.sh"\n',
      "teams/docs/hooks/lib.sh": "# Version 1.\n",
      "teams/docs/hooks/spare.sh": "",
    });
    workspace.append(PLAIN_WRITING, "See [the guide](../../../notes/guide.md).\n");
    workspace.append(
      "teams/docs/skillkiln.yaml",
      "hooks: { Stop: [{ hooks: [{ type: command, command: ./hooks/guard.sh }] }] }\n",
    );
    await workspace.run("run docs:bundle");
    workspace.commit();
    workspace.append("notes/other.md", "More.\n");
    expect(await workspace.selected("compile bundle")).toEqual([]);
    expect(await workspace.run("run docs:bundle")).toMatch(/1 out of 1 tasks/);
    const support = "dist/skillkiln/docs/.claude/support/docs";
    for (const [source, copy] of [
      ["notes/guide.md", "_files/notes/guide.md"],
      ["teams/docs/hooks/lib.sh", "scripts/project/hooks/lib.sh"],
    ]) {
      workspace.append(source, "# Version 2.\n");
      expect(await workspace.selected("bundle")).toEqual(["docs:bundle"]);
      await workspace.run("run docs:bundle");
      expect(workspace.read(`${support}/${copy}`)).toContain("Version 2.");
      workspace.commit();
    }
    workspace.write({ "teams/docs/hooks/spare.sh": null });
    expect(await workspace.selected("compile bundle")).toEqual(["docs:bundle"]);
  });

  test("nothing that is kept out of git reaches the bundle or Nx's caches", async () => {
    const server = await startNxServer();
    const env = { NX_SELF_HOSTED_REMOTE_CACHE_SERVER: server.url };
    const override = "teams/docs/skillkiln.local.yaml";
    workspace.append(".gitignore", "\n*.local.*\n");
    workspace.append("teams/docs/skillkiln.yaml", "rules: ./rules\nmcpServers: { ours: { command: npx } }\n");
    workspace.write({
      "teams/docs/rules/style.md": "Be brief.\n",
      "teams/docs/rules/hunter2.local.md": "Mind hunter2.\n",
      // The name gives a warning, which would quote the line below it.
      [override]: "name: other\nmcpServers: { mine: { command: npx, env: { KEY: hunter2 } } }\n",
    });
    const output = await workspace.run("run docs:bundle", env);
    expect(output).toContain("personal servers, hooks and permissions are left out");
    expect(output).toContain("sources that git ignores are left out");
    expect(Object.keys(JSON.parse(workspace.read("dist/skillkiln/docs/.mcp.json")).mcpServers)).toEqual(["ours"]);
    const uploads = [...server.objects.values()].map((archive) => gunzipSync(archive).toString());
    expect(uploads).toEqual([expect.stringContaining("Be brief.")]);
    expect(uploads[0]).not.toContain("hunter2");

    workspace.write({
      "teams/docs/rules/hunter2.local.md": null,
      [override]: "vars: { key: hunter2 }\n",
      "teams/docs/rules/style.md": "Use {{skillkiln.key}}.\n",
    });
    expect(await workspace.nx("run docs:bundle", env)).toMatchObject({
      ok: false,
      output: expect.stringContaining("error[private-value]"),
    });
    expect(server.objects.size).toBe(1);
    expect((await workspace.shell("grep -rl hunter2 .nx/cache dist || true")).stdout).toBe("");
  });

  test.each([".nx/cache", "store"])("prune leaves a bundle, and its copy in %s", async (folder) => {
    const env = {
      NX_CACHE_DIRECTORY: workspace.path(folder),
      NX_WORKSPACE_DATA_DIRECTORY: workspace.path(`${folder}-data`),
    };
    await workspace.run("run docs:bundle", env);
    expect((await workspace.shell("node_modules/.bin/skillkiln prune")).stdout).toBe("Pruned 0 files.\n");
    workspace.write({ dist: null });
    expect(await workspace.run("run docs:bundle", env)).toMatch(/1 out of 1 tasks/);
    expect(workspace.read(`dist/skillkiln/docs/${WRITER}`)).toBe(workspace.read(WRITER));
  });

  test("bundle is right under a daemon that has not heard of a change, and shares its keys with runs that have none", async () => {
    const daemon = { NX_DAEMON: "true" };
    onTestFinished(() => workspace.nx("daemon --stop"));
    workspace.write({
      "../unwatched/SKILL.md": skill("own"),
      "teams/unwatched/own": { link: "../../../unwatched" },
      "teams/unwatched/skillkiln.yaml": teamOf("unwatched", "./own"),
    });
    await workspace.run("run-many -t bundle");
    expect(await workspace.run("run-many -t bundle", daemon)).toMatch(/4 out of 4 tasks/);
    for (const line of ["First.\n", "Second.\n"]) {
      workspace.append("../unwatched/SKILL.md", line);
      await workspace.run("run-many -t bundle", daemon);
      expect(workspace.read("dist/skillkiln/unwatched/.claude/agents/unwatched-agent.md")).toContain(line);
    }
  });

  test("a clone that has yet to fetch a team's sources has the same key for its bundle", async () => {
    const nxRemote = { NX_SELF_HOSTED_REMOTE_CACHE_SERVER: (await startNxServer()).url };
    workspace.host.commit("acme/fetched", { "own/SKILL.md": skill("own") });
    workspace.write({ "teams/fetched/skillkiln.yaml": teamOf("fetched", "github:acme/fetched/own") });
    await workspace.run("run fetched:compile");
    workspace.commit();
    await workspace.run("run fetched:bundle", nxRemote);
    expect(await workspace.clone("unfetched").run("run fetched:bundle", nxRemote)).toContain("[remote cache]");
  });

  test("a second clone gets bundle from Nx's remote cache, and compiles from ours", async () => {
    const [nxRemote, ourRemote] = [await startNxServer(), await startServer()];
    const { publicKey, signingKey } = generateKeys();
    ourRemote.token = "token-of-the-remote";
    const reader = {
      NX_SELF_HOSTED_REMOTE_CACHE_SERVER: nxRemote.url,
      SKILLKILN_REMOTE_CACHE: ourRemote.url,
      SKILLKILN_CACHE_TOKEN: ourRemote.token,
      SKILLKILN_CACHE_PUBLIC_KEY: publicKey,
    };
    workspace.append(PLAIN_WRITING, "- Shared.\n");
    workspace.commit();
    await workspace.run("run-many -t compile bundle -p docs", { ...reader, SKILLKILN_CACHE_SIGNING_KEY: signingKey });
    expect(ourRemote.requests).toContain("PUT ac");
    const graph = workspace.read(".nx/workspace-data/project-graph.json");
    for (const secret of [signingKey, ourRemote.token]) expect(graph).not.toContain(secret);

    const clone = workspace.clone("clone");
    ourRemote.requests.length = 0;
    expect(await clone.run("run docs:bundle", reader)).toContain("[remote cache]");
    expect(ourRemote.requests).toEqual([]);
    expect(clone.read("dist/skillkiln/docs/.claude/agents/docs-writer.md")).toBe(workspace.read(WRITER));
    await clone.run("run docs:compile", reader);
    expect(ourRemote.requests).toContain("GET cas");
    expect(clone.read(WRITER)).toBe(workspace.read(WRITER));
  });

  test("a batch warns once of a remote that fails", async () => {
    const server = await startServer();
    server.intercept = answering(500);
    const output = await workspace.run("run-many -t compile --output-style=static", {
      SKILLKILN_CACHE_DIR: join(base, "empty-cache"),
      SKILLKILN_REMOTE_CACHE: server.url,
      SKILLKILN_CACHE_PUBLIC_KEY: generateKeys().publicKey,
    });
    expect(output.match(/cache-unavailable/g)).toHaveLength(1);
  });

  test("a batch warns once of a local cache that cannot be written, and keeps the remote", async () => {
    const server = await startServer();
    const names = Array.from({ length: 6 }, (_, index) => `team-${index}`);
    for (const name of names) workspace.write({ [`${name}/skillkiln.yaml`]: teamOf(name, "../libs/skills/testing") });
    const output = await workspace.run(`run-many -t compile -p ${names.join()} --output-style=static`, {
      SKILLKILN_CACHE_DIR: workspace.path("nx.json/cache"),
      SKILLKILN_REMOTE_CACHE: server.url,
      SKILLKILN_REMOTE_CACHE_TIMEOUT: "60",
      SKILLKILN_CACHE_SIGNING_KEY: generateKeys().signingKey,
    });
    expect(output.match(/cache-unavailable/g)).toHaveLength(1);
    expect(server.requests.filter((request) => request === "PUT ac")).toHaveLength(names.length);
  });
});

describe("the workflow in docs/guides/ci.md", () => {
  const workflow = parse(examplesIn("guides/ci.md", "yaml")[0]);

  /** Runs a job's own commands. As on GitHub, a variable or secret that is not set is empty. */
  async function runJob(name, values) {
    const job = workflow.jobs[name];
    for (const step of job.steps.filter(({ run }) => run?.includes("npx"))) {
      const settings = Object.entries({ ...workflow.env, ...job.env, ...step.env });
      const env = Object.fromEntries(settings.map(([key, value]) => [key, values[value.slice(4, -3)] ?? ""]));
      const result = await workspace.shell(step.run, { ...env, GITHUB_STEP_SUMMARY: join(base, "summary.md") });
      if (!result.ok) return result;
    }
    return { ok: true };
  }

  test("fails a pull request until it commits what it affects", async () => {
    const values = { "github.event.pull_request.base.sha": start };
    workspace.append("libs/skills/accessibility/SKILL.md", "- Support zoom.\n");
    workspace.commit();
    const [command, ...printed] = examplesIn("guides/ci.md", "console")[0].split("\n");
    expect((await workspace.shell(command.slice(2).replace("main", start))).stdout).toBe(printed.join("\n"));
    expect(await runJob("affected", values)).toMatchObject({ ok: false, output: expect.stringContaining("web:check") });
    expect(workspace.read("../summary.md")).toContain("| `web-engineer` | changed |");
    await workspace.run("run web:compile");
    workspace.commit();
    expect(await runJob("affected", values)).toEqual({ ok: true });
  });

  test("passes on main without caches, and fills those that it is given", async () => {
    expect(await runJob("main", {})).toEqual({ ok: true });
    const [nxRemote, ourRemote] = [await startNxServer(), await startServer()];
    const { publicKey, signingKey } = generateKeys();
    workspace.write({ ".nx": null });
    const values = {
      "vars.NX_REMOTE_CACHE": nxRemote.url,
      "vars.SKILLKILN_REMOTE_CACHE": ourRemote.url,
      "vars.SKILLKILN_CACHE_PUBLIC_KEY": publicKey,
      "secrets.SKILLKILN_CACHE_SIGNING_KEY": signingKey,
    };
    expect(await runJob("main", values)).toEqual({ ok: true });
    expect(nxRemote.objects.size).toBe(3);
    expect(ourRemote.requests).toContain("PUT ac");
  });
});

test("nx add registers the plugin, and the generators make a team that compiles", async () => {
  workspace.write({ apps: null, "nx.json": '{\n  // Ours.\n  "defaultBase": "main"\n}\n' });
  workspace.write({
    "teams/new/skillkiln.yaml": teamOf("new", "../../libs/skills/testing"),
    "teams/built/skillkiln.yaml": teamOf("built", "../../libs/skills/testing"),
  });
  await workspace.shell("npx skillkiln --config teams/built");
  const script = examplesIn("guides/nx.md", "sh")[0].replace("add skillkiln", `add "skillkiln@file:${tarball}"`);
  expect(await workspace.shell(script)).toMatchObject({ ok: true });
  expect(workspace.read("nx.json")).toMatch(/\/\/ Ours\.[^]*"plugin": "skillkiln\/nx"/);
  expect(workspace.list("node_modules/@nx")).not.toContain("devkit");

  await workspace.run("run-many -t compile -p mobile,new,built --strict");
  expect(workspace.list(".claude/agents")).toContain("new-agent.md");
  expect(workspace.list("teams/built/.claude/agents")).toEqual(["built-agent.md"]);
  expect(await workspace.shell("npx skillkiln --config teams/mobile --check")).toMatchObject({ ok: true });
  expect(workspace.read(".claude/agents/mobile-engineer.md")).toMatch(/Conventions[^]*Release notes/);
  const existing = workspace.read(PLAIN_WRITING);
  await workspace.run("g skillkiln:skill libs/skills/plain-writing --team=mobile --agents=mobile-engineer");
  expect(workspace.read("teams/mobile/skillkiln.yaml")).toMatch(/plain-writing: \.\.[^]*- plain-writing/);
  expect(workspace.read(PLAIN_WRITING)).toBe(existing);
  expect((await workspace.nx("g skillkiln:team teams/typo --targets=codx")).ok).toBe(false);
  expect(workspace.list("teams")).not.toContain("typo");
  expect((await workspace.nx("g skillkiln:team teams/web")).output).toContain(
    "teams/web/skillkiln.yaml already exists",
  );
});

test("the team generator offers exactly the built-in targets", () => {
  expect(teamSchema.properties.targets.items.enum).toEqual(builtInTargets.map(({ name }) => name));
});
