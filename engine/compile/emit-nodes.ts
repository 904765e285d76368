// Gives each artifact to each target's emitter for its kind.
import { digestOfChunks } from "../../cache/digest.ts";
import { ARTIFACT_KINDS, type Artifacts, KIND_NAMES, type KindName } from "../artifacts/index.ts";
import { type Artifact, type ArtifactKind, type ArtifactLoader, type KindContext, NOBODY } from "../artifacts/kind.ts";
import { FILE } from "../files/ids.ts";
import { SourceChanged } from "../files/tracked-files.ts";
import { Suspended } from "../graph/suspend.ts";
import { type CompiledOutput, outputKey } from "../output/compiled-output.ts";
import type { CopyOutput, Output } from "../output/outputs.ts";
import { malformationOf, type RenderedOutput, renderOutput } from "../output/render-output.ts";
import type { Secret } from "../sources/source-file.ts";
import { error, type Report, startOf } from "../support/diagnostic.ts";
import { argumentOf, type Id } from "../support/ids.ts";
import type { Chunks } from "../support/text.ts";
import { lossFinding } from "../targets/kit/loss.ts";
import type { EmitContext } from "../targets/target.ts";
import type { ConfigNodes } from "./config-nodes.ts";
import { emitArgument } from "./node-arguments.ts";
import { copyAt, type MarkedOutput } from "./private-outputs.ts";
import type { SupportCopies } from "./support-copies.ts";
import { shownSourceOf, type TargetNodes } from "./target-nodes.ts";

/** Only digests, since the text is cheaper to render again than to store. */
interface Emitted {
  readonly isPersonal?: true;
  readonly outputs: readonly Omit<MarkedOutput, "artifact" | "node">[];
  /** The skills whose support files are to be copied, by the folder that each one's go to. */
  readonly copies?: readonly (readonly [folder: string, skill: string, prefix: string])[];
}

type AnyEmitter = (artifact: Artifact, context: EmitContext) => readonly Output[];
type Rendered = RenderedOutput | CopyOutput;

const ignore = () => {};
const isCopy = (output: Rendered): output is CopyOutput => "file" in output;
const digestOf = (output: Rendered) => (isCopy(output) ? output.file.digest : digestOfChunks(output.content));

/** A copy comes from its source, and any other output from `node`. Naming each key is ten times as fast as a spread. */
function placed(
  output: Emitted["outputs"][number],
  artifact: MarkedOutput["artifact"],
  node?: Id,
  isPersonal?: true,
): MarkedOutput {
  const { path, digest, lfDigest, executable, notice, part, source, secret } = output;
  const from = source === undefined ? (node as Id) : FILE.of(source);
  return { path, digest, lfDigest, executable, notice, part, source, secret, isPersonal, artifact, node: from };
}

export type EmitNodes = ReturnType<typeof defineEmitNodes>;

