import { chmodSync, mkdirSync, renameSync, statSync } from "node:fs";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { adopted, built, FOUR_TOOLS, markdown } from "./testing/adopting.ts";
import { commitAll, git } from "./testing/git.ts";
import { Rig, skill } from "./testing/rig.ts";

const KEPT = ".agent-sources/originals.json";
const AGENT = { ".cursor/agents/Odd Name.md": markdown("name: critic\ndescription: Mine.") };
const skillIn = (folder) => ({
  [`${folder}/pdf/SKILL.md`]: skill("pdf"),
  [`${folder}/pdf/fill.sh`]: "#!/bin/sh\n",
  [`${folder}/pdf/logo.png`]: Buffer.from([0x89, 0xff, 0, 0xfe]),
});

function backOut(rig) {
  rig.remove("skillkiln.yaml");
  return rig.json(["prune"]);
}

test("deleting the config and pruning gives back every file that a build replaced, byte for byte", () => {
  const rig = new Rig({
    ...AGENT,
    ...skillIn(".claude/skills"),
    ...skillIn(".cursor/skills"),
    "AGENTS.md": "Be brief.\n",
    ".cursorrules": "Test first.\n",
    ".cursor/rules/api.mdc": `\ufeff${markdown("globs: src/*.ts").replaceAll("\n", "\r\n")}`,
    ".gemini/commands/fix.toml": '# Ours.\nprompt = "Fix {{args}}."\n',
  });
  for (const tool of [".claude", ".cursor"]) chmodSync(rig.path(`${tool}/skills/pdf/fill.sh`), 0o755);
  const before = rig.tree();
  adopted(rig, FOUR_TOOLS);
  expect(rig.exists(".cursor/agents/Odd Name.md")).toBe(false);
  expect(rig.json(["prune"]).restored).toEqual([]);

  expect(backOut(rig)).toMatchObject({ ok: true, restored: expect.arrayContaining(Object.keys(AGENT)) });
  expect(rig.exists(KEPT)).toBe(false);
  rig.remove(".agent-sources");
  expect(rig.tree()).toEqual(before);
  expect(statSync(rig.path(".cursor/skills/pdf/fill.sh")).mode & 0o100).toBe(0o100);
});

test("servers get back their own entries, beside what was added since", () => {
  const cursor = { mcpServers: { docs: { command: "docs", description: "Ours." }, db: { command: "db" } } };
  const codex = '[mcp_servers.docs]\ncommand = "docs"\nenabled = true\n';
  const { rig } = adopted({ ".cursor/mcp.json": JSON.stringify(cursor), ".codex/config.toml": codex });
  rig.write({ ".codex/config.toml": `# Later.\nmodel = "m"\n\n${rig.read(".codex/config.toml")}` });
  expect(backOut(rig).restored.sort()).toEqual([".codex/config.toml", ".cursor/mcp.json"]);
  expect(JSON.parse(rig.read(".cursor/mcp.json"))).toEqual(cursor);
  expect(rig.read(".codex/config.toml")).toContain("# Later.");
  expect(parseToml(rig.read(".codex/config.toml"))).toEqual({ model: "m", ...parseToml(codex) });
});

const SHARED = {
  ".codex/config.toml":
    'model = "m"\n# Notes.\n[mcp_servers.cx]\ncommand = "cx" # Pinned.\n\n[mcp_servers.off]\ncommand = "off"\nenabled = false\n',
  ".cursor/mcp.json": '{"mcpServers":{"z":{"env":{"A":"${env:A}"},"command":"z"},"a":{"command":"a"}}}\n',
  ".gemini/settings.json":
    '\ufeff{"mcpServers":{"ge":{"command":"ge"},\r\n"gx":{"command":"gx","trust":true,"env":{"KEY":"hunter2"}}}}\r\n',
};

function committed(files) {
  const rig = new Rig(files);
  git(rig, "init");
  commitAll(rig);
  return rig;
}

test.each([{}, { ".gitattributes": "* text=auto eol=crlf\n" }])(
  "shared files get their bytes back, with %j",
  (more) => {
    const { rig } = adopted(committed({ ...SHARED, ...more }));
    expect(rig.read(KEPT)).not.toContain("hunter2");
    commitAll(rig);
    backOut(rig);
    for (const [file, text] of Object.entries(SHARED)) expect(rig.read(file)).toBe(text);
  },
);

