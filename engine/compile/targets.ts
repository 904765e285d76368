import type { Located } from "../config/model.ts";
import { error, type Finding, startOf } from "../diagnostic.ts";
import type { ResolvedOptions } from "../options.ts";
import { suggest } from "../spelling.ts";
import { builtInTargets } from "../targets/index.ts";
import type { PlacedTarget } from "./target-nodes.ts";

const DEFAULT_TARGET = "skill";

/** Every target that this build could use, by name. */
export function placeTargets({ outDir, customTargets }: ResolvedOptions): Map<string, PlacedTarget> {
  const all = [...builtInTargets.map((target) => ({ target, code: undefined })), ...customTargets];
  return new Map(
    all.map(({ target, code }) => {
      const folder = target.movable && outDir !== undefined ? "." : target.folder;
      return [target.name, { name: target.name, folder, target, code }];
    }),
  );
}

/** The targets to build: those asked for, else the config's, else `skill`. */
export function chooseTargets(
  known: ReadonlyMap<string, PlacedTarget>,
  asked: readonly string[] | undefined,
  configured: readonly Located[] | undefined,
  config: string,
) {
  const findings: Finding[] = [];
  const resolve = (names: readonly { value: string; at: Finding["at"] }[], mustExist: boolean) =>
    names.flatMap(({ value, at }) => {
      const target = known.get(value) ?? known.get(value.trim().toLowerCase());
      if (target || !mustExist) return target ?? [];
      const help = suggest(value, known.keys()) ?? `Choose from: ${[...known.keys()].join(", ")}.`;
      findings.push(error(at, { code: "unknown-target", message: `"${value}" is not a target`, help }));
      return [];
    });
  const at = startOf(config);
  const listed = resolve(configured ?? [{ value: DEFAULT_TARGET, at }], asked === undefined);
  const chosen = [
    ...new Set(
      asked
        ? resolve(
            asked.map((value) => ({ value, at })),
            true,
          )
        : listed,
    ),
  ];
  return { targets: chosen.map((target) => ({ ...target, listed: listed.includes(target) })), findings };
}
