import { memoized } from "../support/collections.ts";
import { type CellSet, union, without } from "./cell-set.ts";
import { isInLoop, loopAround } from "./loops.ts";
import { activeIn, type Flow, type FlowNode, type StepList, writesAt } from "./model.ts";
import { belongsTo, type Resolved } from "./places.ts";

/** What some route may write before a step, within it or after it. It follows the flow's shape, and knows no value. */
export const dataflowOf = memoized((flow: Flow) => {
  const cellsOf = (paths: readonly Resolved[]): CellSet => flow.cells.of(paths.map(({ place }) => place));

  /** What the step itself may write. */
  const ownWrites = memoized((node: FlowNode) => cellsOf(writesAt(node)));

  /** What a step, or a step inside it, may write. */
  const mayWrite: (node: FlowNode) => CellSet = memoized((node) => {
    let written = ownWrites(node);
    for (const list of node.lists) for (const inner of list.order) written = union(written, mayWrite(inner));
    return written;
  });

  /** The fields that a map's items each have for themselves. */
  const itemStateOf = memoized((map: FlowNode): CellSet => {
    const fields = [...map.lists[0]!.scope!.fields.values()].filter((field) => flow.places.mentions(field));
    return flow.cells.of(fields.map((field) => flow.places.rootOf(field)));
  });

  /** All that belongs to the current item of a map: the item itself, and its own state. */
  const ownCellsOf = memoized((map: FlowNode): CellSet => {
    const { item } = map.lists[0]!.scope!;
    return union(itemStateOf(map), flow.cells.of(item ? [item] : []));
  });

  /** What one item of a map may change for the others. */
  const sharedWritesOf = memoized((map: FlowNode): CellSet => {
    const { scope } = map.lists[0]!;
    return cellsOf(
      activeIn(map.lists)
        .flatMap(writesAt)
        .filter((write) => !belongsTo(scope!, write)),
    );
  });

  const firstPass: (list: StepList) => CellSet[] = memoized((list) => {
    const sets: CellSet[] = [];
    for (const node of list.order) {
      let written = node.rank === 0 && list.owner ? firstPass(list.owner.list)[list.owner.rank]! : false;
      for (const { from } of node.incoming) {
        if (from.rank < node.rank) written = union(written, union(sets[from.rank]!, mayWrite(from)));
      }
      sets.push(written);
    }
    return sets;
  });

  const restOfLoop = memoized((list: StepList): CellSet[] => {
    const sets = list.order.map((node) => (loopAround(node) ? mayWrite(node) : false));
    for (const node of list.order.toReversed()) {
      for (const edge of node.incoming) {
        const { rank } = edge.from;
        if (rank < node.rank && isInLoop(edge)) sets[rank] = union(sets[rank]!, sets[node.rank]!);
      }
    }
    return sets;
  });

  /** What this step or a later one may write before a loop, or a serial map, comes round to it again. */
  const writtenLaterInLoop = (node: FlowNode): CellSet => {
    const { owner } = node.list;
    const here = restOfLoop(node.list)[node.rank]!;
    if (!owner) return here;
    const nextItem = owner.step.kind === "map" && owner.step.serial ? mayWrite(owner) : false;
    const around = union(nextItem, writtenLaterInLoop(owner));
    return union(here, owner.step.kind === "map" ? without(around, itemStateOf(owner)) : around);
  };

  return {
    ownWrites,
    mayWrite,
    cellsOf,
    itemStateOf,
    ownCellsOf,
    sharedWritesOf,
    writtenLaterInLoop,
    /** What some route may have written on reaching a step for the first time. */
    writtenEarlier: (node: FlowNode): CellSet => firstPass(node.list)[node.rank]!,
  };
});
