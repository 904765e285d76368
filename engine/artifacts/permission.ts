import { canonicalText } from "../support/canonical.ts";
import { groupBy } from "../support/collections.ts";
import { atKey, error, type Origin, type Report, warning } from "../support/diagnostic.ts";
import { nearMissOf } from "../support/spelling.ts";
import { unreadableTool } from "../support/tool-list.ts";
import type { Artifact, ArtifactKind } from "./kind.ts";
import { checkGrant, entryOf, merged, type SettingsEntry, settingsLoader } from "./settings-entry.ts";

/** A member of a list, such as `Bash(git push:*)`, or the value of another key. */
interface PermissionRule extends SettingsEntry {
  readonly value: unknown;
}

/** One key of `permissions`, with what all the sources give it. Personal rules make one of their own. */
export interface Permission extends Artifact {
  /** As in `deny` or `defaultMode`. */
  readonly key: string;
  readonly isList: boolean;
  readonly isPersonal: boolean;
  readonly rules: readonly PermissionRule[];
}

const DECISIONS = ["deny", "ask", "allow"];

/** These are also what `acceptLoss` calls them. */
export const PERMISSION_KEYS = [
  ...DECISIONS,
  "additionalDirectories",
  "defaultMode",
  "disableBypassPermissionsMode",
  "disableAutoMode",
];

const RULE = /^[\w*][\w*.:/-]*(?:\(.*\))?$/s;

export function isRestrictive({ key, rules }: Permission): boolean {
  return (
    /^(?:deny|ask|disable.*)$/.test(key) ||
    (key === "defaultMode" && /^(?:plan|dontAsk)$/.test(String(rules[0]?.value)))
  );
}

export const permission: ArtifactKind<Permission> = {
  isRestriction: isRestrictive,
  lossNameOf: ({ key }) => key,
  define(context) {
    const { settings, report } = context;
    function list(): Permission[] {
      const found = new Map<string, PermissionRule & { key: string; isList: boolean }>();
      for (const section of settings.sections("permissions")) {
        for (const [key, given] of Object.entries(section.value)) {
          checkKey(key, atKey(entryOf(section, key).at), report);
          const isList = Array.isArray(given);
          (isList ? (given as unknown[]) : [given]).forEach((value, index) => {
            if (section.isOutput(key, isList ? value : undefined)) return;
            const rule = { ...entryOf(section, key, ...(isList ? [index] : [])), key, isList, value };
            // A tool writes odd rules into `allow` itself, and one that matches nothing does no harm there.
            if (/^(?:deny|ask)$/.test(key) && !RULE.test(value as string))
              return report(unreadableTool(rule.at, key, value as string));
            const identity = canonicalText([key, isList ? value : rule.isPersonal]);
            const earlier = found.get(identity);
            if (!earlier || canonicalText(earlier.value) === canonicalText(value))
              return void found.set(identity, earlier ? merged(earlier, rule) : rule);
            const message = `\`${key}\` is also in ${earlier.at.file}, where it differs`;
            report(error(rule.at, { code: "duplicate-name", message, help: "Remove one of them." }));
          });
        }
      }
      const byName = groupBy(found.values(), ({ key, isPersonal }) => (isPersonal ? `${key}.local` : key));
      return [...byName].map(([name, rules]) => {
        const { key, isList, isPersonal, at } = rules[0] as (typeof rules)[number];
        return { name, key, isList, isPersonal, at, rules };
      });
    }
    return settingsLoader(context, "permission", list, (entry, report) => {
      const remote = isRestrictive(entry) ? [] : entry.rules.filter(({ isRemote }) => isRemote);
      const values = remote.map(({ value }) => canonicalText(value)).sort();
      const power = {
        key: "permissions",
        what: `lets ${values.join(", ")} skip a prompt`,
        content: values.join(),
      } as const;
      if (remote[0]) checkGrant({ name: entry.name, at: remote[0].at }, power, settings, report);
      return entry;
    });
  },
};

/** Claude Code gains keys often, so only a slip for a known one is an error. */
function checkKey(key: string, at: Origin, report: Report): void {
  if (PERMISSION_KEYS.includes(key)) return;
  const meant = nearMissOf(key, PERMISSION_KEYS);
  const help = meant ? `Did you mean "${meant}"?` : `Choose from: ${PERMISSION_KEYS.join(", ")}.`;
  report((meant ? error : warning)(at, { code: "unknown-key", message: `Unknown key "${key}"`, help }));
}
