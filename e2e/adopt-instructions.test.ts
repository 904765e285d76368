import { expect, test } from "vitest";
import { adopted, built, configOf } from "./testing/adopting.ts";
import { git } from "./testing/git.ts";
import { Rig } from "./testing/rig.ts";

const CODEX = ["--target", "codex"];
const TEXT = "Use pnpm.\n";
const EQUAL = { "CLAUDE.md": TEXT, "AGENTS.md": TEXT, ".claude/rules/style.md": "Be brief.\n" };
const ordersIn = (rig, file) => rig.read(file).match(/Use \w+|Be brief/g);

test.each([
  ["the same bytes", TEXT],
  ["CRLF", "Use pnpm.\r\n"],
  ["a BOM", `\ufeff${TEXT}`],
])("an equal AGENTS.md with %s follows CLAUDE.md, until you back out", (_, text) => {
  const files = { ...EQUAL, "AGENTS.md": text };
  const { rig, adoption, build } = adopted(files, CODEX);
  expect([adoption.codes, build.codes, rig.json(["--check"]).codes]).toEqual([[], [], []]);
  expect(configOf(rig).rules).toEqual(["./CLAUDE.md", "./.claude/rules"]);
  expect(ordersIn(rig, "AGENTS.md")).toEqual(["Use pnpm", "Be brief"]);
  expect(rig.json(["adopt"])).toMatchObject({ files: { written: [] }, left: [] });

  rig.write({ "CLAUDE.md": "Use yarn.\n" });
  expect(built(rig).files.written).toEqual(["AGENTS.md"]);
  expect(ordersIn(rig, "AGENTS.md")).toEqual(["Use yarn", "Be brief"]);

  rig.remove("skillkiln.yaml");
  expect(rig.json(["prune"]).restored).toEqual(["AGENTS.md"]);
  rig.remove(".agent-sources");
  expect(rig.tree()).toEqual(new Rig({ ...files, "CLAUDE.md": "Use yarn.\n" }).tree());
});

test("so do GEMINI.md, and the copies in a subfolder", () => {
  const copies = ["GEMINI.md", "api/AGENTS.md", "api/GEMINI.md"];
  const { rig } = adopted(
    {
      "CLAUDE.md": TEXT,
      "GEMINI.md": TEXT,
      "api/CLAUDE.md": "Use go.\n",
      "api/AGENTS.md": "Use go.\n",
      "api/GEMINI.md": "Use go.\n",
    },
    CODEX,
  );
  rig.write({ "CLAUDE.md": "Use yarn.\n", "api/CLAUDE.md": "Use rust.\n" });
  built(rig);
  expect(copies.map((file) => ordersIn(rig, file))).toEqual([["Use yarn"], ["Use rust"], ["Use rust"]]);
});

test("the text that is to go takes up none of Codex's room", () => {
  const text = TEXT.repeat(2000);
  const { rig, build } = adopted({ "CLAUDE.md": text, "AGENTS.md": text }, CODEX);
  expect([build.codes, rig.json(["--check"]).codes]).toEqual([[], []]);
  expect(ordersIn(rig, "AGENTS.md")).toHaveLength(2000);
});

test("a copy that is edited before the first build is not replaced", () => {
  const rig = new Rig(EQUAL);
  rig.json(["adopt", ...CODEX]);
  rig.append("AGENTS.md", "Use tabs.\n");
  expect(rig.json().codes).toEqual(["edited-output"]);
  expect(rig.read("AGENTS.md")).toBe(`${TEXT}Use tabs.\n`);
});

test("a claim that a killed build left behind is spent", () => {
  const rig = new Rig(EQUAL);
  const claims = rig.json(["adopt", ...CODEX]).files.written.find((path) => path.endsWith(".adopted"));
  const text = rig.read(claims);
  built(rig);
  rig.write({ [claims]: text });
  expect([rig.json().codes, rig.exists(claims)]).toEqual([[], false]);
});

test("a copy that no target writes is left, until one does", () => {
  const { rig, adoption } = adopted(EQUAL);
  expect(adoption.left).toMatchObject([{ file: "AGENTS.md", help: expect.stringContaining("--target codex") }]);
  expect(rig.tree()).toMatchObject(EQUAL);
  expect(rig.json(["adopt", ...CODEX]).left).toEqual([]);
  built(rig);
  expect(ordersIn(rig, "AGENTS.md")).toEqual(["Use pnpm", "Be brief"]);
});

