// The `status_file`, which all runs append to.
import { Refusal } from "../run/run.ts";
import { fs, path, readIfThere } from "./node.ts";
import { inProject } from "./project-paths.ts";

const STATUS_LINE = /^step \d[\d.]* .*: .* -> \S+$/m;
/** All that a kill may leave of the first line. */
const CUT_SHORT = /^step \d.*$/;

/** The file is known by its text, since it may be committed, or have been written by an orchestrator that had only the plan. */
export function checkedStatusFile(root: string, file: string): { target: string; text: string } {
  const target = inProject(root, file);
  const text = readIfThere(target) ?? "";
  if (text.trim() === "" || STATUS_LINE.test(text) || CUT_SHORT.test(text)) return { target, text };
  throw new Refusal(`The status_file ${file} has no line of any run, and a run never adds to a file that no run wrote`);
}

export function appendStatus(root: string, file: string, lines: readonly string[]): void {
  const { target, text } = checkedStatusFile(root, file);
  fs.mkdirSync(path.dirname(target), { recursive: true });
  fs.appendFileSync(target, `${text === "" || text.endsWith("\n") ? "" : "\n"}${lines.join("\n")}\n`);
}
