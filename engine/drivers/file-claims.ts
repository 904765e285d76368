// What all the runs of a project know of a `file` location: whose value it has now.
import { Refusal } from "../run/run.ts";
import { fs, path, readIfThere, writeWhole } from "./node.ts";
import { RUNS_FOLDER, RunFolder } from "./run-folder.ts";

/** A change to the file is an edit of this run's field, and of no other. */
interface Claim {
  readonly run: string;
  readonly field: string;
  /** Otherwise the run has only taken an input from the file, and keeps no other run waiting. */
  readonly hasSaved: boolean;
}

export function recordOf(root: string, key: string): string {
  const hash = process.getBuiltinModule("node:crypto").createHash("sha256");
  return path.join(root, RUNS_FOLDER, ".written", hash.update(key).digest("hex"));
}

export function writeRecord(record: string, text: string): void {
  fs.mkdirSync(path.dirname(record), { recursive: true });
  writeWhole(record, text);
}

/** Two flows may spell one path differently. */
const claimFileOf = (root: string, file: string) =>
  recordOf(root, path.posix.normalize(file).normalize().toLowerCase());

export const claimOn = (root: string, file: string): Claim | undefined =>
  JSON.parse(readIfThere(claimFileOf(root, file)) ?? "null") ?? undefined;

export const setClaim = (root: string, file: string, claim: Claim): void =>
  writeRecord(claimFileOf(root, file), JSON.stringify(claim));

/** Another run that has saved a value in the file, and is not over. */
export function otherHolderOf({ root, id }: RunFolder, file: string): string | undefined {
  const claim = claimOn(root, file);
  if (!claim?.hasSaved || claim.run === id) return undefined;
  try {
    return new RunFolder(root, claim.run, { fromCheckpoint: true }).run.status === "running" ? claim.run : undefined;
  } catch (thrown) {
    // A run that is deleted or damaged will never go on.
    if (thrown instanceof Refusal) return undefined;
    throw thrown;
  }
}
