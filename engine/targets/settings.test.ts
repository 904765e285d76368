import { describe, expect, test } from "vitest";
import { builtInTargets, defineTarget, overlapFindings, targetKeyFindings } from "./index.ts";
import { promptOf } from "./kit/documents.ts";
import { supportPathOf } from "./kit/support.ts";
import { standIn } from "./stand-in.ts";
import { emitted, emitWith, targetNamed, textOf } from "./testing/emit.ts";

const READERS = ["Read", "Grep", "Glob", "WebFetch", "WebSearch"];
const onStart = { SessionStart: [{ hooks: [{ type: "command", command: "date" }] }] };
const docs = { command: "npx", args: ["docs"], type: "stdio" };

// The target, an agent's settings, the keys that must be written, and what must be reported.
test.each([
  ["skill", { tools: ["Read"], model: "opus" }, { tools: undefined }, ["warning tools", "warning model"]],
  ["claude-code", { access: "read-only" }, { tools: READERS }, []],
  ["claude-code", { access: "read-only", tools: ["Read", "Bash"] }, { tools: ["Read"] }, ["warning tools"]],
  ["claude-code", { access: "read-only", memory: true }, { memory: undefined }, ["warning memory"]],
  ["claude-code", { tools: [] }, { tools: [] }, []],
  ["claude-code", { permissionMode: "plan" }, { permissionMode: "plan", tools: READERS }, []],
  ["claude-code", { disallowedTools: ["Write"] }, { tools: undefined, disallowedTools: ["Write", "Agent"] }, []],
  [
    "claude-code",
    { disallowedTools: ["Bash"] },
    { tools: expect.arrayContaining(["Grep"]) },
    ["warning disallowedTools"],
  ],
  ["claude-code", { tools: ["Read", "Agent"], disallowedTools: ["Bash"] }, { tools: ["Read", "Agent"] }, []],
  ["claude-code", { tools: ["Bash(git *)"] }, { hooks: expect.any(Object) }, ["error tools"]],
  ["claude-code", { tools: ["Bash(git *)", "Bash"] }, { hooks: undefined }, []],
  ["claude-code", { tools: ["Bash(*)"] }, { tools: ["Bash"], hooks: undefined }, []],
  ["claude-code", { tools: ["Read", "PowerShell(dir)"] }, { tools: ["Read"] }, ["warning tools"]],
  ["claude-code", { tools: ["Read"], disallowedTools: ["Bash(rm *)"] }, { hooks: undefined }, []],
  ["claude-code", { tools: [], overrides: { "claude-code": { tools: ["Bash(git *)"] } } }, {}, ["error tools"]],
  ["plugin", { tools: ["Bash(git *)"] }, { hooks: undefined }, []],
  ["claude-code", { memory: true, isolation: "none" }, { memory: "project", isolation: undefined }, []],
  ["claude-code", { mcpServers: { docs } }, { mcpServers: [{ docs }] }, []],
  ["claude-code", { model: "opus", frontmatter: { model: "haiku", x: 1 } }, { model: "opus", x: 1 }, []],
  ["claude-code", { model: "gpt-5" }, { model: undefined }, ["warning model"]],
  ["agent-teams", { permissionMode: "plan", skills: ["a"] }, { tools: READERS }, ["warning skills"]],
  ["agent-teams", { disallowedTools: ["Write"] }, {}, ["error disallowedTools"]],
  ["agent-teams", { tools: ["Read", "Bash"], disallowedTools: ["Bash"] }, { tools: ["Read"] }, []],
  ["plugin", { permissionMode: "plan", hooks: onStart }, { tools: READERS, hooks: undefined }, ["warning hooks"]],
  ["codex", { access: "read-only" }, { sandbox_mode: undefined }, ["error access"]],
  ["codex", { tools: [] }, {}, ["error tools"]],
  ["codex", { frontmatter: { tools: "Read, Grep" } }, {}, ["error tools"]],
  [
    "codex",
    { disallowedTools: ["Bash"], effort: "high" },
    { features: { shell_tool: false } },
    ["warning disallowedTools"],
  ],
  ["codex", { disallowedTools: ["Bash", "Read", "Grep", "Glob"] }, { features: { shell_tool: false } }, []],
  ["codex", { tools: ["Write"] }, { features: { shell_tool: false } }, ["error tools"]],
  ["codex", { tools: ["*"], effort: "max" }, { model_reasoning_effort: "max" }, []],
  ["codex", { disallowedTools: ["Agent"] }, {}, ["error disallowedTools"]],
  ["codex", { disallowedTools: ["Write"] }, {}, ["error disallowedTools"]],
  ["codex", { model: "sonnet", permissionMode: "acceptEdits" }, {}, ["warning model", "warning permissionMode"]],
  ["codex", { model: "sonnet", overrides: { codex: { model: "gpt-5" } } }, { model: "gpt-5" }, []],
  ["codex", { model: "inherit", access: "write", background: false, skills: [] }, { model: undefined }, []],
  ["cursor", { permissionMode: "plan", background: true }, { readonly: true, is_background: true }, []],
  ["cursor", { tools: ["Read", "Bash(git diff:*)"] }, { readonly: true }, ["error tools"]],
  ["cursor", { tools: ["Read", "Edit"] }, { readonly: undefined }, ["error tools"]],
  ["cursor", { disallowedTools: ["Write", "Edit"] }, { readonly: true }, ["warning disallowedTools"]],
  ["cursor", { access: "read-only", overrides: { cursor: { readonly: false } } }, {}, ["error access"]],
  ["copilot", { tools: ["Read", "Grep", "mcp__gh__issue"] }, { tools: ["read", "search", "gh/issue"] }, []],
  ["copilot", { tools: ["WebSearch"] }, {}, ["error tools"]],
  ["copilot", { tools: ["Read", "Bash(git *)"] }, { tools: ["read"] }, ["warning tools"]],
  ["copilot", { tools: ["Edit"], disallowedTools: ["Write"] }, { tools: [] }, ["warning tools"]],
  ["copilot", { tools: ["mcp__gh"], disallowedTools: ["mcp__gh__merge"] }, { tools: [] }, ["warning tools"]],
  ["copilot", { tools: ["Read"], overrides: { copilot: { tools: ["usages"] } } }, { tools: ["usages"] }, []],
  ["copilot", { mcpServers: { docs } }, { "mcp-servers": { docs: { ...docs, type: "local", tools: ["*"] } } }, []],
  ["gemini", { tools: ["Read", "Edit"], maxTurns: 4 }, { tools: ["read_file", "replace"], max_turns: 4 }, []],
  ["gemini", { tools: ["read_file", "write_file"], access: "read-only" }, { tools: ["read_file"] }, ["warning tools"]],
  ["gemini", { tools: ["Read", "Made-up"] }, { tools: ["read_file"] }, ["warning tools"]],
  ["gemini", { disallowedTools: ["bsah"] }, {}, ["warning 0", "error disallowedTools"]],
  ["gemini", { mcpServers: { docs } }, { mcp_servers: { docs: { command: "npx", args: ["docs"] } } }, []],
  ["gemini", { overrides: { gemini: { mcpServers: {} } } }, {}, ["error mcpServers"]],
  ["opencode", { model: "claude-opus-5", maxTurns: 4 }, { model: "anthropic/claude-opus-5", steps: 4 }, []],
  ["opencode", { tools: ["mcp__*"] }, { permission: expect.not.objectContaining({ "*_*": "deny" }) }, []],
  ["opencode", { color: "teal" }, { color: undefined }, ["warning color"]],
  [
    "opencode",
    { disallowedTools: ["Bash", "mcp__gh"] },
    { permission: { bash: "deny", task: "deny", "gh_*": "deny" } },
    [],
  ],
  ["opencode", { tools: ["Bash(git diff:*)"] }, { permission: expect.objectContaining({ "bash*": "deny" }) }, []],
  ["opencode", { tools: ["Grep"], overrides: { opencode: { permission: { bash: "ask" } } } }, {}, ["error tools"]],
  ["opencode", { overrides: { opencode: { mode: null } } }, { mode: undefined }, []],
  ["windsurf", { access: "read-only" }, { "allowed-tools": ["read", "grep", "glob"] }, []],
  ["windsurf", { disallowedTools: ["WebFetch"] }, { "allowed-tools": expect.any(Array) }, ["warning disallowedTools"]],
  ["goose", { access: "read-only" }, {}, ["error access"]],
  ["roo-code", {}, { groups: ["read", "edit", "command", "mcp"] }, []],
  ["roo-code", { access: "read-only" }, { groups: ["read"] }, ["error access"]],
  ["roo-code", { disallowedTools: ["Agent"] }, {}, ["error disallowedTools"]],
  ["kiro", {}, { tools: ["*"] }, []],
  ["kiro", { disallowedTools: ["Bash", "Agent"] }, { tools: ["read", "write", "web", "todo_list", "@mcp"] }, []],
  ["junie", { tools: [] }, { tools: ["Read"], disallowedTools: expect.arrayContaining(["Read"]) }, []],
  ["junie", { disallowedTools: ["Bash"] }, { tools: undefined, disallowedTools: ["Bash"] }, []],
])("%s translates %j", (target, settings, expected, reported) => {
  const { fields, reports } = emitWith(target, settings);
  for (const [key, value] of Object.entries(expected)) expect(fields[key], key).toEqual(value);
  expect(reports).toEqual(reported);
});

