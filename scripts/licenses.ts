import { appendFileSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "rolldown";

const credited = new Set<string>();

/** Bundled libraries keep their licences, in one file beside the bundles. */
export function licenses(): Plugin {
  return {
    name: "licenses",
    generateBundle(_, bundle) {
      const modules = Object.values(bundle).flatMap((output) => (output.type === "chunk" ? output.moduleIds : []));
      const folders = modules.flatMap((id) => /^[^\0]*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0] ?? []);
      mkdirSync("dist", { recursive: true });
      for (const folder of folders.sort()) {
        if (credited.has(folder)) continue;
        credited.add(folder);
        const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
        const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
        const text = file ? readFileSync(join(folder, file), "utf8").trim() : "";
        appendFileSync("dist/THIRD-PARTY-LICENSES.txt", `== ${name} ${version} (${license})\n\n${text}\n\n`);
      }
    },
  };
}
