// Most agents repeat nothing, and the fingerprints of their blocks show that without any text being read.
import type { DedupePart } from "./sections.ts";

/** A repeat without its heading must be this long before it is worth sending the reader elsewhere for it. */
export const LONG_RUN = 300;
/** No pointer is shorter. */
const SHORTEST_POINTER = 24;

// A hash table from each print to the parts that have it, one bit each. A Map would take five times as long.
let slots = new Int32Array();
let holders = new Int32Array();

/** Beyond 32 parts, several share a bit. Some are then read for nothing, and none is missed. */
const bitOf = (part: number) => 1 << (part % 32);

/** The indexes of the parts that may hold a repeat or its original, and the prints that occur more than once. */
export function possibleRepeats(parts: readonly DedupePart[]): { involved: Set<number>; repeated: Set<number> } {
  const involved = new Set<number>();
  const repeated = new Set<number>();
  const mask = clearTableFor(parts.reduce((count, { blocks }) => count + blocks.prints.length, 0));
  for (let index = 0; index < parts.length; index++) {
    const { blocks, length } = parts[index]!;
    const { starts, prints } = blocks;
    let run = 0;
    const own = bitOf(index);
    let others = 0;
    for (let i = 0; i <= prints.length; i++) {
      const print = i < prints.length ? prints[i]! : -1;
      if (print > 0) {
        let slot = print & mask;
        while (slots[slot] !== 0 && slots[slot] !== print) slot = (slot + 1) & mask;
        if (slots[slot] === print) {
          repeated.add(print);
          others |= holders[slot]!;
          holders[slot]! |= own;
          continue;
        }
        slots[slot] = print;
        holders[slot] = own;
      }
      if (run < i) {
        const wholeSection = print < 0 && run > 0 && prints[run - 1]! < 0;
        const end = i < starts.length ? starts[i]! : length;
        // The first part with a print may hold it in another context, so every part that has it is read.
        if (end - starts[run]! >= (wholeSection ? SHORTEST_POINTER : LONG_RUN))
          for (let part = 0; part <= index; part++) if ((others | own) & bitOf(part)) involved.add(part);
        others = 0;
      }
      run = i + 1;
    }
  }
  return { involved, repeated };
}

/** Leaves at least half the slots empty. Returns the mask that makes a slot of a print. */
function clearTableFor(prints: number): number {
  const size = 2 ** (33 - Math.clz32(prints));
  if (slots.length < size) [slots, holders] = [new Int32Array(size), new Int32Array(size)];
  else slots.fill(0, 0, size);
  return size - 1;
}
