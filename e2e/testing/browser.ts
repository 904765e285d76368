import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished, test } from "vitest";

const executablePath =
  process.env.CHROMIUM ||
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)))
    .find((path) => existsSync(path));

/** Skips on a machine without Chromium, but never in CI. */
export const browserTest = test.skipIf(!executablePath && !process.env.CI);

let launched;
afterAll(async () => (await launched)?.close());

/** A page that fails the test if its scripts throw. `loads` counts its loads, and `requests` has their URLs. */
export async function openPage(url, options = {}) {
  if (!executablePath) throw new Error("CI needs Chromium: put `chromium` on PATH, or set CHROMIUM");
  launched ??= chromium.launch({ executablePath });
  const context = await (await launched).newContext({ viewport: { width: 1400, height: 900 }, ...options });
  const page = Object.assign(await context.newPage(), { loads: 0, requests: [] });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("load", () => page.loads++);
  page.on("request", (request) => page.requests.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(errors).toEqual([]);
  });
  await page.goto(url);
  return page;
}
