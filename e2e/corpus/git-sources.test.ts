import { cpSync, existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { GitHost, skillText } from "../../engine/sources/testing/git-host.ts";
import { CORPUS, temporaryFolder } from "../testing/rig.ts";
import { Machine } from "../testing/sources-rig.ts";

const IN_CORPUS = new Map([
  ["github/awesome-copilot", "awesome-copilot"],
  ["tech-leads-club/agent-skills", "tech-leads-club"],
]);

test.runIf(existsSync(CORPUS))("skillfold's own team compiles unchanged against stand-ins for GitHub", async () => {
  const config = readFileSync(join(CORPUS, "skillfold/skillfold.yaml"), "utf8");
  const sources = [...config.matchAll(/https:\/\/github\.com\/(\S+?)\/tree\/main\/(\S+)/g)];
  const host = new GitHost(temporaryFolder());
  for (const [, repository, path] of sources) {
    // The corpus lacks two of the four repositories, so their skills are made up.
    const isReal = IN_CORPUS.has(repository);
    host.commit(
      repository,
      isReal ? {} : { [`${path}/SKILL.md`]: skillText(basename(path), `Stands in for ${path}.`) },
    );
    if (!isReal) continue;
    cpSync(join(CORPUS, "skills", IN_CORPUS.get(repository), basename(path)), join(host.pathOf(repository), path), {
      recursive: true,
    });
    host.commit(repository, {});
  }
  const machine = new Machine({}, host.env);
  cpSync(join(CORPUS, "skillfold"), machine.root, { recursive: true });

  const { status, diagnostics } = await machine.result();
  expect([status, diagnostics.filter(({ severity }) => severity === "error")]).toEqual([0, []]);
  expect([sources.length, host.takeConnections()]).toEqual([7, 4]);
  expect(Object.keys(JSON.parse(machine.read("skillkiln.lock")).sources)).toEqual(sources.map(([url]) => url).sort());
  expect(machine.read("build/engineer/SKILL.md")).toMatch(/Conventional Commit/i);
  expect(machine.read("build/reviewer/SKILL.md")).toContain("Stands in for engineering/pr-review-expert.");

  machine.remove("build");
  expect([(await machine.result(["--frozen", "--offline"])).status, host.takeConnections()]).toEqual([0, 0]);
});
