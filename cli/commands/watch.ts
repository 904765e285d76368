import type { Run } from "../command.ts";
import { print, STDERR } from "../terminal.ts";
import { outcomeOf } from "./build.ts";

export const watch: Run = async (invocation) => {
  const stopped = new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, resolve);
  });
  let known = new Set<string>();
  const watcher = await invocation.team().watch(
    {
      onBuild({ result, changed, milliseconds }) {
        const outcome = outcomeOf(result, invocation);
        // Old warnings would bury what this save did.
        const lines = new Map(result.diagnostics.map((each) => [`${each.file} ${each.message}`, each]));
        const fresh = [...lines]
          .filter(([key, { severity }]) => severity === "error" || !known.has(key))
          .map(([, each]) => each);
        known = new Set(lines.keys());
        const [first] = changed;
        const cause =
          first === undefined
            ? "Watching for changes"
            : `${invocation.shown(first)}${changed.length > 1 ? ` and ${changed.length - 1} more` : ""} changed`;
        invocation.report({
          ...outcome,
          diagnostics: invocation.flags.json ? result.diagnostics : fresh,
          override: first === undefined ? outcome.override : undefined,
          text: `${outcome.text}${cause} (${Math.round(milliseconds)} ms).\n`,
          json: { ...outcome.json, changed, milliseconds },
        });
      },
      onError: (error) => print(STDERR, `skillkiln: ${String(error)}\n`),
    },
    invocation.flags,
  );
  await stopped;
  await watcher.close();
  return undefined;
};
