import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createLogger, createServer } from "vite";
import { expect, onTestFinished } from "vitest";
import { REPOSITORY } from "./rig.ts";

export const PLUGIN = pathToFileURL(join(REPOSITORY, "dist/vite.js")).href;

export const eventually = (read) => expect.poll(read, { timeout: 20_000, interval: 10 });

/** Vite's settings for a rig's project, with the built plugin. `log` collects what Vite would print. */
export async function viteConfig(rig, options = {}, config = {}) {
  const { default: skillkiln } = await import(PLUGIN);
  const log = [];
  const record = (message) => void log.push(message);
  const customLogger = { ...createLogger("silent"), info: record, warn: record, error: record };
  const plugins = [skillkiln({ cache: { dir: rig.cacheDir, remote: false }, ...options }), ...(config.plugins ?? [])];
  return { log, inline: { root: rig.root, configFile: false, logLevel: "silent", customLogger, ...config, plugins } };
}

/** A dev server on loopback, which is closed when the test ends. */
export async function startVite(rig, options = {}, config = {}) {
  const { log, inline } = await viteConfig(rig, options, { server: { host: "127.0.0.1", port: 0 }, ...config });
  const server = await createServer(inline);
  onTestFinished(() => server.close());
  await server.listen();
  const [url] = server.resolvedUrls.local;
  return { server, log, url, dashboard: new URL("/__skillkiln/", url).href };
}
