// Times the packed plugin under real Nx. docs/nx.md has the command and the last figures.
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { NxWorkspace } from "../testing/nx-workspace.ts";
import { skill } from "../testing/rig.ts";

const SHARED_SKILLS = 20;
const WITH_DAEMON = { NX_DAEMON: "true" };
// The daemon's watcher needs a moment to hear of a save.
const WATCHER_MS = 300;

/**
 * Median wall times of whole `nx` processes, in milliseconds. `workload` is a folder with a config, such as one from
 * the workload generator; `nx run <team>:compile` is timed on a copy of it.
 */
export async function benchNx({ teams = 100, samples = 5, workload = undefined } = {}) {
  const base = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "skillkiln-bench-")));
  const workspace = new NxWorkspace(base);
  try {
    workspace.write({
      "package.json": '{ "private": true }',
      "nx.json": '{ "plugins": ["skillkiln/nx"] }',
      ".gitignore": "node_modules\n.nx\n.claude\nbuild\ndist\n",
    });
    workspace.install();
    const figures = await manyTeams(workspace, teams, samples);
    return { teams, samples, ...figures, ...(workload && { workload: await oneTeam(workspace, workload, samples) }) };
  } finally {
    if (workspace.list("node_modules").includes("nx")) await workspace.nx("daemon --stop");
    fs.rmSync(base, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function manyTeams(workspace, teams, samples) {
  workspace.write(filesOf(teams));
  workspace.commit();
  const expectOutputs = (count) => {
    const found = workspace.list("teams").filter((team) => workspace.list(`teams/${team}/.claude/agents`).length === 3);
    if (found.length !== count) throw new Error(`${found.length} teams were compiled, and ${count} should have been`);
  };
  const removeOutputs = () =>
    workspace.list("teams").forEach((team) => workspace.write({ [`teams/${team}/.claude`]: null }));
  const cold = (flags) => async () => {
    removeOutputs();
    emptyCaches(workspace);
    const time = await timed(workspace, `run-many -t compile${flags}`);
    expectOutputs(teams);
    return time;
  };
  const oneAffected = async () => {
    workspace.append("teams/team-0/own/SKILL.md", "One more line.\n");
    workspace.write({ "teams/team-1/.claude": null });
    const time = await timed(workspace, "affected -t compile --base=HEAD");
    expectOutputs(teams - 1);
    return time;
  };

  const [coldSeparate] = await medians(Math.min(samples, 3), cold(" --batch=false"));
  const [coldBatch, warmBatch, affected] = await medians(
    samples,
    cold(""),
    () => timed(workspace, "run-many -t compile"),
    oneAffected,
  );
  await workspace.run("run-many -t bundle");
  const [bundleHits] = await medians(Math.min(samples, 3), () => timed(workspace, "run-many -t bundle"));
  return {
    coldBatch,
    coldSeparate,
    batchSpeedup: Math.round((coldSeparate / coldBatch) * 10) / 10,
    warmBatch,
    oneAffected: affected,
    bundleHits,
    graph: await graphCost(workspace, samples, {}),
    graphWithDaemon: await graphCost(workspace, samples, WITH_DAEMON),
  };
}

/** `nx show projects` after an unrelated edit, with the plugin and without. Nx alone finds no team, so this counts its own work on them too. */
async function graphCost(workspace, samples, env) {
  const showProjects = (plugins) => async () => {
    workspace.editJson("nx.json", { plugins });
    await sleep(WATCHER_MS);
    await workspace.run("show projects", env);
    workspace.write({ "README.md": `${performance.now()}` });
    return timed(workspace, "show projects", env);
  };
  const [without, withPlugin] = await medians(samples * 2 + 1, showProjects([]), showProjects(["skillkiln/nx"]));
  await workspace.nx("daemon --stop");
  return { without, withPlugin, added: withPlugin - without };
}

async function oneTeam(workspace, workload, samples) {
  workspace.write({ teams: null, libs: null });
  fs.cpSync(workload, workspace.path("workload"), { recursive: true });
  const [project] = Object.keys((await workspace.graph()).nodes);
  const source = fs
    .readdirSync(workspace.path("workload"), { recursive: true })
    .filter((path) => path.endsWith("SKILL.md"))
    .sort()
    .at(-1);
  const compile = (prepare, env) => () => {
    prepare();
    return timed(workspace, `run ${project}:compile`, env);
  };
  const edit = () => workspace.append(`workload/${source}`, "\nOne more line.\n");
  const fromNothing = () => {
    workspace.git("clean", "--quiet", "-dX", "--force", "workload");
    emptyCaches(workspace);
  };
  const [cold, edited, unchanged] = await medians(
    samples,
    compile(fromNothing),
    compile(edit),
    compile(() => {}),
  );
  await workspace.run(`run ${project}:compile`, WITH_DAEMON);
  const [editedWithDaemon, unchangedWithDaemon] = await medians(
    samples,
    compile(edit, WITH_DAEMON),
    compile(() => {}, WITH_DAEMON),
  );
  return { cold, edited, unchanged, editedWithDaemon, unchangedWithDaemon };
}

/** Each team has three agents, made of one skill of its own and three shared ones of about 4 kB. */
function filesOf(teams) {
  const text = (name) =>
    skill(
      name,
      Array.from(
        { length: 20 },
        (_, part) => `## ${name} ${part}\n\n${`- Do step ${part} of ${name}, then check it.\n`.repeat(5)}`,
      ).join("\n"),
    );
  const files = {};
  for (let index = 0; index < SHARED_SKILLS; index++)
    files[`libs/skills/shared-${index}/SKILL.md`] = text(`shared-${index}`);
  for (let index = 0; index < teams; index++) {
    const shared = [0, 1, 2].map((step) => `shared-${(index + step * 7) % SHARED_SKILLS}`);
    files[`teams/team-${index}/own/SKILL.md`] = text("own");
    files[`teams/team-${index}/skillkiln.yaml`] = [
      `name: team-${index}\ntargets: [claude-code]\nskills:\n  atomic:\n    own: ./own`,
      ...shared.map((name) => `    ${name}: ../../libs/skills/${name}`),
      "  composed:",
      ...shared.map((name, agent) => `    agent-${agent}: { compose: [own, ${name}], description: Works. }`),
    ].join("\n");
  }
  return files;
}

function emptyCaches(workspace) {
  for (const folder of [workspace.cacheDir, workspace.path(".nx")]) fs.rmSync(folder, { recursive: true, force: true });
}

async function timed(workspace, args, env = {}) {
  const start = performance.now();
  await workspace.run(args, env);
  return performance.now() - start;
}

/** The cases take turns, so that a busy spell slows them alike. */
async function medians(samples, ...cases) {
  const times = cases.map(() => []);
  for (let sample = 0; sample < samples; sample++) {
    for (const [index, run] of cases.entries()) times[index].push(await run());
  }
  return times.map((each) => Math.round(each.sort((a, b) => a - b)[each.length >> 1]));
}
