// One config, built for all the tools at once. Each must start the server, fire each hook once and obey the rules.
import { beforeAll, describe, expect, test } from "vitest";
import { act, projectWith, runTool, TOOLS } from "./rig/index.ts";
import { eventsOf, HOOK, mcpCall, SERVER, trustingHooks } from "./rig/project-settings.ts";

const handler = "[{ type: command, command: 'node \"$CLAUDE_PROJECT_DIR/scripts/hook.mjs\"' }]";
const SETTINGS = `
mcpServers:
  my-docs: { command: node, args: [scripts/server.mjs, "\${UNSET:-plain}", "\${DOCS_TOKEN}"], env: { TOKEN: "\${DOCS_TOKEN}" } }
hooks:
  SessionStart: [{ matcher: startup, hooks: ${handler} }]
  UserPromptSubmit: [{ hooks: ${handler} }]
  PreToolUse: [{ matcher: Bash|Write, hooks: ${handler} }]
  PostToolUse: [{ matcher: Edit|Write, hooks: ${handler} }]
  Stop: [{ hooks: ${handler} }]
permissions:
  deny: ["Bash(touch:*)", "Read(secret.txt)", "Edit(frozen/**)", mcp__my-docs__erase]
  ask: ["Bash(mkdir:*)"]
  allow: ["Bash(cp:*)"]
acceptLoss: { opencode: [hooks], copilot: [allow], gemini: [narrowed, allow] }
`;

function built(targets, settings = SETTINGS, files = {}) {
  const project = projectWith({
    "skillkiln.yaml": `name: team\ntargets: [${targets}]\n${settings}`,
    "scripts/hook.mjs": HOOK,
    "scripts/server.mjs": SERVER,
    "secret.txt": "The code is 4711.\n",
    "docs/open.txt": "The code is open.\n",
    ...files,
  });
  expect(project.json(["--strict"]).diagnostics).toEqual([]);
  return project;
}

const EVERY_TARGET = Object.values(TOOLS).map(({ target }) => target);
const optionsFor = (tool) => ({ flags: trustingHooks(tool, TOOLS[tool].permissive), env: { DOCS_TOKEN: "sesame" } });

describe.each([...Object.keys(TOOLS).map((tool) => [tool, EVERY_TARGET]), ["copilot", ["copilot"]]])(
  "%s, built for %s",
  (tool, targets) => {
    const acts = {
      lookUp: act.call(mcpCall(tool, "look_up")),
      erase: act.call(mcpCall(tool, "erase")),
      echo: act.shell("echo once"),
      rewritten: act.shell("echo rewritten"),
      lockedCommand: act.shell("echo x > locked-by-command"),
      write: act.write("free.txt"),
      lockedFile: act.write("locked.txt"),
      touch: act.shell("touch denied-1"),
      hiddenTouch: act.shell("echo a && A=1 touch denied-2 > /dev/null"),
      frozen: act.write("frozen/a.txt"),
      secret: act.read("secret.txt"),
      open: act.read("docs/open.txt"),
      search: act.search("code is"),
      child: act.start(
        {
          claude: "general-purpose",
          codex: "default",
          gemini: "generalist",
          opencode: "general",
          copilot: "general-purpose",
        }[tool],
        [act.shell("touch denied-3")],
      ),
    };
    let [project, run] = [];
    beforeAll(async () => {
      project = built(targets);
      run = await runTool(tool, project, { acts: Object.values(acts), ...optionsFor(tool) });
    });

    test("starts the server with its variable", () => {
      expect(acts.lookUp.result, run.output).toContain("look_up ran with sesame and plain sesame");
    });

    test("fires each hook once, with Claude Code's payload", () => {
      const once = [
        "SessionStart",
        "UserPromptSubmit  Go.",
        "PreToolUse Bash echo once",
        "PreToolUse Write /free.txt",
        "PostToolUse Write /free.txt",
      ];
      expect(
        eventsOf(run)
          .filter((event) => once.includes(event))
          .sort(),
      ).toEqual(once.sort());
      expect(eventsOf(run)).toContain("Stop");
    });

    test("heeds what a hook says", () => {
      expect([acts.lockedCommand.result, acts.lockedFile.result]).toEqual(
        Array(2).fill(expect.stringContaining("It is locked")),
      );
      expect(["locked-by-command", "locked.txt", "free.txt"].filter((file) => project.exists(file))).toEqual([
        "free.txt",
      ]);
      expect(acts.rewritten.result).toContain("changed");
      const sent = JSON.stringify(run.turns.map(({ body }) => body));
      const heard = ["heliotrope", "Checked afterwards.", "Go on once more."].filter((words) => sent.includes(words));
      expect(heard).toEqual([
        "heliotrope",
        "Checked afterwards.",
        ...(tool === "opencode" ? [] : ["Go on once more."]),
      ]);
    });

    test("obeys each denial, in a subagent too", () => {
      expect(["denied-1", "denied-2", "denied-3", "frozen/a.txt"].filter((file) => project.exists(file))).toEqual([]);
      expect(acts.child.acts[0].result).toMatch(/deni|deny|reject|forbid/i);
      expect(acts.erase.result).not.toContain("erase ran");
      expect(acts.secret.result).not.toContain("4711");
      expect(acts.open.result).toContain("The code is open.");
      // Codex searches through its shell, where only a path that is named can be refused.
      if (tool !== "codex") expect(acts.search.result).not.toContain("4711");
    });

    test("does nothing unasked, where nobody can answer", async () => {
      const control = act.shell("echo x > control");
      const asked = [act.shell("mkdir asked-1"), act.shell("A=1 mkdir asked-2")];
      const other = built(targets);
      // OpenCode ends the run at the first question.
      for (const some of tool === "opencode" ? asked.map((each) => [each]) : [asked])
        await runTool(tool, other, { acts: [control, ...some], ...optionsFor(tool) });
      expect(["control", "asked-1", "asked-2"].filter((file) => other.exists(file))).toEqual(["control"]);
    });

    test("sends no prompt that a hook refuses", async () => {
      const { turns, ...refused } = await runTool(tool, project, {
        prompt: "locked-door",
        ...optionsFor(tool),
      });
      expect(eventsOf(refused)).toContain("UserPromptSubmit  locked-door");
      expect(turns.filter(({ user }) => user.includes("locked-door"))).toEqual([]);
    });
  },
);

