import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parseOutput } from "../../engine/targets/testing/emit.ts";
import { CORPUS, Rig } from "../testing/rig.ts";

describe.skipIf(!existsSync(CORPUS))("adopting real projects", () => {
  test("Claude Code agents keep their settings and every line that is not a heading", () => {
    const agents = `${CORPUS}/shipyard/agents`;
    const rig = new Rig();
    cpSync(agents, rig.path(".claude/agents"), { recursive: true });
    expect([rig.run(["adopt"]).status, rig.run().status]).toEqual([0, 0]);
    for (const file of readdirSync(agents)) {
      const before = parseOutput(file, readFileSync(`${agents}/${file}`, "utf8"));
      const after = parseOutput(file, rig.read(`.claude/agents/${file}`));
      expect(after.fields).toEqual({ ...before.fields, tools: before.fields.tools?.split(", ") });
      for (const line of before.body.split("\n")) expect(after.body).toContain(line.replace(/^#+/, ""));
    }
  });

  test("Agent Smith's own settings select its roles", () => {
    const rig = new Rig({ ".agentsmith/skill.yaml": readFileSync(`${CORPUS}/agent-smith/skill.yaml`) });
    cpSync(`${CORPUS}/agent-smith/skills`, rig.path("config/skills"), { recursive: true });
    expect([rig.run(["adopt"]).status, rig.run().status]).toEqual([0, 0]);
    expect(rig.read("skillkiln.yaml")).toContain("roles: [architect, backend-developer, dba, devops, tester]");
  });
});
