import type { ResolvedConfig } from "vite";
import { type Overview, printable, withoutIgnored } from "../engine/index.ts";

/**
 * Keeps the sources that git ignores out of a build's lists, such as that of every agent. That holds on the server too,
 * since a framework may render its pages there and publish them.
 */
export class ListFilter {
  readonly #config: ResolvedConfig;
  readonly #reported = new Set<string>();

  constructor(config: ResolvedConfig) {
    this.#config = config;
  }

  /** The team as its list of one kind, such as `agents`, is to show it. */
  apply(team: Overview, kind: string): Overview {
    if (this.#config.command !== "build") return team;
    for (const id of team.ignored.filter((each) => each.startsWith(`${kind}/`))) {
      const message = `Git ignores the source of ${id} in the team "${team.name}", so this build leaves it out of the ${kind}.`;
      if (!this.#reported.has(message)) this.#config.logger.warn(printable(`[skillkiln] ${message}`));
      this.#reported.add(message);
    }
    return withoutIgnored(team);
  }
}
