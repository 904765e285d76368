import { dirname, resolve } from "node:path";
import type { Plugin } from "rolldown";

/** Answers each import that ends in `?<query>` with the code that `codeOf` makes of that file. */
export function importQuery(query: string, codeOf: (file: string) => string | Promise<string>): Plugin {
  const [suffix, extension] = [`?${query}`, `.${query}.js`];
  return {
    name: `${query}-imports`,
    resolveId: {
      order: "pre",
      handler: (id, importer) =>
        id.endsWith(suffix) && importer ? resolve(dirname(importer), id.slice(0, -suffix.length) + extension) : null,
    },
    load: (id) => (id.endsWith(extension) ? codeOf(id.slice(0, -extension.length)) : null),
  };
}

/** A module whose default export is a text, with the same line endings in every checkout. */
export function textModule(text: string): string {
  return `export default ${JSON.stringify(text.replaceAll("\r\n", "\n"))};`;
}