describe.each(builtInTargets)("$name", (target) => {
  const plain = emitWith(target);

  test.each([
    { tools: ["Read"] },
    { disallowedTools: ["Bash"] },
    { disallowedTools: ["mcp__gh__merge"] },
    { access: "read-only" },
    { permissionMode: "plan" },
  ])("writes or refuses %j", (settings) => {
    const { fields, findings } = emitWith(target, settings);
    const lost = findings.find(({ code }) => code === "lost-restriction");
    if (!lost) return expect(fields).not.toEqual(plain.fields);
    const [setting] = Object.keys(settings);
    expect(lost.message).toContain(setting);
    expect(lost.severity).toBe(target.name === "skill" ? "warning" : "error");
    const acceptLoss = { [target.name]: [setting] };
    expect(emitWith(target, { ...settings, acceptLoss }).findings).toEqual([]);
    expect(emitWith(target, settings, {}, { acceptLoss }).findings).toEqual([]);
    expect(emitWith(target, { ...settings, acceptLoss: { other: [setting] } }).findings).toContainEqual(lost);
  });

  test.each([
    { model: "opus" },
    { effort: "low" },
    { maxTurns: 3 },
    { isolation: "worktree" },
    { memory: "user" },
    { background: true },
    { color: "red" },
    { skills: ["a"] },
    { hooks: onStart },
    { mcpServers: { docs } },
    { frontmatter: { x: 1 } },
    { permissionMode: "dontAsk" },
  ])("writes or warns of %j", (settings) => {
    const { fields, reports } = emitWith(target, settings);
    if (reports.length === 0) expect(fields).not.toEqual(plain.fields);
    else expect(reports).toEqual([`warning ${Object.keys(settings)[0]}`]);
  });

  test("keeps support files out of every folder that a tool scans", () => {
    const prompt = ({ supportFolder }) => promptOf(`# a\n${supportFolder}\n`);
    const folder = emitWith(target, {}, { prompt }).body.trim().split("\n").at(-1);
    expect(folder).toBe(target.name === "skill" ? "build/helper" : `${target.folder}/support/team`);
  });
});

