// Nearly all of an analysis is offsets. As hundreds of small arrays, they would cost more to pass between threads, to
// hash, to store and to collect than the skill does to parse. So they travel as two strings.
import { memoized } from "../support/collections.ts";
import type { Blocks, Marks, SkillAnalysis } from "./types.ts";

export function packed(marks: Marks, { starts, prints }: Blocks): Pick<SkillAnalysis, "marks" | "blocks"> {
  const bytes = Buffer.allocUnsafe(2 * starts.length * Int32Array.BYTES_PER_ELEMENT);
  const numbers = numbersIn(bytes);
  numbers.set(starts);
  numbers.set(prints, starts.length);
  return { marks: JSON.stringify(marks), blocks: bytes.toString("base64") };
}

export function marksOf({ marks }: SkillAnalysis): Marks {
  return JSON.parse(marks) as Marks;
}

export const blocksOf = memoized(({ blocks }: SkillAnalysis): Blocks => {
  const numbers = numbersIn(Buffer.from(blocks, "base64"));
  return { starts: numbers.subarray(0, numbers.length / 2), prints: numbers.subarray(numbers.length / 2) };
});

/** Node aligns every buffer that it allocates to eight bytes. */
function numbersIn({ buffer, byteOffset, length }: Buffer): Int32Array {
  return new Int32Array(buffer, byteOffset, length / Int32Array.BYTES_PER_ELEMENT);
}
