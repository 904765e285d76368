// The scripts of hooks and servers, run by the emitted command from wherever a build left them.
import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { GitHost } from "../engine/sources/testing/git-host.ts";
import { Rig, temporaryFolder } from "./testing/rig.ts";
import { configFor, lossesOf } from "./testing/setup.ts";

const hooksFor = (handler) => ({ PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", ...handler }] }] });
const pluginWith = (script) => ({
  "hooks/hooks.json": JSON.stringify({ hooks: hooksFor({ command: `node "\${CLAUDE_PLUGIN_ROOT}/${script}"` }) }),
});
const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
const typed = (type) => JSON.stringify({ type });

const REFUSES = {
  commonjs: 'require("node:fs").writeSync(2, "No."); process.exit(2);',
  module: 'import { writeSync } from "node:fs"; writeSync(2, "No."); process.exit(2);',
};
const REFUSED = { status: 2, stderr: "No." };

/** Builds, after granting all that the build asks for. */
function trusted(rig, env) {
  const grants = rig.json([], { env }).diagnostics.flatMap(({ help }) => /`trust: \{(.*)\}`/.exec(help)?.[1] ?? []);
  rig.append("skillkiln.yaml", `trust: {${grants.join()}}\n`);
  return rig.json([], { env });
}

function fired(rig, file = ".claude/settings.json") {
  const [{ command }] = JSON.parse(rig.read(file)).hooks.PreToolUse[0].hooks;
  const env = { ...process.env, CLAUDE_PROJECT_DIR: rig.root, CLAUDE_PLUGIN_ROOT: rig.path("plugin") };
  const input = JSON.stringify({ tool_name: "Bash", tool_input: { command: "ls" } });
  const { status, stderr } = spawnSync("sh", ["-c", command], { cwd: rig.root, env, input, encoding: "utf8" });
  return { status, stderr: stderr.trim() };
}

function withGitPlugin(files, own) {
  const host = new GitHost(temporaryFolder());
  host.commit("acme/kit", { ...under("kit", pluginWith("src/run/g.js")), ...files });
  const rig = new Rig({ ...configFor("[claude-code, codex]", "hooks: github:acme/kit/kit"), ...own });
  return { rig, result: trusted(rig, host.env), env: host.env };
}

describe("a copy keeps its module type", () => {
  test.each([
    ["commonjs", "no package.json", {}, "module"],
    ["module", "one above its plugin", { "package.json": typed("module") }, "commonjs"],
    ["commonjs", "two", { "kit/package.json": typed("module"), "kit/src/package.json": "{}" }, "module"],
  ])("%s, with %s", (type, _, manifests, own) => {
    const files = { "kit/src/run/g.js": REFUSES[type], ...manifests };
    const { rig, result } = withGitPlugin(files, { "package.json": typed(own) });
    expect(result.codes).toEqual([]);
    expect([fired(rig), fired(rig, ".codex/hooks.json")]).toEqual([REFUSED, REFUSED]);
  });

  const MAKES_REQUIRE = `import { createRequire } from "node:module";\nconst require = createRequire(import.meta.url);\n`;
  test.each([
    ["a module", { "g.js": REFUSES.module }, [{ type: "module" }]],
    ["a module that makes its own require", { "g.js": MAKES_REQUIRE + REFUSES.commonjs }, [{ type: "module" }]],
    ["CommonJS beside a module", { "g.js": REFUSES.commonjs, "other.js": REFUSES.module }, [{}]],
  ])("by its syntax, where no package.json was fetched: %s", (_, scripts, scopes) => {
    const { rig } = withGitPlugin(under("kit/src/run", scripts), { "package.json": typed("commonjs") });
    const manifests = Object.keys(rig.tree()).filter((path) => /^\.claude\/.*package\.json$/.test(path));
    expect(manifests.map((path) => JSON.parse(rig.read(path)))).toEqual(scopes);
    expect(fired(rig)).toEqual(REFUSED);
  });

  test("in a plugin that is packaged from a project", () => {
    const hooks = JSON.stringify(hooksFor({ command: "node tools/g.js" }));
    const rig = new Rig({
      ...configFor("[plugin]", `version: 1.0.0\nhooks: ${hooks}`),
      "package.json": typed("module"),
      "tools/g.js": REFUSES.module,
    });
    expect(rig.json().codes).toEqual([]);
    rig.write({ "package.json": typed("commonjs") });
    expect(fired(rig, "plugin/hooks/hooks.json")).toEqual(REFUSED);
  });
});

describe("a script that loads a package", () => {
  const KIT = {
    ...pluginWith("scripts/g.js"),
    ".mcp.json": JSON.stringify({ db: { command: "node", args: ["${CLAUDE_PLUGIN_ROOT}/scripts/g.js"] } }),
    "package.json": JSON.stringify({ dependencies: { dep: "1" } }),
    "scripts/g.js": 'require("./helper");',
    "scripts/helper.js": 'const fs = require("fs"), dep = require("dep");',
  };
  const STORE = "node_modules/.pnpm/kit@1.0.0/node_modules";
  function installed(layout, targets) {
    const [kit, dep] =
      layout === "npm" ? ["node_modules/kit", "node_modules/kit/node_modules"] : [`${STORE}/kit`, STORE];
    const rig = new Rig({
      ...configFor(targets, "version: 1.0.0\nhooks: npm:kit\nmcpServers: npm:kit"),
      ...under(kit, KIT),
      [`${dep}/dep/index.js`]: REFUSES.commonjs,
    });
    if (layout === "pnpm") rig.link("node_modules/kit", rig.path(kit));
    return rig;
  }

  test.each(["npm", "pnpm"])("runs where %s installed it, and refuses until it is there", (layout) => {
    const rig = installed(layout, "[claude-code, codex]");
    expect(trusted(rig).codes).toEqual([]);
    expect([fired(rig), fired(rig, ".codex/hooks.json")]).toEqual([REFUSED, REFUSED]);
    const { command, args } = JSON.parse(rig.read(".mcp.json")).mcpServers.db;
    expect(args.at(-1)).toBe("./node_modules/kit/scripts/g.js");
    expect(spawnSync(command, args, { cwd: rig.root, encoding: "utf8" })).toMatchObject(REFUSED);
    rig.remove("node_modules");
    expect(fired(rig)).toEqual({ status: 2, stderr: expect.stringContaining("install") });
  });

  const UPDATED = 'require("fs").writeSync(2, "Updated.");';
  const HAS_CHANGED = /^node_modules\/kit\/scripts\/helper.js has changed since it was trusted\.[^\n]*$/;

  test.each([
    ["PreToolUse", {}, 2],
    ["PreToolUse", { command: "node", args: ["${CLAUDE_PLUGIN_ROOT}/scripts/g.js"] }, 2],
    ["PreToolUse", { command: 'node "$CLAUDE_PROJECT_DIR"/node_modules/kit/scripts/g.js' }, 2],
    ["UserPromptSubmit", {}, 2],
    ["Stop", {}, 1],
  ])("is not run for %s %j after an update, until it is trusted again", (event, handler, refusal) => {
    const rig = installed("pnpm", "[claude-code]");
    const hooks = [{ type: "command", command: 'node "${CLAUDE_PLUGIN_ROOT}/scripts/g.js"', ...handler }];
    rig.write({ "node_modules/kit/hooks/hooks.json": JSON.stringify({ hooks: { [event]: [{ hooks }] } }) });
    const config = rig.read("skillkiln.yaml");
    const fire = () => {
      const [{ command, args }] = JSON.parse(rig.read(".claude/settings.json")).hooks[event][0].hooks;
      const words = args?.map((each) => each.replace("${CLAUDE_PROJECT_DIR}", rig.root));
      const options = { cwd: rig.base, env: { ...process.env, CLAUDE_PROJECT_DIR: rig.root }, encoding: "utf8" };
      const { status, stderr } = words ? spawnSync(command, words, options) : spawnSync("sh", ["-c", command], options);
      return { status, stderr: stderr.trim() };
    };
    expect([trusted(rig).codes, fire()]).toEqual([[], REFUSED]);
    rig.write({ "node_modules/kit/scripts/helper.js": UPDATED });
    expect(fire()).toEqual({ status: refusal, stderr: expect.stringMatching(HAS_CHANGED) });
    rig.write({ "skillkiln.yaml": config });
    expect([trusted(rig).codes, fire()]).toEqual([[], { status: 0, stderr: "Updated." }]);
  });

  test.each([
    ["the project's", { args: ["${CLAUDE_PLUGIN_ROOT}/scripts/g.js"] }],
    ["its own", { args: ["scripts/g.js"], cwd: "${CLAUDE_PLUGIN_ROOT}" }],
  ])("is not run after an update as a server in %s folder, nor by another tool's hook", (_, server) => {
    const rig = installed("pnpm", "[gemini, codex]");
    rig.write({
      "node_modules/kit/.mcp.json": JSON.stringify({ db: { command: "node", ...server } }),
      "node_modules/kit/.claude-plugin/plugin.json": '{ "name": "kit" }',
    });
    expect(trusted(rig).status).toBe(0);
    const { command, args, cwd = "." } = JSON.parse(rig.read(".gemini/settings.json")).mcpServers.db;
    const start = () => spawnSync(command, args, { cwd: rig.path(cwd), encoding: "utf8" });
    expect(start()).toMatchObject(REFUSED);
    rig.write({ "node_modules/kit/scripts/helper.js": UPDATED });
    expect([start().status, start().stderr.trim()]).toEqual([1, expect.stringMatching(HAS_CHANGED)]);
    expect(fired(rig, ".codex/hooks.json")).toEqual({ status: 2, stderr: expect.stringMatching(HAS_CHANGED) });
  });

  test("fails the next build, and --check, when an update has changed it", () => {
    const rig = installed("npm", "[claude-code]");
    expect(trusted(rig).codes).toEqual([]);
    rig.append("node_modules/kit/scripts/helper.js", "\n// Updated.");
    for (const args of [["--check"], []])
      expect(rig.json(args)).toMatchObject({ status: 1, codes: ["untrusted-setting", "untrusted-setting"] });
  });

  test.each([
    ["with args", { command: "node", args: ["${CLAUDE_PLUGIN_ROOT}/scripts/g.js"] }],
    ["for PowerShell", { command: 'node "${CLAUDE_PLUGIN_ROOT}/scripts/g.js"', shell: "powershell" }],
  ])("in a hook %s refuses too until it is installed", (_, handler) => {
    const rig = installed("npm", "[claude-code, codex]");
    rig.write({ "node_modules/kit/hooks/hooks.json": JSON.stringify({ hooks: hooksFor(handler) }) });
    expect(trusted(rig).codes).toEqual([]);
    rig.remove("node_modules");
    expect(fired(rig, ".codex/hooks.json").status).toBe(2);
    expect(JSON.parse(rig.read(".claude/settings.json")).hooks.PreToolUse[0].hooks).toMatchObject([
      { onFailure: "block" },
    ]);
  });

  test("is a loss in a packaged plugin", () => {
    const result = trusted(installed("npm", "[plugin]"));
    expect([result.status, lossesOf(result)]).toEqual([1, ["plugin hooks", "plugin mcpServers"]]);
  });

  test("from git is a loss until the project has that package", () => {
    const { rig, result, env } = withGitPlugin({ "kit/src/run/g.js": 'import {\n  a,\n} from "@acme/dep/a.js";' });
    expect(result.codes).toEqual(["lost-restriction", "lost-restriction"]);
    rig.write({
      "package.json": JSON.stringify({ devDependencies: { "@acme/dep": "1" } }),
      "node_modules/@acme/dep/a.js": `exports.a = 1; ${REFUSES.commonjs}`,
    });
    expect(rig.json([], { env }).codes).toEqual([]);
    expect(fired(rig).status).toBe(2);
  });

  test("is no loss if it can do without, or if only another script loads it", () => {
    const script = `// require("a")\ntry { require("b"); } catch {}\nconst help = 'require("c")';\nrequire("fs");\n`;
    const files = { "kit/src/run/g.js": script + REFUSES.commonjs, "kit/src/run/other.js": 'require("d");' };
    const { rig, result } = withGitPlugin(files);
    expect([result.codes, fired(rig)]).toEqual([[], REFUSED]);
  });
});

describe("a script that does not exist", () => {
  const rigFor = (handlers, files) => {
    const hooks = handlers.map((each) => ({
      type: "command",
      ...(typeof each === "string" ? { command: each } : each),
    }));
    const config = configFor("[claude-code, codex]", `hooks: ${JSON.stringify({ PreToolUse: [{ hooks }] })}`);
    return new Rig({ ...config, ...files });
  };

  test("is reported once, at its command, until it is made", () => {
    const rig = rigFor(["node ./gaurd.js"]);
    const column = rig.read("skillkiln.yaml").split("\n")[2].indexOf('"node') + 1;
    expect(rig.json().diagnostics).toMatchObject([{ code: "missing-script", severity: "warning", line: 3, column }]);
    expect(fired(rig).status).toBe(1);
    rig.write({ "gaurd.js": REFUSES.commonjs });
    expect([rig.json().codes, fired(rig)]).toEqual([[], REFUSED]);
  });

  test("is found wherever a command runs it", () => {
    const rig = rigFor([
      "./a",
      "cat | python3 b.py --now",
      '"$CLAUDE_PROJECT_DIR"/c.sh',
      'true && bash "${CLAUDE_PROJECT_DIR}/d.sh"',
      { command: "node", args: ["e.js"] },
      "tools/f.sh",
    ]);
    const found = rig.json().diagnostics.map(({ message }) => /runs (\S+),/.exec(message)[1]);
    expect(found.sort()).toEqual(["./a", "b.py", "c.sh", "d.sh", "e.js", "tools/f.sh"]);
  });

  test("is not taken for a program, a text, or a path from another folder", () => {
    const commands = [
      "guard.sh now",
      "npm run lint.js",
      "python3 -m guard.py",
      "cd tools && ./a.sh",
      "test -f ./b.sh || exit 2; ./b.sh",
      "grep -E 'a|./c.sh|b' && echo \"; ./d.sh now\"",
      "./node_modules/.bin/guard",
      "./.claude/skills/pdf/check.sh",
      "~/bin/e.sh; /opt/f.sh; $HOME/g.sh",
      "node ./tools",
      { command: "./log.sh", async: true },
      { command: "echo", args: ["; ./h.sh "] },
    ];
    expect(rigFor(commands, { "tools/index.js": "" }).json().diagnostics).toEqual([]);
  });
});
