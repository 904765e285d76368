import { expect, test } from "vitest";
import { Rig, SMALL_TEAM } from "./testing/rig.ts";

const REPORTER = `process.on("exit", () => console.error(Object.keys(require.cache).some((file) => file.includes("gpt-tokenizer"))));`;

function statsOf(rig) {
  rig.write({ "../reporter.cjs": REPORTER });
  const { stdout, stderr } = rig.run(["stats", "--json"], { env: { NODE_OPTIONS: "--require ../reporter.cjs" } });
  expect(stdout).toBe(rig.run(["stats", "--json", "--no-cache"]).stdout);
  return { ...JSON.parse(stdout), loadedTokenizer: JSON.parse(stderr) };
}

test("stats counts again only after a change, whatever is built in between", () => {
  const rig = new Rig(SMALL_TEAM);
  const first = statsOf(rig);
  expect(first.loadedTokenizer).toBe(true);
  expect(statsOf(rig)).toEqual({ ...first, loadedTokenizer: false });
  rig.run();
  expect(statsOf(rig)).toEqual({ ...first, loadedTokenizer: false });

  rig.append("skills/review/SKILL.md", "Read every line twice.\n");
  rig.replace("skillkiln.yaml", "Builds.", "Builds whatever it is asked to.");
  rig.run();
  const edited = statsOf(rig);
  expect(edited.agents[1].tokens).toBeGreaterThan(first.agents[1].tokens);
  expect(edited.tools[0].tokens).toBeGreaterThan(first.tools[0].tokens);
  expect(statsOf(rig)).toEqual({ ...edited, loadedTokenizer: false });
});

test("stats keeps no private value in the cache", () => {
  const rig = new Rig({
    ...SMALL_TEAM,
    "skillkiln.local.yaml": "mcpServers:\n  docs: { command: docs, env: { TOKEN: value-of-the-token } }\n",
  });
  expect(statsOf(rig).agents).toHaveLength(2);
  expect(JSON.stringify(rig.tree("../cache"))).not.toContain("value-of-the-token");
});
