// A build passes over a README, licence or changelog in a folder of sources. But tools load one like any other file,
// and `/changelog` is a common command. So adopt tells the two apart, and lists a real one by its own path.
import { posix } from "node:path";
import { ABOUT_THE_FOLDER } from "../sources/catalog.ts";
import type { Content, Found, Refusal } from "./model.ts";
import { AGAIN } from "./project.ts";

export const isNamedAsNotes = (file: string) => ABOUT_THE_FOLDER.test(posix.basename(file));

/** Notes are usually named in capitals, and have neither settings nor arguments. */
export function seemsToBeNotes(file: string, { fields, body }: Content): boolean {
  return /^[A-Z]/.test(posix.basename(file)) && Object.keys(fields).length === 0 && !body.includes("$ARGUMENTS");
}

export const NOTES: Refusal = {
  reason: "seems to be about its folder, though a tool may load it",
  help: `If other tools should get it too, give it a description, ${AGAIN}`,
};

/** A file that is listed by its own path is named without its folders, which are part of what a user types. */
export function refusalOfNested({ kind, name, place }: Found): Refusal | undefined {
  if (kind !== "command" || place.listed || !name.includes("/") || !isNamedAsNotes(`${name}.md`)) return undefined;
  return { reason: "has a name that a build passes over in a subfolder", help: `Rename it, ${AGAIN}` };
}
