import { rmSync } from "node:fs";
import { join } from "node:path";
import { LOCKFILE_NAME } from "../config/names.ts";
import { type Diagnostic, error, type Finding, startOf } from "../diagnostic.ts";
import { relativeTo } from "../files/disk-reader.ts";
import { reasonOf } from "../files/system-error.ts";
import { lazy, settle } from "../graph/suspend.ts";
import { commit } from "../output/commit.ts";
import type { Drift } from "../output/drift.ts";
import { withLock } from "../output/lock.ts";
import { type OutputContext, type Reconciliation, reconcile } from "../output/reconcile.ts";
import { type BuildOptions, type BuildResult, isOk } from "../results.ts";
import { type Planned, planOutputs } from "./plan-outputs.ts";
import type { Session } from "./session.ts";

const driftModule = lazy(() => import("../output/drift.ts"));

interface Outcome {
  readonly planned: Planned | undefined;
  readonly diagnostics: readonly Diagnostic[];
  readonly files?: BuildResult["files"];
  readonly drift?: readonly Drift[];
  /** The disk now matches the plan, records included. These stamps watch it. */
  readonly outputs?: ReadonlySet<string>;
}

/** A hot build leaves the stores and the snapshot alone, for speed. */
export async function build(session: Session, options: BuildOptions, hot: boolean): Promise<BuildResult> {
  const { checkout, graph, nodes } = session;
  checkout.settle(undefined);
  await session.prepare(!hot);
  const outcome = await underLock(session, options);
  const { planned, files = { written: [], removed: [], unchanged: 0 }, drift, outputs } = outcome;
  const counts = { ...graph.counts };
  const { override } = planned?.roster ?? {};
  nodes.forgetRendered();

  // A config that does not load needs almost no node, and its next version will want them all again.
  if (planned) {
    session.collect(outputs ?? new Set(checkout.stamps.ids.filter((id) => !/^(file|folder|real) /.test(id))));
    if (outputs) {
      const total = counts.computed + counts.local + counts.remote;
      checkout.settle({
        diagnostics: outcome.diagnostics,
        files: files.written.length + files.unchanged,
        nodes: total,
        override,
      });
    }
    if (!hot) await session.save(outputs !== undefined);
  }
  const diagnostics = [...outcome.diagnostics, ...(await session.closeStores()).map(nodes.place)];
  const ok = isOk(diagnostics, session.options.strict);
  return {
    ok,
    diagnostics,
    files,
    nodes: counts,
    computed: graph.computed,
    ...(drift && { drift }),
    ...(override && { override }),
  };
}

async function underLock(session: Session, options: BuildOptions): Promise<Outcome> {
  const { checkout, site, nodes } = session;
  const work = async () => {
    // Another build may have finished since our stamps were checked. If so, it has changed a record.
    if (checkout.refresh(checkout.stamps.ids.filter((id) => id.startsWith("record "))).length > 0) {
      checkout.refresh();
      await session.prepare(false);
    }
    return session.restarting(() => attempt(session, options));
  };
  try {
    return await withLock(site.root, work, () =>
      session.options.onProgress?.("Waiting for another build into the same folder…"),
    );
  } catch (thrown) {
    const reason = reasonOf(thrown);
    const file = relativeTo(session.options.root, (thrown as NodeJS.ErrnoException).path ?? site.root);
    const message = `${file} cannot be used: ${reason}`;
    const finding = error(startOf(file), { code: "output-unwritable", message, help: "Fix that, then build again." });
    return { planned: undefined, diagnostics: [nodes.place(finding)] };
  }
}

async function attempt(session: Session, { check, force }: BuildOptions): Promise<Outcome> {
  const { nodes, site, checkout, recordMemo } = session;
  const { value: planned, findings } = await session.pass(planOutputs);
  const diagnostics = await settle(() => nodes.diagnostics(findings));
  if (!planned || !isOk(diagnostics, session.options.strict)) return { planned, diagnostics };
  const failed = (faults: readonly Finding[]) => ({
    planned,
    diagnostics: [...faults.map(nodes.place), ...diagnostics],
  });

  const context: OutputContext = { site, stamps: checkout.stamps, recordMemo, contentOf: nodes.contentOf };
  const reconciliation = await settle(() => reconcile(planned.plan, context));
  const { changes } = reconciliation;
  if (changes.errors.length > 0) return failed([...changes.errors, ...(force || check ? [] : changes.conflicts)]);

  if (check) {
    const files = { written: [], removed: [], unchanged: changes.unchanged };
    if (isUpToDate(reconciliation) && !planned.lock?.changed)
      return { planned, diagnostics, files, outputs: changes.stampIds };
    const { drift, findings: stale } = await settle(() =>
      driftModule().driftOf(reconciliation, planned.lock?.changed, context),
    );
    return { ...failed(stale), files, drift };
  }
  if (changes.conflicts.length > 0 && !force) return failed(changes.conflicts);

  // Rendering can suspend, and committing must not.
  for (const { content } of changes.writes) {
    if (typeof content !== "string" && content.source === undefined && !nodes.isRendered(content))
      await settle(() => nodes.contentOf(content));
  }
  const lockfile = join(session.options.root, LOCKFILE_NAME);
  const { changed, text } = planned.lock ?? {};
  const extra =
    changed && text !== undefined ? [{ path: relativeTo(site.root, lockfile), exists: true, content: text }] : [];
  const faults = commit(reconciliation, extra, context);
  if (faults.length > 0) return failed(faults);
  if (changed && text === undefined) rmSync(lockfile, { force: true });

  const written = changes.writes.map(({ path }) => site.shown(path)).sort();
  const removed = changes.removals.map((path) => site.shown(path)).sort();
  return { planned, diagnostics, files: { written, removed, unchanged: changes.unchanged }, outputs: changes.stampIds };
}

function isUpToDate({ changes, records, obsolete }: Reconciliation): boolean {
  return (
    changes.writes.length + changes.removals.length + obsolete.length === 0 &&
    records.every(({ isCurrent }) => isCurrent)
  );
}
