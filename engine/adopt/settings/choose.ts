// Decides which of the MCP servers, hooks and permissions that were found go into the config.

import type { SettingsKey } from "../../config/settings-model.ts";
import type { Claim } from "../../output/records/adoption-claims.ts";
import { isMap } from "../../support/collections.ts";
import { type Finding, startOf, warning } from "../../support/diagnostic.ts";
import { everyTarget } from "../../targets/index.ts";
import type { Config } from "../config-text.ts";
import { type Entry, itemsIn, namedBy, writtenIn } from "../entries.ts";
import type { Adopted, Left, Refusal } from "../model.ts";
import { AGAIN } from "../project.ts";
import { isAmong, type Settings, sourceOfSettings } from "./model.ts";

export const listedSettings = (config: Config, kind: SettingsKey) =>
  config.layers.flatMap((layer) => itemsIn(layer, kind).flatMap((item) => namedBy(config, item) ?? []));

export const isListed = (config: Config, settings: Settings) =>
  isAmong(listedSettings(config, settings.kind), sourceOfSettings(settings));

/** `refused` are those that a build would not take. */
export function chooseSettings(config: Config, all: readonly Settings[], refused: ReadonlyMap<object, Refusal>) {
  function refusalOf(settings: Settings): Refusal | undefined {
    const { kind, names, refusal, sameAs } = settings;
    if (refusal) return refusal;
    if (isListed(config, settings)) return undefined;
    if (sameAs && refusalOf(sameAs))
      return {
        reason: `has "${names.join()}" as ${sameAs.file} does, which is left`,
        help: "See what is said of that.",
      };
    const obstacle = all.find(
      (other) => other.refusal && other.original && other.kind === kind && names.includes(other.names.join()),
    );
    if (obstacle) {
      const reason = `has the server "${obstacle.names.join()}", which a build would write over another in ${obstacle.file}`;
      return { reason, help: `Rename one, or make the two agree, ${AGAIN}` };
    }
    if (isMap(config.layers[0][kind]))
      return {
        reason: `cannot be added to \`${kind}\`, which is written inline`,
        help: `Make that the first item of a list, ${AGAIN}`,
      };
    return refused.get(settings);
  }

  const taken = all.filter((settings) => !refusalOf(settings));
  const left = all.flatMap((settings): Left[] => {
    const refusal = refusalOf(settings);
    const refusals = refusal ? [refusal, ...refusalsOfOtherServers(settings, refusal)] : [];
    return refusals.map((each) => ({ kind: settings.kind, file: settings.file, ...each }));
  });
  const entries = taken
    .filter((settings) => !settings.sameAs && !isListed(config, settings))
    .map((settings): Entry => ({ kind: settings.kind, value: writtenIn(config, sourceOfSettings(settings)) }));
  const claims = taken.flatMap((settings): Claim | [] => {
    // A build has had its chance to take this entry over.
    if (isListed(config, settings) && [config.layers[0].targets].flat().includes(settings.target)) return [];
    const target = everyTarget.find(({ name }) => name === settings.target);
    return target && settings.original
      ? { target, path: settings.file, copy: sourceOfSettings(settings), entry: settings.original }
      : [];
  });
  return { taken, left, entries, claims };
}

/** A file is left whole, so the servers that its refusal does not name are left with it. */
function refusalsOfOtherServers({ kind, names }: Settings, { reason }: Refusal): Refusal[] {
  if (kind !== "mcpServers" || names.length === 1) return [];
  return names
    .filter((name) => !reason.includes(`"${name}"`))
    .map((name) => ({
      reason: `has the server "${name}", which is left with the rest of the file`,
      help: "To give it to every tool, write it under `mcpServers`.",
    }));
}

export function adoptedSettings(config: Config, taken: readonly Settings[]): Adopted[] {
  return taken.flatMap((settings) => {
    const { kind, file, names, target, copy, sameAs } = settings;
    const isKnown = isListed(config, settings) || undefined;
    return names.map((name) => ({ kind, name, file, target, copy: copy?.[0], sameAs: sameAs?.file, isKnown }));
  });
}

export function warningsAboutSettings(taken: readonly Settings[]): Finding[] {
  return taken.flatMap(({ file, names, differsFrom }) => {
    const message = `A server in ${file} differs from that of its name in ${differsFrom?.file}, so it is taken as "${names.join()}"`;
    const help = "Each tool gets both. If the two should be one, delete the copy and its line in the config.";
    return differsFrom ? warning(startOf(file), { code: "copies-differ", message, help }) : [];
  });
}
