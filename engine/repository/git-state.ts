// What only git can say of a repository. Paths are absolute.
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { ancestorsOf } from "../support/paths.ts";
import { entriesIn, gitOutput } from "./run-git.ts";

interface GitSettings {
  /** The files that hold settings, or would if they existed. */
  readonly files: readonly string[];
  readonly excludesFile: string;
  readonly ignoreCase: boolean;
}

function listed(top: string, args: readonly string[]): string[] | undefined {
  const listing = gitOutput(top, args);
  return listing && entriesIn(listing);
}

const home = () => process.env.HOME || homedir();
const inUserFolder = (name: string) => join(process.env.XDG_CONFIG_HOME || join(home(), ".config"), "git", name);
const expanded = (from: string, path: string) => resolve(from, path.replace(/^~(?=\/)/, home));

export function userSettingsFiles(): string[] {
  const named = process.env.GIT_CONFIG_GLOBAL;
  return named === undefined ? [join(home(), ".gitconfig"), inUserFolder("config")] : [resolve(named)];
}

/** Git's defaults stand in if it cannot be asked. */
export function settingsOf(top: string): GitSettings {
  const fields = listed(top, ["config", "--list", "--show-origin", "-z"]) ?? [];
  const files = new Set<string>();
  let excludesFile = inUserFolder("ignore");
  let ignoreCase = false;
  for (let index = 0; index < fields.length; index += 2) {
    const file = /^file:(.*)/s.exec(fields[index] as string)?.[1];
    const [key = "", value = "true"] = (fields[index + 1] as string).split(/\n(.*)/s);
    if (file !== undefined) files.add(resolve(top, file));
    if (file !== undefined && /^include(?:if\..*)?\.path$/.test(key))
      files.add(expanded(resolve(top, file, ".."), value));
    if (key === "core.excludesfile") excludesFile = expanded(top, value);
    if (key === "core.ignorecase") ignoreCase = !/^(?:false|no|off|0|)$/i.test(value);
  }
  return { files: [...files], excludesFile, ignoreCase };
}

/** The tracked files under one entry of the repository's top folder, and the folders that hold them. */
export function trackedUnder(top: string, name: string): Set<string> | undefined {
  const files = listed(top, ["ls-files", "-z", "--", name]);
  return files && new Set(files.flatMap((file) => [...ancestorsOf(file), file]));
}
