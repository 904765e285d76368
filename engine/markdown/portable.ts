// The same as index.ts, in plain JavaScript. It is several times slower, and is used where satteri has no native binary.
import remarkGfm from "remark-gfm";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { analyzerWith } from "./analyze.ts";

export * from "./compose-entry.ts";

const remark = unified().use(remarkParse).use(remarkGfm).freeze();

export const analyzeSkill = analyzerWith((text) => remark.parse(text));
