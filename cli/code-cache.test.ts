import { expect, test } from "vitest";
import { Rig } from "../e2e/testing/rig.ts";
import { withCodeCache } from "./code-cache.ts";

test("a chunk that throws as it loads does so each time it is asked for", () => {
  const { root } = new Rig({ "native-12345678.cjs": 'throw new Error("No binary");' });
  const load = withCodeCache(() => undefined, root);
  expect(() => load("./native-12345678.cjs")).toThrow("No binary");
  expect(() => load("./native-12345678.cjs")).toThrow("No binary");
});
