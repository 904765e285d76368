import { readFileSync } from "node:fs";
import { build, type Plugin } from "rolldown";
import { importQuery, textModule } from "./import-query.ts";

/**
 * `import text from "./x?embedded"` gives a style sheet as it is, or a script bundled for the browser.
 * The outer bundle sees only a string, so `licenses` must hear of the script's libraries here.
 */
export function embedded(licenses: Plugin): Plugin {
  return importQuery("embedded", async (file) =>
    textModule(file.endsWith(".css") ? readFileSync(file, "utf8") : await scriptOf(file, licenses)),
  );
}

async function scriptOf(input: string, licenses: Plugin): Promise<string> {
  const { output } = await build({
    input,
    platform: "browser",
    plugins: [licenses],
    write: false,
    output: { format: "iife", minify: true },
  });
  return output[0].code;
}
