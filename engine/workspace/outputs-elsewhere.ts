import { compileTeam } from "../compile/compile-team.ts";
import type { TargetPlace } from "../output/compiled-output.ts";
import { targetAt } from "../output/records/side-records.ts";
import { unique } from "../support/collections.ts";
import { hasErrors } from "../support/diagnostic.ts";
import { openSession } from "./open-session.ts";
import { placeOf, type ResolvedOptions } from "./options.ts";

/** What any config would write now for some targets under an output root. It changes nothing. */
export async function outputsElsewhere(
  options: ResolvedOptions,
  config: string,
  outputRoot: string,
  places: readonly TargetPlace[],
) {
  const targets = unique(places.map(targetAt));
  const mainPlaces = places.filter(({ name }) => targets.includes(name));
  const compileInto = async (outDir: string | undefined) => {
    const { root, configName } = placeOf(config);
    const session = openSession({
      ...options,
      root,
      configName,
      outDir,
      targets,
      draft: undefined,
      onLargeBuild: undefined,
    });
    const { value, diagnostics } = await session.ask(compileTeam);
    const { outputRoot: own, targets: placed } = session.compiler;
    return {
      isThere: own.folder === outputRoot && mainPlaces.every(({ name, folder }) => placed.get(name)?.folder === folder),
      outputs: value?.targets.flatMap((target) => target.outputs) ?? [],
      isWhole: value !== undefined && !hasErrors(diagnostics),
    };
  };
  // Its records do not say by which option it came here, and its own `outDir` is the likelier way.
  const atHome = await compileInto(undefined);
  return atHome.isThere ? atHome : compileInto(outputRoot);
}
