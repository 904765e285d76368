import { expect, test } from "vitest";
import { randomFrom } from "../support/testing/random.ts";
import { Graph } from "./graph.ts";
import { Pack } from "./pack.ts";

const CELLS = 80;

/** Each sum reads its own cell, which chooses the later sum that it reads too. */
function open(cells) {
  const graph = new Graph();
  const cell = graph.input("cell", (index) => cells[index]);
  const isOdd = graph.view("odd", (index) => cell(index) % 2 === 1);
  const sum = graph.rule("sum", (index) => {
    const next = Number(index) + (isOdd(index) ? 20 : 31);
    if (cell(index) > 6) graph.note(`${index} is large`);
    return (cell(index) % 4) + (next < CELLS ? sum(String(next)) : 0);
  });
  return {
    graph,
    run() {
      graph.startPass();
      const values = Array.from({ length: 20 }, (_, index) => sum(String(index)));
      const needed = cells.map((_, index) => graph.isNeeded(`sum ${index}`));
      graph.collect();
      const { computed, local } = graph.counts;
      const kept = cells.map((_, index) => graph.has(`sum ${index}`));
      return { values, notes: graph.notes().sort(), rules: computed + local, needed, kept };
    },
  };
}

test.each([1, 2, 3])(
  "a graph that is settled, and goes through packs and patches, answers as a new one does (seed %i)",
  (seed) => {
    const random = randomFrom(seed);

    const cells = Array.from({ length: CELLS }, () => random.below(10));
    let current = open(cells);
    let [pack, patch, patches] = [undefined, undefined, 0];
    for (let step = 0; step < 200; step++) {
      const edited = Array.from({ length: random.below(3) }, () => random.below(CELLS));
      for (const index of edited) cells[index] = random.below(10);
      const ids = edited.map((index) => `cell ${index}`);
      if (pack && random.below(3) > 0) {
        current = open(cells);
        current.graph.restore(new Pack(pack), patch && new Pack(patch), (id) => !ids.includes(id));
      } else for (const id of ids) current.graph.invalidate(id);
      expect(current.run()).toEqual(open(cells).run());
      if (random.below(4) === 0) current.graph.settle();
      if (pack && edited.length === 0) expect(current.graph.computed).toEqual([]);

      patch = current.graph.patch();
      if (patch) patches++;
      else {
        pack = current.graph.pack();
        current.graph.markSaved();
      }
    }
    expect(patches).toBeGreaterThan(40);
  },
);

test("a settled graph keeps its values, and still names the cause of a change", () => {
  const graph = new Graph();
  const texts = { a: "one", b: "two" };
  const text = graph.input("text", (name) => texts[name]);
  const words = graph.rule("words", (name) => text(name).split(" "));
  const run = () => (graph.startPass(), [words("a"), words("b")]);
  const [before] = run();
  graph.settle();
  texts.b = "two more";
  graph.invalidate("text b");
  const [a, b] = run();
  expect(a).toBe(before);
  expect(b).toEqual(["two", "more"]);
  expect(graph.counts).toEqual({ computed: 1, local: 1, remote: 0 });
  expect(graph.explain("words b")).toEqual({ inputs: ["text b"], cause: "text b" });
});