test("flat delegation takes away the tool that starts agents, or says that it cannot", () => {
  const leaf = (target, settings = {}) => emitWith(target, settings, { leaf: true });
  expect(leaf("claude-code").fields.disallowedTools).toEqual(["Agent"]);
  expect(leaf("claude-code", { tools: ["Read", "Task", "Agent(a)"] }).fields.tools).toEqual(["Read"]);
  expect(leaf("opencode").fields.permission).toEqual({ task: "deny" });
  expect(leaf("copilot").fields.tools).not.toContain("agent");
  expect(leaf("kiro").fields.tools).not.toContain("subagent");
  expect(leaf("gemini").findings).toEqual([]);
  for (const target of ["codex", "cursor", "goose", "roo-code", "junie", "agent-teams"])
    expect(leaf(target).findings).toMatchObject([{ severity: "error", loss: { name: "delegation" } }]);
});

test("an agent can be left out of one target, unless the flow needs it", () => {
  const agent = standIn("helper", "Helps.", { overrides: { codex: { emit: false }, goose: { emit: true } } });
  const emit = (name, more) => emitted(targetNamed(name), { ...agent, ...more });
  expect(emit("codex")).toEqual({ files: [], findings: [] });
  expect(textOf(emit("goose").files[0])).not.toContain("emit");
  expect(emit("codex", { inFlow: true }).findings).toMatchObject([{ code: "not-emitted", severity: "error" }]);
});