export function defineEmitNodes(
  context: KindContext,
  targets: TargetNodes,
  { teamInfo }: ConfigNodes,
  support: SupportCopies,
) {
  const { graph, files, report } = context;
  const kindOf = (name: KindName) => ARTIFACT_KINDS[name] as unknown as ArtifactKind<Artifact>;
  const loaders = new Map(KIND_NAMES.map((name) => [name, kindOf(name).define(context)]));
  const loaderOf = (name: string) => loaders.get(name as KindName) as ArtifactLoader<Artifact>;

  /** For no tool in particular. */
  function loadAll<Kind extends KindName>(kind: Kind): Artifacts[Kind][] {
    const loader = loaderOf(kind);
    return loader.names().map((name) => loader.load(name, NOBODY) as Artifacts[Kind]);
  }

  /** A view, so that the plan is made once for all the artifacts, and runs their nodes only when it changes. */
  const plan = graph.view("target-plan", (argument) => {
    const { target, kind } = emitArgument.read(argument);
    const planner = targets.placedOf(target).target.plan?.[kind];
    return planner?.((() => loadAll(kind)) as never, contextFor(target, kind, teamInfo().config, report));
  });

  function contextFor(name: string, kind: KindName, file: string, report: Report): EmitContext {
    const { configFolder } = targets.placement(name);
    return {
      team: teamInfo(),
      folder: targets.folderOf(name),
      report,
      source: shownSourceOf(file, configFolder),
      project: targets.projectFor(name),
      plan: (other = kind) => plan(emitArgument.of(name, other, "")),
    };
  }

  function render(name: string, kind: KindName, artifact: Artifact, emitContext: EmitContext): Rendered[] {
    const { target, code } = targets.placedOf(name);
    const { report, team } = emitContext;
    const fail = (code: string, fault: string) => {
      const message = `The target "${name}" ${fault}`;
      report(error(startOf(team.config), { code, message, help: "Fix the target's code." }));
      return [];
    };
    if (typeof target.emit !== "object") return fail("target-failed", "has no `emit`, the table of its emitters");
    const emitter = target.emit[kind] as AnyEmitter | undefined;
    if (!emitter) {
      const message = `${name} drops the ${kind} "${artifact.name}": it has no place for one`;
      const isRestriction = kindOf(kind).isRestriction?.(artifact) ?? false;
      const lossName = kindOf(kind).lossNameOf?.(artifact) ?? kind;
      const loss = { target: name, name: lossName, of: artifact.name, isRestriction, at: artifact.at, message };
      const finding = lossFinding(loss, [team.acceptLoss]);
      if (finding) report(finding);
      return [];
    }
    try {
      const outputs = emitter(artifact, emitContext);
      if (!Array.isArray(outputs)) return fail("invalid-output", `gave no list of outputs for "${artifact.name}"`);
      return outputs.flatMap((output: Output) => {
        const malformation = code === undefined ? undefined : malformationOf(output);
        const rendered = malformation ?? (output.type === "copy" ? output : renderOutput(output));
        return typeof rendered === "string"
          ? fail("invalid-output", `gave an invalid output for "${artifact.name}": ${rendered}`)
          : rendered;
      });
    } catch (thrown) {
      if (code === undefined || thrown instanceof Suspended || thrown instanceof SourceChanged) throw thrown;
      return fail("target-failed", `threw: ${thrown instanceof Error ? thrown.message : String(thrown)}`);
    }
  }

  /** Loads an artifact for a target, and emits it. `adjust` changes what the emitter is told. */
  function emitAfresh(argument: string, report: Report, adjust?: (context: EmitContext) => EmitContext) {
    const { target, kind, name } = emitArgument.read(argument);
    const copies = new Map<string, readonly [string, string, string]>();
    const named: CopyOutput[] = [];
    const marks: Secret[] = [];
    const artifact = loaderOf(kind).load(name, {
      target,
      report,
      copySupport: (skill, folder, prefix) => copies.set(folder, [folder, skill, prefix]),
      copyFile: (path, file) => named.push({ type: "copy", path, file }),
      markPrivate: (secret) => marks.push(secret),
    });
    const emitContext = contextFor(target, kind, artifact.at.file, report);
    const outputs = render(target, kind, artifact, adjust?.(emitContext) ?? emitContext);
    return { artifact, emitContext, outputs: named.length > 0 ? [...outputs, ...named] : outputs, copies, marks };
  }

  /** What this pass has rendered, by node, so that writing it need not render it again. */
  const rendered = new Map<Id, readonly Rendered[]>();

  const emit = graph.rule("emit", (argument): Emitted => {
    const { target, kind, name } = emitArgument.read(argument);
    const { artifact: loaded, outputs, copies, marks, emitContext } = emitAfresh(argument, report);
    const digests = outputs.map(digestOf);
    // An output holds a secret if it changes with that secret. That is true however a target escapes or places it.
    const secrets: Secret[] = [];
    for (const { secret, artifact } of loaderOf(kind).withSecretsChanged?.(name, target) ?? []) {
      render(target, kind, artifact, { ...emitContext, report: ignore }).forEach((other, index) => {
        if (digests[index] !== digestOf(other)) secrets[index] ??= { value: secret };
      });
    }
    rendered.set(emit.ids.of(argument), outputs);
    return {
      outputs: outputs.map((output, index) => {
        const { path } = output;
        if (isCopy(output))
          return copyAt(
            path,
            output.file,
            marks.find((mark) => "fileOf" in mark),
          );
        const { part, executable, notice } = output;
        return { path, digest: digests[index] as string, part, executable, notice, secret: secrets[index] ?? marks[0] };
      }),
      isPersonal: loaded.isPersonal || undefined,
      copies: copies.size > 0 ? [...copies.values()] : undefined,
    };
  });

  /** All that one target emits for one artifact, with the copies of support files. It adds them to `all`. */
  function outputsOf(target: string, kind: KindName, name: string, all: MarkedOutput[] = []): MarkedOutput[] {
    const argument = emitArgument.of(target, kind, name);
    const { outputs, copies, isPersonal } = emit(argument);
    const [artifact, node] = [{ kind, name }, emit.ids.of(argument)];
    for (const output of outputs) all.push(placed(output, artifact, node, isPersonal));
    for (const [folder, skill, prefix] of copies ?? [])
      for (const copy of support.copiesOf({ target, folder, skill, prefix }))
        all.push(placed(copy, artifact, copy.node));
    return all;
  }

  /** The artifacts that a target is asked for. */
  function artifactsFor(target: string): { kind: KindName; names: readonly string[] }[] {
    const emitters = targets.placedOf(target)?.target.emit;
    const kinds = KIND_NAMES.filter((kind) => !kindOf(kind).isOptional || emitters?.[kind]);
    return kinds.map((kind) => ({ kind, names: loaderOf(kind).names() }));
  }

  const hasAnythingFor = (target: string) =>
    artifactsFor(target).some(({ kind, names }) => kind !== "team" && names.length > 0);

  function outputsFor(target: string): MarkedOutput[] {
    const all: MarkedOutput[] = [];
    for (const { kind, names } of artifactsFor(target)) for (const name of names) outputsOf(target, kind, name, all);
    return all;
  }

  function contentOf(output: CompiledOutput): Chunks {
    const { node, source, digest } = output;
    if (source !== undefined) return [files.keptBytes(source, digest)];
    if (!emit.ids.has(node)) return support.contentOf(node);
    const outputs = rendered.get(node) ?? emitAfresh(argumentOf(node), ignore).outputs;
    rendered.set(node, outputs);
    const found = outputs.find((each) => outputKey(each) === outputKey(output));
    return found && !isCopy(found) ? found.content : [];
  }

  function forgetRendered(): void {
    rendered.clear();
    support.forgetRendered();
    files.forgetKeptBytes();
  }

  return {
    kindOf,
    loaderOf,
    loadAll,
    artifactsFor,
    hasAnythingFor,
    emitAfresh,
    outputsOf,
    outputsFor,
    contentOf,
    forgetRendered,
  };
}
