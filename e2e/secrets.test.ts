import * as fs from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { randomFrom } from "../engine/support/testing/random.ts";
import { teamInputs } from "../engine/workspace/team-inputs.ts";
import { GitRig } from "./testing/git-rig.ts";
import { Rig, SMALL_TEAM, skill } from "./testing/rig.ts";
import { eventually } from "./testing/vite.ts";

const SECRET = "hunter2";
const KEY = "skills/review/key.json";
const WITH_KEY = { ...SMALL_TEAM, [KEY]: SECRET, "skills/review/notes.md": "Notes.\n" };
const copiesIn = (rig, cwd = ".") => Object.keys(rig.tree(`${cwd}/build/reviewer/review`));
const sourcedFrom = (source) => SMALL_TEAM["skillkiln.yaml"].replace("./skills/review", source);

describe("a file that git ignores", () => {
  test.each([
    [".gitignore", "/skills/review/key.json\n"],
    [".gitignore", Buffer.from("\xef\xbb\xbfskills/review/key.json  \r\n# caf\xe9\r\n", "latin1")],
    ["skills/.gitignore", "review/*.json"],
    ["skills/review/.gitignore", "*\n!*.md\n"],
    [".git/info/exclude", "skills/review/key.json"],
    ["../home/.config/git/ignore", "**/skills/*/key.json"],
  ])("by %s stays behind, and comes back when the rule goes", async (file, rules) => {
    const rig = new GitRig(WITH_KEY);
    // A file that is younger than a tick of the clock is read again anyway.
    const build = async () => (await pause(30), expect(rig.json(["--strict"]).codes).toEqual([]), copiesIn(rig));
    expect(await build()).toEqual(["key.json", "notes.md"]);
    rig.write({ [file]: rules });
    expect(await build()).toEqual(["notes.md"]);
    expect(rig.addableWith(SECRET)).toEqual([]);
    rig.remove(file);
    expect(await build()).toEqual(["key.json", "notes.md"]);
  });

  test("by core.excludesFile stays behind, wherever git finds that setting", async () => {
    const rig = new GitRig({ ...WITH_KEY, "../home/rules": "key.json", "../home/more": "" });
    rig.git("config", "--global", "include.path", "more");
    await pause(30);
    rig.run();
    rig.write({ "../home/more": "[core]\nexcludesFile = ~/rules\n" });
    await pause(30);
    expect(rig.json().files.removed).toEqual(["build/reviewer/review/key.json"]);
    const otherUser = { env: { GIT_CONFIG_GLOBAL: rig.path("../none") } };
    expect(rig.json([], otherUser).files.written).toEqual(["build/reviewer/review/key.json"]);
  });

  test("by a rule above the config stays behind, and another team on the same cache keeps its own", () => {
    const rig = new GitRig(
      { ...WITH_KEY, "../../.gitignore": "teams/web/**/key.json" },
      { folder: "r/teams/web", top: "../.." },
    );
    fs.cpSync(rig.root, rig.path("../api"), { recursive: true });
    for (const cwd of [".", "../api"]) rig.run([], { cwd });
    expect([copiesIn(rig), copiesIn(rig, "../api")]).toEqual([["notes.md"], ["key.json", "notes.md"]]);
  });

  test("in a worktree follows the shared info/exclude, and not the rules of the checkout around it", () => {
    const rig = new GitRig({ ...SMALL_TEAM, "skills/review/notes.md": "Notes.\n" });
    rig.commit();
    rig.git("worktree", "add", "-q", "trees/one");
    rig.write({ ".gitignore": "trees\nnotes.md", ".git/info/exclude": "key.json", [`trees/one/${KEY}`]: SECRET });
    expect(rig.json([], { cwd: "trees/one" }).codes).toEqual([]);
    expect(copiesIn(rig, "trees/one")).toEqual(["notes.md"]);
  });

  test("stays behind before there is a repository", () => {
    const rig = new Rig({ ...WITH_KEY, ".gitignore": "key.json", "../.gitignore": "notes.md" });
    rig.run();
    expect(copiesIn(rig)).toEqual(["notes.md"]);
  });

  test("is copied for as long as it is tracked", () => {
    const rig = new GitRig({ ...WITH_KEY, ".gitignore": "skills/review/*\nbuild" });
    rig.git("add", "-f", KEY, "skills/review/SKILL.md");
    rig.run();
    expect(copiesIn(rig)).toEqual(["key.json"]);
    rig.git("rm", "-q", "--cached", KEY);
    expect(rig.json().files.removed).toEqual(["build/reviewer/review/key.json"]);
  });

  test("stays behind when git cannot say what is tracked, with a warning", () => {
    const rig = new GitRig({ ...WITH_KEY, ".gitignore": "key.json" });
    rig.commit();
    expect(rig.json([], { env: { PATH: "" } }).codes).toEqual(["git-unavailable"]);
    expect(copiesIn(rig)).toEqual(["notes.md"]);
  });

  test("is a hint, or a warning if the skill names it", () => {
    const rig = new GitRig({ ...WITH_KEY, ".gitignore": "key.json" });
    expect(rig.json(["validate"]).diagnostics).toMatchObject([{ code: "ignored-file", severity: "hint" }]);
    rig.append("skills/review/SKILL.md", "Read key.json.\n");
    expect(rig.json().diagnostics).toMatchObject([{ severity: "warning", message: expect.stringContaining(KEY) }]);
  });

  test("is not reached through a link, or by a role", () => {
    const role =
      "name: critic\ndisplay_name: C\ndescription: D.\ntriggers: [a]\nrules: See mine.md.\nconvergence_criteria: [Done]\n";
    const rig = new GitRig({
      ...SMALL_TEAM,
      "skillkiln.yaml": `${SMALL_TEAM["skillkiln.yaml"]}  roles: { panel: ./roles }\n`,
      ".gitignore": "/private\n/conf/key.txt\n/roles/mine.md",
      ...Object.fromEntries(["private/a.txt", "conf/key.txt", "roles/mine.md"].map((path) => [path, SECRET])),
      "conf/open.txt": "Open.\n",
      "roles/critic.yaml": role,
    });
    for (const target of ["private", "private/a.txt", "conf"])
      rig.link(`skills/review/${target.replace("/", "-")}`, `../../${target}`);
    expect(rig.json().status).toBe(0);
    expect([copiesIn(rig), rig.addableWith(SECRET)]).toEqual([["conf/open.txt"], []]);
  });

  test("is followed by a watcher", async () => {
    const rig = new GitRig(WITH_KEY);
    const { output } = rig.start(["watch"]);
    await eventually(() => output.stdout).toContain("Watching");
    const isCopied = () => rig.exists("build/reviewer/review/key.json");
    for (const [change, copied] of [
      [() => rig.write({ "skills/.gitignore": "key.json" }), false],
      [() => rig.write({ "skills/.gitignore": "other" }), true],
      [() => rig.write({ ".git/info/exclude": "key.json" }), false],
      [() => rig.git("add", "-f", KEY), true],
    ]) {
      await pause(250);
      change();
      await eventually(isCopied).toBe(copied);
    }
  });

  test("counts for `affected` and for build systems, which see nothing of this machine", async () => {
    const rig = new GitRig({ ...WITH_KEY, ".gitignore": "key.json\nbuild\n" });
    const inputs = () => teamInputs({ config: rig.root, cache: { dir: rig.cacheDir, remote: false } });
    rig.commit();
    const before = await inputs();
    expect(before.files.filter((path) => path.includes("git"))).toEqual([".gitignore", "skills/.gitignore"]);
    rig.git("add", "-f", KEY);
    expect((await inputs()).digest).not.toBe(before.digest);
    rig.commit();
    rig.git("rm", "-q", KEY);
    expect(rig.json(["affected", "--base", "HEAD"]).teams[0].files).toMatchObject([
      { path: "build/reviewer/review/key.json", change: "removed" },
    ]);
  });

  test("is not looked for by skills that are only a SKILL.md", async () => {
    const rig = new GitRig({ ...SMALL_TEAM, ".gitignore": "build", "skills/review/.DS_Store": "" });
    const { files } = await teamInputs({ config: rig.root, cache: false });
    expect(files.filter((path) => path.includes("git"))).toEqual([]);
  });

  test.each([1, 2, 3, 4, 5, 6])("is what git says it is, under random rules (seed %i)", (seed) => {
    const { pick } = randomFrom(seed);
    const folders = ["", "a/", "a/b/", "a/b/a/", "b/", "b/[x]/"];
    const patterns = ["a", "a/", "b/", "/b", "b/*", "a/**", "**/b/x", "x", "/x", "*.y", "X", "*/x", "a/b", "\\[x]"];
    const rule = () => `${pick(["", "", "!"])}${pick(patterns)}\n`;
    const names = Array.from({ length: 12 }, (_, index) => `s${index}`);
    const rig = new GitRig({
      "skillkiln.yaml": `name: t\nskills:\n  atomic: { ${names.map((name) => `${name}: ./${name}`)} }\n  composed: { e: { compose: [${names}], description: D. } }\n`,
      ".gitignore": rule(),
    });
    rig.write({ ".git/info/exclude": rule() });
    rig.git("config", "core.ignorecase", String(seed % 2 === 0));
    const paths = names.flatMap((name) =>
      folders.flatMap((folder) => ["x", "z.y"].map((file) => `${name}/${folder}${file}`)),
    );
    for (const name of names) {
      rig.write({ [`${name}/SKILL.md`]: skill(name) });
      for (const _ of [1, 2, 3]) rig.write({ [`${name}/${pick(folders)}.gitignore`]: rule() + rule() + rule() });
    }
    rig.write(Object.fromEntries(paths.map((path) => [path, "Support.\n"])));
    rig.git("--literal-pathspecs", "add", "-f", ...names.map(() => pick(paths)));
    const addable = rig.addableWith("Support.").sort();
    expect(rig.json().codes).toEqual([]);
    expect(Object.keys(rig.tree("build/e")).slice(1)).toEqual(addable);
  });
});

