#!/usr/bin/env node
// This file is parsed on every run, so all else is in chunks whose bytecode is kept.
import { withCodeCache } from "./code-cache.ts";

// A rename over a file waits for the disk, so a build that replaces thousands gains from more than Node's four threads.
process.env.UV_THREADPOOL_SIZE ??= "16";

const args = process.argv.slice(2);
// The bundler turns each `import()` of the entry into a call of this variable, which is local to the file.
if (!args.includes("--no-cache") && !process.env.NODE_DISABLE_COMPILE_CACHE)
  require = withCodeCache(require, __dirname) as NodeJS.Require;

void import("./main.ts").then(({ runAndExit }) => runAndExit(args));
