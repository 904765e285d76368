import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { expect, test } from "vitest";
import { snapshotPath } from "../../cache/layout.ts";
import { temporaryFolder } from "../../e2e/testing/rig.ts";
import { Snapshot } from "./snapshot.ts";

const PREAMBLE_BYTES = 24;

/** Each part of the head says which one it is. */
const headOf = (text) => ({
  ids: [`file ${text}`],
  stamps: new Float64Array([text.length, 1, 2, 3]),
  patch: Buffer.from(text),
  sharing: { unshared: text.length },
});

/** A checkout whose snapshot has the graph "graph" and the head "first". `open` stands for a new process. */
function checkout() {
  const cacheDir = temporaryFolder();
  const open = () => {
    const snapshot = new Snapshot(cacheDir, { root: "/project", configName: "skillkiln.yaml" });
    return { snapshot, head: snapshot.readHead(), graph: snapshot.readGraph()?.toString() };
  };
  open().snapshot.write(headOf("first"), Buffer.from("graph"));
  const file = snapshotPath(cacheDir, crc32("/project\nskillkiln.yaml\n"));
  const bytesWith = (head) => {
    expect(open().snapshot.writeHead(head)).toBe(true);
    return readFileSync(file);
  };
  return { open, file, bytesWith };
}

test("a new head keeps the graph, be it longer or shorter than the last", () => {
  const { open, bytesWith } = checkout();
  for (const head of [headOf("a much longer one"), headOf("a")]) {
    bytesWith(head);
    expect(open()).toMatchObject({ head, graph: "graph" });
  }
});

test.each([
  ["one of the same length", Buffer.from("other"), "other"],
  ["none, as for a config with secrets", Buffer.alloc(0), undefined],
])("no head is written once another process has replaced the graph with %s", (_, bytes, graph) => {
  const { open } = checkout();
  const { snapshot } = open();
  open().snapshot.write(headOf("theirs"), bytes);
  expect(snapshot.writeHead(headOf("ours"))).toBe(false);
  expect(snapshot.readGraph()).toBeUndefined();
  expect(open()).toMatchObject({ head: headOf("theirs"), graph });
});

test("no head is written without a graph, or to a snapshot that is gone", () => {
  const { open, file } = checkout();
  const { snapshot } = open();
  rmSync(file);
  expect(snapshot.writeHead(headOf("ours"))).toBe(false);
  snapshot.write(headOf("ours"), Buffer.alloc(0));
  expect(snapshot.writeHead(headOf("ours"))).toBe(false);
});

test("a write that is cut short at any byte leaves the old head, the new one or none", () => {
  const { open, file, bytesWith } = checkout();
  const heads = [headOf("first"), headOf("the second")];
  const [before, after] = heads.map(bytesWith);
  const upTo = (end, from, rest) => Buffer.concat([from.subarray(0, end), rest.subarray(end)]);
  // The head is written before the preamble.
  const withOldPreamble = upTo(PREAMBLE_BYTES, before, after);
  const torn = [
    ...Array.from(after.keys(), (end) => upTo(end, withOldPreamble, before)),
    ...Array.from({ length: PREAMBLE_BYTES + 1 }, (_, end) => upTo(end, after, withOldPreamble)),
  ];
  const found = torn.map((bytes) => {
    writeFileSync(file, bytes);
    const { head, graph } = open();
    expect(graph).toBe(head && "graph");
    return head;
  });
  expect(found).toEqual(torn.map((bytes) => heads[[before, after].findIndex((whole) => whole.equals(bytes))]));
  expect(found).toContain(undefined);
});

test("two writes that cross leave no head", () => {
  const { open, file, bytesWith } = checkout();
  const [one, other] = [headOf("one"), headOf("two")].map(bytesWith);
  writeFileSync(file, Buffer.concat([one.subarray(0, PREAMBLE_BYTES), other.subarray(PREAMBLE_BYTES)]));
  expect(open()).toMatchObject({ head: undefined, graph: undefined });
});
