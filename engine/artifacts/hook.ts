import { canonicalText } from "../support/canonical.ts";
import { atKey, error, type Origin, type Report, warning, within } from "../support/diagnostic.ts";
import { canBlock, type HookHandler, type Hooks, isForEveryTool, KNOWN_EVENTS } from "../support/hooks.ts";
import { slugOf } from "../support/names.ts";
import { nearMissOf } from "../support/spelling.ts";
import type { ArtifactKind } from "./kind.ts";
import { missingScriptsIn } from "./missing-scripts.ts";
import { contentOfScripts, homesOf, type ScriptMention, scriptsIn } from "./scripts.ts";
import { checkGrant, entryOf, merged, type SettingsEntry, settingsLoader } from "./settings-entry.ts";

interface HookEntry extends SettingsEntry {
  readonly name: string;
  readonly event: string;
  readonly matcher?: string;
  readonly handler: HookHandler;
}

/** One handler of one event, for the whole project. */
export interface Hook extends HookEntry {
  /** It can refuse what a model does, which makes it a restriction. */
  readonly canBlock: boolean;
  /** In its command, which is word 0, and its arguments. */
  readonly scripts: readonly ScriptMention[];
}

/** A hook that runs one of a build's own files was written by a build, also where its record is missing. */
const RUNS_OUR_FILES = /\/guard\/hook\.mjs\b|\.claude\/support\/[\w-]+\/scripts\//;

const wordsOf = ({ command, args = [] }: HookHandler) => (command === undefined ? [] : [command, ...args]);

export const hook: ArtifactKind<Hook> = {
  isRestriction: (each) => each.canBlock,
  lossNameOf: () => "hooks",
  define(context) {
    const { settings, report } = context;
    function list() {
      const hooks = new Map<string, HookEntry>();
      const counts = new Map<string, number>();
      function add(entry: Omit<HookEntry, "name">): void {
        const text = canonicalText([entry.event, isForEveryTool(entry.matcher) || entry.matcher, entry.handler]);
        if (RUNS_OUR_FILES.test(text)) return;
        const content = text + homesOf(scriptsIn(wordsOf(entry.handler), entry, context));
        const earlier = hooks.get(content);
        if (earlier) return void hooks.set(content, merged(earlier, { ...entry, name: earlier.name }));
        const name = nameOf(entry);
        const count = (counts.get(name) ?? 0) + 1;
        counts.set(name, count);
        hooks.set(content, { ...entry, name: count === 1 ? name : `${name}.${count}` });
      }
      for (const section of settings.sections("hooks")) {
        for (const [event, groups] of Object.entries(section.value as Hooks)) {
          checkEvent(event, atKey(within(section.at, event)), report);
          groups.forEach((group, position) => {
            if (section.isOutput(event, group)) return;
            checkMatcher(group.matcher, within(section.at, event, position, "matcher"), report);
            group.hooks.forEach((handler, index) => {
              add({ ...entryOf(section, event, position, "hooks", index), event, matcher: group.matcher, handler });
            });
          });
        }
      }
      return [...hooks.values()];
    }
    return settingsLoader(context, "hook", list, (entry, report) => {
      const { event, matcher, handler } = entry;
      const words = wordsOf(handler);
      const scripts = scriptsIn(words, entry, context);
      if (entry.isRemote) {
        const what = words.length > 0 ? `runs \`${words.join(" ")}\`` : `is a hook of type ${handler.type}`;
        const content = canonicalText([event, matcher, handler]) + contentOfScripts(scripts);
        checkGrant(entry, { key: "hooks", what, content }, settings, report);
      }
      const isBlocking = canBlock({ [event]: [{ hooks: [handler] }] });
      for (const path of isBlocking ? missingScriptsIn(words, entry, context) : []) {
        const message = `The hook "${entry.name}" runs ${path}, which does not exist, so it blocks nothing`;
        const help = `Correct the path. If a later step makes the script, have the hook test for it, as in \`test -f ${path} || exit 2\`.`;
        report(warning(within(entry.at, "command"), { code: "missing-script", message, help }));
      }
      return { ...entry, scripts, canBlock: isBlocking };
    });
  },
};

/** Its event, with its script or else its first words. */
function nameOf({ event, handler: { type = "", command = type, args = [] } }: Omit<HookEntry, "name">): string {
  const text = [command, ...args].join(" ").slice(0, 1000);
  const script = /\/([\w-]+)\.\w{1,4}\b/.exec(text)?.[1];
  const firstWords = (text.match(/[a-z][\w-]*/gi) ?? []).slice(0, 2).join("-");
  return `${event}-${slugOf(script ?? firstWords, 32) || type}`;
}

/** Claude Code gains events often, so only a slip for a known one is an error. */
function checkEvent(event: string, at: Origin, report: Report): void {
  if (KNOWN_EVENTS.includes(event)) return;
  const meant = nearMissOf(event, KNOWN_EVENTS);
  const help = meant ? `Did you mean "${meant}"?` : "Use one of Claude Code's events, such as PreToolUse.";
  const message = `"${event}" is not an event that Skillkiln knows, so its hooks may never run`;
  report((meant ? error : warning)(at, { code: "unknown-event", message, help }));
}

function checkMatcher(matcher: string | undefined, at: Origin, report: Report): void {
  try {
    if (!isForEveryTool(matcher)) new RegExp(matcher as string);
  } catch {
    const message = `The matcher ${JSON.stringify(matcher)} is no regular expression, so its hooks would never run`;
    report(
      error(at, { code: "invalid-value", message, help: 'Write names with bars between them, as in "Edit|Write".' }),
    );
  }
}
