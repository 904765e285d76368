// A Markdown agent that lies where a tool looks for agents serves that tool as it is.
import { posix } from "node:path";
import type { Agent } from "../../artifacts/agent.ts";
import type { MarkdownSource } from "../../artifacts/markdown-source.ts";
import { atKey, within } from "../../support/diagnostic.ts";
import { canBlock } from "../../support/hooks.ts";
import { folded } from "../../support/spelling.ts";
import type { AgentFormat } from "../kit/agent-format.ts";
import { inFolder } from "../kit/documents.ts";
import { reportLoss } from "../kit/loss.ts";
import { parseTool } from "../kit/tool-names.ts";
import { EDITORS } from "../kit/tool-policy.ts";
import type { EmitContext } from "../target.ts";
import { placesOf } from "./neighbours.ts";
import { mustMove } from "./source-losses.ts";

interface Identity {
  readonly name: string;
  readonly inherits?: string;
  readonly agent: Pick<AgentFormat, "path">;
}

const WRITING_TOOLS = [...EDITORS, "Bash"];

/** Its path from the output root, if it is in this folder or linked from there. */
export function placeIn(
  folder: string,
  agent: { readonly markdown?: Pick<MarkdownSource, "places"> },
  context: Pick<EmitContext, "project">,
): string | undefined {
  if (!agent.markdown) return undefined;
  const { real, links } = context.project.locate(folder);
  const isHere = (place: string) =>
    [real, ...links.map(([, target]) => target)].some((each) => `${place}/`.startsWith(`${each}/`));
  return placesOf(agent.markdown, context).find(isHere);
}

/** Returns true if the agent is in place, and then reports all that the tool will not make of it. */
export function servesInPlace(spec: Identity, agent: Agent, context: EmitContext): boolean {
  const path = agent.markdown && inFolder(context, spec.agent.path(agent.name));
  const file =
    path?.endsWith(".md") && /(?:^|\/)agents$/.test(posix.dirname(path))
      ? placeIn(posix.dirname(path), agent, context)
      : undefined;
  if (!agent.markdown || file === undefined) return false;
  const { name, at, settings, markdown } = agent;
  context.onUse?.({ file, alwaysLoaded: `${name}: ${agent.description}` });
  const misnamed =
    markdown.writtenName !== name && agent.inFlow && `is known to the flow as "${name}", which is not its \`name\``;
  const reason = markdown.needsBuild ?? misnamed;
  if (reason) context.report(mustMove(at.file, reason, atKey(within(at, "compose"))));

  const isClaude = (spec.inherits ?? spec.name) === "claude-code";
  const lose = (loss: string, key: string, what: string, isOurs = false) => {
    reportLoss(
      {
        target: spec.name,
        name: loss,
        of: name,
        isRestriction: loss !== "frontmatter",
        // What the file says, its tool ignored before we came. What a flow adds is ours to keep.
        severity: isOurs ? undefined : "warning",
        at: atKey(within(at, key)),
        message: `${spec.name} reads the file of "${name}" as it is, and ${what}`,
        remedy: "Move the file out of the tool's folder, so that a build can write its own version.",
      },
      context,
      agent,
    );
  };
  const toolsOf = (entries: readonly string[] = []) => entries.map((entry) => parseTool(entry));
  // A build reads these keys however they are spelt, and a tool does not.
  const isMisspelt = (key: string) => !markdown.writtenKeys.includes(key);
  const loseMisspelt = (key: string) => {
    const written = markdown.writtenKeys.find((each) => folded(each) === folded(key)) ?? key;
    lose(key, written, `takes no other spelling for \`${key}\``);
  };
  const listAt = (key: "tools" | "disallowedTools") => (isMisspelt(key) ? undefined : settings[key]);
  const mayUse = (tool: string) =>
    (!listAt("tools") || toolsOf(settings.tools).some((each) => each.tool === tool || each.tool === "*")) &&
    !toolsOf(listAt("disallowedTools")).some((each) => each.tool === tool);
  if (isClaude && canBlock(settings.hooks) && isMisspelt("hooks")) loseMisspelt("hooks");
  for (const key of ["tools", "disallowedTools"] as const) {
    if (!isClaude && settings[key] && !(key === "tools" && spec.name === "copilot"))
      lose(key, key, `ignores its ${key}`);
    else if (settings[key] && isMisspelt(key)) loseMisspelt(key);
    else if (toolsOf(settings[key]).some(({ scope }) => scope !== undefined))
      lose(key, key, `ignores the scopes in its ${key}`);
  }
  const mayWrite = !isClaude || WRITING_TOOLS.some(mayUse);
  if (settings.access === "read-only" && mayWrite) lose("access", "access", "ignores `access`");
  if (settings.permissionMode === "plan" && mayWrite)
    lose("permissionMode", "permissionMode", "lets it write in plan mode when the session may");
  if (agent.terms.userOnly && spec.name !== "copilot")
    lose("invocation", "disable-model-invocation", "lets a model start it");
  if (agent.leaf && (!isClaude || mayUse("Agent")))
    lose("delegation", "tools", "lets it start agents, which its flow forbids", true);
  if (settings.overrides?.[spec.name]) lose("frontmatter", "overrides", "ignores its overrides");
  if (isClaude && markdown.writtenName === undefined)
    lose("frontmatter", "name", "does not load an agent that has no `name`");
  return true;
}
