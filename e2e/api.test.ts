import { expect, test } from "vitest";
import * as api from "../engine/index.ts";
import { Rig, SMALL_TEAM } from "./testing/rig.ts";

const textTarget = (suffix, extra = {}) => ({
  name: "text",
  folder: "prompts",
  emitAgent: (agent, { folder }) => ({
    files: [{ path: `${folder}/${agent.name}.txt`, content: agent.description + suffix }],
  }),
  ...extra,
});

function withTarget(rig, target) {
  return api.build({ cwd: rig.root, cache: { dir: rig.cacheDir }, targets: ["text"], customTargets: [target] });
}

test("a custom target is never served from the cache after its code or its closure changes", async () => {
  const rig = new Rig(SMALL_TEAM);
  await withTarget(rig, textTarget("!"));
  expect((await withTarget(rig, textTarget("?"))).computed).toEqual(["emit text engineer", "emit text reviewer"]);
  expect(rig.read("prompts/engineer.txt")).toBe("Builds.?");
});

test("with a cacheKey, it is reused until its code or the key changes", async () => {
  const rig = new Rig(SMALL_TEAM);
  await withTarget(rig, textTarget("!", { cacheKey: "1" }));
  expect((await withTarget(rig, textTarget("!", { cacheKey: "1" }))).computed).toEqual([]);
  const emitAgent = (agent) => ({ files: [{ path: `prompts/${agent.name}.md`, content: "New" }] });
  expect((await withTarget(rig, textTarget("!", { cacheKey: "1", emitAgent }))).files.removed).toHaveLength(2);
});

test.each([
  ["throws", () => JSON.parse("{"), "target-failed"],
  ["leaves the output folder", (agent) => ({ files: [{ path: `../${agent.name}`, content: "" }] }), "invalid-output"],
])("a custom target that %s fails the build with a diagnostic", async (_, emitAgent, code) => {
  const rig = new Rig(SMALL_TEAM);
  expect((await withTarget(rig, textTarget("", { emitAgent }))).diagnostics[0]).toMatchObject({
    code,
    severity: "error",
  });
  expect(rig.tree()).toEqual(SMALL_TEAM);
});

test("a draft is checked as if it were saved, reads nothing outside its bounds, and cannot write", async () => {
  const rig = new Rig({ ...SMALL_TEAM, "../secret/SKILL.md": "Secret" });
  const bytes = Buffer.from(SMALL_TEAM["skillkiln.yaml"].replace("./skills/review", "../secret"));
  const team = api.openTeam({
    cwd: rig.root,
    cache: false,
    draft: { files: new Map([["skillkiln.yaml", { bytes }]]), confinedTo: "." },
  });
  expect((await team.validate()).diagnostics[0].message).toContain("outside the project");
  expect(() => team.build()).toThrow("draft");
});

test("teams that share a pool parse a shared skill once", async () => {
  const pool = new Map();
  const rigs = [new Rig(SMALL_TEAM), new Rig(SMALL_TEAM)];
  await api.build({ cwd: rigs[0].root, cache: false, pool });
  const analyses = [...pool.values()];
  await api.build({ cwd: rigs[1].root, cache: false, pool });
  expect([...pool.values()].map((analysis, index) => analysis === analyses[index])).toEqual([true, true, true]);
  expect(rigs[1].tree()).toEqual(rigs[0].tree());
});
