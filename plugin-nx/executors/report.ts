import { realpathSync } from "node:fs";
import { posix, relative, sep } from "node:path";
import { type BuildResult, formatAdvice, formatDiagnostics, printable } from "../../engine/index.ts";
import { advising } from "../../engine/support/commands.ts";
import { adviceToMove } from "../out-dir.ts";

interface Setting {
  /** The team's folder. */
  readonly root: string;
  readonly workspaceRoot: string;
  /** The command that builds this team in place. */
  readonly repair: string;
}

/** One build, for Nx's terminal. Paths are from the workspace root, where editors and CI look for them. */
export function reportOf(result: BuildResult, { root, workspaceRoot, repair }: Setting, held?: string): string {
  const { ok, files, drift = [], override } = result;
  const diagnostics = result.diagnostics.map((each) => ({ ...each, help: advising(repair, each.help) }));
  const prefix = relative(realpathSync.native(workspaceRoot), root).replaceAll(sep, "/");
  const color = process.env.FORCE_COLOR === "true" && !process.env.NO_COLOR;
  const summary = `${files.written.length} written, ${files.removed.length} removed, ${files.unchanged} unchanged.\n`;
  // A tool's folder beside the config. It is said once, after the first build, since that may well be meant.
  const isOutOfSight = prefix !== "" && files.unchanged === 0 && files.written.some((path) => /^\.\w+\//.test(path));
  return [
    override ? printable(`Using the local override ${posix.join(prefix, override)}.\n`) : "",
    formatDiagnostics(diagnostics, { root, prefix, color }),
    printable(drift.map(({ diff }) => diff ?? "").join("")),
    held ? `${advising(repair, held)}\n` : ok ? summary : "",
    isOutOfSight ? printable(`The files are in ${prefix}. ${adviceToMove(prefix)}\n`) : "",
    formatAdvice(result),
  ].join("");
}
