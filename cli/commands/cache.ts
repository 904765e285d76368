import { cacheStats, generateKeys, printable, pruneCache, suggest } from "../../engine/index.ts";
import { errorAbout } from "../../engine/support/diagnostic.ts";
import { counted } from "../../engine/support/text.ts";
import { type Outcome, type Run, UsageError } from "../command.ts";
import { columns } from "../terminal.ts";

const ACTIONS = new Map(Object.entries({ stats, prune, keygen }));

export const cache: Run = async ({ operands: [name = ""] }) => {
  const action = ACTIONS.get(name);
  if (!action) throw new UsageError(`Unknown action "cache ${name}"`, suggest(name, ACTIONS.keys()));
  return action();
};

async function stats(): Promise<Outcome> {
  const { problem, ...found } = await cacheStats();
  const rows = [
    ["Folder", found.dir],
    ["Size", `${sizeOf(found.bytes)} of ${sizeOf(found.maxBytes)}`],
    ["Files", `${found.files}, with snapshots of ${counted(found.snapshots, "checkout")}`],
  ];
  return {
    ok: true,
    diagnostics: [],
    notice: problem,
    json: { cache: { ...found, problem } },
    text: printable(columns(rows, "")),
  };
}

async function prune(): Promise<Outcome> {
  const { dir, removed, failed } = await pruneCache();
  const failure = errorAbout(dir, {
    code: "cache-unwritable",
    message: `${counted(failed, "file")} in the cache could not be deleted`,
    help: "Check the folder's permissions.",
  });
  return {
    ok: failed === 0,
    diagnostics: failed === 0 ? [] : [failure],
    json: { pruned: removed },
    text: printable(`Removed ${counted(removed.files, "file")} (${sizeOf(removed.bytes)}) from ${dir}.\n`),
  };
}

async function keygen(): Promise<Outcome> {
  const keys = await generateKeys();
  return {
    ok: true,
    diagnostics: [],
    json: keys,
    notice: "Give everyone the public key. Keep the signing key secret, for CI on protected branches.",
    text: `SKILLKILN_CACHE_PUBLIC_KEY=${keys.publicKey}\nSKILLKILN_CACHE_SIGNING_KEY=${keys.signingKey}\n`,
  };
}

function sizeOf(bytes: number): string {
  const power = [3, 2].find((each) => bytes >= 1024 ** each) ?? 1;
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${" KMG"[power]}iB`;
}
