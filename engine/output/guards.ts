import type { Stats } from "node:fs";
import { dirname, join } from "node:path";
import { error, type Finding, startOf } from "../diagnostic.ts";
import { pathIn, type Stamps, statOf } from "../files/stamps.ts";
import { parentOf, realPathOf, type Site } from "./site.ts";

/** Tells whether an existing file is one of the build's sources, under whatever name or link it is reached. */
export function sourceDetector(site: Site, stamps: Stamps): (path: string, stats: Stats) => boolean {
  let sources: Map<number, string> | undefined;
  const matches = (stats: Stats | undefined, path: string) => {
    sources ??= stamps.byInode((id) => id.startsWith("file ") || id.startsWith("folder "));
    const id = stats && sources.get(stats.ino);
    return id !== undefined && realPathOf(join(dirname(site.config), pathIn(id))) === realPathOf(site.absolute(path));
  };
  // A skill that no agent uses is known only by its folder.
  const isInSkillFolder = (path: string) => matches(statOf(site.absolute(parentOf(path))), parentOf(path));
  return (path, stats) => matches(stats, path) || (/(^|\/)skill\.md$/i.test(path) && isInSkillFolder(path));
}

export function overwritesSource(file: string): Finding {
  return error(startOf(file), {
    code: "output-is-source",
    message: `${file} is one of this team's sources, and also one of its outputs`,
    help: "Move the source, rename the agent, or choose another output folder. Not even --force overwrites a source.",
  });
}

export function ownedByRival(file: string, config: string): Finding {
  return error(startOf(file), {
    code: "output-clash",
    message: `${file} is already an output of ${config}`,
    help: "Give the teams and their agents different names, or different output folders. If that team no longer produces the file, delete it.",
  });
}

export function inTheWay(
  file: string,
  what: string,
  help = "Move it out of the way, or choose another output folder.",
): Finding {
  return error(startOf(file), {
    code: "output-blocked",
    message: `${file} ${what}`,
    help,
  });
}

export function notOursToChange(file: string, wasOurs: boolean, action: "replace" | "remove"): Finding {
  const force = `run with --force to ${action} it`;
  return error(
    startOf(file),
    wasOurs
      ? {
          code: "edited-output",
          message: `${file} was edited after Skillkiln wrote it`,
          help: `Move the edit into the sources, then ${force}.`,
        }
      : {
          code: "foreign-file",
          message: `${file} exists, and Skillkiln did not write it`,
          help: `Move it, rename the agent, or ${force}.`,
        },
  );
}
