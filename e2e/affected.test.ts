import { execFileSync } from "node:child_process";
import { chmodSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { GitHost } from "../engine/sources/testing/git-host.ts";
import { CLI, cleanEnvironment, Rig, SMALL_TEAM, skill } from "./testing/rig.ts";

class Repository extends Rig {
  constructor(files = SMALL_TEAM) {
    super(files);
    this.host = new GitHost(join(this.base, "host"));
    this.git("init", "--quiet", "--initial-branch=main");
    this.commit();
  }

  git(...args) {
    execFileSync("git", args, { cwd: this.root, env: cleanEnvironment(this.host.env), stdio: "pipe" });
  }

  commit() {
    this.git("add", "--all");
    this.git("commit", "--quiet", "--allow-empty", "--message=Change");
  }

  run(args, options) {
    return super.run(args, { env: this.host.env, ...options });
  }

  affected(args = [], options = {}) {
    return this.json(["affected", "--base", "main", ...args], options);
  }

  /** Such as `changed engineer: skills/coding/SKILL.md`. */
  agents(args, options) {
    const { teams, diagnostics } = this.affected(args, options);
    expect(diagnostics).toEqual([]);
    return teams.flatMap(({ agents }) =>
      agents.map(({ change, name, because }) => `${change} ${name}: ${because.join(" ")}`),
    );
  }
}

const teamOf = (name, source) =>
  `name: ${name}\nskills:\n  atomic: { own: "${source}" }\n  composed:\n    ${name}: { compose: [own], description: Works. }\n`;

test("a skill's edit names its agents and files in all three formats, and writes nothing", () => {
  const repository = new Repository();
  repository.append("skills/coding/SKILL.md", "More.\n");
  const because = ["skills/coding/SKILL.md"];
  expect(repository.affected()).toMatchObject({
    status: 0,
    teams: [
      {
        name: "team",
        config: "skillkiln.yaml",
        agents: [{ name: "engineer", change: "changed", because }],
        files: [{ path: "build/engineer/SKILL.md", change: "changed", agent: "engineer", because }],
      },
    ],
  });
  expect(repository.run(["affected", "--base", "main"]).stdout).toBe(
    "team (skillkiln.yaml)\n  Agents\n    changed  engineer  because of skills/coding/SKILL.md\n  Files\n    changed  build/engineer/SKILL.md\n",
  );
  expect(repository.run(["affected", "--base", "main", "--markdown"]).stdout).toContain(
    "| `engineer` | changed | `skills/coding/SKILL.md` |",
  );
  expect(repository.exists("build")).toBe(false);
});

test("an unrelated edit touches no team, and a comment no agent", () => {
  const repository = new Repository();
  repository.write({ "README.md": "Hello.", "skills/unused/SKILL.md": skill("unused") });
  expect(repository.affected().teams).toEqual([]);
  repository.append("skillkiln.yaml", "# A comment.\n");
  expect(repository.affected().teams).toMatchObject([{ sources: ["skillkiln.yaml"], agents: [], files: [] }]);
});

test("each agent has its own reasons", () => {
  const repository = new Repository();
  repository.replace("skillkiln.yaml", "reviewer:", "critic:");
  repository.append("skills/coding/SKILL.md", "More.\n");
  expect(repository.agents()).toEqual([
    "added critic: skillkiln.yaml",
    "changed engineer: skills/coding/SKILL.md",
    "removed reviewer: skillkiln.yaml",
  ]);
});

test("support files count when they come, go or become executable", () => {
  const repository = new Repository({ ...SMALL_TEAM, "skills/coding/old/a.md": "A.", "skills/review/run.sh": "true" });
  repository.remove("skills/coding/old");
  repository.write({ "skills/coding/new é.md": "B." });
  chmodSync(repository.path("skills/review/run.sh"), 0o755);
  const { files } = repository.affected().teams[0];
  expect(files.filter(({ path }) => !path.endsWith("SKILL.md"))).toMatchObject([
    { change: "added", because: ["skills/coding/new é.md"] },
    { change: "removed", because: ["skills/coding/old/a.md"] },
    { change: "changed", because: ["skills/review/run.sh"] },
  ]);
});

test("the comparison starts where the branch left the base", () => {
  const repository = new Repository();
  repository.git("branch", "topic");
  repository.append("skills/review/SKILL.md", "On main.\n");
  repository.commit();
  repository.git("checkout", "--quiet", "topic");
  repository.append("skills/coding/SKILL.md", "On the branch.\n");
  repository.commit();
  expect(repository.agents()).toEqual(["changed engineer: skills/coding/SKILL.md"]);
});

test("it covers every team under the working directory, or the one that is named", () => {
  const repository = new Repository({
    "lib/own/SKILL.md": skill("own"),
    "teams/a/skillkiln.yaml": teamOf("a", "../../lib/own"),
    "teams/gone/skillkiln.yaml": teamOf("gone", "../../lib/own"),
    "teams/renamed/skillfold.yaml": teamOf("renamed", "./own"),
    "teams/renamed/own/SKILL.md": skill("own"),
  });
  repository.append("lib/own/SKILL.md", "More.\n");
  repository.remove("teams/gone");
  repository.write({ "teams/new/skillkiln.yaml": teamOf("new", "../../lib/own") });
  renameSync(repository.path("teams/renamed/skillfold.yaml"), repository.path("teams/renamed/skillkiln.yaml"));
  expect(repository.affected().teams).toMatchObject([
    { name: "a", change: "changed", agents: [{ name: "a", because: ["lib/own/SKILL.md"] }] },
    { name: "gone", change: "removed", agents: [{ name: "gone", change: "removed" }] },
    { name: "new", change: "added", agents: [{ name: "new", change: "added" }] },
    { name: "renamed", change: "changed" },
  ]);
  expect(repository.agents([], { cwd: "teams/a" })).toEqual(["changed a: ../../lib/own/SKILL.md"]);
  expect(repository.agents(["--config", "teams/a"])).toEqual(["changed a: ../../lib/own/SKILL.md"]);
});

test("a team whose folder is deleted loses the agents and files that came from outside that folder too", () => {
  const repository = new Repository({
    "lib/base.yaml": teamOf("shared", "./own"),
    "lib/own/SKILL.md": skill("own"),
    "lib/own/notes.md": "Notes.\n",
    "teams/gone/skillkiln.yaml": "name: gone\nimports: [../../lib/base.yaml]\n",
  });
  repository.remove("teams");
  const [{ agents, files }] = repository.affected().teams;
  expect(agents).toMatchObject([{ name: "shared", change: "removed" }]);
  expect(files.map(({ change, path }) => `${change} ${path}`)).toEqual([
    "removed teams/gone/build/shared/SKILL.md",
    "removed teams/gone/build/shared/own/notes.md",
  ]);
});

test("it sees through a link, and sees a link move", () => {
  const repository = new Repository({
    "skillkiln.yaml": teamOf("a", "./own"),
    "one/SKILL.md": skill("own", "One.\n"),
    "two/SKILL.md": skill("own", "Two.\n"),
  });
  repository.link("own", "one");
  repository.commit();
  repository.append("one/SKILL.md", "More.\n");
  expect(repository.agents()).toEqual(["changed a: one/SKILL.md"]);
  repository.commit();
  repository.remove("own");
  repository.link("own", "two");
  expect(repository.agents()).toEqual(["changed a: two/SKILL.md"]);
});

test("it looks into a submodule", () => {
  const repository = new Repository({ "skillkiln.yaml": teamOf("a", "./vendor/own") });
  repository.host.commit("acme/skills", { "own/SKILL.md": skill("own") });
  repository.git("submodule", "add", repository.host.pathOf("acme/skills"), "vendor");
  repository.commit();
  repository.host.commit("acme/skills", { "own/SKILL.md": skill("own", "Newer.\n") });
  repository.git("submodule", "update", "--remote");
  expect(repository.agents()).toEqual(["changed a: vendor/own/SKILL.md"]);
});

test("a moved pin is the reason for the agents that use the source", () => {
  const repository = new Repository({ "skillkiln.yaml": teamOf("a", "github:acme/skills/own") });
  repository.host.commit("acme/skills", { "own/SKILL.md": skill("own") });
  expect(repository.run(["build"]).status).toBe(0);
  repository.commit();
  repository.host.commit("acme/skills", { "own/SKILL.md": skill("own", "Newer.\n") });
  expect(repository.run(["update"]).status).toBe(0);
  expect(repository.agents()).toEqual(["changed a: skillkiln.lock"]);
});

test("a hand edit to a compiled file is listed, and a rebuilt one is not", () => {
  const repository = new Repository();
  repository.run([]);
  repository.commit();
  repository.append("skills/coding/SKILL.md", "More.\n");
  repository.run([]);
  repository.append("build/reviewer/SKILL.md", "By hand.\n");
  expect(repository.affected().teams[0].edited).toEqual(["build/reviewer/SKILL.md"]);
});

test.each([
  ["codex", "AGENTS.md"],
  ["claude-code", ".mcp.json"],
])("for %s, only a team's own part of %s counts as edited", (target, file) => {
  const filesOf = (name) => ({
    [`${name}/skillkiln.yaml`]: `name: ${name}\ntargets: [${target}]\noutDir: ..\nrules: ./${name}.md\nmcpServers: { ${name}: { command: text-of-${name} } }\n`,
    [`${name}/${name}.md`]: `text-of-${name}\n`,
  });
  const repository = new Repository({ ...filesOf("api"), ...filesOf("web") });
  const edited = () => Object.fromEntries(repository.affected().teams.map((team) => [team.name, team.edited]));
  for (const name of ["api", "web"]) repository.run(["-c", name]);
  repository.commit();
  for (const source of Object.keys(filesOf("web"))) repository.replace(source, "text-of-web", "newer");
  repository.run(["-c", "web"]);
  expect(edited()).toEqual({ web: [] });
  repository.replace(file, "text-of-api", "by-hand");
  expect(edited()).toEqual({ api: [file], web: [] });
});

test("the user's own text in a shared file is no edit, and an edited part is one beside a rebuilt part", () => {
  const repository = new Repository({
    "skillkiln.yaml": "name: team\ntargets: [codex]\nrules: ./rules\n",
    "rules/one.md": "First.\n",
    "rules/two.md": "Second.\n",
  });
  repository.run([]);
  repository.commit();
  repository.append("AGENTS.md", "\nMine.\n");
  expect(repository.affected().teams).toEqual([]);
  repository.append("rules/one.md", "More.\n");
  repository.run([]);
  repository.replace("AGENTS.md", "Second.", "By hand.");
  expect(repository.affected().teams[0].edited).toEqual(["AGENTS.md"]);
});

test.each(["docs/guide.md", "docs"])("%s, which a skill links to, counts when it goes or comes", (linked) => {
  const repository = new Repository({ ...SMALL_TEAM, "docs/guide.md": "Guide.\n" });
  repository.append("skillkiln.yaml", "targets: [claude-code]\n");
  repository.append("skills/coding/SKILL.md", `See [this](../../${linked}).\n`);
  repository.commit();
  repository.append("docs/guide.md", "More.\n");
  repository.write({ "docs/other.md": "" });
  expect(repository.affected().teams).toEqual([]);
  for (const [from, to] of [
    ["docs", "manual"],
    ["manual", "docs"],
  ]) {
    repository.commit();
    repository.git("mv", from, to);
    expect(repository.agents()).toEqual([`changed engineer: ${linked}`]);
  }
});

test("a team that the change breaks fails, and its repair is reported", () => {
  const repository = new Repository();
  repository.remove("skills/review");
  expect(repository.affected()).toMatchObject({ status: 1, codes: ["missing-skill"], teams: [{ change: "broken" }] });
  repository.write({ "skillkiln.yaml": "name: [" });
  repository.commit();
  repository.write(SMALL_TEAM);
  expect(repository.affected()).toMatchObject({ status: 0, teams: [{ change: "repaired" }] });
});

test("names stay text in Markdown", () => {
  const repository = new Repository();
  repository.write({ "skills/coding/a|b`<img>.md": "Odd." });
  expect(repository.run(["affected", "--base", "main", "--markdown"]).stdout).toContain(
    "``skills/coding/a\\|b`<img>.md``",
  );
});

test("wrong usage, an unknown base and a folder without git or teams are named", () => {
  const repository = new Repository();
  expect(repository.json(["affected"]).status).toBe(2);
  expect(repository.json(["affected", "--base", "nowhere"])).toMatchObject({ status: 1, codes: ["unknown-base"] });
  expect(repository.json(["affected", "--base=--output=x"]).codes).toEqual(["unknown-base"]);
  expect(repository.affected([], { cwd: "skills" }).codes).toEqual([]);
  expect(new Repository({ "README.md": "" }).affected().codes).toEqual(["missing-config"]);
  expect(repository.affected(["--config", "other.yaml"]).status).toBe(1);
  const plain = new Rig(SMALL_TEAM);
  const env = { GIT_CEILING_DIRECTORIES: plain.base };
  expect(plain.json(["affected", "--base", "main"], { env }).codes).toEqual(["no-repository"]);
});

const TWO_TEAMS = {
  "teams/web/skillkiln.yaml": teamOf("web", "./own"),
  "teams/web/own/SKILL.md": skill("own"),
  "teams/api/skillkiln.yaml": teamOf("api", "./own"),
  "teams/api/own/SKILL.md": skill("own"),
};

test("a sparse checkout compares the teams that it has, and names the others", () => {
  const repository = new Repository(TWO_TEAMS);
  repository.git("switch", "--quiet", "--create", "topic");
  for (const team of ["web", "api"]) repository.append(`teams/${team}/own/SKILL.md`, "More.\n");
  repository.commit();
  repository.git("sparse-checkout", "set", "--sparse-index", "teams/web");
  expect(repository.affected()).toMatchObject({
    status: 0,
    teams: [{ name: "web", agents: [{ name: "web", change: "changed" }] }],
    diagnostics: [{ code: "not-checked-out", file: "teams/api/skillkiln.yaml" }],
  });
  expect(repository.affected(["--strict"]).status).toBe(1);
});

test.each([".", "../linked"])("a hook in the working tree %s sees what a shell there does", (tree) => {
  const repository = new Repository(TWO_TEAMS);
  repository.git("worktree", "add", "--quiet", "../linked");
  const command = `"${process.execPath}" "${CLI}" affected --base main --no-cache --json`;
  repository.write({ ".git/hooks/pre-commit": `#!/bin/sh\ncd teams/web && ${command} > "${repository.base}/seen"\n` });
  chmodSync(repository.path(".git/hooks/pre-commit"), 0o755);
  repository.append(`${tree}/teams/web/own/SKILL.md`, "More.\n");
  const { teams } = repository.affected([], { cwd: `${tree}/teams/web` });
  expect(teams).toMatchObject([{ change: "changed", sources: ["own/SKILL.md"] }]);
  repository.git("-C", tree, "commit", "--quiet", "--all", "--message=Change");
  expect(JSON.parse(repository.read("../seen")).teams).toEqual(teams);
});

test("the program that a repository names to watch its files is not run", () => {
  const repository = new Repository();
  repository.write({ "../monitor.sh": '#!/bin/sh\ntouch "$0.ran"\nexit 1\n' });
  chmodSync(repository.path("../monitor.sh"), 0o755);
  repository.git("config", "core.fsmonitor", repository.path("../monitor.sh"));
  repository.append("skills/coding/SKILL.md", "More.\n");
  expect(repository.agents()).toContain("changed engineer: skills/coding/SKILL.md");
  expect(repository.exists("../monitor.sh.ran")).toBe(false);
  repository.git("status");
  expect(repository.exists("../monitor.sh.ran")).toBe(true);
});

test.each([
  ["package-lock.json", (name, version) => `    "node_modules/${name}": {\n      "version": "${version}"\n    },\n`],
  ["pnpm-lock.yaml", (name, version) => `  '${name}@${version}':\n    resolution: {}\n`],
  ["yarn.lock", (name, version) => `${name}@^1.0.0:\n  version "${version}"\n\n`],
  ["bun.lock", (name, version) => `    "${name}": ["${name}@${version}", ""],\n`],
])("a package that %s shows as changed is listed for the team that reads it", (file, entry) => {
  const locking = (ours, other) => ({
    [file]: entry("@other/kit", other) + entry("kit", ours) + entry("toolkit", other),
  });
  const rig = new Repository({
    ...SMALL_TEAM,
    "skillkiln.yaml": SMALL_TEAM["skillkiln.yaml"].replace("./skills/review", "npm:kit/review"),
    ".gitignore": "node_modules\n",
    "node_modules/kit/review/SKILL.md": skill("review"),
    ...locking("1.0.0", "1.0.0"),
  });
  rig.write(locking("1.0.0", "1.1.0"));
  expect(rig.affected().teams).toEqual([]);
  rig.write(locking("1.1.0", "1.0.0"));
  expect(rig.affected().teams).toMatchObject([{ change: "changed", packages: ["kit"] }]);
  for (const flags of [[], ["--markdown"]])
    expect(rig.run(["affected", "--base", "main", ...flags]).stdout).toMatch(/Changed npm packages.*\s+`?kit/);
});

test("a shared file that loses an entry is changed, and one that another rule still needs is not listed", () => {
  const config = (servers) => `name: team\ntargets: [claude-code, codex]\nrules: ./rules\nmcpServers: { ${servers} }\n`;
  const rig = new Repository({
    "skillkiln.yaml": config("one: { command: one }, two: { command: two }"),
    "rules/kept.md": "Be brief.\n",
    "rules/dropped.md": "Be kind.\n",
  });
  rig.write({ "skillkiln.yaml": config("one: { command: one }") });
  rig.remove("rules/dropped.md");
  const [{ files }] = rig.affected().teams;
  expect(files.map(({ path, change }) => `${change} ${path}`)).toEqual([
    "changed .codex/config.toml",
    "changed .mcp.json",
    "changed AGENTS.md",
  ]);
});

test("a file is listed once, and is not removed while another team keeps it", () => {
  const config = (name) =>
    JSON.stringify({
      name,
      outDir: "..",
      targets: ["claude-code", "codex"],
      permissions: { deny: [`Bash(${name}:*)`] },
      hooks: { PostToolUse: [{ hooks: [{ type: "command", command: `echo ${name}` }] }] },
    });
  const rig = new Repository({ "a/skillkiln.yaml": config("a"), "b/skillkiln.yaml": config("b") });
  const rowsOf = (args) =>
    rig
      .affected(args)
      .teams.at(-1)
      .files.map(({ change, path }) => `${change} ${path}`);
  rig.remove("b/skillkiln.yaml");
  expect(rowsOf()).toEqual([
    "changed .claude/settings.json",
    "removed .codex/guard/tasks/b-deny.json",
    expect.stringMatching(/^removed .codex\/guard\/tasks\/posttooluse-echo-b/),
    "changed .codex/hooks.json",
    "removed .codex/rules/b-deny.rules",
  ]);
  expect(rowsOf(["--config", "b/skillkiln.yaml"])).toHaveLength(5);
  rig.remove("a/skillkiln.yaml");
  expect(rowsOf().filter((row) => row.endsWith("/hook.mjs"))).toEqual(["removed .codex/guard/hook.mjs"]);
});
