// A skillfold 2 manifest installs skills and rules, and composes skills. The files that it installed stay as they are.

import { isGitSource } from "../sources/git/address.ts";
import { isMap } from "../support/collections.ts";
import { atKey, error, type Origin, warning, within } from "../support/diagnostic.ts";
import { wordsOf } from "./content.ts";
import type { Draft } from "./draft.ts";
import { AGAIN, entriesOf, type Loose, type Project } from "./project.ts";

const TARGETS = new Map([
  ["claude", "claude-code"],
  ["codex", "codex"],
]);
const LONGEST_DESCRIPTION = 1024;
const LOCKFILE = "skillfold.lock";
/** The `@ref` or `@version` that ends a source. The `@` of an npm scope is not one. */
const PIN = /(?<=[^:/])@([^@]+)$/;

export function draftSkillfold(project: Project, draft: Draft, file: string, manifest: Loose): void {
  const root: Origin = { file, path: [] };
  const invalid = (at: Origin, demand: string) =>
    project.report(
      error(at, {
        code: "invalid-value",
        message: `\`${at.path.join(".")}\` must ${demand}`,
        help: `Fix it, ${AGAIN}`,
      }),
    );
  const notCarried = (at: Origin, message: string, help: string) =>
    project.report(warning(atKey(at), { code: "not-adopted", message, help }));
  const leaveOut = (at: Origin, others: Loose) => {
    for (const key of Object.keys(others))
      notCarried(
        within(at, key),
        `\`${key}\` is not carried over`,
        `It stays in ${file}. Add it to the config if it matters.`,
      );
  };

  const { skills, compose, targets = ["claude"], ...rest } = manifest;
  for (const [key, value] of Object.entries({ skills, compose })) {
    if (!isMap(value ?? {})) invalid(within(root, key), "be a map");
  }
  for (const target of [targets].flat()) {
    const ours = TARGETS.get(String(target));
    if (ours) draft.targets.add(ours);
    else invalid(within(root, "targets"), "list claude or codex");
  }
  const names = new Map([...entriesOf(skills), ...entriesOf(compose)].map(([name]) => [name, draft.reserve(name)]));
  for (const folder of [".claude/skills", ".agents/skills"])
    draft.installed.push(...[...names.keys()].map((name) => `${folder}/${name}`));
  draft.installed.push(...entriesOf(rest.rules).map(([name]) => `.claude/rules/${name}.md`));
  const locked = new Map(entriesOf(project.has(LOCKFILE) ? project.yaml(LOCKFILE)?.skills : undefined));

  for (const [name, entry] of entriesOf(skills)) {
    const at = within(root, "skills", name);
    const { source, version, ...others } = isMap(entry) ? entry : { source: entry, version: undefined };
    leaveOut(at, others);
    if (typeof source !== "string") {
      invalid(at, "name a source");
      continue;
    }
    const pin = typeof version === "string" || typeof version === "number" ? String(version) : PIN.exec(source)?.[1];
    const bare = source.replace(PIN, "");
    let converted = source;
    if (source.startsWith("npm:")) {
      converted = bare;
      const spec = `${/^npm:((?:@[^/]+\/)?[^/]*)/.exec(bare)?.[1]}${pin ? `@${pin}` : ""}`;
      const help = `Unless it is installed at that version, run: npm install --save-dev ${spec}`;
      notCarried(at, `Skillkiln reads "${name}" from node_modules, and package.json sets its version`, help);
    } else if (isGitSource(source)) {
      const lock = locked.get(name);
      const ref = /\b[\da-f]{40}\b/.exec(isMap(lock) ? String(lock.resolved) : "")?.[0] ?? pin;
      converted = ref === undefined ? source : `${bare}@${ref}`;
    }
    draft.atomic.set(names.get(name) ?? name, converted);
  }

  const used = new Set<string>();
  for (const [name, entry] of entriesOf(compose)) {
    const at = within(root, "compose", name);
    const { use, description, "allowed-tools": allowed, ...others } = isMap(entry) ? entry : ({} as Loose);
    leaveOut(at, others);
    if (!Array.isArray(use) || !use.every((part) => names.has(String(part)))) {
      invalid(within(at, "use"), "list skills of this manifest");
      continue;
    }
    for (const part of use) used.add(String(part));
    const tools = allowed === undefined ? undefined : [allowed].flat().map(String).join(" ");
    const said = Array.from(wordsOf(description) ?? `Combines ${use.join(", ")}.`);
    if (said.length > LONGEST_DESCRIPTION) {
      const message = `The config takes only the first ${LONGEST_DESCRIPTION} characters of this description`;
      notCarried(within(at, "description"), message, "Shorten it there so that it reads well.");
    }
    draft.composed.set(names.get(name) ?? name, {
      compose: use.map((part) => names.get(String(part))),
      description: said.slice(0, LONGEST_DESCRIPTION).join(""),
      overrides: tools === undefined ? undefined : { skill: { "allowed-tools": tools } },
    });
    if (tools === undefined) continue;
    const help = "It is kept for the skill target. To restrict the agent instead, give it `tools`.";
    notCarried(within(at, "allowed-tools"), `An agent cannot pre-approve tools, as the skill "${name}" did`, help);
  }

  const unused = entriesOf(skills).flatMap(([name]) => (used.has(name) ? [] : name));
  if (unused.length > 0) {
    const message = `Skillkiln writes only compositions, and none uses ${unused.join(", ")}`;
    notCarried(
      within(root, "skills"),
      message,
      "The installed copies stay. Add each to an agent's `compose` to build it.",
    );
  }
  for (const [key, value] of Object.entries(rest)) {
    draft.sections[`x-skillfold-${key}`] = value;
    const help = `It is recorded as x-skillfold-${key}, and the files that skillfold installed stay.`;
    notCarried(within(root, key), `Skillkiln has nothing like \`${key}\``, help);
  }
}