test.each([
  { tools: ["Read", "Agent", "TodoWrite", "mcp__gh__issue"] },
  { tools: ["Bash(git *)", "Agent(a)"], disallowedTools: ["Bash(git push:*)"] },
  { access: "read-only" },
])("OpenCode gets only denials, which lift none of the project's: %j", (settings) => {
  const actions = Object.values(emitWith("opencode", settings).fields.permission).flatMap((rule) =>
    typeof rule === "string" ? rule : Object.values(rule),
  );
  expect(new Set(actions)).toEqual(new Set(["deny"]));
});

test.each([
  ["cursor", { tools: ["Read"] }, "write `access: read-only`"],
  ["codex", { access: "read-only" }, "codex: { emit: false }"],
  ["opencode", { effort: "high" }, "opencode: { variant: … }"],
  ["gemini", { color: "red" }, "claude-code"],
  ["cursor", { permissionMode: "acceptEdits" }, "claude-code"],
  ["copilot", { tools: ["WebSearch"] }, "add that to `tools`"],
  ["claude-code", { tools: ["Bash(git *)"] }, "`plugin` target"],
])("%s offers a setting that works for %j before it offers to accept the loss", (target, settings, offer) => {
  const [before] = emitWith(target, settings).findings[0].help.split("To accept the loss");
  expect(before).toContain(offer);
});

test("no override is offered for a model where the tool has none", () => {
  expect(emitWith("roo-code", { model: "opus" }).findings[0].help).toMatch(/^To accept/);
});

describe("the orchestrator", () => {
  const named = { orchestrates: { agents: ["a"], generated: false } };
  const generated = { orchestrates: { agents: ["a"], generated: true } };
  const manual = { ...named, terms: { userOnly: true } };

  test("is a skill on Claude Code, and an agent too if the config names it", () => {
    const [skill, agent] = [".claude/skills/helper/SKILL.md", ".claude/agents/helper.md"];
    expect(emitWith("claude-code", {}, generated).paths).toEqual([skill]);
    expect(emitWith("claude-code", {}, named).paths).toEqual([skill, agent]);
    expect(emitWith("claude-code", {}, manual).paths).toEqual([skill]);
  });

  test("runs as its agent when it is restricted, since a skill is not", () => {
    const { body, files, findings } = emitWith("claude-code", { access: "read-only" }, named);
    expect(body).toContain("The agent `helper` runs this team's flow");
    expect(textOf(files[1])).toContain("  - Agent\n");
    expect(findings).toEqual([]);
    expect(emitWith("claude-code", { tools: ["Read"] }, named).findings[0].code).toBe("cannot-delegate");
    expect(emitWith("claude-code", { tools: ["Read"] }, manual).reports).toEqual(["error tools"]);
    expect(emitWith("gemini", { tools: ["Read"] }, named).reports).toEqual(["error tools"]);
  });

  test.each([
    ["skill", "build/helper/SKILL.md", "disable-model-invocation: true"],
    ["claude-code", ".claude/skills/helper/SKILL.md", "disable-model-invocation: true"],
    ["agent-teams", ".claude/skills/helper-team/SKILL.md", "disable-model-invocation: true"],
    ["cursor", ".cursor/skills/helper/SKILL.md", "disable-model-invocation: true"],
    ["copilot", ".github/skills/helper/SKILL.md", "disable-model-invocation: true"],
    ["copilot", ".github/agents/helper.agent.md", "disable-model-invocation: true"],
    ["codex", ".codex/skills/helper/agents/openai.yaml", "allow_implicit_invocation: false"],
    ["gemini", ".gemini/commands/helper.toml", "To invoke an agent"],
    ["opencode", ".opencode/commands/helper.md", ".opencode/support/helper/ORCHESTRATOR.md"],
    ["roo-code", ".roo/commands/helper.md", ".roo/support/helper/ORCHESTRATOR.md"],
    ["junie", ".junie/support/helper/ORCHESTRATOR.md", "To invoke an agent"],
    ["windsurf", ".devin/skills/helper/SKILL.md", "triggers:\n  - user"],
    ["kiro", ".kiro/steering/helper.md", "inclusion: manual"],
  ])("of a manual team starts only when a user asks, on %s", (target, path, text) => {
    const { files, findings } = emitWith(target, {}, manual);
    expect(textOf(files.find((file) => file.path === path))).toContain(text);
    expect(findings).toEqual([]);
  });

  test("of a manual team fails on Goose", () => {
    expect(emitWith("goose", {}, manual).findings).toMatchObject([{ severity: "error", loss: { name: "invocation" } }]);
  });

  test.each([{}, named, generated, manual])("and its agents plan no path with two contents: %j", (more) => {
    const contents = new Map();
    const settings = { model: "opus", permissionMode: "plan", overrides: { "claude-code": { x: 1 } } };
    for (const file of builtInTargets.flatMap((target) => emitWith(target, settings, more).files)) {
      expect(contents.get(file.path) ?? textOf(file), file.path).toBe(textOf(file));
      contents.set(file.path, textOf(file));
    }
  });
});

