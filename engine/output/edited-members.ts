// A member of a list is known by its value, so an edit looks like our member removed and one of the user's added.
// Adding ours again would make a hook fire twice, and dropping it from the record would leave the edited one for ever.
import { error, type Finding, startOf } from "../support/diagnostic.ts";
import { placeOfEntry, resembles } from "./formats/entry-ids.ts";

/** Each is a list of the ids of one file's members. */
export interface Members {
  /** Ours by a record, and not in the file. */
  readonly gone: readonly string[];
  /** In the file, in no record, and not known to have stood beside ours. */
  readonly strangers: readonly string[];
  readonly isWanted: (id: string) => boolean;
}

interface EditedMembers {
  /** Edits that the sources now have too. They stay ours. */
  readonly agreed: string[];
  readonly disputed: string[];
}

export function editedMembers({ gone, strangers, isWanted }: Members): EditedMembers {
  const edited: EditedMembers = { agreed: [], disputed: [] };
  for (const id of gone) {
    const alike = strangers.filter((stranger) => resembles(stranger, id));
    const agreed = isWanted(id) ? [] : alike.filter(isWanted);
    edited.agreed.push(...agreed);
    if (agreed.length === 0) edited.disputed.push(...alike.filter((stranger) => !isWanted(stranger)));
  }
  return edited;
}

export function editedMember(file: string, id: string, text: string): Finding {
  return error(startOf(file), {
    code: "edited-output",
    message: `A member of \`${placeOfEntry(id).container.join(".")}\` that Skillkiln wrote is gone from ${file}, and this looks like an edit of it: ${text}`,
    help: "If it is, make the change in the sources, and remove that member. If it is your own, run with --force, which keeps it.",
  });
}
