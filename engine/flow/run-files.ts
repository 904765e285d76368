// The files that a flow has its runs use in the project, and the paths that they may have.
import { type Origin, within } from "../support/diagnostic.ts";
import { CONFIG_NAMES, LOCKFILE_NAME, overrideNamesOf, PERSONAL_FOLDER } from "../support/names.ts";
import { declaredWrites } from "./inputs.ts";
import { fileKeyOf } from "./location.ts";
import type { Flow } from "./model.ts";

export interface RunFile {
  readonly file: string;
  readonly at: Origin;
  /** Absent for the `status_file`. */
  readonly field?: string;
  readonly isWritten: boolean;
}

/** A value written to one of these would become a tool's instructions or settings, or would damage git's or our own. */
export const RESERVED_NAMES: ReadonlySet<string> = new Set(
  `.git .agents .claude .claude-plugin .codex .cursor .devin .gemini .github .goose .junie .kiro .opencode .roo .vscode
  .windsurf .skillkiln .skillkiln-runs .mcp.json .roomodes .goosehints .cursorrules .windsurfrules opencode.json
  opencode.jsonc agents.md claude.md claude.local.md gemini.md ${PERSONAL_FOLDER}`.split(/\s+/),
);
const CLOSED_FOLDER = /^\.(?:git$|skillkiln)/;
const CONFIG_FILES = new Set([...CONFIG_NAMES, ...CONFIG_NAMES.flatMap(overrideNamesOf), LOCKFILE_NAME]);

export function runFilesOf(flow: Flow): RunFile[] {
  const { team } = flow.input;
  const locations = [...flow.state.fields.values()].flatMap((field): RunFile | never[] => {
    const { name, location } = field.declared;
    if (location?.value.form !== "file") return [];
    const isWritten = declaredWrites(flow).has(field);
    return { file: location.value.file, at: within(location.at, "file"), field: name, isWritten };
  });
  if (team?.statusFile === undefined) return locations;
  return [{ file: team.statusFile, at: within(team.at, "status_file"), isWritten: true }, ...locations];
}

/** What is wrong with the path, whatever other files there are. */
export function faultOfPath({ file, at, field, isWritten }: RunFile): string | undefined {
  if (/^[/~]|^[a-z]:/i.test(file) || file.split(/[/\\]/).includes("..")) return "is not a path inside the project";
  if (/[\\:*?"<>|\p{Cc}]|[. ](?:\/|$)/u.test(file.replace(/(?<=^|\/)\.\//g, "")))
    return "is not a name that every system allows";
  const key = fileKeyOf(file);
  if (key.endsWith("/") || key === ".") return "is a folder";
  const names = key.split("/");
  // A log may lie in a tool's folder, since its lines hold no agent's text.
  const counts = (name: string) => field !== undefined || name === names.at(-1) || CLOSED_FOLDER.test(name);
  const reserved = names.find((name) => RESERVED_NAMES.has(name) && counts(name));
  if (reserved !== undefined)
    return `is ${key === reserved ? "a file" : `at ${reserved}, a place`} that git, a tool or Skillkiln keeps for itself`;
  const isConfig = CONFIG_FILES.has(names.at(-1)!) || key === fileKeyOf(at.file);
  return isWritten && isConfig ? "is a file of Skillkiln's config, which no run may write" : undefined;
}
