// What a process or a cache remembers must change no answer.
import { expect, onTestFinished, test, vi } from "vitest";
import { build, openTeam } from "../engine/index.ts";
import { randomFrom } from "../engine/support/testing/random.ts";
import { Snapshot } from "../engine/workspace/snapshot.ts";
import { Rig, SMALL_TEAM, skill } from "./testing/rig.ts";

const optionsFor = (rig) => ({ config: rig.root, cache: { dir: rig.cacheDir, remote: false } });
const checkCold = (rig) => build({ config: rig.root, cache: false, check: true });

/** Large enough that an edit to one skill is saved as a patch. */
function largeTeam(count) {
  const names = Array.from({ length: count }, (_, index) => `s${index}`);
  const agentOf = (name, index) => [`a${name}`, { compose: [name, names.at(index - 1)], description: "Works." }];
  const skills = {
    atomic: Object.fromEntries(names.map((name) => [name, `./skills/${name}`])),
    composed: Object.fromEntries(names.map(agentOf)),
  };
  const rig = new Rig({
    "skillkiln.yaml": JSON.stringify({ name: "team", targets: ["skill", "claude-code"], skills }),
    ...Object.fromEntries(names.map((name) => [`skills/${name}/SKILL.md`, skill(name)])),
  });
  return { rig, names };
}

const WITH_SCRIPT = {
  ...SMALL_TEAM,
  "skills/coding/SKILL.md": skill("coding", "```sh\nbash ${CLAUDE_SKILL_DIR}/run.sh\n```\n"),
  "skills/coding/run.sh": "true\n",
};

test("a question before a build changes no output", async () => {
  const rig = new Rig(WITH_SCRIPT);
  const team = openTeam(optionsFor(rig));
  await team.agents();
  await team.build();
  expect(rig.read("build/engineer/SKILL.md")).toContain("bash ${CLAUDE_SKILL_DIR}/coding/run.sh");
});

test("a build before a question changes no answer", async () => {
  const rig = new Rig(WITH_SCRIPT);
  const team = openTeam(optionsFor(rig));
  await team.build();
  expect(await team.agents()).toEqual(await openTeam({ config: rig.root, cache: false }).agents());
});

test.each([
  ["is no source any more", "agents: ./.claude/agents", "agents: ./agents", ".claude/agents/helper.md", []],
  [
    "was a rule, and is another source now",
    "rules: ./AGENTS.md",
    "rules: ./rules\ncommands: ./AGENTS.md",
    "AGENTS.md",
    ["output-is-source"],
  ],
  ["was a rule, and is only the user's now", "rules: [./AGENTS.md, ./rules]", "rules: ./rules", "AGENTS.md", []],
])("a file that %s is judged as in a cold build", async (_, before, after, file, errors) => {
  const configWith = (sources) => ({ "skillkiln.yaml": `name: team\ntargets: [claude-code, codex]\n${sources}\n` });
  const rig = new Rig({
    ...configWith(before),
    [file]: skill("helper", "Old.\n"),
    "agents/helper.md": skill("helper", "New.\n"),
    "rules/style.md": "Be brief.\n",
  });
  expect((await build(optionsFor(rig))).ok).toBe(true);
  rig.write(configWith(after));
  const { diagnostics } = await build({ ...optionsFor(rig), force: true });
  expect(diagnostics.flatMap(({ severity, code }) => (severity === "error" ? code : []))).toEqual(errors);
  expect((await checkCold(rig)).diagnostics).toEqual(diagnostics);
});

test("`why` forgets a source in place that the config has dropped", async () => {
  const rig = new Rig({
    "skillkiln.yaml": "name: team\ntargets: [claude-code]\nrules: ./CLAUDE.md\n",
    "CLAUDE.md": "Be brief.\n",
  });
  await build(optionsFor(rig));
  rig.replace("skillkiln.yaml", "rules: ./CLAUDE.md\n", "");
  const why = (options) => openTeam(options).why(rig.path("CLAUDE.md"));
  expect(await why(optionsFor(rig))).toEqual(await why({ config: rig.root, cache: false }));
});

test.each([1, 2])("teams that take turns with one snapshot build as a cold one does (seed %i)", async (seed) => {
  const random = randomFrom(seed);
  const { rig, names } = largeTeam(20);
  const writeHead = vi.spyOn(Snapshot.prototype, "writeHead");
  onTestFinished(() => writeHead.mockRestore());
  const lasting = [openTeam(optionsFor(rig)), openTeam(optionsFor(rig))];
  const edit = (body) => (name) => rig.write({ [`skills/${name}/SKILL.md`]: skill(name, body) });
  const toggle = (file, text) => (rig.exists(file) ? rig.remove(file) : rig.write({ [file]: text }));
  const changes = [
    edit("One.\n"),
    edit("Two, with [a link](notes.md).\n"),
    edit("```\nNever closed.\n"),
    (name) => rig.append(`skills/${name}/SKILL.md`, "More.\n"),
    (name) => rig.append(`skills/${name}/SKILL.md`, "Still more.\n"),
    (name) => toggle(`skills/${name}/notes.md`, "Notes.\n"),
    () => random.below(3) === 0 && toggle("skillkiln.local.yaml", "vars: { token: secret }\n"),
  ];
  for (let step = 0; step < 40; step++) {
    random.pick(changes)(random.pick(names.slice(0, 4)));
    if (random.below(5) === 0) await random.pick(lasting)[random.pick(["agents", "validate", "list"])]();
    if (random.below(5) === 0) continue;
    const team = random.below(2) === 0 ? random.pick(lasting) : openTeam(optionsFor(rig));
    const { ok, diagnostics } = await team.build();
    expect(await checkCold(rig)).toMatchObject({ ok, diagnostics, files: { written: [], removed: [] } });
  }
  expect(writeHead.mock.results.filter(({ value }) => value).length).toBeGreaterThan(2);
});
