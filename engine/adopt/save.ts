// Writes a proposal.
import { join, posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Addition, ignoreOutputs, unignore } from "../init/ignore-files.ts";
import { type NewFile, writeAllOrNone } from "../init/new-files.ts";
import { OutputRoot } from "../output/output-root.ts";
import { claimFiles } from "../output/records/adoption-claims.ts";
import { replaceFile } from "../output/write/replace-file.ts";
import { error, startOf } from "../support/diagnostic.ts";
import { isWithin, relativeTo } from "../support/paths.ts";
import { reasonOf } from "../support/system-error.ts";
import { COPIES, digestOfOriginal } from "./copies.ts";
import { type Ledger, ledgerFile } from "./ledger.ts";
import { keeping, type Originals } from "./originals.ts";
import { AGAIN, isRefusal, type Project } from "./project.ts";
import type { Proposal, Situation } from "./proposal.ts";

/** What earlier runs have noted. */
interface Memory {
  readonly ledger: Ledger;
  readonly originals: Originals;
}

/** Gives the files that are, or would be, new or changed. Undefined, and reported, if one cannot be written. */
export function save(
  { project, config }: Situation,
  proposal: Proposal,
  { ledger, originals }: Memory,
  isDry: boolean,
): string[] | undefined {
  for (const [found, copy] of proposal.succeeded)
    ledger.set(found.path, { copy, digest: digestOfOriginal(project, found) });
  const wanted: NewFile[] = [
    ...(proposal.succeeded.size > 0 ? [ledgerFile(ledger)] : []),
    ...keeping(project, { ...originals, config: config.file }, proposal.claims),
    ...claimFiles(new OutputRoot(join(project.root, config.file), project.root), proposal.claims),
    [config.file, proposal.config],
  ];
  const own = wanted.filter(
    ([path, text]) => !project.has(path) || !isDeepStrictEqual(Buffer.from(text), project.bytes(path)),
  );
  const [created, changed] = [own.filter(([path]) => !project.has(path)), own.filter(([path]) => project.has(path))];
  // A copy may become the only one there is, so other clones must get it.
  const kept = [...proposal.copies, ...created].flatMap(([path]) => (isWithin(path, COPIES) ? path : []));
  const additions = [
    ...unignore(project.root, kept),
    ...(config.text === undefined ? formatterLines(project, proposal.targets) : []),
  ];
  try {
    if (!isDry)
      writeAllOrNone(project.root, [...proposal.copies, ...created], additions, () => {
        for (const [path, content] of changed) replaceFile(join(project.root, path), content);
      });
    return [...proposal.copies, ...own, ...additions].map(([path]) => path).sort();
  } catch (thrown) {
    const file = relativeTo(project.root, (thrown as NodeJS.ErrnoException).path ?? project.root);
    const message = `Cannot write ${file}: ${reasonOf(thrown)}`;
    const help = `Make room for it, ${AGAIN}`;
    return void project.report(error(startOf("."), { code: "write-failed", message, help }));
  }
}

/** Only where Prettier is in use, so that most projects get nothing but the config. */
function formatterLines(project: Project, targets: readonly string[]): Addition[] {
  return ignoreOutputs(project.root, targets).filter(([path]) => {
    const folder = posix.dirname(path);
    const manifest = project.read(`${folder}/package.json`);
    const isNamed = !isRefusal(manifest) && manifest.includes("prettier");
    return isNamed || project.list(folder).some(({ name }) => /^\.?prettier/.test(name));
  });
}