describe("a skill that git ignores as a whole", () => {
  const ways = {
    "its folder": (rig) => rig.write({ ".gitignore": "/skills/review/\n" }),
    "all that is in its folder": (rig) => rig.write({ "skills/review/.gitignore": "*\n" }),
    "the link to it": (rig) => {
      fs.renameSync(rig.path("skills/review"), rig.path("../mine"));
      rig.link("skills/review", "../../mine");
      rig.write({ ".gitignore": "/skills/review\n" });
    },
    "its own repository": (rig) => {
      rig.git("init", "-q", "skills/review");
      rig.write({ ".gitignore": "/skills/review\n" });
    },
  };

  test.each(Object.keys(ways))("by %s gives its text, and its files only where git ignores them", (way) => {
    const rig = new GitRig(WITH_KEY);
    ways[way](rig);
    rig.write({ ".git/info/exclude": "/build" });
    expect(rig.json(["--target", "skill,claude-code"])).toMatchObject({
      status: 0,
      diagnostics: [{ code: "private-file", message: expect.stringContaining(".claude/support/team/review/key.json") }],
    });
    expect(rig.read(".claude/agents/reviewer.md")).toContain("How to do review.");
    expect([copiesIn(rig), rig.addableWith(SECRET)]).toEqual([["key.json", "notes.md"], []]);

    rig.remove(".git/info/exclude");
    expect(rig.json().codes).toEqual(["private-file"]);
    expect(rig.addableWith(SECRET)).toEqual([]);
  });

  test("is not copied through a link from an ignored output folder", () => {
    const rig = new GitRig({ ...WITH_KEY, ".gitignore": "/skills/review\n/build\n", "public/keep": "" });
    rig.link("build", "public");
    expect([rig.json().codes, rig.addableWith(SECRET)]).toEqual([["private-file"], []]);
  });

  test("is not what an installed package is, though a workspace's own package keeps its secrets", () => {
    const kit = { "SKILL.md": skill("review"), ".gitignore": "key.json", "key.json": "{}\n", "notes.md": "Notes.\n" };
    const rig = new GitRig({
      ...SMALL_TEAM,
      "skillkiln.yaml": sourcedFrom("npm:kit"),
      ".gitignore": "node_modules",
      ...Object.fromEntries(Object.entries(kit).map(([path, text]) => [`node_modules/kit/${path}`, text])),
    });
    expect([rig.json().codes, copiesIn(rig)]).toEqual([[], ["key.json", "notes.md"]]);
    fs.renameSync(rig.path("node_modules/kit"), rig.path("kit"));
    rig.link("node_modules/kit", "../kit");
    expect([rig.json().codes, copiesIn(rig)]).toEqual([[], ["notes.md"]]);
  });

  test("is not what a git source is", () => {
    const upstream = new GitRig({ "SKILL.md": skill("review"), "key.json": "{}\n" });
    upstream.commit();
    const rig = new GitRig({
      ...SMALL_TEAM,
      "skillkiln.yaml": sourcedFrom(`file://${upstream.root}`),
      ".gitignore": "*.json",
    });
    expect([rig.json().codes, copiesIn(rig)]).toEqual([[], ["key.json"]]);
  });
});

