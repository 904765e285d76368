import Slugger, { slug } from "github-slugger";
import { marksOf } from "./packed.ts";
import { bodyOf, headingText } from "./text.ts";
import type { AgentInput, AgentPart, Edit } from "./types.ts";

export interface Anchors {
  /** The anchor of the skill's H2. */
  readonly section: string;
  /** From an anchor in the skill to the same place's anchor in the agent. */
  readonly moved: ReadonlyMap<string, string>;
  /** New names for the HTML anchors that clash. */
  readonly renames: readonly Edit[];
}

/** The anchors of a skill's headings: before equal ones are numbered, and as they are in the skill alone. */
const anchorsOfHeadings = new WeakMap<AgentPart["analysis"], (readonly [plain: string, inSkill: string])[]>();

function headingsOf(part: AgentPart) {
  let anchors = anchorsOfHeadings.get(part.analysis);
  if (!anchors) {
    const [body, inSkill] = [bodyOf(part), new Slugger()];
    const slugs = marksOf(part.analysis).headings.map((heading) => slug(headingText(body, heading)));
    anchors = slugs.map((plain) => [plain, numbered(inSkill, plain)]);
    anchorsOfHeadings.set(part.analysis, anchors);
  }
  return anchors;
}

/** Most anchors are the first of their name, and those need no second pass through the slugger's large pattern. */
function numbered(slugger: Slugger, plain: string): string {
  if (plain in slugger.occurrences) return slugger.slug(plain);
  slugger.occurrences[plain] = 0;
  return plain;
}

/** Equal headings are numbered through a document, as on GitHub, so a skill's anchors depend on the other skills. */
export function anchorsIn({ name, parts }: AgentInput): Anchors[] {
  const inAgent = new Slugger();
  const owners = new Map([[inAgent.slug(name), -1]]);
  const skills = parts.map((part, index) => {
    const section = inAgent.slug(part.name);
    owners.set(section, -1);
    const moved = new Map<string, string>();
    for (const [plain, inSkill] of headingsOf(part)) {
      const anchor = numbered(inAgent, plain);
      moved.set(inSkill, anchor);
      owners.set(anchor, index);
    }
    return { part, section, moved };
  });

  return skills.map(({ part, section, moved }, index) => {
    const renames: Edit[] = [];
    const body = part.analysis.anchors ? bodyOf(part) : "";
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
