import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { digestOf } from "../../cache/digest.ts";
import { oneLine } from "../one-line.ts";
import { recordPathOf } from "./ledger.ts";
import type { TargetPlace } from "./planned.ts";
import { formatRecord, parseRecord } from "./record.ts";
import { parentOf, Site } from "./site.ts";

export interface Claim {
  /** The absolute path of the root config, which must exist. */
  readonly config: string;
  readonly team: string;
  /** Existing files, relative to the config's folder, each with the target that replaces it. */
  readonly files: readonly { readonly target: TargetPlace; readonly path: string }[];
}

/** Records files as ours, as they are now, so that the next build may replace or remove them without `--force`. */
export function claimOutputs({ config, team, files }: Claim): void {
  const site = new Site(realpathSync.native(config), undefined);
  for (const target of new Map(files.map((file) => [file.target.name, file.target])).values()) {
    const record = recordPathOf(site, target);
    const known = parseRecord(site.read(record)?.toString() ?? "", target.folder).entries;
    const claimed = files
      .filter((file) => file.target.name === target.name)
      .map(({ path }) => ({ path, digest: digestOf(site.read(path) ?? "") }));
    const header = { team: oneLine(team), config: site.configFrom(target.folder), listed: true };
    mkdirSync(site.absolute(parentOf(record)), { recursive: true });
    writeFileSync(
      site.absolute(record),
      formatRecord(header, target.folder, [...[...known.values()].flat(), ...claimed]),
    );
  }
}