describe("what is no part of a skill", () => {
  test("tools' litter and other teams' files stay behind", () => {
    const left = [
      "__pycache__/a.pyc",
      "a.pyc",
      "Thumbs.db",
      "SKILL.md~",
      "a.md:Zone.Identifier",
      "venv/pyvenv.cfg",
      "venv/bin/python",
    ];
    const ours = ["team.local.yml", "skillkiln.lock", "out/.skillkiln/record", "out/agents/a.md"];
    const rig = new Rig({
      ...SMALL_TEAM,
      ...Object.fromEntries([...left, ...ours, "build/kept.md"].map((path) => [`skills/review/${path}`, "x\n"])),
    });
    expect([rig.json().codes, copiesIn(rig)]).toEqual([[], ["build/kept.md"]]);
  });

  const ROOT_SKILL = {
    "SKILL.md": skill("root"),
    "notes.md": "Notes.\n",
    "team.yaml":
      'name: t\nversion: "1.0.0"\nskills:\n  atomic: { a: . }\n  composed: { e: { compose: [a], description: D. } }\nteam: { flow: [{ e: {} }] }\n',
    "team.local.yaml": `x-token: ${SECRET}\n`,
  };

  test.each([["plugin,skill,codex"], ["plugin", "--out-dir", "out"], ["codex", "--out-dir", "deep/out"]])(
    "a skill at the root does not feed on its team's files, built for %s %s %s",
    (...args) => {
      const rig = new Rig(ROOT_SKILL);
      const build = (...more) =>
        rig.json(["-c", "team.yaml", "--target", ...args, ...more], { env: { SKILLKILN_CACHE_DIR: "cache" } });
      const { written } = build().files;
      expect(new Set(written.flatMap((path) => /\/a\/(.*)/.exec(path)?.[1] ?? []))).toEqual(new Set(["notes.md"]));
      expect(build("--check")).toMatchObject({ status: 0 });
    },
  );

  test("outputs that are mixed with a skill's files are refused, not copied", () => {
    const rig = new Rig(ROOT_SKILL);
    const build = () => rig.json(["-c", "team.yaml", "--target", "plugin", "--out-dir", "."]);
    build();
    expect(build().codes).toEqual(["output-is-source"]);
  });

  test.each(["../../.aws/credentials", "../../.aws/nested", ".private/credentials"])(
    "a link to %s is refused",
    (target) => {
      const hidden = [".aws/credentials", ".aws/nested/key", "skills/review/.private/credentials"];
      const rig = new Rig({ ...SMALL_TEAM, ...Object.fromEntries(hidden.map((path) => [path, SECRET])) });
      rig.link("skills/review/link", target);
      expect(rig.json()).toMatchObject({ status: 1, codes: ["link-escape"] });
    },
  );

  test("a skill in a hidden folder may link to its neighbours", () => {
    const rig = new Rig({
      ...SMALL_TEAM,
      "skillkiln.yaml": sourcedFrom("skills:review"),
      ".skills/review/SKILL.md": skill("review"),
      ".skills/shared.md": "Shared.\n",
    });
    rig.link(".skills/review/shared.md", "../shared.md");
    expect([rig.json().codes, copiesIn(rig)]).toEqual([[], ["shared.md"]]);
  });
});

