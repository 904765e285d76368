// Permissions in the tools other than Claude Code. A denial goes into the tool's own rules where those can say it, and
// always into a hook, since those rules miss a command after a variable, and give way in some modes.
import type { Permission } from "../../artifacts/permission.ts";
import type { Output } from "../../output/outputs.ts";
import type { Origin } from "../../support/diagnostic.ts";
import { notice } from "../kit/documents.ts";
import { canGuard } from "../kit/scopes.ts";
import { supportPathOf } from "../kit/support.ts";
import { parseTool } from "../kit/tool-names.ts";
import type { Fields } from "../kit/yaml.ts";
import { listingFor, taskFiles } from "./adapted-hooks.ts";
import { type Adapter, CODEX, COPILOT, CURSOR, GEMINI, GOOSE, KIRO, OPENCODE, WINDSURF } from "./adapters.ts";
import { effectiveRule } from "./claude-settings.ts";
import type { Emission } from "./emission.ts";

interface ToolRule {
  readonly written: string;
  readonly at: Origin;
  /** In the one spelling that the script knows. */
  readonly text: string;
  readonly tool: string;
  readonly scope?: string;
}

type Decision = "deny" | "ask" | "allow";
/** `name` is unique to the team and the list, and fit for a file. */
type ListEmitter = (rules: readonly ToolRule[], emission: Emission, name: string) => Output[];

export function toolRulesOf({ key, rules }: Permission): ToolRule[] {
  return rules.map(({ value, at }) => {
    const { tool, scope } = parseTool(key === "allow" ? (value as string) : effectiveRule(value as string));
    return { written: value as string, at, tool, scope, text: scope === undefined ? tool : `${tool}(${scope})` };
  });
}

function byDecision(emitters: Readonly<Record<Decision, ListEmitter>>) {
  return (permission: Permission, emission: Emission): Output[] => {
    const { key, name } = permission;
    if (!Object.hasOwn(emitters, key)) return emission.lose("a project cannot set that for it");
    const team = supportPathOf(emission.context.team).replace("support/", "");
    return emitters[key as Decision](toolRulesOf(permission), emission, `${team}-${name}`);
  };
}

/** What `translate` makes of each rule. A rule that it makes nothing of is lost. */
function kept<Value>(
  rules: readonly ToolRule[],
  emission: Emission,
  reason: string,
  translate: (rule: ToolRule) => Value | undefined | false,
): Value[] {
  return rules.flatMap((rule) => {
    const value = translate(rule);
    if (!value) emission.lose(reason, { of: rule.written, at: rule.at });
    return value ? [value] : [];
  });
}

/** The words before any wildcard. With `isExact`, the rule means just the commands that start with them. */
function prefixOf({ tool, scope }: ToolRule): { words: string[]; isExact: boolean } | undefined {
  const all = tool === "Bash" && scope !== undefined ? scope.trim().replace(/:\*$/, " *").split(/\s+/) : [];
  const end = all.findIndex((word) => !/^[\w./:@,+=-]+$/.test(word));
  const words = end === -1 ? all : all.slice(0, end);
  return words.length > 0 ? { words, isExact: end === all.length - 1 && all[end] === "*" } : undefined;
}

function exactPrefixOf(rule: ToolRule): string[] | undefined {
  const prefix = prefixOf(rule);
  return prefix?.isExact ? prefix.words : undefined;
}

const mcpOf = ({ tool }: ToolRule) => /^mcp__(.+?)(?:__(.+))?$/.exec(tool)?.slice(1) as [string, string?] | undefined;

function guardable(adapter: Adapter, rules: readonly ToolRule[], emission: Emission): ToolRule[] {
  const isSeen = ({ tool, scope }: ToolRule) =>
    // A path is also looked for in the shell's commands.
    (tool === "Read" && scope !== undefined) || !adapter.unseen?.includes(tool.startsWith("mcp__") ? "mcp__" : tool);
  const seen = kept(rules, emission, "it does not tell a hook of such calls", (rule) => isSeen(rule) && rule);
  return kept(
    seen,
    emission,
    "only Claude Code can judge a call by that scope",
    (rule) => (rule.scope === undefined || canGuard(rule.text)) && rule,
  );
}

