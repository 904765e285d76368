import { digestOf } from "../../cache/digest.ts";
import { agentNameOf } from "../artifacts/index.ts";
import { compileTeam } from "../compile/compile-team.ts";
import type { Compiler, Query } from "../compile/compiler.ts";
import { formatModules } from "../compile/modules.ts";
import { isAboutOthers } from "../compile/source-nodes.ts";
import { digestsOf } from "../files/decode.ts";
import { FILE } from "../files/ids.ts";
import type { CompiledOutput } from "../output/compiled-output.ts";
import { unique } from "../support/collections.ts";
import { error, startOf } from "../support/diagnostic.ts";
import { argumentOf, argumentsOf } from "../support/ids.ts";
import { suggest } from "../support/spelling.ts";

/** Paths are relative to the root config. */
export type Explanation =
  | {
      readonly kind: "output";
      readonly file: string;
      readonly target: string;
      readonly artifact: CompiledOutput["artifact"];
      /** The artifact's name, if it is an agent or an orchestrator. */
      readonly agent?: string;
      /** Set if several artifacts have parts in the file. `artifact` is the first of them. */
      readonly parts?: readonly CompiledOutput["artifact"][];
      readonly inputs: readonly string[];
      /** The source whose change last had it built. Undefined if none has since the first build here. */
      readonly cause?: string;
      /** False when the next build will write it. */
      readonly upToDate: boolean;
    }
  | { readonly kind: "source"; readonly file: string; readonly outputs: readonly string[] };

/** The files that an output is made from. */
function inputsOf({ graph, nodes }: Compiler, { node }: CompiledOutput): string[] {
  return argumentsOf(FILE, graph.explain(node, isAboutOthers).inputs).filter(
    (path) => nodes.files.file(path).kind === "file",
  );
}

/** Those of one file's outputs that it does not hold. */
function missingFrom(file: Buffer, outputs: readonly CompiledOutput[]): readonly CompiledOutput[] {
  const name = outputs[0]?.part?.format;
  if (name === undefined) return outputs.filter(({ digest }) => !digestsOf(file).includes(digest));
  const format = formatModules.get(name)?.();
  try {
    const parts = format?.read(
      file.toString(),
      outputs.flatMap(({ part }) => part?.id ?? []),
    );
    return outputs.filter(({ part, digest }) => !part || digestOf(parts?.get(part.id) ?? "") !== digest);
  } catch {
    // A build says what is wrong with the file.
    return outputs;
  }
}

export function why(file: string): Query<Explanation> {
  return (compiler, findings) => {
    const { outputRoot, nodes, graph, targets } = compiler;
    const team = compileTeam(compiler, findings);
    if (!team) return undefined;
    const outputs = team.targets.flatMap((target) => target.outputs.map((output) => ({ target: target.name, output })));
    const isAsked = ({ output }: (typeof outputs)[number]) => outputRoot.shown(output.path) === file;
    // The file may come from a build that named its target on the command line.
    const unlisted = () =>
      [...targets.values()]
        .filter(({ folder }) => file.startsWith(outputRoot.shown(`${folder}/`)))
        .flatMap(({ name }) => nodes.outputsFor(name).map((output) => ({ target: name, output })));

    const found = outputs.some(isAsked) ? outputs.filter(isAsked) : unlisted().filter(isAsked);
    if (found[0]) {
      const { target, output } = found[0];
      const all = found.map((each) => each.output);
      const present = outputRoot.entry(output.path)?.isFile() ? outputRoot.read(output.path) : undefined;
      const stale = present ? missingFrom(present, all) : all;
      const causes = unique(
        (stale.length > 0 ? stale : all).flatMap((each) => (!each.source && graph.explain(each.node).cause) || []),
      );
      const artifacts = [
        ...new Map(all.map(({ artifact }) => [`${artifact.kind} ${artifact.name}`, artifact])).values(),
      ];
      return {
        kind: "output",
        file,
        target,
        artifact: output.artifact,
        agent: agentNameOf(output.artifact),
        ...(output.part && artifacts.length > 1 && { parts: artifacts }),
        inputs: unique(all.flatMap((each) => inputsOf(compiler, each))).sort(),
        // Nothing records which of several parts was built last.
        cause:
          causes[0] && (stale.length > 0 || !output.part || causes.length === 1) ? argumentOf(causes[0]) : undefined,
        upToDate: stale.length === 0,
      };
    }
    const dependents = outputs.filter(({ output }) => inputsOf(compiler, output).includes(file));
    // A source in place may have no output at all.
    if (dependents.length > 0 || nodes.isDocument(file))
      return {
        kind: "source",
        file,
        outputs: unique(dependents.map(({ output }) => outputRoot.shown(output.path))).sort(),
      };
    const help =
      suggest(
        file,
        outputs.map(({ output }) => outputRoot.shown(output.path)),
      ) ?? "Name a compiled file, or a file that one is made from.";
    return void findings.push(
      error(startOf(file), {
        code: "unknown-file",
        message: `${file} is neither an output nor a used source of this team`,
        help,
      }),
    );
  };
}