describe("a value in the local override", () => {
  const server = (settings) => `mcpServers: { docs: { ${settings} } }`;
  const withOverride = (settings, files = {}) =>
    new GitRig({
      ...SMALL_TEAM,
      ".gitignore": "*.local.yaml\n",
      "skillkiln.local.yaml": `skills:\n  composed:\n    reviewer: { compose: [review], description: Reviews., ${settings} }\n`,
      ...files,
    });
  const LITERAL = server(`command: x, env: { TOKEN: ${SECRET} }`);

  test.each([
    ["claude-code", LITERAL],
    ["gemini", server(`url: "https://example.com", headers: { Authorization: "Bearer \\"${SECRET}\\n" }`)],
    ["kiro", server(`command: x, env: { TOKEN: "\${TOKEN:-${SECRET}}" }`)],
    ["copilot", server(`url: "https://${SECRET}@example.com"`)],
    ["copilot", server(`url: "https://example.com/mcp?token=${SECRET}"`)],
    ["copilot", server(`url: "https://me:${SECRET}@example.com"`)],
    ["claude-code", server(`command: x, args: [srv, ${SECRET}]`)],
    ["claude-code", server(`url: "https://mcp.example/s/${SECRET}/mcp"`)],
    ["claude-code", server(`command: x, args: [--api-key, ${SECRET}]`)],
    ["claude-code", server(`command: x, args: ["--token=${SECRET}"]`)],
    ["gemini", server(`command: x, args: [--header, "Authorization: Bearer ${SECRET}"]`)],
    ["claude-code", `hooks: { Stop: [{ hooks: [{ type: command, command: "SLACK_TOKEN='${SECRET}' notify" }] }] }`],
    ["codex", `overrides: { codex: { mcp_servers: { docs: { http_headers: { Key: ${SECRET} } } } } }`],
  ])("fails a build for %s that would put it where git adds it, and is not shown", (target, settings) => {
    const rig = withOverride(settings);
    const { status, stdout, stderr } = rig.run(["--target", target, "--force"]);
    expect([status, stderr]).toEqual([
      1,
      expect.stringMatching(/error\[private-value\].*\n +at skillkiln.local.yaml:3:/),
    ]);
    expect(JSON.stringify([stdout, stderr, rig.tree(rig.cacheDir)])).not.toContain(SECRET);
    expect(rig.addableWith(SECRET)).toEqual([]);
  });

  test.each([
    server("command: npx, args: [-y, db-mcp, admin, swordfish]"),
    server("command: x, args: [--pass, correct-horse-swordfish]"),
    server("command: mysql, args: [-pswordfish]"),
    server('command: sh, args: [-c, "./bin/db swordfish"]'),
    server('command: db, args: ["jdbc:sqlserver://localhost;user=sa;password=swordfish"]'),
    server('command: npx, args: [mcp-remote, "${BASE}/swordfish/mcp"]'),
    server('url: "https://mcp.example/swordfish/mcp"'),
    server('url: "https://mcp.example/mcp", oauth: { clientSecret: swordfish }'),
    'hooks: { Stop: [{ hooks: [{ type: command, command: "sshpass -p swordfish ./notify.sh" }] }] }',
  ])("is a secret also when it is plain words: %s", (settings) => {
    const rig = withOverride(settings);
    expect([...new Set(rig.json(["--target", "claude-code"]).codes)]).toEqual(["private-value"]);
    expect(rig.addableWith("swordfish")).toEqual([]);
  });

  test("is no fault in a server that only starts a package", () => {
    const settings = server('command: npx, args: [-y, "@acme/docs-mcp@1.2", --read-only, ./docs]');
    expect(withOverride(settings).json(["--target", "claude-code"]).codes).toEqual([]);
  });

  test("may go to an ignored file, but to no cache, and not once that file is tracked", () => {
    const rig = withOverride(LITERAL, { ".claude/.gitignore": "agents/reviewer.md" });
    const build = () => rig.json(["--target", "claude-code"]);
    expect(build().codes).toEqual([]);
    expect(rig.read(".claude/agents/reviewer.md")).toContain(SECRET);
    rig.append("skills/review/SKILL.md", "More.\n");
    expect(build().files.written).toEqual([".claude/agents/reviewer.md"]);
    expect(JSON.stringify(rig.tree(rig.cacheDir))).not.toContain(SECRET);
    rig.git("add", "-f", ".claude/agents/reviewer.md");
    expect(build().codes).toEqual(["private-value"]);
  });

  test("is no fault in a command that only names a secret", () => {
    const args = '[--token, "${T}", --api-key, --quiet, --private-key, ./id.pem, "--password=$(pass x)"]';
    expect(withOverride(server(`command: x, args: ${args}`)).json(["--target", "claude-code"]).codes).toEqual([]);
  });

  test.each([
    [`skills:\n  composed:\n    mine: { compose: [review], description: Mine., ${LITERAL} }\n`, "private-value"],
    [`vars: { who: ${SECRET} }\n`, "private-value"],
    [`mcpServers: { docs: { command: x, env: { TOKEN: ${SECRET} } } }\n`, "lost-setting"],
  ])("is guarded in an import that git ignores, too: %j", (mine, code) => {
    const rig = new GitRig({ ...SMALL_TEAM, ".gitignore": "mine.yaml\n", "mine.yaml": mine });
    rig.append("skillkiln.yaml", "imports: [./mine.yaml]\n");
    if (mine.startsWith("vars")) rig.append("skills/review/SKILL.md", "For {{skillkiln.who}}.\n");
    expect(rig.json(["--target", "claude-code"]).codes).toEqual([code]);
    expect(rig.addableWith(SECRET)).toEqual([]);
    rig.write({ ".gitignore": "" });
    expect(rig.json(["--target", "claude-code"]).codes).toEqual([]);
  });

  test("is no fault if it is a reference, is in the main config too, or reaches no file", () => {
    const shared = server("command: x, args: [X1Y2], env: { LOG: debug }");
    const own = 'command: x, args: [-q, X1Y2], env: { LOG: debug, A: "${A}" }, headers: { B: "Bearer ${B}" }';
    const rig = withOverride(server(own), {
      "skillkiln.yaml": SMALL_TEAM["skillkiln.yaml"].replace("Reviews.", `Reviews., ${shared}`),
    });
    expect(rig.json(["--target", "claude-code"]).codes).toEqual([]);
    expect(withOverride(LITERAL).json(["--target", "cursor"]).status).toBe(0);
  });
});

