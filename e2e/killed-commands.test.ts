// Kills of the commands that write without the journal of a build.
import { join } from "node:path";
import { expect, test } from "vitest";
import { skillText } from "../engine/sources/testing/git-host.ts";
import { Rig, SMALL_TEAM, skill } from "./testing/rig.ts";
import { GIT_TEAM, skillsHost } from "./testing/sources-rig.ts";

const INJECT = `--require "${join(import.meta.dirname, "testing/inject-fault.cjs")}"`;
const temporariesIn = (rig) => Object.keys(rig.tree("..")).filter((path) => path.endsWith(".skillkiln-tmp"));

/** Kills a command at each of its changes to the disk, and has `repair` clear up after every kill that left a file. */
function expectRepairs(prepared, args, repair, env = {}) {
  let left = 0;
  for (let point = 1; ; point++) {
    const rig = prepared();
    const { status } = rig.run(args, { env: { ...env, NODE_OPTIONS: INJECT, FAULT_AT: String(point) } });
    if (status !== null) break;
    if (temporariesIn(rig).length === 0) continue;
    left++;
    expect([rig.run(repair, { env }).status, temporariesIn(rig)], `call ${point}`).toEqual([0, []]);
  }
  expect(left).toBeGreaterThan(0);
}

test.each(["in its folder", "behind a link"])("a build clears up after a killed `add` to a config %s", (where) => {
  const prepared = () => {
    const rig = new Rig({ ...SMALL_TEAM, "more/pdf/SKILL.md": skill("pdf") });
    if (where === "behind a link") {
      rig.write({ "conf/team.yaml": rig.read("skillkiln.yaml") });
      rig.remove("skillkiln.yaml");
      rig.link("skillkiln.yaml", "conf/team.yaml");
    }
    rig.run();
    return rig;
  };
  expectRepairs(prepared, ["add", "more/pdf"], []);
});

test("a build clears up after a killed `update`", () => {
  const host = skillsHost();
  const built = new Rig(GIT_TEAM);
  built.run([], { env: host.env });
  host.commit("acme/skills", { "skills/review/SKILL.md": skillText("review", "Read it twice.") });
  built.write({ "old.lock": built.read("skillkiln.lock") });
  built.run(["update"], { env: host.env });
  const prepared = () => {
    built.write({ "skillkiln.lock": built.read("old.lock") });
    return built;
  };
  expectRepairs(prepared, ["update"], [], host.env);
});

test("a build clears up after one that was killed while it wrote a lockfile outside the output root", () => {
  const { env } = skillsHost();
  const rig = new Rig(GIT_TEAM);
  const args = ["--out-dir", "../out"];
  rig.run(args, { env });
  const prepared = () => {
    rig.remove("skillkiln.lock", { force: true });
    return rig;
  };
  expectRepairs(prepared, args, args, env);
});

test("`prune` clears up after a killed one", () => {
  const prepared = () => {
    const rig = new Rig({
      "skillkiln.yaml": "name: team\ntargets: [cursor]\nmcpServers: { docs: { command: docs } }\n",
      ".cursor/mcp.json": '{ "mcpServers": { "mine": { "command": "mine" } } }',
    });
    rig.run();
    rig.remove("skillkiln.yaml");
    return rig;
  };
  expectRepairs(prepared, ["prune"], ["prune"]);
});

test.each([
  ["adopt", "skillkiln.yaml", "# The last line of mine."],
  ["prune", ".cursor/mcp.json", "my-server"],
])("a killed `%s` never cuts %s short", (command, file, mine) => {
  const rig = new Rig({ ".cursor/mcp.json": '{ "mcpServers": { "docs": { "command": "docs", "type": "stdio" } } }' });
  if (command === "adopt") rig.write({ [file]: `name: team\ntargets: [cursor]\n${"#\n".repeat(200)}${mine}\n` });
  else {
    for (const args of [["adopt", "--target", "cursor"], []]) expect(rig.run(args).status).toBe(0);
    rig.replace(file, "{", `{${" ".repeat(900)}"note": "${mine}",`);
    rig.remove("skillkiln.yaml");
  }
  const files = rig.tree();
  for (let point = 1, status = null; status === null; point++) {
    const killed = new Rig(files);
    ({ status } = killed.run([command], { env: { NODE_OPTIONS: INJECT, FAULT_AT: String(point) } }));
    expect(killed.read(file), `call ${point}`).toContain(mine);
  }
});
