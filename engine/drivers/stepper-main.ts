import { fs, path } from "./node.ts";
import { step } from "./stepper.ts";

const [, script, ...args] = process.argv;
const reply = step({ folder: path.dirname(script!), cwd: process.cwd(), args, stdin: () => fs.readFileSync(0) });
// Setting up `process.stdout` takes several milliseconds.
fs.writeFileSync(1, `${JSON.stringify(reply)}\n`);
// Nothing is pending, and this spares Node from taking its heap apart.
process.exit(reply.ok ? 0 : 1);
