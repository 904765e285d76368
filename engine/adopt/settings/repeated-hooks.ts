// Tells when another tool's own file runs a hook already, so that a build would make it fire twice there.
import type { Refusal } from "../model.ts";
import { AGAIN, entriesOf, isRefusal, type Project } from "../project.ts";
import { usersPartOf } from "./model.ts";

/** A text without quotes, and without the ways to name the project's folder. */
const plain = (text: string) => text.replace(/\\?"|\$\{?\w+_PROJECT_DIR\}?\\?"?\/|(?<!\.)\.\//g, "");

/** What stands for a handler's command, however a tool's file spells it. */
export function essenceOf(handler: unknown): string {
  const { command, args = [] } = Object(handler) as Record<string, unknown>;
  return plain([command, args].flat().map(String).join(" "));
}

export const handlersIn = (groups: unknown): unknown[] =>
  [groups ?? []].flat().flatMap((group) => Object(group).hooks ?? []);

const COMMAND_KEYS = ["command", "bash", "powershell"];

function commandsIn(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(commandsIn);
  return entriesOf(value).flatMap(([key, inner]) =>
    COMMAND_KEYS.includes(key) && typeof inner === "string"
      ? essenceOf({ command: inner, args: Object(value).args })
      : commandsIn(inner),
  );
}

/** The user's own commands in a file of settings, or the whole text of any other, such as a plugin's code. */
function textsIn(project: Project, file: string): string[] {
  const text = project.read(file);
  if (isRefusal(text) || project.isOutput(file)) return [];
  const read = project.settings(file);
  if (isRefusal(read)) return [plain(text)];
  const own = Object(usersPartOf(project, file, [], read.value)) as Record<string, unknown>;
  return commandsIn(own.hooks ?? own);
}

function runs(text: string, command: string): boolean {
  // A single word that is no path, such as `true`, would be found in any file.
  if (!/[ /.]/.test(command)) return text === command;
  return text
    .split(command)
    .some((after, index, all) => index > 0 && !/[\w-]$/.test(all[index - 1] ?? "") && !/^[\w-]/.test(after));
}

/** `places` are other tools' files and folders that hold hooks of the user's. */
export function repeatedIn(project: Project, places: readonly string[], hooks: unknown): Refusal | undefined {
  const commands = entriesOf(hooks).flatMap(([, groups]) => handlersIn(groups).map(essenceOf));
  const files = places.flatMap((path) => [path, ...project.list(path).map(({ name }) => `${path}/${name}`)]);
  const repeating = files.filter((file) =>
    textsIn(project, file).some((text) => commands.some((command) => runs(text, command))),
  );
  if (repeating.length === 0) return undefined;
  const reason = `has a hook that is also in ${repeating.join(" and ")}, where a build would make it fire twice`;
  return { reason, help: `Remove it there, ${AGAIN}` };
}
