import * as fs from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { CLI, Contender, inTurns, printTable } from "./measure.ts";

const ROUNDS = 3;
const TARGETS =
  "skill claude-code agent-teams codex cursor copilot gemini opencode windsurf goose roo-code kiro junie".split(" ");
// Copilot refuses agents as long as the workload's, and Gemini would not start those with `${…}` in their text.
const CHOOSY = ["copilot", "gemini"];

/** Every command and every kind of change, at a small and a large size. */
export async function breadth({ workload }) {
  const columns = [];
  for (const size of ["S", "L"]) columns.push(await casesAt(size, workload));
  printTable(
    "Other cases, medians in ms",
    ["Case", "S", "L"],
    Object.keys(columns[0]).map((name) => [name, ...columns.map((times) => times[name])]),
  );
}

async function casesAt(size, workload) {
  const team = new Contender(CLI, workload(size));
  const config = join(team.root, "skillfold.yaml");
  const times = {};
  const time = async (name, run) => Object.assign(times, await inTurns(ROUNDS, { [name]: run }));
  const settled = (contender, args) => (contender.run(args), contender.run(args), contender);
  settled(team);

  await time("Nothing changed", () => team.run());
  for (const command of [
    "--check",
    "validate",
    "list",
    "graph",
    "graph --html",
    "plan",
    "stats",
    "why build/agent-0/SKILL.md",
    "cache stats",
  ]) {
    await time(`\`${command}\``, () => team.run(command.split(" ")));
  }
  await time("One agent's description edited", () => {
    fs.writeFileSync(config, fs.readFileSync(config, "utf8").replace("Agent number 1", "Agent number 1, edited"));
    return team.run();
  });
  await time("The skill in every agent edited", () => (team.edit("common"), team.run()));
  await time("Branch switch: new stamps, same content", () => {
    for (const name of fs.readdirSync(join(team.root, "skills")))
      fs.utimesSync(join(team.root, "skills", name, "SKILL.md"), new Date(), new Date());
    return team.run();
  });
  await time("Fresh clone, warm cache", () => (team.remove("build", join(team.cacheDir, "snapshots")), team.run()));

  const withoutBytecode = new Contender(CLI, team.root);
  withoutBytecode.options.env.NODE_DISABLE_COMPILE_CACHE = "1";
  await time("Empty cache", () => (team.remove("build", team.cacheDir), team.run()));
  await time("Empty cache, and no bytecode yet", () => (team.remove("build", team.cacheDir), withoutBytecode.run()));

  const { openTeam } = await import(pathToFileURL(resolve("dist/index.js")).href);
  const inMemory = openTeam({ cwd: team.root, cache: { dir: team.cacheDir, remote: false } });
  const timed = async (work) => {
    const started = performance.now();
    if (!(await work()).ok) throw new Error("The build failed");
    return performance.now() - started;
  };
  await inMemory.build();
  await time("API, nothing changed", () => timed(() => inMemory.build()));
  await time("API, one skill edited", () => (team.edit("leaf"), timed(() => inMemory.build())));

  const variants = {
    "With support files": [new Contender(CLI, workload(size, { withSupport: true })), []],
    "Eleven targets": [
      new Contender(CLI, workload(size)),
      ["--target", TARGETS.filter((name) => !CHOOSY.includes(name)).join(",")],
    ],
  };
  for (const [name, [contender, args]] of Object.entries(variants)) {
    const outputs = () =>
      fs.readdirSync(contender.root).filter((entry) => !["skills", "skillfold.yaml"].includes(entry));
    await time(`${name}, empty cache`, () => (contender.remove(...outputs(), contender.cacheDir), contender.run(args)));
    settled(contender, args);
    await time(`${name}, nothing changed`, () => contender.run(args));
    await time(`${name}, one skill edited`, () => (contender.edit("leaf"), contender.run(args)));
    contender.remove(...outputs());
  }
  return times;
}
