import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { RECORD } from "../files/ids.ts";
import type { Stamps } from "../files/stamps.ts";
import type { Id } from "../support/ids.ts";
import { orUndefined } from "../support/or-undefined.ts";
import { childOf } from "../support/paths.ts";

const EXTENSIONS = ["ts", "mts", "js", "mjs", "cjs"];
const STRING_OR_COMMENT = /("(?:\\.|[^"\n])*"|'(?:\\.|[^'\n])*'|`(?:\\.|[^`])*`)|\/\/.*|\/\*[\s\S]*?\*\//g;

/**
 * A folder that may hold a web app. A build runs nobody's code, so the app's settings are read as text. Each file that
 * is looked for gets a stamp, so that the next build notices a change to it.
 */
export class AppFolder {
  readonly #root: string;
  readonly #folder: string;
  readonly #stamps: Stamps;
  readonly #stampIds: Set<Id>;
  /** The packages that it depends on. Undefined if it has no package.json. */
  readonly packages: ReadonlySet<string> | undefined;

  /** `folder` is relative to `root`, the root config's folder. The stamps' ids are added to `stampIds`. */
  constructor(root: string, folder: string, stamps: Stamps, stampIds: Set<Id>) {
    this.#root = root;
    this.#folder = folder;
    this.#stamps = stamps;
    this.#stampIds = stampIds;
    const manifest = this.#read("package.json");
    this.packages = manifest === undefined ? undefined : packagesIn(manifest);
  }

  /** The code of a tool's config, such as vite.config.ts for `vite`, without comments. Empty if there is none. */
  configOf(tool: string): string {
    for (const extension of EXTENSIONS) {
      const code = this.#read(`${tool}.config.${extension}`);
      if (code !== undefined) return code.replace(STRING_OR_COMMENT, "$1");
    }
    return "";
  }

  #read(name: string): string | undefined {
    const path = childOf(this.#folder, name);
    this.#stampIds.add(RECORD.of(path));
    if (!this.#stamps.take(RECORD.of(path))?.isFile()) return undefined;
    return orUndefined(() => new TextDecoder().decode(readFileSync(resolve(this.#root, path))));
  }
}

/** The strings that some code gives a key, as in `outDir: "build"`. */
export function stringsOf(key: string, code: string): string[] {
  const setting = new RegExp(`\\b${key}["']?\\s*:\\s*(["'\`])([^"'\`$]+)\\1`, "g");
  return Array.from(code.matchAll(setting), ([, , value = ""]) => value);
}

/** None if the manifest is broken, which the package manager reports. */
function packagesIn(manifest: string): Set<string> {
  const { dependencies, devDependencies } = orUndefined(() => JSON.parse(manifest)) ?? {};
  return new Set(Object.keys({ ...dependencies, ...devDependencies }));
}
