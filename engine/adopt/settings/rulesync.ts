// rulesync's hooks and permissions, as it would write them for Claude Code.
import { append, isMap } from "../../support/collections.ts";
import { keysOf } from "../content.ts";
import { entriesOf, type Loose } from "../project.ts";
import { essenceOf, handlersIn } from "./repeated-hooks.ts";

/** `unkept` names what has no counterpart. */
interface Translation {
  readonly value: Loose;
  readonly unkept: readonly string[];
}

const EVENTS = new Map([
  ..."SessionStart SessionEnd PreToolUse PostToolUse PostToolUseFailure PermissionRequest Notification Stop SubagentStart SubagentStop PreCompact PostCompact WorktreeCreate WorktreeRemove Setup"
    .split(" ")
    .map((event) => [event.toLowerCase(), event] as const),
  ["beforesubmitprompt", "UserPromptSubmit"],
]);

const TOOLS = new Map(
  "Bash Read Edit Write WebFetch WebSearch Grep Glob NotebookEdit Agent"
    .split(" ")
    .map((tool) => [tool.toLowerCase(), tool]),
);

/** The sections that are for one tool alone. */
const sectionsOf = (rest: Loose) => keysOf(rest, "$schema", "version");

/** `generated` are Claude Code's own hooks, among which rulesync may have put these already. */
export function rulesyncHooks({ hooks, ...rest }: Loose, generated: unknown): Translation {
  const groups = new Map<string, Loose[]>();
  const unkept = sectionsOf(rest);
  for (const [name, handlers] of entriesOf(hooks)) {
    const event = EVENTS.get(name.toLowerCase());
    const present = handlersIn(Object(generated)[event ?? ""]).map(essenceOf);
    if (event === undefined) unkept.push(`hooks.${name}`);
    else
      for (const { matcher, type = "command", ...handler } of [handlers].flat().filter(isMap)) {
        if (type === "command" && present.includes(essenceOf(handler))) continue;
        const command =
          typeof handler.command === "string"
            ? handler.command.replace(/^(?:\.\/|(?=\.\w))/, '"$$CLAUDE_PROJECT_DIR"/')
            : undefined;
        append(groups, event, { matcher, hooks: [{ type, ...handler, command }] });
      }
  }
  return { value: Object.fromEntries(groups), unkept };
}

export function rulesyncPermissions({ permission, ...rest }: Loose, generated: unknown): Translation {
  const lists = new Map<string, string[]>();
  const unkept = sectionsOf(rest);
  for (const [category, patterns] of entriesOf(permission)) {
    const tool = category.startsWith("mcp__") ? category : TOOLS.get(category);
    for (const [pattern, action] of entriesOf(isMap(patterns) ? patterns : { "*": patterns })) {
      const rule = pattern === "*" ? tool : `${tool}(${pattern})`;
      if (tool === undefined || !/^(?:allow|ask|deny)$/.test(String(action))) unkept.push(`permission.${category}`);
      else if (![Object(generated)[String(action)]].flat().includes(rule)) append(lists, String(action), rule);
    }
  }
  return { value: Object.fromEntries(lists), unkept };
}
