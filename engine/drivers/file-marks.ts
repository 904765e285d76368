// Each value that any run has saved at a path leaves a mark, so that a file which holds one is known to be a run's.
// A mark is of the value and not of its bytes, since an editor or a formatter may save the file again.
import { isRecord, type Schema } from "../run/schema.ts";
import { recordOf, writeRecord } from "./file-claims.ts";
import { withPlainBreaks } from "./file-values.ts";
import { fs } from "./node.ts";
import { parseJson } from "./result-text.ts";

const inOneOrder = (_: string, value: unknown) =>
  isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

/** For each way to read a file, what all the texts of one value have in common. */
const FORMS = {
  text: (text: string) => withPlainBreaks(text).replace(/\n$/, ""),
  word: (text: string) => text.trim(),
  json: (text: string) => JSON.stringify(parseJson(text).value, inOneOrder),
};

type Form = keyof typeof FORMS;

const markOf = (root: string, file: string, text: string, form: Form) =>
  recordOf(root, `${file}\0${form}\0${FORMS[form](text.replace(/^\uFEFF/, ""))}`);

/** The run that saved the value may be of another flow, whose field has another type. */
export const isMarked = (root: string, file: string, text: string): boolean =>
  (Object.keys(FORMS) as Form[]).some((form) => fs.existsSync(markOf(root, file, text, form)));

export function mark(root: string, file: string, text: string, { type, enum: words }: Schema): void {
  writeRecord(markOf(root, file, text, type !== "string" ? "json" : words ? "word" : "text"), "");
}
