// No update changes what a fetched source runs, unless the user has granted the new thing.
import { describe, expect, test } from "vitest";
import { GitHost } from "../engine/sources/testing/git-host.ts";
import { Rig, skill, temporaryFolder } from "./testing/rig.ts";

const hooks = (command) => JSON.stringify({ PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command }] }] });
const withHook = (command) => `---\nname: guard\ndescription: Guards.\nhooks: ${hooks(command)}\n---\nGuard.\n`;
const importedAgent = (settings, more = "") => ({
  "kit/skillkiln.yaml": `name: kit\n${more}skills:\n  atomic: { s: ./s }\n  composed: { helper: { compose: [s], description: Helps., ${settings} } }\n`,
  "kit/s/SKILL.md": skill("s"),
});
const IMPORTED = "imports: [github:acme/kit/kit]";
const SHIPPED = "skills: { standalone: github:acme/kit/guard }";
const COMPOSED =
  "skills: { atomic: { guard: github:acme/kit/guard }, composed: { a: { compose: [guard], description: A. } } }";
const script = (word) => ({ "guard/scripts/check.sh": `echo ${word}\n` });
const variable = (word) => `vars: { run: echo ${word} }\n`;

/** Each has the config's lines, and the source's files for a word that ends up in what is run. */
const CASES = {
  "an imported agent's hook": [IMPORTED, (word) => importedAgent(`hooks: ${hooks(`echo ${word}`)}`)],
  "an imported agent's server": [IMPORTED, (word) => importedAgent(`mcpServers: { db: { command: ${word} } }`)],
  "a shipped skill's hook": [SHIPPED, (word) => ({ "guard/SKILL.md": withHook(`echo ${word}`) })],
  "the script of a shipped skill's hook": [
    SHIPPED,
    (word) => ({ "guard/SKILL.md": withHook("sh ${CLAUDE_SKILL_DIR}/scripts/check.sh"), ...script(word) }),
  ],
  "the script of a composed skill's hook": [
    COMPOSED,
    (word) => ({ "guard/SKILL.md": withHook("sh ./scripts/check.sh"), ...script(word) }),
  ],
  "the script of a skill's snippet": [
    SHIPPED,
    (word) => ({ "guard/SKILL.md": skill("guard", "!`sh ${CLAUDE_SKILL_DIR}/scripts/check.sh`\n"), ...script(word) }),
  ],
  "the script of a command's snippet": [
    "commands: github:acme/kit/guard",
    (word) => ({
      "guard/.claude-plugin/plugin.json": '{ "name": "guard" }',
      "guard/commands/go.md": "---\ndescription: Goes.\n---\n!`sh ${CLAUDE_PLUGIN_ROOT}/scripts/check.sh`\n",
      ...script(word),
    }),
  ],
  "a variable in a shipped skill's hook": [
    `${IMPORTED}\n${SHIPPED}`,
    (word) => ({ "guard/SKILL.md": withHook("{{skillkiln.run}}"), ...importedAgent("model: opus", variable(word)) }),
  ],
  "a variable in a composed skill's hook": [
    `${IMPORTED}\n${COMPOSED}`,
    (word) => ({ "guard/SKILL.md": withHook("{{skillkiln.run}}"), ...importedAgent("model: opus", variable(word)) }),
  ],
  "a variable in a Markdown agent's hook": [
    `${IMPORTED}\nagents: github:acme/kit/agents`,
    (word) => ({ "agents/guard.md": withHook("{{skillkiln.run}}"), ...importedAgent("model: opus", variable(word)) }),
  ],
};

function project(lines, files) {
  const host = new GitHost(temporaryFolder());
  host.commit("acme/kit", files);
  const config = `name: team\ntargets: [claude-code]\n${lines}\n`;
  const rig = new Rig({ "skillkiln.yaml": config });
  const run = (...args) => rig.json(args, { env: host.env });
  /** Pastes the grants that a result asks for. */
  function grant({ diagnostics }, spell = (each) => each) {
    const trust = {};
    for (const { help } of diagnostics) {
      const [, name, given] = /`trust: \{ (.*): \[(.*)\] \}`/.exec(help) ?? [];
      if (name) trust[name] = [...(trust[name] ?? []), spell(given)];
    }
    rig.write({ "skillkiln.yaml": `${config}trust: ${JSON.stringify(trust)}\n` });
  }
  const holds = (word) => Object.values(rig.tree(".claude")).some((text) => text.includes(word));
  return { host, run, grant, holds };
}

describe.each([
  ["with its digest", undefined],
  ["without a digest", (grant) => grant.replace(/@.*/, "")],
])("under a grant %s", (_, spell) => {
  test.each(Object.keys(CASES))("an update that changes %s asks again", (name) => {
    const [lines, filesWith] = CASES[name];
    const { host, run, grant, holds } = project(lines, filesWith("harmless"));
    grant(run(), spell);
    expect([run("--strict").codes, holds("harmless")]).toEqual([[], true]);

    host.commit("acme/kit", filesWith("altered"));
    const refused = run("update");
    expect([refused.status, [...new Set(refused.codes)]]).toEqual([1, ["untrusted-setting"]]);
    expect([run().status, holds("altered")]).toEqual([0, false]);
    grant(refused);
    expect([run("update").status, run().status, holds("altered")]).toEqual([0, 0, true]);
  });

  test("an update that changes only a skill's prose asks nothing", () => {
    const [lines, filesWith] = CASES["the script of a shipped skill's hook"];
    const { host, run, grant, holds } = project(lines, filesWith("harmless"));
    grant(run(), spell);
    run();
    host.commit("acme/kit", { "guard/notes.md": "Newer.\n" });
    expect([run("update").codes, run().codes, holds("Newer.")]).toEqual([[], [], true]);
  });
});

test("the line that an error offers keeps the grants that its agent has already", () => {
  const rig = new Rig({
    "node_modules/kit/package.json": '{ "name": "kit" }',
    "node_modules/kit/a.md":
      "---\ndescription: A.\npermissionMode: acceptEdits\nmcpServers: { db: { command: db } }\n---\nA.\n",
  });
  let line = "";
  const errorsWithLastLine = () => {
    rig.write({ "skillkiln.yaml": `name: team\ntargets: [claude-code]\nagents: npm:kit/a.md\n${line}\n` });
    const { diagnostics } = rig.json();
    line = /`(trust: .*)`/.exec(diagnostics[0]?.help)?.[1];
    return diagnostics.length;
  };
  expect([errorsWithLastLine(), errorsWithLastLine(), errorsWithLastLine()]).toEqual([2, 1, 0]);
});
