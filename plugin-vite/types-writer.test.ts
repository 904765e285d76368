import { statSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { GitRig } from "../e2e/testing/git-rig.ts";
import { TypesWriter } from "./types-writer.ts";

const teamWith = (name) => ({ name: "team", agents: [{ name }], texts: [], ignored: [], flows: [], declarations: "" });

test("types that were made before git changed the tree are never written over what git put there", async () => {
  const rig = new GitRig({ "README.md": "" });
  const writer = new TypesWriter(rig.root, undefined, console);
  onTestFinished(() => writer.close());
  writer.update([teamWith("current")]);
  const written = statSync(writer.path).ctimeMs;

  let catchUps = 0;
  const catchUp = async () => {
    // Git starts and ends during the first, which therefore still has the old team.
    if (++catchUps === 1) rig.commit();
    else writer.update([teamWith("current")], catchUp);
  };
  writer.update([teamWith("outdated")], catchUp);
  await expect.poll(() => catchUps, { timeout: 20_000 }).toBe(2);
  expect(statSync(writer.path).ctimeMs).toBe(written);

  writer.update([teamWith("next")], async () => {});
  await expect.poll(() => rig.read(writer.path), { timeout: 20_000 }).toContain('"next"');
});
