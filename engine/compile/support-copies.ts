// The support files of composed skills. Most are plain copies, but a Markdown file may name what has now moved.
import { digestOf } from "../../cache/digest.ts";
import { NOBODY, type Recipient } from "../artifacts/kind.ts";
import { movedFile, type NewHome } from "../artifacts/relocate.ts";
import type { Secret } from "../sources/source-file.ts";
import { argumentOf, type Id } from "../support/ids.ts";
import { childOf, isWithin, parentOf } from "../support/paths.ts";
import type { Chunks } from "../support/text.ts";
import type { ConfigNodes } from "./config-nodes.ts";
import { lostLinks } from "./lost-links.ts";
import type { NodeContext } from "./node-context.ts";
import { copyAt, type MarkedOutput } from "./private-outputs.ts";
import type { Skill, SkillNodes } from "./skill-nodes.ts";
import type { Sources } from "./source-reader.ts";
import type { SupportFile } from "./support-nodes.ts";
import type { TargetNodes } from "./target-nodes.ts";

/** The copies of one skill's files in `folder`. `prefix` is what a text calls the folder around that one. */
interface Copying {
  readonly target: string;
  readonly skill: string;
  readonly folder: string;
  readonly prefix: string;
}

type Copy = Omit<MarkedOutput, "artifact" | "node"> & { readonly node?: Id };

export type SupportCopies = ReturnType<typeof defineSupportCopies>;

/** Where an agent's prompt, and the files of its skills, find what they name. */
export function homeInSupport(supportFolder: string, prefix: string, isSelfContained: boolean): NewHome {
  const root = prefix.endsWith(supportFolder) ? prefix.slice(0, -supportFolder.length) : "";
  const below = (path: string) => (supportFolder === "." ? `/${path}` : path.slice(supportFolder.length));
  return {
    rooted: (path) =>
      isWithin(path, supportFolder) || (supportFolder === "." && isSelfContained) ? prefix + below(path) : root + path,
    filesFolder: childOf(supportFolder, "_files"),
    isSelfContained,
  };
}

export function defineSupportCopies(
  { graph, report }: NodeContext,
  config: ConfigNodes,
  skills: SkillNodes,
  sources: Sources,
  targets: TargetNodes,
) {
  function move(argument: string, recipient: Recipient) {
    const [{ target, skill, folder, prefix }, path] = JSON.parse(argument) as [Copying, string];
    const all = skills.support(skill);
    const file = all.find((each) => each.path === path) as SupportFile;
    const carries = (other: string) => all.some((each) => isWithin(each.path, other.replace(/\/$/, "")));
    const text = sources.textOfFile(file, recipient, { skillFolder: (skills.skill(skill) as Skill).folder, carries });
    const output = childOf(folder, path);
    const home = {
      ...homeInSupport(parentOf(folder), prefix, targets.placedOf(target).target.movable ?? false),
      folder: parentOf(output),
      skillFolder: folder,
    };
    return { target, skill, file, output, ...movedFile(text, target, home) };
  }

  /** The texts that this pass has changed, by argument, so that writing one need not change it again. */
  const rendered = new Map<string, string>();

  const movedCopy = graph.rule("support-text", (argument): Copy[] => {
    const marks: Secret[] = [];
    const { target, skill, file, output, content, copies, dead } = move(argument, {
      ...NOBODY,
      report,
      markPrivate: (mark) => marks.push(mark),
    });
    const { name } = (skills.skill(skill) as Skill).analysis;
    lostLinks(dead, target, { kind: "skill", name, accepted: () => [config.teamInfo().acceptLoss] }).forEach(report);
    if (content !== undefined) rendered.set(argument, content);
    const own =
      content === undefined
        ? copyAt(output, file)
        : {
            path: output,
            digest: digestOf(content),
            secret: file.secret ?? marks[0],
            node: movedCopy.ids.of(argument),
          };
    return [own, ...copies.map(([path, copied]) => copyAt(path, copied))];
  });

  return {
    copiesOf: (copying: Copying): Copy[] =>
      skills
        .support(copying.skill)
        .flatMap((file) =>
          file.isMarked
            ? movedCopy(JSON.stringify([copying, file.path]))
            : copyAt(`${copying.folder}/${file.path}`, file),
        ),
    contentOf: (node: Id): Chunks => [rendered.get(argumentOf(node)) ?? move(argumentOf(node), NOBODY).content ?? ""],
    forgetRendered: () => rendered.clear(),
  };
}
