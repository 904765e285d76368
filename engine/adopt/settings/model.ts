import type { SettingsKey } from "../../config/settings-model.ts";
import type { NewFile } from "../../init/new-files.ts";
import { entryOf, keyId } from "../../output/formats/entry-ids.ts";
import type { Json } from "../../output/outputs.ts";
import { isMap } from "../../support/collections.ts";
import type { Refusal } from "../model.ts";
import { entriesOf, isRefusal, type Loose, type Project } from "../project.ts";

/** Some MCP servers, hooks or permissions that one source is to give. */
export interface Settings {
  readonly kind: SettingsKey;
  /** Where they were found. */
  readonly file: string;
  /** One for each server, hook or rule. */
  readonly names: readonly string[];
  readonly target?: string;
  /** Set if the file is not in Claude Code's format. */
  readonly copy?: NewFile;
  /** They are equal to some of these, and need no source of their own. */
  readonly sameAs?: Settings;
  /** Another server has its name. */
  readonly differsFrom?: Settings;
  /** It cannot be taken, and so stays in the way of any other server of its name. */
  readonly refusal?: Refusal;
  /** The entry in its tool's file that a build may replace. */
  readonly original?: { readonly pointer: readonly string[]; readonly value: unknown };
}

export const sourceOfSettings = ({ sameAs, copy, file }: Settings): string =>
  sameAs ? sourceOfSettings(sameAs) : (copy?.[0] ?? file);

/** Whether a config's paths name this file. A folder stands for the usual files in it. */
export function isAmong(listed: readonly string[], file: string): boolean {
  const home = file.replace(/\/?(?:\.mcp\.json|(?:\.claude|\.claude-plugin|hooks)\/\w+\.json)$/, "") || ".";
  return listed.includes(file) || listed.includes(home);
}

/** A file of settings. It is empty if it is missing, if a build wrote it, or if it cannot be read, which is reported. */
export function settingsIn(project: Project, kind: SettingsKey, file: string): Loose {
  if (!project.has(file) || project.isOutput(file)) return {};
  const read = project.settings(file);
  if (isRefusal(read)) project.leave(kind, file, read);
  return isRefusal(read) ? {} : read.value;
}

/** A value without the keys and list members that some build has put into it. Undefined if nothing else is in it. */
export function usersPartOf(project: Project, file: string, pointer: readonly string[], value: unknown): unknown {
  if (project.isOutput(file, keyId(pointer))) return undefined;
  if (Array.isArray(value)) {
    const idOf = (member: Json) => entryOf({ type: "member", path: file, pointer, value: member }).id;
    const members = value.filter((member: Json) => !project.isOutput(file, idOf(member)));
    return members.length > 0 ? members : undefined;
  }
  if (!isMap(value)) return value ?? undefined;
  const kept = entriesOf(value).flatMap(([key, inner]) => {
    const own = usersPartOf(project, file, [...pointer, key], inner);
    return own === undefined ? [] : [[key, own] as const];
  });
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}