/** A hook that judges each call by the rules. Its entry stays the same when they change, and so stays trusted. */
function guard(adapter: Adapter, decision: Decision, more: { task?: Fields; ownEvent?: string } = {}): ListEmitter {
  return (all, emission, name) => {
    const rules = guardable(adapter, all, emission).map(({ text }) => text);
    if (rules.length === 0) return [];
    const listing = listingFor(adapter, "PreToolUse", name, 50);
    const listed = adapter.list?.({ ...listing, ownEvent: more.ownEvent ?? listing.ownEvent }, emission) ?? [];
    return [...listed, ...taskFiles(adapter, name, { event: "PreToolUse", decision, rules, ...more.task })];
  };
}

/** It has a name of its own, so that accepting it accepts no rule that is really lost. */
const NARROWED = { name: "narrowed", isRestriction: false };

/** For rules that the tool cannot ask by. Refusing keeps the restriction. */
function refusing(adapter: Adapter, reason: string): ListEmitter {
  return (all, emission, name) => {
    const rules = guardable(adapter, all, emission);
    for (const { written: of, at } of rules)
      emission.say("refuses, and does not ask, under", reason, { of, at, ...NARROWED });
    return guard(adapter, "ask")(rules, emission, name);
  };
}

const onlyByUser: ListEmitter = (_, emission) => emission.lose("only its user can allow a tool, so it asks as usual");

const NOT_ALLOWED = "it has no rule that allows just that, so it asks as usual";

function codexRules(decision: string, prefixes: readonly string[][], emission: Emission, name: string): Output[] {
  const lines = prefixes.map((words) => `prefix_rule(pattern=${JSON.stringify(words)}, decision="${decision}")\n`);
  const content = `# ${notice({ ...emission.context, source: emission.context.team.config })}\n${lines.join("")}`;
  return lines.length > 0 ? [{ type: "file", path: `.codex/rules/${name}.rules`, content }] : [];
}

const codex = byDecision({
  deny(rules, emission, name) {
    // Its one tool for the web both searches and opens pages, and no hook hears it.
    const web = rules.filter(({ tool }) => tool === "WebFetch" || tool === "WebSearch");
    const [first] = web;
    if (first && !web.some(({ text }) => text === "WebSearch"))
      emission.say("loses web search to", "that can open any page", {
        of: first.written,
        at: first.at,
        ...NARROWED,
      });
    return [
      ...guard(CODEX, "deny")(
        rules.filter((rule) => !web.includes(rule)),
        emission,
        name,
      ),
      ...codexRules(
        "forbidden",
        rules.map(exactPrefixOf).filter((words) => words !== undefined),
        emission,
        name,
      ),
      ...(first ? [emission.entry("key", ".codex/config.toml", ["web_search"], "disabled")] : []),
    ];
  },
  ask(all, emission, name) {
    const rules = kept(all, emission, "it can ask only by a command's first words", (rule) => prefixOf(rule) && rule);
    const prefixes = rules.map((rule) => prefixOf(rule)?.words as string[]);
    return [
      ...codexRules("prompt", prefixes, emission, name),
      ...guard(CODEX, "ask", { task: { asksForPlain: prefixes } })(rules, emission, name),
    ];
  },
  allow: (rules, emission, name) =>
    codexRules("allow", kept(rules, emission, NOT_ALLOWED, exactPrefixOf), emission, name),
});

