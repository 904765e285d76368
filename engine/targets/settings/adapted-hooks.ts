// Gives a hook to a tool other than Claude Code, through the script that translates between the two.
import { posix } from "node:path";
import { digestOf } from "../../../cache/digest.ts";
import type { Hook } from "../../artifacts/hook.ts";
import type { Output } from "../../output/outputs.ts";
import { isForEveryTool } from "../../support/hooks.ts";
import { slugOf } from "../../support/names.ts";
import dialects from "../guard/dialects.mjs?raw";
import entry from "../guard/hook.mjs?raw";
import opencodePlugin from "../guard/opencode-hooks.mjs?raw";
import permissions from "../guard/permissions.mjs?raw";
import scopes from "../guard/scopes.mjs?raw";
import verdicts from "../guard/verdicts.mjs?raw";
import { jsonFile } from "../kit/documents.ts";
import { CLAUDE_TOOLS } from "../kit/tool-names.ts";
import type { Fields } from "../kit/yaml.ts";
import type { Adapter, Listing } from "./adapters.ts";
import type { Emission } from "./emission.ts";
import { type MovedHandler, movedHandler } from "./scripts.ts";

/** As long as Claude Code waits for a hook, and what the script may take beyond that. */
const [SECONDS, SPARE_SECONDS] = [600, 10];

/** A task's file, with the scripts that run it. */
export function taskFiles(
  { tool, folder, isInPlugin, names, canAsk, list }: Adapter,
  name: string,
  task: Fields,
): Output[] {
  const scripts = {
    ...(list ? { "guard/hook.mjs": entry } : { "plugins/skillkiln-hooks.js": opencodePlugin }),
    "guard/verdicts.mjs": verdicts,
    "guard/dialects.mjs": dialects,
    "guard/permissions.mjs": permissions,
    "guard/scopes.mjs": scopes,
  };
  return [
    jsonFile(posix.join(folder, `guard/tasks/${name}.json`), { tool, isInPlugin, canAsk, ...task, names }),
    ...Object.entries(scripts).map(
      ([path, content]): Output => ({ type: "file", path: posix.join(folder, path), content }),
    ),
  ];
}

export function listingFor(adapter: Adapter, event: string, task: string, seconds = SECONDS): Listing {
  const [ownEvent, script] = [adapter.events[event] as string, `${adapter.folder}/guard/hook.mjs`];
  return { event, ownEvent, script, task, seconds: Math.ceil(seconds) + SPARE_SECONDS };
}

/** The tools that a matcher names, if it is a plain list. */
const namedBy = (matcher: string) => (/^[\w\s|,-]+$/.test(matcher) ? matcher.split(/\s*[|,]\s*/) : undefined);

/** Those of Claude Code's own tools that a hook hears. Undefined if it is not limited to some tools. */
export function toolsHeardBy({ event, matcher = "" }: Hook): string[] | undefined {
  if (!event.endsWith("ToolUse") || isForEveryTool(matcher)) return undefined;
  const isHeard = (tool: string) => namedBy(matcher)?.includes(tool) ?? new RegExp(matcher).test(tool);
  return [...CLAUDE_TOOLS].filter((tool) => isHeard(tool) || (tool === "Agent" && isHeard("Task")));
}

/** Reports what the tool cannot keep of a hook. False if that leaves nothing. */
export function isKeptBy(adapter: Adapter, hook: Hook, emission: Emission): boolean {
  const { event, matcher = "", handler, canBlock } = hook;
  const lose = (reason: string, options = {}) => emission.lose(reason, options).length > 0;
  if (handler.type !== "command")
    return lose(`it runs no hook of type ${handler.type}`, { remedy: "Make it a hook of type command." });
  if (!Object.hasOwn(adapter.events, event)) return lose(`it has no event like ${event}`);
  if (canBlock && adapter.cannotBlock?.includes(event))
    emission.say("cannot enforce", `it runs a ${event} hook, but cannot be stopped by one`, {
      remedy: "If it only observes, give it `async: true`.",
    });
  if (handler.async !== true && adapter.ignoresOutputAt?.includes(event))
    emission.say("drops the output of", `it runs a ${event} hook, but tells the model nothing of what that prints`, {
      name: "hook-output",
      isRestriction: false,
    });
  const heard = toolsHeardBy(hook);
  if (!heard) return true;
  // A hook that hears the shell also hears a tool that reads through it.
  const isThroughShell = (tool: string) => heard.includes("Bash") && /^(?:Read|Grep|Glob)$/.test(tool);
  const unseen =
    adapter.unseen?.filter(
      (tool) => (heard.includes(tool) && !isThroughShell(tool)) || (tool === "mcp__" && matcher.includes(tool)),
    ) ?? [];
  const names = unseen.map((tool) => (tool === "mcp__" ? "an MCP server's tools" : tool)).join(", ");
  if (unseen.length > 0)
    emission.say(canBlock ? "cannot enforce" : "misses calls for", `it does not tell a hook of ${names}`);
  const isForOthers = !namedBy(matcher) || (matcher.includes("mcp__") && !unseen.includes("mcp__"));
  if (isForOthers || heard.some((tool) => Object.values(adapter.names).includes(tool) || tool === "Write")) return true;
  return unseen.length === 0 && lose(`it has no tool like ${matcher}`, { isRestriction: false });
}

/** The tool's own matcher, where a plain list gives one. A patch can write a file, and the shell can apply a patch. */
function ownMatcher(adapter: Adapter, hook: Hook): string | undefined {
  const { matcher = "" } = hook;
  const heard = adapter.hasMatchers && namedBy(matcher) && !matcher.includes("mcp__") ? toolsHeardBy(hook) : undefined;
  const patches = "apply_patch" in adapter.names && heard?.some((tool) => tool === "Edit" || tool === "Write");
  const own = Object.entries(adapter.names).filter(
    ([name, tool]) => heard?.includes(tool) || (patches && /^(?:apply_patch|Bash)$/.test(name)),
  );
  return heard && `^(${own.map(([name]) => name).join("|")})$`;
}

/** The task's name has a digest, so that a tool which asks for trust asks again when the command changes. */
export function adapted(
  adapter: Adapter,
  hook: Hook,
  { handler, copies }: MovedHandler,
): { listing: Listing; files: Output[] } {
  const { event, matcher } = hook;
  const task = { event, matcher: isForEveryTool(matcher) ? undefined : matcher, handler };
  const prefix = adapter.isInPlugin ? `${adapter.tool}-` : "";
  const name = `${prefix}${slugOf(hook.name.replace(/\.\d+$/, ""))}-${digestOf(JSON.stringify(task)).slice(0, 12)}`;
  const listing = listingFor(adapter, event, name, (handler.timeout as number | undefined) || undefined);
  return {
    listing: { ...listing, matcher: ownMatcher(adapter, hook) },
    files: [...taskFiles(adapter, name, task), ...copies],
  };
}

export function adaptedHook(adapter: Adapter, hook: Hook, emission: Emission): Output[] {
  const moved = isKeptBy(adapter, hook, emission) ? movedHandler(hook, emission) : undefined;
  if (!moved) return [];
  const { listing, files } = adapted(adapter, hook, moved);
  return [...(adapter.list?.(listing, emission) ?? []), ...files];
}
