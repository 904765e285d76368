import type { TeamOutputs } from "../output/compiled-output.ts";
import type { LockfileUpdate } from "../sources/fetched-sources.ts";
import type { Secret } from "../sources/source-file.ts";
import { type Finding, startOf, warning } from "../support/diagnostic.ts";
import { LOCKFILE_NAME } from "../support/names.ts";
import { overlapFindings } from "../targets/index.ts";
import { chooseTargets } from "./choose-targets.ts";
import type { Compiler } from "./compiler.ts";
import type { TeamOutline } from "./config-nodes.ts";
import { feedbackFindings, withoutLeaks, withoutPersonal } from "./private-outputs.ts";
import { ignoredRecordFindings, withTrackedStems } from "./tracked-outputs.ts";

export interface CompiledTeam extends TeamOutputs {
  readonly outline: TeamOutline;
  readonly lock?: LockfileUpdate;
}

/** Runs every check, and gives every output of the team by its digest. It compares nothing with the disk. */
export function compileTeam(compiler: Compiler, findings: Finding[]): CompiledTeam | undefined {
  const { nodes, options, targets: known, pins, outputRoot } = compiler;
  const hasLockfile = nodes.files.file(LOCKFILE_NAME).kind !== "missing";
  const outline = nodes.outline();
  if (!outline) {
    // A damaged lockfile may be why an import did not load.
    const faults = hasLockfile ? pins.lockfile([]).findings : [];
    findings.push(...faults.filter(({ code }) => code !== "lock-drift"));
    return undefined;
  }
  const requests = outline.requests.map(({ request }) => request);
  const lock = hasLockfile || requests.length > 0 ? pins.lockfile(requests) : undefined;
  const chosen = chooseTargets(known, options.targets, outline.targets, options.configName);
  findings.push(...(lock?.findings ?? []), ...chosen.findings);

  nodes.skillFolders();
  nodes.targetKeys();
  const wouldShare = (secret: Secret) => options.shared === true && ("value" in secret || !compiler.isProjectIgnored());
  const destination = {
    shown: (path: string) => outputRoot.shown(path),
    wouldAdd: nodes.wouldAdd,
    wouldShare,
  };
  const outputsFor = (name: string) =>
    options.shared
      ? withoutPersonal(nodes.outputsFor(name), name, options.configName, findings)
      : nodes.outputsFor(name);
  const targets = chosen.targets.map(({ name, folder, listed }) => {
    const target = { name, folder, listed, outputs: withoutLeaks(outputsFor(name), destination, findings) };
    // A movable target has no file outside its folder, which projects commit or ignore as a whole.
    return known.get(name)?.target.movable ? target : withTrackedStems(target, outputRoot, nodes);
  });
  for (const target of targets) {
    findings.push(
      ...feedbackFindings(target.outputs, destination.shown),
      ...nodes.shadowedCommands(target.name, target.outputs),
      ...ignoredRecordFindings(target, outputRoot, nodes),
    );
  }
  const listedAt = (!options.targets && outline.targets?.[0]?.at) || startOf(options.configName);
  const { acceptLoss } = nodes.teamInfo();
  findings.push(...overlapFindings(targets, { at: listedAt, acceptLoss, inPlace: nodes.agentsInPlace() }));
  if (targets.length > 0 && targets.every(({ name }) => !nodes.hasAnythingFor(name)))
    findings.push(nothingBuilt(compiler));
  for (const { name } of outline.hasBudget ? targets : []) nodes.checkBudget(name);
  for (const name of outline.budgeted) nodes.budget(name);
  return {
    name: outline.name,
    targets,
    places: [...known.values()],
    listed: chosen.listed,
    placedBy: compiler.outputFolders.placedBy,
    complete: options.targets === undefined,
    outline,
    lock,
  };
}

function nothingBuilt({ nodes, options }: Compiler): Finding {
  const declarations = nodes.config()?.declarations ?? [];
  const has = (kind: string) => declarations.some((declared) => declared.kind === kind);
  const [reason, help] = has("composed")
    ? [
        "every agent has `emit: false`, and no flow invokes one",
        "Remove `emit: false` from the agents that tools should get.",
      ]
    : has("atomic")
      ? [
          "its skills are all `atomic`, and those go only into agents",
          "To ship a skill as it is, list it under `skills.standalone`. Or compose it into an agent.",
        ]
      : [
          "it has no agent, skill, command or rule",
          "Name their folders under `agents`, `skills.standalone`, `commands` or `rules`.",
        ];
  return warning(startOf(options.configName), {
    code: "nothing-built",
    message: `This config gives the tools nothing: ${reason}`,
    help,
  });
}
