// A script that runs in node_modules changes with `npm update`, before any build can ask for trust. So its command
// first checks it against what was granted.
import { posix } from "node:path";
import { digestOf } from "../../../cache/digest.ts";
import type { ScriptHome } from "../../artifacts/scripts.ts";
import type { FileOutput } from "../../output/outputs.ts";
import unchanged from "../guard/unchanged.mjs?raw";

/** The script that checks one installed folder, and exits with `refusal` if that has changed. It goes into `scripts`. */
export function packageCheck(home: ScriptHome, folder: string, scripts: string, refusal: number): FileOutput {
  const digests = Object.fromEntries(home.files().map(([path, { digest, lfDigest }]) => [path, lfDigest ?? digest]));
  // Two commands may run different files of one package.
  const path = posix.join(scripts, `${home.name}-${digestOf(JSON.stringify([digests, refusal])).slice(0, 8)}.mjs`);
  const granted = JSON.stringify({ script: path, folder, refusal, digests }, undefined, 2);
  return { type: "file", path, content: `${unchanged}\nrunIfUnchanged(${granted});\n` };
}
