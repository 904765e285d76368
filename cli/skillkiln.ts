#!/usr/bin/env node
import { useCodeCache } from "./code-cache.ts";
import { main } from "./main.ts";
import { isFlushed } from "./terminal.ts";

const args = process.argv.slice(2);
if (!args.includes("--no-cache") && !process.env.NODE_DISABLE_COMPILE_CACHE) useCodeCache(require, __dirname);

void main(args).then((status) => {
  process.exitCode = status;
  // Freeing the heap on the way out would take up to a thirtieth of a build.
  if (isFlushed()) process.exit();
});