test("Copilot's limit counts everything after the frontmatter", () => {
  const sized = (length) => emitWith("copilot", {}, { prompt: () => promptOf("x".repeat(length)) });
  const room = 30_000 - sized(0).body.length;
  expect(sized(room).findings).toEqual([]);
  expect(sized(room + 1).findings).toMatchObject([{ code: "too-large", severity: "error" }]);
});

test("a prompt that Gemini CLI would take for a template moves to a file, or is refused if the agent cannot read", () => {
  const emitted = (text, settings = {}) => emitWith("gemini", settings, { prompt: () => promptOf(text) });
  const { body, files, findings } = emitted("cd ${HOME}");
  expect(body).toContain("Read all of `.gemini/support/_agents/helper.md`");
  expect(body).not.toContain("${");
  expect(files[1]).toMatchObject({ path: ".gemini/support/_agents/helper.md", content: ["cd ${HOME}"] });
  expect(findings).toMatchObject([{ severity: "warning", loss: { name: "placeholders" } }]);
  expect(emitted("cd ${HOME}", { tools: ["Bash"] }).findings).toMatchObject([
    { code: "gemini-placeholder", severity: "error" },
  ]);
  expect(emitted("SELECT ${query}").files[1]).toMatchObject({ content: ["SELECT ${query}"] });
  expect(emitted("cd $HOME ${HOME:-}")).toMatchObject({ findings: [], files: [{}] });
});

test("a name that Junie refuses is reported", () => {
  expect(emitWith("junie", {}, { name: "404" }).findings).toMatchObject([{ code: "invalid-name" }]);
});

test("a misspelled target or loss warns, since it would do nothing", () => {
  const settings = { overrides: { codx: {}, notes: {} }, acceptLoss: { codex: ["access", "tool"], cursr: [] } };
  expect(targetKeyFindings(settings, { file: "a", path: [] }, ["codex", "cursor", "notes"])).toMatchObject([
    { at: { path: ["overrides", "codx"] }, help: 'Did you mean "codex"?' },
    { at: { path: ["acceptLoss", "cursr"] }, help: 'Did you mean "cursor"?' },
    { at: { path: ["acceptLoss", "codex", 1] }, help: 'Did you mean "tools"?' },
  ]);
});

test("a target of the user's own reports what it does not keep", () => {
  const notes = defineTarget({
    name: "notes",
    folder: "notes",
    agent: { path: (name) => `${name}.md`, keeps: ["model"], fields: ({ settings }) => ({ engine: settings.model }) },
    delegation: () => ({ howToInvoke: "Ask.", locate: (name) => name }),
  });
  expect(emitWith(notes, { model: "m", tools: ["Read"] })).toMatchObject({
    paths: ["notes/helper.md"],
    fields: { name: "helper", engine: "m" },
    reports: ["error tools"],
  });
});

test("targets that one tool loads together warn", () => {
  const messages = (...names) =>
    overlapFindings(
      names.map((name) => ({ name, outputs: [{ artifact: { kind: "flow", name: "lead" } }] })),
      { at: { file: "a", path: [] }, acceptLoss: {}, inPlace: [] },
    ).map(({ message }) => message);
  expect(messages("cursor", "claude-code", "codex")).toEqual([
    expect.stringMatching(/^Cursor .* claude-code and codex/),
  ]);
  expect(messages("claude-code", "agent-teams", "codex", "gemini")).toEqual([]);
});

test("teams with different names have different support folders", () => {
  const paths = ["dev-team", "Dev Team", "dev_team", "开发", "测试", "team", "aux"].map((name) =>
    supportPathOf({ name }),
  );
  expect(new Set(paths).size).toBe(paths.length);
  for (const path of paths) expect(path).toMatch(/^support\/(?!aux$)[a-z\d-]+$/);
});
