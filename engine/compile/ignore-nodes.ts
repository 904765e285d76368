// Git's view of the checkout, as part of the graph. A .gitignore is a source like any other. What belongs to this
// machine alone (git's settings, excludes and index) is an input of the kind `git`, which build systems do not see.

import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { digestOf } from "../../cache/digest.ts";
import { statOf } from "../files/disk.ts";
import { GIT_FILE } from "../files/ids.ts";
import type { Stamps } from "../files/stamps.ts";
import { gitVariables } from "../repository/git-variables.ts";
import type { IgnoreRules, IgnoreSources, RepositoryRules } from "../repository/ignore-rules.ts";
import type { Patterns } from "../repository/patterns.ts";
import { startOf, warning } from "../support/diagnostic.ts";
import { orUndefined } from "../support/or-undefined.ts";
import { childOf, relativeTo } from "../support/paths.ts";
import type { CompilerOptions } from "./compiler-options.ts";
import { ignoreModule } from "./modules.ts";
import type { NodeContext } from "./node-context.ts";

export type IgnoreNodes = ReturnType<typeof defineIgnoreNodes>;

export function defineIgnoreNodes({ graph, files, report }: NodeContext, options: CompilerOptions, stamps: Stamps) {
  const { root, draft } = options;
  const shown = (path: string) => relativeTo(root, path);
  // Git, too, takes a file that it cannot read for an empty one.
  const read = (path: string): Buffer | string =>
    (statOf(resolve(root, path))?.isFile() && orUndefined(() => readFileSync(resolve(root, path)))) || "";
  /** Only a digest, as git's settings can hold a token and the graph is shared. */
  const gitFile = graph.input(GIT_FILE.name, (path) => {
    stamps.take(GIT_FILE.of(path));
    return digestOf(read(path));
  });
  const gitText = (path: string) => {
    gitFile(path);
    return read(path).toString();
  };
  /** Patterns above the config can name the folders that lead to it, so no answer holds for another checkout. */
  const machine = graph.input("machine", () => digestOf(root + gitVariables()));

  const repository = graph.view("repository", (top) => {
    const { settingsOf, userSettingsFiles } = ignoreModule();
    machine();
    // In a worktree or a submodule, .git is a file that names the folder. The folder's own stamp would change too often.
    const marker = childOf(top, ".git");
    const pointer = files.realPath(`${marker}/objects`) === undefined ? gitText(marker) : "";
    const own = resolve(root, top, /^gitdir: (.+)/.exec(pointer)?.[1] ?? ".git");
    const common = pointer ? resolve(own, gitText(shown(`${own}/commondir`)).trim()) : own;
    const usual = [...userSettingsFiles(), `${common}/config`].map((file) => gitFile(shown(file)));
    const { files: others, excludesFile, ignoreCase } = settingsOf(resolve(root, top));
    return {
      index: shown(`${own}/index`),
      excludes: [excludesFile, `${common}/info/exclude`].map(shown),
      ignoreCase,
      settings: digestOf([...usual, ...others.map((file) => gitFile(shown(file)))].join()),
    };
  });

  const memo = new Map<string, { version: string; value: unknown }>();
  /** Work that many nodes share. Each has read the inputs that make up `version`. */
  function once<T>(key: string, version: string, work: () => T): T {
    if (memo.get(key)?.version !== version) memo.set(key, { version, value: work() });
    return memo.get(key)?.value as T;
  }
  const patternsOf = (path: string, digest: string, ignoreCase: boolean, text: () => string): Patterns =>
    once(`patterns ${path}`, `${digest} ${ignoreCase}`, () => new (ignoreModule().Patterns)(text(), ignoreCase));

  function repositoryAt(top: string): RepositoryRules {
    const { index, excludes, ignoreCase, settings } = repository(top);
    return {
      ignoreCase,
      excludes: excludes.map((path) => patternsOf(path, gitFile(path), ignoreCase, () => gitText(path))),
      tracks(path) {
        // A draft of an earlier commit has files that the index has lost since.
        if (draft?.files.get(shown(resolve(root, top, path)))) return true;
        const [name] = path.split("/") as [string];
        const digest = gitFile(index);
        const tracked = once(`tracked ${index} ${name}`, digest + settings, () =>
          digest === digestOf("") ? new Set<string>() : ignoreModule().trackedUnder(resolve(root, top), name),
        );
        if (!tracked) {
          const message =
            "Git could not list the tracked files, so every file that a pattern matches counts as ignored";
          const help = "Check that git is installed, and that `git status` works here.";
          report(warning(startOf(options.configName), { code: "git-unavailable", message, help }));
        }
        return tracked?.has(path) ?? false;
      },
    };
  }

  const world: IgnoreSources = {
    root,
    files,
    repositoryAt,
    patternsIn(path, ignoreCase) {
      const info = files.file(path);
      // Git follows no link here, and takes the bytes in whatever encoding they are.
      if (info.kind !== "file" || files.realPath(path) !== path) return undefined;
      return patternsOf(path, info.digest, ignoreCase, () => files.bytesWith(path, info.digest).toString());
    },
  };

  /** For use within one run of a node. */
  function ignoreRules(): IgnoreRules {
    machine();
    return new (ignoreModule().IgnoreRules)(world);
  }

  /** Whether git would add a file written at this path, which is relative to the root config. */
  const wouldAdd = graph.view("would-add", (path) => ignoreRules().wouldAdd(path));

  const wouldIgnore = graph.view("would-ignore", (path) => ignoreRules().wouldIgnore(path));

  return { ignoreRules, wouldAdd, wouldIgnore };
}
