// Nx runs this in the workspace root, and hashes what it prints into a bundle's key.
import { hash, randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { teamInputs } from "../engine/index.ts";
import { type TaskOptions, teamOptionsOf } from "./options.ts";

/** What the project graph says of the teams whose sources were all at hand. */
export interface ExpectedDigests {
  /** The file that lists their options. A command line could not hold them all. */
  readonly list: string;
  /** Of their digests. */
  readonly digest: string;
}

const pool = new Map();

async function digestOfTeam(task: TaskOptions): Promise<string> {
  const options = { ...teamOptionsOf(task, process.cwd()), pool };
  const atHand = await teamInputs({ ...options, offline: true });
  return (atHand.state === "exact" ? atHand : await teamInputs({ ...options, frozen: true })).digest;
}

/** Nothing while the graph's digests hold. Otherwise it stands for every team's sources as they are now. */
async function changeSince({ list, digest }: ExpectedDigests): Promise<string> {
  const digests = [];
  for (const task of JSON.parse(readFileSync(list, "utf8")) as TaskOptions[]) digests.push(await digestOfTeam(task));
  const current = hash("sha256", digests.join());
  return current === digest ? "" : current;
}

const [question, encoded = ""] = process.argv.slice(2);
const argument = JSON.parse(Buffer.from(encoded, "base64url").toString());
// Where nothing is known, no stored result may match.
process.stdout.write(await (question === "team" ? digestOfTeam : changeSince)(argument).catch(() => randomUUID()));