describe("a password in a URL", () => {
  const PASSWORDS = ["a/Z", "12/Z", "/Z", "a@b/Z", "a#Z", "a?Z", "a Z", "a'Z", "a\\Z", "Z/a.git/b"].map((each) =>
    each.replace("Z", SECRET),
  );
  const leaks = (rig, ...args) => JSON.stringify([rig.run(args), rig.tree(rig.cacheDir)]).includes(SECRET);

  test.each(PASSWORDS)("such as %s is refused, and reaches no log or cache", (password) => {
    const source = JSON.stringify(`https://me:${password}@127.0.0.1/r.git/s@v1`);
    const rig = new Rig({ ...SMALL_TEAM, "skillkiln.yaml": sourcedFrom(source) });
    expect(leaks(rig, "--offline")).toBe(false);
    expect(rig.json(["--offline"]).codes).toEqual(["credentials-in-source"]);
  });

  test("that looks like a port, before a host without a dot, reaches no log or cache", () => {
    const rig = new Rig({ ...SMALL_TEAM, "skillkiln.yaml": sourcedFrom(`"https://me:123/${SECRET}@gitserver/r//s"`) });
    expect(leaks(rig, "--offline")).toBe(false);
  });

  test.each([
    "imports: [URL]",
    "imports: URL",
    "team: { flow: [{ inner: { flow: URL } }] }",
    "resources: { a: { b: URL } }",
    "targets: [URL]",
  ])("in `%s` reaches no log or cache", (line) => {
    const rig = new Rig(SMALL_TEAM);
    rig.append("skillkiln.yaml", `${line.replace("URL", `"https://me:a/${SECRET}@127.0.0.1/r.git"`)}\n`);
    expect(leaks(rig, "--offline")).toBe(false);
  });
});