/** Gemini CLI's settings take only whole tools. Allowing one command there would deny all the others. */
function geminiNamesOf(rule: ToolRule): string[] | undefined {
  const [server, tool = "*"] = mcpOf(rule) ?? [];
  const isCovered = (name: string) => name === rule.tool || (name === "Write" && rule.tool === "Edit");
  const own = Object.entries(GEMINI.names).flatMap(([name, claude]) => (isCovered(claude) ? name : []));
  return rule.scope !== undefined ? undefined : server ? [`mcp_${server}_${tool}`] : own.length > 0 ? own : undefined;
}

const geminiList = (key: string, tools: readonly string[], emission: Emission) =>
  tools.map((tool) => emission.entry("member", ".gemini/settings.json", ["tools", key], tool));

const gemini = byDecision({
  deny: guard(GEMINI, "deny"),
  ask(rules, emission, name) {
    const refused = rules.filter((rule) => !geminiNamesOf(rule));
    const whole = rules.flatMap((rule) => geminiNamesOf(rule) ?? []);
    return [
      ...geminiList("confirmationRequired", whole, emission),
      ...refusing(GEMINI, "it can ask only for a whole tool")(refused, emission, name),
    ];
  },
  allow: (rules, emission) => geminiList("allowed", kept(rules, emission, NOT_ALLOWED, geminiNamesOf).flat(), emission),
});

const copilot = byDecision({
  deny: guard(COPILOT, "deny"),
  ask: guard(COPILOT, "ask"),
  allow: onlyByUser,
});

/** OpenCode's name for a rule's tool, and its patterns. For a path or a host, they match more than the rule does. */
export function opencodeRules(rule: ToolRule): [name: string, pattern: string][] {
  const { tool, scope } = rule;
  const [server, mcpTool = "*"] = mcpOf(rule) ?? [];
  const own = Object.keys(OPENCODE.names).find((each) => OPENCODE.names[each] === (tool === "Write" ? "Edit" : tool));
  const name = server ? `${server}_${mcpTool}` : tool === "*" ? tool : own;
  if (name === undefined) return [];
  if (scope === undefined || !canGuard(rule.text)) return [[name, "*"]];
  if (tool === "Agent") return scope.split(",").map((each) => [name, each.trim()]);
  if (tool === "Bash") return [[name, scope.replace(/:\*$/, " *")]];
  const plain = scope.replace(/^(?:domain:|\/\/|[.~]?\/)|[ :]\*$/g, "").replace(/\/?\*\*\/?/g, "*");
  return [[name, `*${plain}*`.replace(/\*+/g, "*")]];
}

const opencode = byDecision({
  deny(rules, emission, name) {
    // `bash*` is a key of our own, so the user's `bash` may be one word, and comes before it.
    const entries = rules.flatMap((rule) => {
      const isWhole = rule.scope === undefined && rule.tool !== "Write";
      const own = isWhole || rule.tool === "Bash" ? opencodeRules(rule) : [];
      return own.map(([key, pattern]) =>
        emission.entry(
          "key",
          "opencode.json",
          ["permission", ...(key === "bash" ? ["bash*", pattern] : [key])],
          "deny",
        ),
      );
    });
    return [...entries, ...guard(OPENCODE, "deny")(rules, emission, name)];
  },
  // In opencode.json, a rule that asks could lift a denial of the user's. It misses a command after a variable.
  ask(rules, _, name) {
    const asks = rules
      .flatMap(opencodeRules)
      .flatMap(([key, pattern]) =>
        (key === "bash" && pattern !== "*" ? [pattern, `* ${pattern}`] : [pattern]).map((each) => [key, each]),
      );
    return taskFiles(OPENCODE, name, { asks });
  },
  allow: (_, emission) =>
    emission.lose("it asks only where its user has said so, and that is not ours to lift", { severity: "hint" }),
});

/** A path from the project, as Cursor and Windsurf write it. A name alone is at any depth. */
const globOf = (scope = "**") =>
  /^[^/]+$/.test(scope) && scope !== "**" ? `**/${scope}` : scope.replace(/^\.?\/(?!\/)|^\/(?=\/)/, "");

