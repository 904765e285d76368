import * as fs from "node:fs";
import { join } from "node:path";
import { largeFlow } from "./large-flow.ts";
import { CLI, Contender, inTurns, printTable, ratio } from "./measure.ts";

const ROUNDS = 3;

/** What ten times the input costs. */
export async function scaling({ workload, scratch }) {
  const rows = [];
  const compare = async (name, [small, large], measure) => {
    const times = await inTurns(ROUNDS, { small: () => measure(small), large: () => measure(large) });
    rows.push([name, times.small, times.large, ratio(times.large, times.small)]);
  };

  const teams = ["L", "XL"].map((size) => new Contender(CLI, workload(size)));
  await compare("L, empty cache (ms)", teams, (team) => (team.remove("build", team.cacheDir), team.run()));
  await compare("L, peak memory (MiB)", teams, (team) => (team.remove("build", team.cacheDir), team.peakMebibytes()));
  await compare("L, nothing changed (ms)", teams, (team) => team.run());
  await compare("L, one skill edited (ms)", teams, (team) => (team.edit("leaf"), team.run()));

  const flows = [5000, 50_000].map((steps) => {
    const root = join(scratch, `flow-${steps}`);
    for (const name of ["maker", "checker"]) {
      fs.mkdirSync(join(root, "skills", name), { recursive: true });
      fs.writeFileSync(join(root, "skills", name, "SKILL.md"), `Be the ${name}.\n`);
    }
    fs.writeFileSync(join(root, "skillkiln.yaml"), largeFlow(steps));
    return new Contender(CLI, root);
  });
  await compare("validate, 5,000 steps (ms)", flows, (flow) => flow.run(["validate", "--no-cache"]));
  printTable("Ten times the input", ["Case", "Once", "Ten times", "Growth"], rows);
}
