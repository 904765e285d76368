import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { REPOSITORY, Rig, skill } from "./testing/rig.ts";

const AGENTS = ["ann", "bob", "cy"];
const team = (top = "", settings = "access: read-only, color: red") => ({
  "skillkiln.yaml": `name: team\ntargets: [goose, roo-code]\n${top}\nskills:
  atomic: { work: ./skills/work }
  composed:
${AGENTS.map((name) => `    ${name}: { compose: [work], description: Works., ${settings} }\n`).join("")}`,
  "skills/work/SKILL.md": skill("work"),
});
const lastLine = (text) => text.trimEnd().split("\n").at(-1);

test("losses are grouped by target and name, and the last line accepts them with what was accepted before", () => {
  const before = "acceptLoss: { goose: [color], codex: [tools] }";
  const rig = new Rig(team(before));
  const { status, stderr } = rig.run();
  expect(status).toBe(1);
  expect(stderr.match(/^\w+\[.*/gm)).toEqual([
    expect.stringMatching(/^error.* goose cannot enforce access: read-only of "ann", "bob" and "cy": /),
    expect.stringMatching(/^error.* roo-code cannot enforce access: read-only of "ann", "bob" and "cy": /),
    expect.stringMatching(/^warning.* roo-code drops color of "ann", "bob" and "cy": /),
  ]);
  const acceptLoss = { codex: ["tools"], goose: ["access", "color"], "roo-code": ["access", "color"] };
  expect(parse(lastLine(stderr))).toEqual({ acceptLoss });
  expect(rig.json().acceptLoss).toEqual(acceptLoss);
  expect(rig.json(["validate"]).acceptLoss).toEqual(acceptLoss);
  expect(rig.json().diagnostics).toHaveLength(9);

  rig.replace("skillkiln.yaml", before, lastLine(stderr));
  const after = rig.json(["--strict"]);
  expect([after.status, after.diagnostics, after.acceptLoss]).toEqual([0, [], undefined]);
});

test("a group keeps each reason", () => {
  const rig = new Rig(team("", "model: one"));
  rig.replace("skillkiln.yaml", "model: one", "model: two");
  expect(rig.run(["--target", "roo-code"]).stderr).toMatch(
    /model: two of "ann"[^]*\n {2}and at .*model: one of "bob" and "cy"/,
  );
});

test("a build that has nothing to do gives the entry too", () => {
  const rig = new Rig(team("", "color: red"));
  const cold = rig.json();
  expect(cold.acceptLoss).toEqual({ goose: ["color"], "roo-code": ["color"] });
  for (const _ of [1, 2]) expect(rig.json().acceptLoss).toEqual(cold.acceptLoss);
  expect(lastLine(rig.run().stderr)).toMatch(/^acceptLoss: /);
});

test("under a local override, the entry adds to the one that is in force", () => {
  const rig = new Rig({ ...team("", "color: red"), "skillkiln.local.yaml": "acceptLoss: { goose: [color] }\n" });
  const { stderr } = rig.run();
  expect(stderr).toContain("of skillkiln.local.yaml");
  rig.write({ "skillkiln.local.yaml": lastLine(stderr) });
  expect(rig.run(["--strict"]).status).toBe(0);
});

test("a notice comes once, only when its files change, and fails no strict build", () => {
  const rig = new Rig(team("", "maxTurns: 3"));
  const args = ["--target", "gemini", "--strict"];
  const first = rig.run(args);
  expect([first.status, first.stderr.match(/^note: .*acknowledges/gm)?.length]).toEqual([0, 1]);
  expect(rig.run(args).stderr).toBe("");

  rig.replace("skillkiln.yaml", "maxTurns: 3", "maxTurns: 4");
  expect(rig.json([...args, "--check"]).notices).toBeUndefined();
  expect(rig.json(args).notices).toEqual([{ message: expect.any(String), files: [".gemini/agents/ann.md"] }]);
});

test("a package's skill needs a grant before its hooks join an agent", () => {
  const hooks = "hooks: { PreToolUse: [{ hooks: [{ type: command, command: ./check }] }] }";
  const rig = new Rig({
    "skillkiln.yaml": `name: team\ntargets: [claude-code]
skills:
  atomic: { careful: "npm:kit/careful" }
  composed: { ann: { compose: [careful], description: Works. } }\n`,
    "node_modules/kit/package.json": '{ "name": "kit" }',
    "node_modules/kit/careful/SKILL.md": `---\n${hooks}\n---\nText.\n`,
  });
  expect(rig.json().codes).toEqual(["untrusted-setting"]);
  rig.append("skillkiln.yaml", "trust: { careful: [hooks] }\n");
  expect(rig.json(["--strict"]).status).toBe(0);
  expect(rig.read(".claude/agents/ann.md")).toContain("./check");
});

test("an SDK gets no agent with a restriction that cannot be read", async () => {
  const rig = new Rig(team("", 'disallowedTools: ["Bash(rm *"]'));
  const { openTeam } = await import(`${REPOSITORY}/dist/index.js`);
  const { ok, diagnostics } = await openTeam({ cwd: rig.root, cache: false }).agents(["ann"]);
  expect([ok, diagnostics.map(({ code }) => code)]).toEqual([false, ["unreadable-restriction"]]);
});

test("accepting that an agent gets fewer tools does not accept that another gets more", () => {
  const denying = (name, tools) => `---\nname: ${name}\ndescription: Works.\ndisallowedTools: [${tools}]\n---\nWork.\n`;
  const rig = new Rig({
    "skillkiln.yaml": "name: team\ntargets: [codex]\nagents: ./agents\n",
    "agents/a.md": denying("a", "Bash"),
  });
  rig.append("skillkiln.yaml", `acceptLoss: ${JSON.stringify(rig.json().acceptLoss)}\n`);
  expect(rig.json(["--strict"]).status).toBe(0);
  rig.write({ "agents/b.md": denying("b", "Write, Edit") });
  expect(rig.json().codes).toEqual(["lost-restriction"]);
});

describe("an override on OpenCode", () => {
  const withRules = (override, settings, top = "") =>
    new Rig({
      "skillkiln.yaml": `name: team\ntargets: [opencode]\n${top}\nskills:
  atomic: { work: ./skills/work }
  composed: { ann: { compose: [work], description: Works., overrides: { opencode: ${JSON.stringify(override)} } } }\n`,
      "skills/work/SKILL.md": skill("work"),
      ...(settings && { "opencode.json": `// Ours.\n${JSON.stringify(settings)}` }),
    });
  const bash = (rules) => ({ permission: { bash: rules } });

  test.each([
    [bash("allow"), bash("deny")],
    [bash("ask"), bash("deny")],
    [bash("allow"), bash("ask")],
    [{ permission: "allow" }, bash({ "rm *": "deny" })],
    [bash({ "git *": "allow" }), bash({ "* --force": "deny" })],
    [{ tools: { write: true } }, { permission: { "*": "deny" } }],
    [{ permission: { docs_read: "allow" } }, { tools: { "docs_*": false } }],
  ])("%j may not lift %j, unless that is accepted", (override, settings) => {
    const rig = withRules(override, settings);
    expect(rig.json()).toMatchObject({ status: 1, codes: ["lost-restriction"] });
    rig.replace("skillkiln.yaml", "Works.,", "Works., acceptLoss: { opencode: [project-rules] },");
    expect(rig.json(["--strict"])).toMatchObject({ status: 0, codes: [] });
  });

  test.each([
    [bash("allow"), { permission: { edit: "deny" } }],
    [bash("ask"), bash("ask")],
    [bash({ "git *": "allow" }), bash({ "rm *": "deny" })],
    [bash({ "git log *": "allow" }), bash({ "*": "deny", "git *": "allow" })],
    [bash({ "*": "allow", "rm *": "deny" }), bash({ "rm *": "deny" })],
  ])("%j lifts nothing of %j", (override, settings) => {
    expect(withRules(override, settings).json()).toMatchObject({ status: 0, codes: [] });
  });

  test("is judged again when the project's rules change", () => {
    const rig = withRules(bash("allow"));
    for (const [action, codes] of [
      ["allow", []],
      ["deny", ["lost-restriction"]],
      ["allow", []],
    ]) {
      rig.write({ "opencode.json": JSON.stringify(bash(action)) });
      expect(rig.json().codes).toEqual(codes);
    }
  });

  test.each(["deny", "ask"])("may not lift the config's %s, which counts no longer once it is gone", (list) => {
    const permissions = `permissions: { ${list}: ["Bash(rm:*)"] }`;
    const rig = withRules(bash("deny"), undefined, permissions);
    expect(rig.json().status).toBe(0);
    rig.replace("skillkiln.yaml", '"bash":"deny"', '"bash":"allow"');
    expect(rig.json().codes).toEqual(["lost-restriction"]);
    rig.replace("skillkiln.yaml", permissions, "");
    expect(rig.json()).toMatchObject({ status: 0, codes: [] });
  });
});
