import { analyzerWith } from "./analyze.ts";
import { parseSparsely } from "./native-parser.ts";

export * from "./compose-entry.ts";

/** Parses a skill once, for every agent and target that uses it. */
export const analyzeSkill = analyzerWith(parseSparsely);
