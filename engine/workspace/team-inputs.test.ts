import { chmodSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { Rig, SMALL_TEAM, skill } from "../../e2e/testing/rig.ts";
import { teamInputs } from "./team-inputs.ts";

const inputsOf = (rig) => teamInputs({ config: rig.root, offline: true, cache: { dir: rig.cacheDir, remote: false } });

test("imports, sub-flows, roles and used skills are inputs, and an unused skill is not", async () => {
  const rig = new Rig({
    "skillkiln.yaml":
      "name: team\nimports: [../lib/skills.yaml]\nskills:\n  roles: { coding: ./roles }\nteam:\n  flow:\n    - inner: { flow: ./inner.yaml }\n",
    "inner.yaml": "name: inner\nskills:\n  atomic: { used: ../lib/used }\nteam:\n  flow:\n    - used: {}\n",
    "roles/architect.yaml":
      "name: architect\ndisplay_name: Architect\ndescription: Plans.\ntriggers: [design]\nrules: Plan.\nconvergence_criteria: [Done]\n",
    "../lib/skills.yaml": "name: lib\nskills:\n  atomic: { unused: ./unused }\n",
    "../lib/used/SKILL.md": skill("used"),
    "../lib/unused/SKILL.md": skill("unused"),
  });
  expect(await inputsOf(rig)).toMatchObject({
    name: "team",
    state: "exact",
    files: [
      "../lib/.gitignore",
      "../lib/skills.yaml",
      ".gitignore",
      "inner.yaml",
      "skillkiln.local.yaml",
      "skillkiln.local.yml",
      "skillkiln.lock",
      "skillkiln.yaml",
    ],
    folders: ["../lib/used", "roles"],
    outputs: [
      "build/architect/SKILL.md",
      "build/team-orchestrator/SKILL.md",
      "build/team-orchestrator/flow.json",
      "build/team-orchestrator/run.mjs",
      "build/used/SKILL.md",
    ],
  });
  expect(rig.exists("build")).toBe(false);
  rig.remove("../lib/unused");
  expect((await inputsOf(rig)).folders).toContain("../lib/unused");
});

test("a skill folder that breaks the build is an input, though nothing in it was read", async ({ skip }) => {
  const rig = new Rig(SMALL_TEAM);
  skip(rig.exists("skills/coding/skill.md"), "This file system ignores letter case");
  rig.write({ "skills/coding/skill.md": skill("coding") });
  expect((await inputsOf(rig)).folders).toContain("skills/coding");
});

test("a bundle's inputs are those of a build into its folder, and a remembered answer follows them", async () => {
  const rig = new Rig({ ...SMALL_TEAM, "docs/guide.md": "Guide.", "docs/other.md": "" });
  rig.append("skillkiln.yaml", "targets: [claude-code]\n");
  rig.append("skills/coding/SKILL.md", "See [the guide](../../docs/guide.md).\n");
  const options = { cwd: rig.root, cache: { dir: rig.cacheDir, remote: false } };
  for (const text of ["First.", "Second."]) {
    rig.write({ "docs/guide.md": text });
    await sleep(50);
    const { files, probed, bundle } = await teamInputs({ ...options, bundle: { outDir: "out" } });
    expect([files, probed, bundle.files].map((paths) => paths.includes("docs/guide.md"))).toEqual([false, true, true]);
    expect(bundle.folders).not.toContain("docs");
    expect(bundle.digest).toBe((await teamInputs({ cwd: rig.root, cache: false, outDir: "out", shared: true })).digest);
  }
});

test("a remembered answer gives way to every change that matters, and to no other", async () => {
  const rig = new Rig({ ...SMALL_TEAM, "skills/coding/run.sh": "true" });
  const digests = new Set();
  const changes = [
    () => {},
    () => rig.replace("skills/coding/SKILL.md", "How", "Who"),
    () => chmodSync(rig.path("skills/coding/run.sh"), 0o755),
    () => rig.write({ "skills/review/deep/new.md": "New." }),
    () => rig.write({ "skillkiln.local.yaml": "targets: [codex]\n" }),
  ];
  for (const change of changes) {
    change();
    // Only files older than a tick of the clock are remembered.
    await sleep(50);
    const fresh = await inputsOf(rig);
    rig.write({ "notes.md": fresh.digest });
    expect(await inputsOf(rig)).toEqual(fresh);
    expect(fresh).toEqual(await teamInputs({ config: rig.root, cache: false }));
    digests.add(fresh.digest);
  }
  expect(digests.size).toBe(changes.length);
});
