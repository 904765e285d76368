// An Agent Smith project: role files stay where they are, and the project's settings become one discussion.

import { posix } from "node:path";
import { isMap, unique } from "../support/collections.ts";
import { atKey, error, type Origin, startOf, warning, within } from "../support/diagnostic.ts";
import { isRoleFileName, slugOf } from "../support/names.ts";
import { suggest } from "../support/spelling.ts";
import type { Draft } from "./draft.ts";
import { AGAIN, entriesOf, type Loose, type Project } from "./project.ts";

const inEitherSpelling = (...stems: string[]) => stems.flatMap((stem) => [`${stem}.yaml`, `${stem}.yml`]);
const CONFIGS = inEitherSpelling("agentsmith", "config/agentsmith", ".agentsmith/agentsmith");
const SETTINGS = inEitherSpelling(".agentsmith/skill");
const DEFAULT_PATH = "skills/coding";
const LIMITS = ["max_rounds", "max_total_commands", "convergence_threshold"];

/** False if the folder holds no such project. */
export function draftAgentSmith(project: Project, draft: Draft): boolean {
  const configFile = CONFIGS.find((file) => project.has(file));
  const settingsFile = SETTINGS.find((file) => project.has(file));
  const anyFile = configFile ?? settingsFile;
  if (anyFile === undefined) return false;
  const config = configFile ? project.yaml(configFile) : {};
  const settings = settingsFile ? project.yaml(settingsFile) : {};
  if (!config || !settings) return true;

  const root: Origin = { file: anyFile, path: [] };
  const at: Origin = { file: settingsFile ?? anyFile, path: [] };
  const declared = [
    { value: settings.skills_path, at: within(at, "skills_path") },
    { value: config.skills_path, at: within(root, "skills_path") },
    ...entriesOf(config.projects).map(([name, entry]) => ({
      value: (isMap(entry) ? entry.skills_path : undefined) ?? DEFAULT_PATH,
      at: within(root, "projects", name, "skills_path"),
    })),
  ].filter(({ value }) => typeof value === "string");
  const folders = new Set<string>();
  for (const path of declared.length > 0 ? declared : [{ value: DEFAULT_PATH, at: root }]) {
    const relative = String(path.value).replaceAll("\\", "/");
    const places = unique([posix.dirname(anyFile), "config", "."]).map((base) => posix.join(base, relative, "."));
    const folder = places.find((place) => roleFilesIn(project, place).length > 0);
    if (folder !== undefined) folders.add(folder);
    else {
      const help = `Set skills_path to the folder of role files. Looked in ${places.join(", ")}.`;
      project.report(
        error(path.at, { code: "missing-roles", message: `There are no role files at ${relative}`, help }),
      );
    }
  }

  const categories = [...folders].map((folder) => {
    const short = slugOf(posix.basename(folder)) || "roles";
    const category = draft.roles.has(short) ? slugOf(folder) : short;
    draft.roles.set(category, folder.startsWith("../") ? folder : `./${folder}`);
    return { category, roles: roleFilesIn(project, folder).map((file) => roleName(project, `${folder}/${file}`)) };
  });
  const switches = entriesOf(settings.roles);
  // The settings file is about one project: the one whose roles it names.
  const panel =
    categories.find(({ roles }) => switches.some(([name]) => roles.includes(slugOf(name)))) ?? categories[0];
  if (!panel) return true;
  if (categories.length > 1) {
    const message = `The flow discusses with the roles of "${panel.category}" only`;
    const help = "The other projects' roles are agents too. Add a discussion step for each that needs one.";
    project.report(warning(atKey(within(root, "projects")), { code: "not-adopted", message, help }));
  }

  const enabled = enabledRoles(project, panel.roles, switches, within(at, "roles"));
  const isShared = (role: string) =>
    draft.hasName(role) || categories.some((other) => other !== panel && other.roles.includes(role));
  const roles =
    enabled.length === panel.roles.length
      ? panel.category
      : enabled.map((role) => (isShared(role) ? `${panel.category}/${role}` : role));
  const limits = entriesOf(settings.discussion).filter(([key]) => LIMITS.includes(key));
  for (const [key] of limits.filter(([, value]) => !Number.isInteger(value))) {
    const problem = {
      code: "invalid-value",
      message: `\`discussion.${key}\` must be a whole number`,
      help: `Fix it, ${AGAIN}`,
    };
    project.report(error(within(at, "discussion", key), problem));
  }
  draft.sections.state = { task: { type: "string", input: true }, plan: { type: "string" } };
  draft.sections.team = {
    flow: [{ discussion: { roles, ...Object.fromEntries(limits), reads: ["state.task"], writes: ["state.plan"] } }],
  };
  reportRest(project, settings, at);
  return true;
}

function roleFilesIn(project: Project, folder: string): string[] {
  return project.list(folder).flatMap(({ name }) => (isRoleFileName(name) ? name : []));
}

function roleName(project: Project, file: string): string {
  const name = project.yaml(file)?.name;
  return slugOf(typeof name === "string" ? name : posix.parse(file).name);
}

/** A role takes part unless the settings switch it off. */
function enabledRoles(project: Project, roles: string[], switches: [string, unknown][], at: Origin): string[] {
  const off = new Set<string>();
  for (const [name, entry] of switches) {
    const enabled = isMap(entry) ? entry.enabled : entry;
    if (/^(?:false|no|off)$/i.test(String(enabled))) off.add(slugOf(name));
    else if (!roles.includes(slugOf(name))) {
      const help = suggest(name, roles) ?? "Add its role file, and name it in the discussion.";
      project.report(
        warning(atKey(within(at, name)), { code: "not-adopted", message: `No role file defines "${name}"`, help }),
      );
    }
  }
  const enabled = roles.filter((role) => !off.has(role));
  if (enabled.length === 0) {
    project.report(
      error(atKey(at), { code: "missing-roles", message: "Every role is disabled", help: "Enable at least one." }),
    );
  }
  return enabled;
}

function reportRest(project: Project, settings: Loose, at: Origin): void {
  const others = (value: unknown, prefix: string, known: string[]) =>
    entriesOf(value).flatMap(([key]) => (known.includes(key) ? [] : prefix + key));
  const rest = [
    ...others(settings, "", ["roles", "discussion", "skills_path"]),
    ...others(settings.discussion, "discussion.", LIMITS),
    ...entriesOf(settings.roles).flatMap(([name, entry]) => others(entry, `roles.${name}.`, ["enabled"])),
  ];
  if (rest.length === 0) return;
  const help = "They stay in this file. To have the orchestrator read it at each run, name it in `team.settings_file`.";
  project.report(
    warning(startOf(at.file), { code: "not-adopted", message: `Skillkiln has nothing like ${rest.join(", ")}`, help }),
  );
}