test.each([
  ["is added by hand", [], "claude-code", "claude-code, codex"],
  ["is swapped for another before the first build", CODEX, "codex", "opencode"],
])("a copy is replaced if the target that writes it %s", (_, args, from, to) => {
  const rig = new Rig({ "CLAUDE.md": TEXT, "AGENTS.md": TEXT });
  rig.json(["adopt", ...args]);
  if (args.length === 0) expect([built(rig).codes, rig.read("AGENTS.md")]).toEqual([[], TEXT]);
  rig.replace("skillkiln.yaml", from, to);
  rig.write({ "CLAUDE.md": "Use yarn.\n" });
  expect([built(rig).codes, rig.json(["--check"]).codes]).toEqual([[], []]);
  expect(ordersIn(rig, "AGENTS.md")).toEqual(["Use yarn"]);
  rig.remove("skillkiln.yaml");
  rig.json(["prune"]);
  rig.remove(".agent-sources");
  expect(rig.tree()).toEqual({ "CLAUDE.md": "Use yarn.\n", "AGENTS.md": TEXT });
});

test("a copy that is edited while no target writes it stays the user's", () => {
  const { rig } = adopted(EQUAL);
  rig.write({ "AGENTS.md": "Use tabs.\n" });
  rig.replace("skillkiln.yaml", "claude-code", "claude-code, codex");
  expect([built(rig).codes, rig.json(["--check"]).codes]).toEqual([[], []]);
  expect(ordersIn(rig, "AGENTS.md")).toEqual(["Use tabs", "Use pnpm", "Be brief"]);
});

test.each([
  ["its kept text is deleted", (rig) => rig.remove(".agent-sources")],
  ["the source imports it", (rig) => rig.write({ "CLAUDE.md": "@AGENTS.md\n\nUse yarn.\n" })],
])("a copy that no target writes stays the user's once %s", (_, change) => {
  const { rig } = adopted(EQUAL);
  rig.write({ "CLAUDE.md": "Use yarn.\n" });
  change(rig);
  rig.replace("skillkiln.yaml", "claude-code", "claude-code, codex");
  built(rig);
  expect(rig.read("AGENTS.md").slice(0, TEXT.length)).toBe(TEXT);
});

test("backing out does not bring back a copy that the user deleted, and leaves no claim", () => {
  const { rig } = adopted({ "CLAUDE.md": TEXT, "AGENTS.md": TEXT });
  for (const file of ["AGENTS.md", "skillkiln.yaml"]) rig.remove(file);
  expect(rig.json(["prune"])).toMatchObject({ codes: [], restored: [] });
  rig.remove(".agent-sources");
  expect([rig.tree(), rig.exists(".claude")]).toEqual([{ "CLAUDE.md": TEXT }, false]);
});

test("a copy that has blocks already keeps them, and comes back without", () => {
  const rig = new Rig({
    ...EQUAL,
    "skillkiln.yaml": "name: a\ntargets: [claude-code, codex]\nrules: [./CLAUDE.md, ./AGENTS.md, ./.claude/rules]\n",
  });
  built(rig);
  rig.replace("skillkiln.yaml", " ./AGENTS.md,", "");
  rig.json(["adopt"]);
  built(rig);
  expect(ordersIn(rig, "AGENTS.md")).toEqual(["Use pnpm", "Be brief"]);
  rig.remove("skillkiln.yaml");
  rig.json(["prune"]);
  expect(rig.read("AGENTS.md")).toBe(TEXT);
});

test("a copy that a rule imports stays a source, and is not said to be merged", () => {
  const { rig, adoption } = adopted({ ...EQUAL, "GEMINI.md": "@AGENTS.md\n" }, CODEX);
  expect([adoption.codes, adoption.adopted.filter(({ sameAs }) => sameAs)]).toEqual([["copies-differ"], []]);
  expect(ordersIn(rig, "AGENTS.md")).toEqual(["Use pnpm", "Be brief"]);
});

test("a config in a subfolder takes the instructions at the top of its repository", () => {
  const rig = new Rig({ ...EQUAL, "team/skillkiln.yaml": "name: a\ntargets: [claude-code, codex]\noutDir: ..\n" });
  git(rig, "init");
  expect(rig.json(["adopt", "team"]).adopted).toHaveLength(3);
  rig.write({ "CLAUDE.md": "Use yarn.\n" });
  // A build of one target leaves the other's claim for later.
  for (const args of [["--target", "claude-code"], [], ["--check"]])
    expect(rig.json(["--config", "team", ...args]).codes).toEqual([]);
  expect(ordersIn(rig, "AGENTS.md")).toEqual(["Use yarn", "Be brief"]);
});
