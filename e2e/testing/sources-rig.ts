import { GitHost, skillText } from "../../engine/sources/testing/git-host.ts";
import { Rig, temporaryFolder } from "./rig.ts";

export const CODING = "https://github.com/acme/skills/tree/main/skills/(development)/coding";
export const REVIEW = "github:acme/skills/skills/review@main";

/** Two agents with a git-sourced skill each, and a local one in common. */
export const GIT_TEAM = {
  "skillkiln.yaml": `name: team
skills:
  atomic:
    common: ./skills/common
    coding: ${CODING}
    review: ${REVIEW}
  composed:
    engineer: { compose: [common, coding], description: Builds. }
    reviewer: { compose: [common, review], description: Reviews. }
`,
  "skills/common/SKILL.md": skillText("common", "Be brief."),
};

/** A stand-in for GitHub that holds the skills of `GIT_TEAM`. */
export function skillsHost() {
  const host = new GitHost(temporaryFolder());
  host.commit("acme/skills", {
    "skills/(development)/coding/SKILL.md": skillText("coding", "Run scripts/check.sh first."),
    "skills/(development)/coding/scripts/check.sh": { script: "true\n" },
    "skills/review/SKILL.md": skillText("review", "Read every line."),
  });
  return host;
}

/** A checkout on a machine of its own. Commands do not block, so that a server in the test can answer them. */
export class Machine extends Rig {
  constructor(files, env) {
    super(files);
    this.env = env;
  }

  async cli(args = [], env = {}) {
    return this.start(args, { env: { ...this.env, ...env } }).done;
  }

  async result(args = [], env = {}) {
    const { status, stdout } = await this.cli([...args, "--json"], env);
    const result = JSON.parse(stdout);
    return { ...result, status, codes: result.diagnostics.map(({ code }) => code) };
  }
}
