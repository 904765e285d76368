import * as fs from "node:fs";
import { availableParallelism } from "node:os";
import { expect, test } from "vitest";
import { build, openTeam } from "../engine/index.ts";
import { Rig, skill } from "./testing/rig.ts";

/** Its config is long enough for the built CLI to start a second thread. Run from source, that thread cannot start. */
function largeTeam(extra = {}, size = 100) {
  const names = Array.from({ length: size }, (_, index) => `s${index}`);
  const shared = `## Rules\n\n${"Check the result before you report it. ".repeat(20)}\n`;
  const bodies = [
    "\ufeff# Ünïcode 😀\r\n\r\nText.\r\n",
    "See [a](a.md) and [b](gone.md).\n",
    shared,
    shared,
    "```\nopen",
  ];
  return {
    "skillkiln.yaml": [
      `name: large\nx-padding: ${"x".repeat(50_000)}\nskills:\n  atomic:`,
      ...names.map((name) => `    ${name}: ./skills/${name}`),
      "  composed:",
      ...names.map(
        (name, index) => `    with-${name}: { compose: [${name}, s${(index + 1) % size}], description: D. }`,
      ),
    ].join("\n"),
    ...Object.fromEntries(
      names.map((name, index) => [`skills/${name}/SKILL.md`, index % 5 ? skill(name, bodies[index % 5]) : bodies[0]]),
    ),
    "skills/s1/a.md": "Support.",
    ...extra,
  };
}

test.runIf(availableParallelism() > 1).each([
  ["sound skills", {}],
  ["a skill that is not text", { "skills/s7/SKILL.md": Buffer.from([0xff, 0xfe, 0]) }],
])("with %s, two threads give what one does", async (_, extra) => {
  const [two, one] = [new Rig(largeTeam(extra)), new Rig(largeTeam(extra))];
  const observer = "process.on('worker', (w) => w.once('message', () => require('fs').writeFileSync('../helped', '')))";
  two.write({ "../observe.cjs": observer });
  const { diagnostics } = two.json([], { env: { NODE_OPTIONS: "--require ../observe.cjs" } });
  expect(two.exists("../helped")).toBe(true);
  expect(diagnostics).toEqual((await build({ cwd: one.root, cache: false })).diagnostics);
  expect(two.tree()).toEqual(one.tree());
});

test.runIf(availableParallelism() > 1)("a caller hears of a large cold build once", async () => {
  const heard = [];
  const team = openTeam({ cwd: new Rig(largeTeam()).root, cache: false, onLargeBuild: (agents) => heard.push(agents) });
  await team.build();
  await team.build();
  expect(heard).toEqual([100]);
});

test("bytecode is saved once for each kind of run, also by a large build", () => {
  const rig = new Rig(largeTeam({ "../tmp/.keep": "" }, 300));
  const savedBy = (change) => {
    change();
    expect(rig.run([], { env: { TMPDIR: rig.path("../tmp") } }).status).toBe(0);
    return Object.keys(rig.tree("../tmp")).map((file) => [file, fs.statSync(rig.path(`../tmp/${file}`)).mtimeMs]);
  };
  const edit = () => rig.append("skills/s2/SKILL.md", "More.\n");
  const emptyCache = () => fs.rmSync(rig.cacheDir, { recursive: true, force: true });
  const byLargeBuild = savedBy(emptyCache);
  expect(byLargeBuild.length).toBeGreaterThan(3);
  const byEdit = savedBy(edit);
  expect(byEdit).not.toEqual(byLargeBuild);
  expect(savedBy(edit)).toEqual(byEdit);
  expect(savedBy(emptyCache)).toEqual(byEdit);
});
