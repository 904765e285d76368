import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import { untilReady } from "../graph/suspend.ts";
import { randomFrom } from "../support/testing/random.ts";
import { tokensIn } from "./tokens.ts";

const whole = (text) => countTokens(text, { disallowedSpecial: new Set() });

test("a text counted by its sections has as many tokens as it has whole", async () => {
  const { pick } = randomFrom(1);
  const pieces = ["\n", "\n#", "\r\n", "#", " ", "\t", "/", ".", "Word", "'s", "12", "é", "\u0085", "<|endoftext|>"];
  for (let round = 0; round < 2000; round++) {
    const text = Array.from({ length: 12 }, () => pick(pieces)).join("");
    expect(await untilReady(() => tokensIn(text)), text).toBe(whole(text));
  }
});

test.each([0, 1, 999, 1001])("a long word at offset %i is counted in pieces", async (offset) => {
  const text = `${"a b".repeat(1000).slice(0, offset).replace(/.$/, " ")}${"word".repeat(500)} end`;
  const inPieces = text.match(/[^]{1,2000}/g).reduce((sum, piece) => sum + whole(piece), 0);
  expect(await untilReady(() => tokensIn(text))).toBe(inPieces);
});
