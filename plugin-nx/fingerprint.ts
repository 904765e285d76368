// Nx runs this in the workspace root, and hashes what it prints into a bundle's key.
import { hash, randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import type { BuildInputs, TeamOptions } from "../engine/index.ts";
import { askInputs, type InputsQuestion } from "./ask-inputs.ts";

/** What the project graph says of the teams whose sources were all at hand. */
export interface ExpectedDigests {
  /** The file that lists their options. A command line could not hold them all. */
  readonly list: string;
  /** Of their digests. */
  readonly digest: string;
}

const pool = new Map();

async function digestOfTeam(team: InputsQuestion): Promise<string> {
  const ask = async (how: TeamOptions) =>
    (await askInputs(team, process.cwd(), { ...how, pool })).bundle as BuildInputs;
  const atHand = await ask({ offline: true });
  return (atHand.state === "exact" ? atHand : await ask({ frozen: true })).digest;
}

/** Nothing while the graph's digests hold. Otherwise it stands for every team's sources as they are now. */
async function changeSince({ list, digest }: ExpectedDigests): Promise<string> {
  const digests = [];
  for (const team of JSON.parse(readFileSync(list, "utf8")) as InputsQuestion[]) digests.push(await digestOfTeam(team));
  const current = hash("sha256", digests.join());
  return current === digest ? "" : current;
}

const [question, encoded = ""] = process.argv.slice(2);
const argument = JSON.parse(Buffer.from(encoded, "base64url").toString());
// Where nothing is known, no stored result may match.
process.stdout.write(await (question === "team" ? digestOfTeam : changeSince)(argument).catch(() => randomUUID()));
