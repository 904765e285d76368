// Build-time modules, shared by the bundler and the test runner.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { Ajv } from "ajv";
import standalone from "ajv/dist/standalone/index.js";
import { build, type Plugin } from "rolldown";
import { importQuery, textModule } from "./import-query.ts";

const root = process.cwd();

/** `import validate from "./x.json?validator"` gives ajv's compiled code, so no user waits for ajv to load. */
export function precompiledValidators(): Plugin {
  return importQuery("validator", (file) => {
    const ajv = new Ajv({
      allErrors: true,
      verbose: true,
      messages: false,
      strictTypes: false,
      code: { source: true, esm: true },
    });
    const text = readFileSync(file, "utf8");
    // A schema may refer to one beside it, by its file's name.
    for (const other of new Set(text.match(/(?<="\$ref": ")[\w-]+\.json/g)))
      ajv.addSchema(JSON.parse(readFileSync(resolve(dirname(file), other), "utf8")), other);
    const code = standalone.default(ajv, ajv.compile(JSON.parse(text)));
    const helpers = new Set<string>();
    const body = code.replace(/require\("ajv\/dist\/runtime\/(\w+)"\)\.default/g, (_, name: string) => {
      helpers.add(`import ${name}Module from "ajv/dist/runtime/${name}.js";`);
      return `(${name}Module.default ?? ${name}Module)`;
    });
    return [...helpers, body].join("\n");
  });
}

/** `import text from "./x.mjs?raw"` gives a script that we emit, as it is written. The test runner has this built in. */
export function rawText(): Plugin {
  return importQuery("raw", (file) => textModule(readFileSync(file, "utf8")));
}

/** `import text from "./x.ts?script"` gives a module and all that it imports as one readable script, which we emit. */
export function emittedScripts(): Plugin {
  return importQuery("script", async (input) => {
    const { output } = await build({ input, platform: "neutral", write: false });
    return textModule(output[0].code);
  });
}

/**
 * satteri's forty modules take 25 ms to load, so the few that we use are bundled. Its loader must still look for the
 * native part from the installed package, whose version is pinned to match.
 */
export function bundledSatteri(): Plugin {
  const ownRequire = "createRequire(import.meta.url)";
  return {
    name: "bundled-satteri",
    transform: {
      filter: { id: /node_modules[\\/]satteri[\\/]index\.js$/ },
      handler(code) {
        if (!code.includes(ownRequire)) throw new Error("satteri's loader has changed");
        return code.replace(ownRequire, `createRequire(${ownRequire}.resolve("satteri"))`);
      },
    },
  };
}

/** cacache takes one function from @npmcli/fs, whose index would bring in all of semver. */
export function slimCacache(): Plugin {
  const id = "\0npmcli-move-file.cjs";
  return {
    name: "slim-cacache",
    resolveId: {
      filter: { id: /^@npmcli\/fs$/ },
      handler: () => id,
    },
    load: (loaded) => (loaded === id ? 'exports.moveFile = require("@npmcli/fs/lib/move-file.js");' : null),
  };
}

/** Constants of engine/support/build-info.ts. The build digest covers everything that can change an output. */
export function buildInfo(): Record<string, string> {
  const hash = createHash("sha256");
  const sources = ["cache", "engine"].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
      .map((path) => `${folder}/${path.replaceAll("\\", "/")}`)
      .filter((path) => /\.(ts|mjs|json)$/.test(path) && !/\.test\.ts$|\/testing\//.test(path)),
  );
  for (const path of [...sources.sort(), "package.json", "package-lock.json"]) {
    if (existsSync(join(root, path))) hash.update(`${path}\0`).update(readFileSync(join(root, path)));
  }
  return {
    SKILLKILN_BUILD: JSON.stringify(hash.digest("hex")),
    SKILLKILN_VERSION: JSON.stringify(JSON.parse(readFileSync(join(root, "package.json"), "utf8")).version),
  };
}