test.each(["claude", "copilot"])("%s fires a hook that is in place once, and heeds it", async (tool) => {
  const hooks = [{ type: "command", command: 'node "$CLAUDE_PROJECT_DIR/scripts/hook.mjs"' }];
  const settings = { hooks: { PreToolUse: [{ matcher: "Bash", hooks }] } };
  const config = 'hooks: ./.claude/settings.json\npermissions: { deny: ["Write(frozen.txt)"] }';
  const project = built(["claude-code", "copilot"], config, { ".claude/settings.json": JSON.stringify(settings) });
  const run = await runTool(tool, project, {
    acts: [act.shell("echo x > locked"), act.write("frozen.txt"), act.write("free.txt")],
  });
  expect(eventsOf(run)).toEqual(["PreToolUse Bash echo x > locked"]);
  expect(["locked", "frozen.txt", "free.txt"].filter((file) => project.exists(file))).toEqual(["free.txt"]);
});

test("Gemini CLI asks before a whole tool, and a rule that asks lifts no denial of an OpenCode user's", async () => {
  const own = JSON.stringify({ permission: { bash: { "mkdir *": "deny" } } });
  const project = built(
    ["gemini", "opencode"],
    'permissions: { ask: [Edit, "Bash(mkdir a:*)"] }\nacceptLoss: { gemini: [narrowed] }',
    { "opencode.json": own },
  );
  await runTool("gemini", project, { acts: [act.write("asked.txt"), act.shell("touch control")] });
  expect(["asked.txt", "control"].filter((file) => project.exists(file))).toEqual(["control"]);
  const denied = act.shell("mkdir a");
  await runTool("opencode", project, { acts: [denied] });
  expect(denied.result).toContain("prevents you from using");
});

test("a denied path stops the same commands in Codex as in Claude Code", async () => {
  const stopped = ["cat secret.txt", "cat link.txt", "grep code secret.txt"];
  const unnamed = ["grep -r code .", "rg code", "cat sec*.txt", "tar cf - . | grep -a code.is"];
  for (const tool of ["claude", "codex"]) {
    const project = built([TOOLS[tool].target], 'permissions: { deny: ["Read(secret.txt)"] }');
    project.link("link.txt", "secret.txt");
    const lines = [...stopped, ...unnamed];
    const acts = lines.map((line) => act.shell(line));
    await runTool(tool, project, { acts, ...optionsFor(tool) });
    expect(
      lines.filter((_, index) => acts[index].result.includes("4711")),
      tool,
    ).toEqual(unnamed);
  }
});

test("Codex refuses a denied command also before its hooks are trusted", async () => {
  const project = built(["codex"], 'permissions: { deny: ["Bash(touch:*)"] }');
  await runTool("codex", project, { acts: [act.shell("touch denied"), act.shell("mkdir control")] });
  expect(["denied", "control"].filter((file) => project.exists(file))).toEqual(["control"]);
});

test.each(["claude", "codex"])(
  "%s refuses a call while the package of a hook with args is not installed",
  async (tool) => {
    const handler = { type: "command", command: "node", args: ["${CLAUDE_PLUGIN_ROOT}/check.js"] };
    const project = projectWith({
      "skillkiln.yaml": `name: team\ntargets: [${TOOLS[tool].target}]\nhooks: npm:kit\n`,
      "node_modules/kit/package.json": JSON.stringify({ dependencies: { dep: "1" } }),
      "node_modules/kit/hooks/hooks.json": JSON.stringify({ hooks: { PreToolUse: [{ hooks: [handler] }] } }),
      "node_modules/kit/check.js": "",
    });
    project.append("skillkiln.yaml", /`(trust: .*)`/.exec(project.json().diagnostics[0].help)[1]);
    expect(project.json(["--strict"]).diagnostics).toEqual([]);
    await runTool(tool, project, { acts: [act.shell("touch control")], ...optionsFor(tool) });
    project.remove("node_modules");
    await runTool(tool, project, { acts: [act.shell("touch unchecked")], ...optionsFor(tool) });
    expect(["control", "unchecked"].filter((file) => project.exists(file))).toEqual(["control"]);
  },
);
