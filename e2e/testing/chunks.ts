/** On Node 20 the CLI reads its chunks itself, so `require.cache` alone would show none. */
const LISTER = `const fs = require("node:fs");
const read = fs.readFileSync;
const files = [];
fs.readFileSync = (file, ...rest) => (files.push(String(file)), read(file, ...rest));
process.on("exit", () => fs.writeFileSync(__dirname + "/loaded.json", JSON.stringify([...files, ...Object.keys(require.cache)])));
`;

/** Builds, and gives the names of the bundle's files that the CLI loaded besides its entry and the bundler's helpers. */
export function chunksLoadedBy(rig) {
  rig.write({ "../lister.cjs": LISTER });
  rig.run([], { env: { NODE_OPTIONS: "--require ../lister.cjs" } });
  const names = JSON.parse(rig.read("../loaded.json")).flatMap((file) => /dist\/cli\/(.*\.cjs)$/.exec(file)?.[1] ?? []);
  // A library has a chunk of the same name, but the CLI's own is loaded first.
  const entry = ["skillkiln.cjs", names.find((name) => name.startsWith("main-"))];
  return [...new Set(names)].filter((name) => !entry.includes(name) && !name.startsWith("rolldown-runtime-"));
}
