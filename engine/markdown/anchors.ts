import Slugger from "github-slugger";
import { bodyOf, headingText } from "./text.ts";
import type { AgentInput, Edit } from "./types.ts";

export interface Anchors {
  /** The anchor of the skill's H2. */
  readonly section: string;
  /** From an anchor in the skill to the same place's anchor in the agent. */
  readonly moved: ReadonlyMap<string, string>;
  /** New names for the HTML anchors that clash. */
  readonly renames: readonly Edit[];
}

/** Equal headings are numbered through a document, as on GitHub, so a skill's anchors depend on the other skills. */
export function anchorsIn({ name, parts }: AgentInput): Anchors[] {
  const inAgent = new Slugger();
  const owners = new Map([[inAgent.slug(name), -1]]);
  const skills = parts.map((part, index) => {
    const body = bodyOf(part);
    const section = inAgent.slug(part.name);
    owners.set(section, -1);
    const inSkill = new Slugger();
    const moved = new Map<string, string>();
    for (const heading of part.analysis.headings) {
      const title = headingText(body, heading);
      const anchor = inAgent.slug(title);
      moved.set(inSkill.slug(title), anchor);
      owners.set(anchor, index);
    }
    return { part, body, section, moved };
  });

  return skills.map(({ part, body, section, moved }, index) => {
    const renames: Edit[] = [];
    for (const [start, end] of part.analysis.anchors ?? []) {
      const written = body.slice(start, end);
      let anchor = written;
      while ((owners.get(anchor) ?? index) !== index) anchor += `-${section}`;
      owners.set(anchor, index);
      moved.set(written, anchor);
      if (anchor !== written) renames.push([start, end, anchor]);
    }
    return { section, moved, renames };
  });
}
