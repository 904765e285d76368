import { planOutputs } from "../compile/plan-outputs.ts";
import type { Query, Session } from "../compile/session.ts";
import { error, startOf } from "../diagnostic.ts";
import { partsOf } from "../graph/kinds.ts";
import type { PlannedFile } from "../output/planned.ts";
import { digestsOf } from "../output/site.ts";
import { suggest } from "../spelling.ts";

/** Paths are relative to the root config. */
export type Explanation =
  | {
      readonly kind: "output";
      readonly file: string;
      readonly target: string;
      readonly agent?: string;
      readonly inputs: readonly string[];
      /** The source whose change last had it built. Undefined if none has since the first build here. */
      readonly cause?: string;
      /** False when the next build will write it. */
      readonly upToDate: boolean;
    }
  | { readonly kind: "source"; readonly file: string; readonly outputs: readonly string[] };

/** The files that a planned file is made from. */
function inputsOf({ graph, nodes }: Session, { node }: PlannedFile): string[] {
  const paths = graph
    .explain(node)
    .inputs.map(partsOf)
    .filter(([kind]) => kind === "file");
  return paths.map(([, path]) => path).filter((path) => nodes.files.file(path).kind === "file");
}

export function why(file: string): Query<Explanation> {
  return (session, findings) => {
    const { site, nodes, graph, targets } = session;
    const planned = planOutputs(session, findings);
    if (!planned) return undefined;
    const outputs = planned.plan.targets.flatMap(({ name, files }) =>
      files.map((output) => ({ target: name, output })),
    );
    const isAsked = ({ output }: (typeof outputs)[number]) => site.shown(output.path) === file;
    // The file may come from a build that named its target on the command line.
    const unlisted = () =>
      [...targets.values()]
        .filter(({ folder }) => file.startsWith(site.shown(`${folder}/`)))
        .flatMap(({ name }) => nodes.filesFor(name, planned.roster.agents).map((output) => ({ target: name, output })));

    const found = outputs.find(isAsked) ?? unlisted().find(isAsked);
    if (found) {
      const { target, output } = found;
      const cause = output.source === undefined ? graph.explain(output.node).cause : "";
      const present = site.entry(output.path)?.isFile() ? site.read(output.path) : undefined;
      const upToDate =
        present !== undefined && (output.part !== undefined || digestsOf(present).includes(output.digest));
      const inputs = inputsOf(session, output).sort();
      return {
        kind: "output",
        file,
        target,
        agent: output.agent,
        inputs,
        cause: cause ? partsOf(cause)[1] : undefined,
        upToDate,
      };
    }
    const dependents = outputs.filter(({ output }) => inputsOf(session, output).includes(file));
    if (dependents.length > 0)
      return {
        kind: "source",
        file,
        outputs: [...new Set(dependents.map(({ output }) => site.shown(output.path)))].sort(),
      };
    const help =
      suggest(
        file,
        outputs.map(({ output }) => site.shown(output.path)),
      ) ?? "Name a compiled file, or a file that an agent is made from.";
    return void findings.push(
      error(startOf(file), {
        code: "unknown-file",
        message: `${file} is neither an output nor a used source of this team`,
        help,
      }),
    );
  };
}
