import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Result } from "../compile/results.ts";
import schema from "../config/schema.json" with { type: "json" };
import { type Diagnostic, errorAbout } from "../support/diagnostic.ts";
import { relativeTo } from "../support/paths.ts";
import { suggest } from "../support/spelling.ts";
import { reasonOf } from "../support/system-error.ts";
import { ignoreOutputs, ignoreOverrides } from "./ignore-files.ts";
import { jsonFile, type NewFile, writeAllOrNone } from "./new-files.ts";
import { obstaclesIn } from "./obstacles.ts";

declare const SKILLKILN_TEMPLATES: readonly (readonly [name: string, files: readonly NewFile[]])[];

export interface InitOptions {
  /** It is made if need be. The default is the working directory. */
  readonly folder?: string;
  /** The default is `dev-team`. */
  readonly template?: string;
}

/** Paths are relative to the folder. */
export interface InitResult extends Result {
  readonly template: string;
  readonly written: readonly string[];
}

const INSTALLED_SCHEMA = "node_modules/skillkiln/dist/schema.json";
const SCHEMA_COPY = "skillkiln.schema.json";

export function init({ folder = ".", template = "dev-team" }: InitOptions): InitResult {
  const failed = (diagnostics: readonly Diagnostic[]) => ({ ok: false, diagnostics, template, written: [] });
  const templates = new Map(SKILLKILN_TEMPLATES);
  const sources = templates.get(template);
  if (!sources) {
    const help = suggest(template, templates.keys());
    return failed([errorAbout("", { code: "unknown-template", message: `Unknown template "${template}"`, help })]);
  }

  const root = resolve(folder);
  const files = withSchema(sources, root);
  const paths = files.map(([path]) => path);
  try {
    const help = "Nothing was written. Move it, or name a new folder: skillkiln init my-team";
    const obstacles = obstaclesIn(root, paths).map(({ path, message }) =>
      errorAbout(path, { code: "in-the-way", message, help }),
    );
    if (obstacles.length > 0) return failed(obstacles);
    const additions = [...ignoreOverrides(root), ...ignoreOutputs(root, [])];
    writeAllOrNone(root, files, additions);
    return { ok: true, diagnostics: [], template, written: [...paths, ...additions.map(([path]) => path)].sort() };
  } catch (thrown) {
    const message = `The team cannot be written: ${reasonOf(thrown)}`;
    return failed([
      errorAbout("", { code: "write-failed", message, help: "Check the folder's path and permissions." }),
    ]);
  }
}

/** Points editors at the installed schema, which follows upgrades. Without one, the team gets a copy. */
function withSchema(sources: readonly NewFile[], root: string): NewFile[] {
  const installed = installedSchemaAbove(root);
  const pointer = installed ? relativeTo(root, installed) : SCHEMA_COPY;
  const files = sources.map(
    ([path, text]): NewFile => [path, text.replace(/(?<=^# yaml-language-server: \$schema=).*/, pointer)],
  );
  return installed ? files : [...files, jsonFile(SCHEMA_COPY, schema)];
}

function installedSchemaAbove(folder: string): string | undefined {
  const path = join(folder, INSTALLED_SCHEMA);
  if (existsSync(path)) return path;
  return dirname(folder) === folder ? undefined : installedSchemaAbove(dirname(folder));
}
