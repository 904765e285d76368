// Scripts are never rewritten, so a build warns of a path that one takes out of its skill.
import { expect, test } from "vitest";
import { Rig, skill } from "./testing/rig.ts";

const SHIPPED = "skills: { standalone: ./skills }";
const COMPOSED = "skills:\n  atomic: { one: ./skills/one }\n  composed: { a: { compose: [one], description: Helps. } }";

function warningsOf(script, { skills = SHIPPED, folder = "skills", target = "claude-code" } = {}) {
  const rig = new Rig({
    "skillkiln.yaml": `name: t\ntargets: [${target}]\n${skills}\n`,
    [`${folder}/one/SKILL.md`]: skill("one"),
    [`${folder}/one/data.txt`]: "Data.\n",
    [`${folder}/one/scripts/run`]: `${script}\n`,
    [`${folder}/two/SKILL.md`]: skill("two"),
    [`${folder}/two/lib.sh`]: "true\n",
    "shared/lib.sh": "true\n",
  });
  return rig.json().diagnostics.filter(({ severity }) => severity !== "hint");
}

test.each([
  '. "$(dirname "$0")/../../../shared/lib.sh"',
  'ROOT="$(dirname "$0")/../../.."\n. "$ROOT/shared/lib.sh"',
  'run(Path(__file__).parents[3] / "shared" / "lib.sh")',
  'run(join(__dirname, "../../../shared/lib.sh"))',
  'import "../../../shared/lib.sh"',
])("%j is one warning, with advice that works", (script) => {
  for (const skills of [SHIPPED, COMPOSED])
    expect(warningsOf(script, { skills })).toMatchObject([
      {
        code: "dangling-link",
        file: "skills/one/scripts/run",
        line: 1,
        help: expect.stringContaining("project's root"),
      },
    ]);
});

test.each([
  'cat "$(dirname "$0")/../data.txt"',
  'SKILLS="$(dirname "$0")/../.."\n. "$SKILLS/two/lib.sh"',
  'cd "$(dirname "$0")/../../../.."',
])("%j works in the copy", (script) => {
  expect(warningsOf(script)).toEqual([]);
});

test("a copy as deep as its source still reaches the project", () => {
  const place = { skills: "skills: { standalone: ./.claude/skills }", folder: ".claude/skills", target: "codex" };
  expect(warningsOf('cd "$(dirname "$0")/../../../.."\n. "${0%/*}/../../../../shared/lib.sh"', place)).toEqual([]);
});