function cursorRule(rule: ToolRule): string | undefined {
  const { tool, scope } = rule;
  const [words, [server, mcpTool = "*"] = []] = [exactPrefixOf(rule), mcpOf(rule)];
  if (server) return `Mcp(${server}:${mcpTool})`;
  if (words) return `Shell(${words.length > 1 ? `${words[0]}:${words.slice(1).join(" ")} *` : words[0]})`;
  if (tool === "Read" || tool === "Edit") return `${tool === "Read" ? tool : "Write"}(${globOf(scope)})`;
  if (tool === "WebFetch" && (scope === undefined || canGuard(rule.text)))
    return `WebFetch(${scope?.slice("domain:".length) ?? "*"})`;
  return undefined;
}

/** Cursor's CLI requires both lists, so the other gets a rule for a program that does not exist. */
function cursorList(list: "allow" | "deny", values: readonly string[], emission: Emission): Output[] {
  const member = (key: string, value: string) =>
    emission.entry("member", ".cursor/cli.json", ["permissions", key], value);
  const filler = member(list === "deny" ? "allow" : "deny", "Shell(no-such-command)");
  return values.length > 0 ? [...values.map((value) => member(list, value)), filler] : [];
}

const cursor = byDecision({
  deny: (rules, emission, name) => [
    ...guard(CURSOR, "deny")(rules, emission, name),
    ...cursorList(
      "deny",
      rules.flatMap((rule) => cursorRule(rule) ?? []),
      emission,
    ),
  ],
  ask(all, emission, name) {
    const rules = kept(
      all,
      emission,
      "a hook can have it ask only before a command",
      (rule) => rule.tool === "Bash" && rule,
    );
    return guard(CURSOR, "ask", { ownEvent: "beforeShellExecution", task: { canAsk: true } })(rules, emission, name);
  },
  allow: (rules, emission) => cursorList("allow", kept(rules, emission, NOT_ALLOWED, cursorRule), emission),
});

function windsurfRule(rule: ToolRule, decision: Decision): string | undefined {
  const { tool, scope } = rule;
  const words = decision === "allow" ? exactPrefixOf(rule) : prefixOf(rule)?.words;
  const [server, mcpTool = "*"] = mcpOf(rule) ?? [];
  if (server) return `mcp__${server}__${mcpTool}`;
  if (tool === "Bash") return words ? `Exec(${words.join(" ")})` : scope === undefined ? "exec" : undefined;
  if (tool === "Read" || tool === "Edit") return `${tool === "Read" ? tool : "Write"}(${globOf(scope)})`;
  return tool === "WebFetch" && canGuard(rule.text) ? `Fetch(${scope})` : undefined;
}

const windsurfEntry = (decision: Decision, value: string, emission: Emission) =>
  emission.entry("member", ".devin/config.json", ["permissions", decision], value);

function windsurfList(decision: Decision): ListEmitter {
  return (rules, emission) =>
    kept(rules, emission, "it has no such rule", (rule) => windsurfRule(rule, decision)).map((value) =>
      windsurfEntry(decision, value, emission),
    );
}

const windsurf = byDecision({
  deny: (rules, emission, name) => [
    ...guard(WINDSURF, "deny")(rules, emission, name),
    ...rules.flatMap((rule) => windsurfRule(rule, "deny") ?? []).map((value) => windsurfEntry("deny", value, emission)),
  ],
  ask: windsurfList("ask"),
  allow: windsurfList("allow"),
});

/** For a tool that keeps its own rules in the user's home, where a project has no say. */
const byHookAlone = (adapter: Adapter) =>
  byDecision({
    deny: guard(adapter, "deny"),
    ask: refusing(adapter, "a project cannot have it ask"),
    allow: onlyByUser,
  });

export const PERMISSIONS = {
  codex,
  gemini,
  copilot,
  opencode,
  cursor,
  windsurf,
  kiro: byHookAlone(KIRO),
  goose: byHookAlone(GOOSE),
};
