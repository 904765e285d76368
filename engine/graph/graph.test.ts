import { expect, test } from "vitest";
import { Graph } from "./graph.ts";
import { Pack } from "./pack.ts";
import { lazy, untilReady } from "./suspend.ts";

/** `shout` picks a cell by the one named "switch", and notes long words. */
function spreadsheet(cells) {
  const graph = new Graph();
  const probed = [];
  const cell = graph.input("cell", (name) => {
    probed.push(name);
    return cells[name] ?? null;
  });
  const trimmed = graph.rule("trimmed", (name) => cell(name).trim());
  const shout = graph.rule("shout", () => {
    const word = trimmed(cell("switch"));
    if (word.length > 3) graph.note(`${word} is long`);
    return word.toUpperCase();
  });
  const run = (changes = {}) => {
    Object.assign(cells, changes);
    for (const name of Object.keys(changes)) graph.invalidate(`cell ${name}`);
    probed.length = 0;
    graph.startPass();
    return { value: shout(), computed: [...graph.computed], notes: graph.notes(), probed: [...probed] };
  };
  return { graph, run };
}

const CELLS = { switch: "a", a: "apple", b: "fig" };

test("nothing runs or is probed again until an input is invalidated, and notes are kept", () => {
  const { run } = spreadsheet({ ...CELLS });
  expect(run().computed).toEqual(["trimmed a", "shout "]);
  expect(run()).toEqual({ value: "APPLE", computed: [], notes: ['["apple is long"]'], probed: [] });
});

test("a node that yields its old value stops the change", () => {
  const { run } = spreadsheet({ ...CELLS });
  run();
  expect(run({ a: " apple " }).computed).toEqual(["trimmed a"]);
});

test("a dependency that is no longer read is not checked, and is collected", () => {
  const { graph, run } = spreadsheet({ ...CELLS });
  run();
  expect(run({ switch: "b", a: undefined })).toMatchObject({ value: "FIG", notes: [], probed: ["switch", "b"] });
  graph.collect();
  expect([graph.has("trimmed a"), graph.has("trimmed b")]).toEqual([false, true]);
});

test("a restored graph probes only the inputs that are in doubt, and names the cause", () => {
  const first = spreadsheet({ ...CELLS });
  first.run();
  const second = spreadsheet({ ...CELLS, a: "pear" });
  second.graph.restore(new Pack(first.graph.pack()), undefined, (id) => id !== "cell a");
  expect(second.run()).toMatchObject({ value: "PEAR", probed: ["a"] });
  expect(second.graph.explain("shout ")).toEqual({ inputs: ["cell switch", "cell a"], cause: "cell a" });
});

test("an offered result is taken only where all that it read is the same", () => {
  const first = spreadsheet({ ...CELLS });
  first.run();
  const second = spreadsheet({ ...CELLS, a: "apple  " });
  second.graph.offer(new Pack(first.graph.pack()), "remote");
  expect(second.run()).toMatchObject({ value: "APPLE", computed: ["trimmed a"], notes: ['["apple is long"]'] });
  expect(second.graph.counts).toEqual({ computed: 1, local: 0, remote: 1 });
});

test("a suspended node runs again, and leaves no trace of its first try", async () => {
  const graph = new Graph();
  const library = lazy(async () => ({ double: (n) => 2 * n }));
  const doubled = graph.rule("doubled", (n) => {
    graph.note("ran");
    return library().double(Number(n));
  });
  graph.startPass();
  expect(await untilReady(() => doubled("21"))).toBe(42);
  expect(graph.notes()).toEqual(['["ran"]']);
});

test("a patch and the pack before it restore the latest graph, however many saves lie between", () => {
  const cells = Object.fromEntries(Array.from({ length: 60 }, (_, index) => [`c${index}`, index]));
  const open = (pack, patch) => {
    const graph = new Graph();
    const cell = graph.input("cell", (name) => cells[name]);
    const doubled = graph.rule(
      "doubled",
      (name) => (cell(name) < 0 && graph.note(`${name} is negative`), 2 * cell(name)),
    );
    const sum = graph.rule("sum", () => Object.keys(cells).reduce((total, name) => total + doubled(name), 0));
    const packFrom = (pieces) => pieces && new Pack(pieces);
    if (pack) graph.restore(packFrom(pack), packFrom(patch), () => true);
    const run = (changes = {}) => {
      Object.assign(cells, changes);
      for (const name of Object.keys(changes)) graph.invalidate(`cell ${name}`);
      graph.startPass();
      return { sum: sum(), computed: graph.computed, notes: graph.notes() };
    };
    return { graph, run };
  };
  const first = open();
  first.run();
  expect(first.graph.patch()).toBeUndefined();
  const pack = first.graph.pack();
  const second = open(pack);
  second.run({ c1: -1 });
  const third = open(pack, second.graph.patch());
  expect(third.run({ c2: 0 })).toEqual({ sum: 3532, computed: ["doubled c2", "sum "], notes: ['["c1 is negative"]'] });
  const fourth = open(pack, third.graph.patch());
  expect(fourth.run()).toEqual({ sum: 3532, computed: [], notes: ['["c1 is negative"]'] });
  expect(fourth.graph.explain("sum ").cause).toBe("cell c2");

  // A patch cannot say that a node has gone, and a large one spares nothing.
  delete cells.c59;
  fourth.run({ c0: 1 });
  fourth.graph.collect();
  expect(fourth.graph.patch()).toBeUndefined();
  fourth.graph.markSaved();
  expect(fourth.graph.patch()).toBeDefined();
  fourth.run(Object.fromEntries(Object.keys(cells).map((name) => [name, 100])));
  expect(fourth.graph.patch()).toBeUndefined();
});
