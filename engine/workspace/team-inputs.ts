// A workspace asks this of every team before every command, so an answer that still holds loads no compiler.
import { resolve } from "node:path";
import { crc32 } from "node:zlib";
import { Stamps } from "../files/stamps.ts";
import type { TeamInputs } from "../queries/inputs.ts";
import { gitVariables } from "../repository/git-variables.ts";
import { type ResolvedOptions, resolveOptions, type TeamOptions } from "./options.ts";
import { Snapshot } from "./snapshot.ts";
import type { BundleOptions } from "./trace-inputs.ts";

/** It writes no output. With `offline`, it fetches nothing. */
export async function teamInputs({
  bundle,
  ...options
}: TeamOptions & { bundle?: BundleOptions }): Promise<TeamInputs> {
  const resolved = resolveOptions(options);
  const targets = bundle?.targets?.length ? bundle.targets : undefined;
  return inputsWith(resolved, bundle && { outDir: resolve(resolved.cwd, bundle.outDir), targets });
}

export async function inputsWith(options: ResolvedOptions, bundle?: BundleOptions): Promise<TeamInputs> {
  const { root, cache, configName, targets, customTargets, shared } = options;
  const codes = customTargets.map(({ code }) => code);
  const question = JSON.stringify(["inputs", configName, targets, codes, shared, bundle, crc32(gitVariables())]);
  const memo = cache && new Snapshot(cache.dir, { ...options, configName: question });
  const head = memo?.readHead();
  const holds = head && new Stamps(root, [...head.ids], head.stamps).changed().length === 0;
  const saved = holds && memo?.readGraph();
  if (saved) return JSON.parse(saved.toString()) as TeamInputs;

  const { inputs, stamps } = await (await import("./trace-inputs.ts")).traceInputs(options, bundle);
  if (inputs.state === "exact" && (inputs.bundle ?? inputs).state === "exact")
    memo?.write(
      { ids: stamps.ids, stamps: stamps.values, sharing: { unshared: 0 } },
      Buffer.from(JSON.stringify(inputs)),
    );
  return inputs;
}
