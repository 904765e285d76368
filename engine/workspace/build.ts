// One build: compile the team, then check or write its outputs, then keep the results for the next.
import { type CompiledTeam, compileTeam } from "../compile/compile-team.ts";
import { type BuildOptions, type BuildResult, isOk } from "../compile/results.ts";
import { statOf } from "../files/disk.ts";
import { isSourceId } from "../files/ids.ts";
import { untilReady } from "../graph/suspend.ts";
import { recordFoldersOf } from "../output/records/records.ts";
import { SIDE_PLACES } from "../output/records/side-records.ts";
import { LockFailure, withLock } from "../output/write/lock.ts";
import { acceptLossFor } from "../report/advice.ts";
import { type Diagnostic, error, type Finding, startOf } from "../support/diagnostic.ts";
import { relativeTo } from "../support/paths.ts";
import { reasonOf } from "../support/system-error.ts";
import { noticesFor } from "./notices.ts";
import { type DiskOutcome, OutputUpdater } from "./output-updater.ts";
import type { Session } from "./session.ts";

interface Compiled {
  readonly team?: CompiledTeam;
  readonly diagnostics: readonly Diagnostic[];
}

export class Builder {
  readonly #session: Session;
  readonly #updater: OutputUpdater;

  constructor(session: Session) {
    this.#session = session;
    this.#updater = new OutputUpdater(session);
  }

  /** A hot build is a watcher's. For speed, it leaves the stores and the snapshot alone. */
  async build(options: BuildOptions, hot: boolean): Promise<BuildResult> {
    const session = this.#session;
    const { checkout, compiler, savedResults } = session;
    const { graph, nodes } = compiler;
    checkout.remember(undefined);
    await session.takeInChanges({ lookUp: !hot });
    const { team, findings, stampIds, isFinal, drift, ...outcome } = await this.#compileAndUpdate(options);
    const { files = { written: [], removed: [], unchanged: 0 } } = outcome;
    const diagnostics = [...(await untilReady(() => findings.map(nodes.place))), ...outcome.diagnostics];
    const counts = { ...graph.counts };
    const override = team?.outline.override;
    const losses = acceptLossFor(diagnostics, () => nodes.teamInfo().acceptLoss);
    nodes.forgetRendered();

    // A broken config reads almost no node. Nothing is dropped then, as the fixed config will need them all again.
    if (team) {
      savedResults.countUnshared();
      session.forgetUnused(stampIds ?? new Set(checkout.stamps.ids.filter((id) => !isSourceId(id))));
      const total = counts.computed + counts.local + counts.remote;
      if (isFinal)
        checkout.remember({
          diagnostics,
          files: files.written.length + files.unchanged,
          nodes: total,
          override,
          ...losses,
        });
      if (!hot) await savedResults.save(stampIds !== undefined);
    }
    const { findings: cacheFindings, remoteFailed } = await session.closeStores();
    const all = [...diagnostics, ...cacheFindings.map(nodes.place)];
    const ok = isOk(all, checkout.options.strict);
    return {
      ok,
      diagnostics: all,
      files,
      nodes: counts,
      computed: graph.computed,
      ...(drift && { drift }),
      ...(remoteFailed && { remoteFailed }),
      ...(override && { override }),
      ...losses,
      ...noticesFor(team?.targets ?? [], files.written, (path) => compiler.outputRoot.shown(path)),
    };
  }

  async #compileAndUpdate(options: BuildOptions): Promise<Compiled & DiskOutcome> {
    const session = this.#session;
    const { checkout, compiler } = session;
    const onLongWait = () => checkout.options.onProgress?.("Waiting for another build into the same folder…");
    const attempt = async () => {
      const recordsBefore = this.#recordTimes();
      const compiled = await this.#compile();
      if (options.check || !this.#isUsable(compiled)) return this.#update(compiled, options);
      const updateLatest = async () => {
        // Writing the lockfile from an old reading would lose the pins that another config has just added.
        const hasOldPins = compiled.team.lock?.changed && compiler.pins.isOutdated;
        if (hasOldPins) compiler.resetPins();
        // Another build that finished since this one began may have seen newer sources.
        const hasNewSources =
          (hasOldPins || this.#recordTimes() !== recordsBefore) && checkout.refresh().some(isSourceId);
        if (!hasOldPins && !hasNewSources) return this.#update(compiled, options);
        await session.takeInChanges({ lookUp: false });
        return this.#update(await this.#compile(), options);
      };
      return withLock(compiler.outputRoot.folder, updateLatest, onLongWait);
    };
    try {
      return await session.restarting(attempt);
    } catch (thrown) {
      return { diagnostics: [], findings: [this.#failureOf(thrown)] };
    }
  }

  async #compile(): Promise<Compiled> {
    const { value: team, findings } = await this.#session.pass(compileTeam, true);
    return { team, diagnostics: await untilReady(() => this.#session.compiler.nodes.diagnostics(findings)) };
  }

  #isUsable(compiled: Compiled): compiled is Required<Compiled> {
    return compiled.team !== undefined && isOk(compiled.diagnostics, this.#session.checkout.options.strict);
  }

  async #update(compiled: Compiled, options: BuildOptions): Promise<Compiled & DiskOutcome> {
    if (!this.#isUsable(compiled) || options.isHeld?.()) return { ...compiled, findings: [] };
    return { ...compiled, ...(await this.#updater.update(compiled.team, options)) };
  }

  /** Changes whenever any build writes a record under the output root. */
  #recordTimes(): string {
    const { outputRoot, targets } = this.#session.compiler;
    return recordFoldersOf([...targets.values(), ...SIDE_PLACES])
      .map((folder) => statOf(outputRoot.absolute(folder))?.ctimeMs)
      .join();
  }

  #failureOf(thrown: unknown): Finding {
    const { options, outputRoot } = this.#session.compiler;
    const file = relativeTo(options.root, (thrown as NodeJS.ErrnoException).path ?? outputRoot.folder);
    const { message, help } =
      thrown instanceof LockFailure
        ? thrown
        : { message: `${file} cannot be used: ${reasonOf(thrown)}`, help: "Fix that, then build again." };
    return error(startOf(file), { code: "output-unwritable", message, help });
  }
}
