// Nx runs this in the workspace root, and hashes what it prints into a bundle's key.
import { teamInputs } from "../engine/index.ts";
import { teamOptionsOf } from "./options.ts";

const task = JSON.parse(Buffer.from(process.argv[2] as string, "base64url").toString());
const options = teamOptionsOf(task, process.cwd());
const atHand = await teamInputs({ ...options, offline: true });
const { digest } = atHand.state === "exact" ? atHand : await teamInputs({ ...options, frozen: true });
process.stdout.write(digest);