test("a comment that was added since is not lost to the bytes as adopted", () => {
  const { rig } = adopted(committed(SHARED));
  rig.append(".codex/config.toml", "# Later.\n");
  backOut(rig);
  expect(rig.read(".codex/config.toml")).toContain("# Later.");
});

test("a file that git does not have gets its bytes back, though no word but the adopted servers' is kept", () => {
  const rig = new Rig(SHARED);
  git(rig, "init");
  adopted(rig);
  expect(rig.read(KEPT)).not.toMatch(/hunter2|Pinned/);
  expect(git(rig, "count-objects")).toMatch(/^0 objects/);
  expect(backOut(rig).ok).toBe(true);
  for (const [file, text] of Object.entries(SHARED)) expect(rig.read(file)).toBe(text);
});

test("what a later run adopts comes back too, and the project can be adopted again", () => {
  const { rig } = adopted(AGENT);
  const later = { ".cursor/rules/api.mdc": markdown("globs: src/*.ts") };
  rig.write(later);
  rig.run(["adopt"]);
  built(rig);
  backOut(rig);
  expect(rig.tree()).toMatchObject({ ...AGENT, ...later });
  rig.run(["adopt"]);
  built(rig);
  expect(backOut(rig).restored).toHaveLength(2);
});

test("a file in an original's place stays, and the original is kept until there is room", () => {
  const { rig } = adopted(AGENT);
  const [file] = Object.keys(AGENT);
  rig.write({ [file]: "Newer.\n" });
  expect(backOut(rig)).toMatchObject({ ok: true, restored: [], codes: ["not-restored"] });
  expect(rig.read(file)).toBe("Newer.\n");
  rig.remove(file);
  expect(rig.json(["prune"]).restored).toEqual([file]);
});

test("an AGENTS.md that has gained a line is reported, and the advice gets the original back", () => {
  const { rig } = adopted({ "CLAUDE.md": "Use npm.\n", "AGENTS.md": "Use npm.\n" }, ["--target", "codex"]);
  rig.append("AGENTS.md", "My note.\n");
  expect(backOut(rig).diagnostics).toMatchObject([
    { code: "not-restored", message: expect.stringContaining("AGENTS.md"), help: expect.stringContaining(KEPT) },
  ]);
  expect(rig.read("AGENTS.md").trim()).toBe("My note.");
  renameSync(rig.path("AGENTS.md"), rig.path("note.md"));
  expect(rig.json(["prune"])).toMatchObject({ codes: [], restored: ["AGENTS.md"] });
  expect(rig.read("AGENTS.md")).toBe("Use npm.\n");
});

test("a folder that was moved is not made again for its AGENTS.md", () => {
  const { rig } = adopted({ "a/CLAUDE.md": "Use go.\n", "a/AGENTS.md": "Use go.\n" }, ["--target", "codex"]);
  renameSync(rig.path("a"), rig.path("b"));
  rig.replace("skillkiln.yaml", "./a/", "./b/");
  built(rig);
  expect(backOut(rig)).toMatchObject({ ok: true, restored: [], codes: ["not-restored"] });
  expect(rig.exists("a")).toBe(false);
  mkdirSync(rig.path("a"));
  expect(rig.json(["prune"]).restored).toEqual(["a/AGENTS.md"]);
});

test("an original that git ignores is not kept where git would add it", () => {
  const rig = new Rig({ ...AGENT, ...skillIn(".claude/skills"), ...skillIn(".cursor/skills") });
  rig.write({ ".gitignore": ".cursor/skills/\n" });
  git(rig, "init");
  adopted(rig);
  expect(JSON.parse(rig.read(KEPT)).originals.map(({ path }) => path)).toEqual(Object.keys(AGENT));
});

test.each(["../outside.md", ".git/hooks/pre-commit", "link/outside.md"])("nothing is restored to %s", (path) => {
  const originals = [{ path, content: "Text.\n" }];
  const rig = new Rig({ [KEPT]: JSON.stringify({ format: 1, config: "skillkiln.yaml", originals }) });
  rig.link("link", "..");
  expect(rig.json(["prune"])).toMatchObject({ status: 1, codes: ["write-failed"] });
  expect(rig.exists(path)).toBe(false);
});
