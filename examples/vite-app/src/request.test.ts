import { expect, test } from "vitest";
import { reviewRequest } from "./request.ts";

test("the reviewer follows the house rules, and cannot edit", () => {
  const request = reviewRequest({ plan: "Add a flag.", change: "+ --quiet" });
  expect(request.system).toContain("Report only results that you saw.");
  expect(request.mayEditFiles).toBe(false);
});
