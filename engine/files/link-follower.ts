import { readlinkSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { orUndefined } from "../support/or-undefined.ts";

/** Resolves absolute paths, and notes each link on the way: to change one is to change what lies behind it. */
export class LinkFollower {
  readonly links = new Set<string>();
  readonly #real = new Map<string, string>();

  follow(path: string): string {
    const known = this.#real.get(path);
    if (known !== undefined || dirname(path) === path) return known ?? path;
    const here = join(this.follow(dirname(path)), basename(path));
    // Set first, so that a circle of links ends.
    this.#real.set(path, here);
    const target = orUndefined(() => readlinkSync(here));
    if (target === undefined) return here;
    this.links.add(here);
    const real = this.follow(resolve(dirname(here), target));
    this.#real.set(path, real);
    return real;
  }
}
