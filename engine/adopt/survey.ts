// All that a project has, before anything is decided about it.
import { ancestorsOf, parentOf } from "../support/paths.ts";
import { isInstructions } from "./choose.ts";
import type { Config } from "./config-text.ts";
import { COPIES, COPY_PLACES, digestOfOriginal } from "./copies.ts";
import { listedPlaces, namedBy } from "./entries.ts";
import { findIn } from "./find.ts";
import { RULESYNC_PLACES } from "./formats/rulesync.ts";
import type { Ledger } from "./ledger.ts";
import type { Found, Place } from "./model.ts";
import { findPlugins, placesOfPlugin } from "./plugins.ts";
import { AGAIN, entriesOf, type Project } from "./project.ts";
import { scan } from "./scan.ts";
import { listedSettings } from "./settings/choose.ts";
import { findSettings } from "./settings/find.ts";
import { leaveInlineDefinitions } from "./settings/inline-definitions.ts";
import type { Settings } from "./settings/model.ts";
import { toolPlaces } from "./tool-places.ts";

export interface Survey {
  readonly listed: readonly Place[];
  readonly settings: readonly Settings[];
  /** Everything that was read, including what is no candidate. */
  readonly all: readonly Found[];
  readonly candidates: readonly Found[];
  /** The originals that an earlier run copied, each with its copy. */
  readonly copied: ReadonlyMap<Found, string>;
}

/** `installed` are the files and folders that another installer keeps up to date. */
export function survey(project: Project, config: Config, ledger: Ledger, installed: readonly string[]): Survey {
  const { layers } = config;
  const scanned = scan(project, parentOf(config.file));
  const plugins = findPlugins(project, scanned);
  const listed = listedPlaces(config);
  const published = plugins.flatMap((plugin) => placesOfPlugin(project, plugin));
  const places = [
    ...listed,
    ...COPY_PLACES,
    ...scanned.instructions,
    ...RULESYNC_PLACES,
    ...toolPlaces(project),
    ...published,
  ];
  const all = findIn(project, places);

  const parts = layers.flatMap(({ skills }) =>
    entriesOf(Object(skills).atomic).flatMap(([, source]) => namedBy(config, source) ?? []),
  );
  const held = new Set([...parts, ...[...places, ...all].map(({ path }) => project.realOf(path))]);
  for (const { kind, file, ...refusal } of scanned.strays)
    if (![file, ...ancestorsOf(file).slice(1)].some((each) => held.has(each))) project.leave(kind, file, refusal);

  const copied = new Map<Found, string>();
  const candidates = all.filter((found) => {
    const leave = (reason: string, help: string) => void project.leave(found.place.kind, found.path, { reason, help });
    if (found.place.listed) return true;
    if (installed.includes(found.path)) return leave("was installed by skillfold", "skillfold keeps it up to date.");
    // The config has it already, as a part of its agents.
    if (parts.includes(project.realOf(found.path))) return false;
    const earlier = ledger.get(found.path);
    // Where the config was deleted, equal instructions are merged afresh, since the new one may have other targets.
    if (!earlier || (config.text === undefined && isInstructions(found))) return true;
    if (earlier.digest === digestOfOriginal(project, found)) return void copied.set(found, earlier.copy);
    const afresh = earlier.copy.startsWith(COPIES) ? ` Or delete that copy, ${AGAIN}` : "";
    return leave(
      `has changed since ${earlier.copy} took its place`,
      `Make the change there, and delete this.${afresh}`,
    );
  });
  leaveInlineDefinitions(project);
  const settings = findSettings(project, plugins, (kind) => listedSettings(config, kind));
  return { listed, settings, all, candidates, copied };
}
