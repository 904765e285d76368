import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { analyzeSkill } from "../../engine/markdown/index.ts";
import { marksOf } from "../../engine/markdown/packed.ts";
import { remarkNormalize } from "../../engine/markdown/remark.ts";
import { agentOf, analyzeWithStock, stock } from "../../engine/markdown/testing/agents.ts";
import { randomFrom } from "../../engine/support/testing/random.ts";

const corpus = join(import.meta.dirname, "../../../shared/corpus");
const prefix = "@@";

function skillsIn(folder) {
  const root = join(corpus, folder);
  const files = readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(corpus, join(entry.parentPath, entry.name)))
    .sort();
  return files
    .filter((file) => basename(file) === "SKILL.md")
    .map((file) => ({
      name: basename(dirname(file)),
      folderName: basename(dirname(file)),
      file,
      source: readFileSync(join(corpus, file), "utf8"),
      supportFiles: files
        .filter((other) => other !== file && other.startsWith(`${dirname(file)}/`))
        .map((other) => relative(dirname(file), other)),
    }));
}

/** Every skill leads one agent, and seeded picks fill it up. */
function fourSkillAgents(skills, seed = 4) {
  const { pick } = randomFrom(seed);
  return skills.map((first) => {
    const chosen = new Map([[first.name, first]]);
    while (chosen.size < 4) {
      const next = pick(skills);
      if (!chosen.has(next.name)) chosen.set(next.name, next);
    }
    return [...chosen.values()];
  });
}

/** The share depends much on which skills meet, so a small set is drawn from several times. */
function shareRemoved(skills, draws = 1) {
  let [before, after] = [0, 0];
  for (const parts of Array.from({ length: draws }, (_, seed) => fourSkillAgents(skills, seed)).flat()) {
    const { text, removedBytes } = agentOf(parts);
    const whole = Buffer.byteLength(agentOf(parts, { dedupe: false }).text);
    expect(whole - Buffer.byteLength(text)).toBe(removedBytes);
    before += whole;
    after += Buffer.byteLength(text);
  }
  return 1 - after / before;
}

const linesOf = (text) => text.split("\n").filter((line) => line.trim() !== "");
const escaped = (text) => text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");

/** The lines that open a skill's section. Only a skill with the key `compatibility` gets a line for it. */
function openingOf(source) {
  const hasNeeds = /^compatibility:/m.test(/^---\n[^]*?\n---\n/.exec(source)?.[0] ?? "");
  const notes = "(\nThis skill's own files are in .*\n)?(\nBelow, <arguments> stands for .*\n)?";
  return new RegExp(`^## .*\n${hasNeeds ? "\nCompatibility: .+\n" : ""}${notes}`);
}

/** Whether a composed line is the original, but for its heading depth, moved paths, anchors and syntax in words. */
function isSameLine(composed, original) {
  if (composed === original) return true;
  const pattern = escaped(
    composed.replaceAll("<arguments>", "$ARGUMENTS").replaceAll("(run this and use its output) ", "!"),
  )
    .replace(/^([ >\d\\.-]*)#{3,6}(?= |$)/, "$1#{1,6}")
    .replace(/@@\/[\w-]+\/?/g, "(?:\\S*/|[$<{]\\S+)?")
    .replace(/\\\]\\\(#[^)]*\\\)/g, "\\]\\((?:#|\\.\\./|SKILL)[^)]*\\)");
  return new RegExp(`^${pattern}$`).test(original);
}

describe.skipIf(!existsSync(corpus))("real skills", () => {
  test("no line is lost or altered beyond the stated edits, and every rewritten path exists", () => {
    const skills = skillsIn(".");
    expect(skills.length).toBeGreaterThan(700);
    const faults = [];
    let paths = 0;
    for (const parts of fourSkillAgents(skills)) {
      const whole = agentOf(parts, { dedupe: false, prefix });
      parts.forEach(({ name, file, source }, i) => {
        const original = linesOf(source.replace(/^---\n[^]*?\n---\n/, ""));
        const composed = linesOf(whole.sections[i].replace(openingOf(source), ""));
        const closed = whole.findings.some(({ code, at }) => code.startsWith("unclosed") && at.file === file);
        if (closed) composed.pop();
        const differs = original.findIndex((line, n) => !isSameLine(composed[n] ?? "", line));
        if (differs !== -1 || composed.length !== original.length)
          faults.push([name, original[differs], composed[differs]]);
      });
      for (const [, owner, path] of whole.text.matchAll(/@@\/([\w-]+)\/([\w./%-]*[\w/])?/g)) {
        const folder = dirname(parts.find(({ name }) => name === owner).file);
        if (!existsSync(join(corpus, folder, decodeURI(path ?? "")))) faults.push([owner, path]);
        paths++;
      }

      // Dedupe adds only pointers, and every line that it takes out is still there, further up.
      const kept = linesOf(agentOf(parts, { prefix }).text).filter((line) => !/^Same as .* above\.$/.test(line));
      const seen = new Set();
      let next = 0;
      for (const line of linesOf(whole.text)) {
        if (line === kept[next]) seen.add(kept[next++]);
        else if (!seen.has(line) && !seen.has(line.trimEnd())) faults.push(["lost", line]);
      }
      expect(next).toBe(kept.length);
    }
    expect(faults).toEqual([]);
    expect(paths).toBeGreaterThan(1000);
  });

  test("the fast parser and stock remark agree", () => {
    for (const skill of skillsIn(".")) expect(analyzeSkill(skill), skill.file).toEqual(analyzeWithStock(skill));
  });

  test("normalizing twice changes nothing", () => {
    const sectionOf = (skill) => agentOf([{ ...skill, supportFiles: [] }], { dedupe: false }).sections[0];
    for (const skill of skillsIn(".")) {
      const source = sectionOf(skill).replace(/^## .*\n/, "");
      expect(marksOf(analyzeSkill({ ...skill, source, supportFiles: [] })).edits, skill.file).toEqual([]);
    }
    const processor = stock().use(remarkNormalize);
    for (const { source } of skillsIn("skills/superpowers")) {
      const once = String(processor.processSync(source));
      expect(String(processor.processSync(once))).toBe(once);
    }
  });

  test("dedupe removes at least 15% from generated skills, and next to nothing from ordinary ones", () => {
    const generated = shareRemoved(skillsIn("skills/gstack"), 5);
    const ordinary = shareRemoved(skillsIn("skills").filter(({ file }) => !file.includes("/gstack/")));
    console.log(`Dedupe removes ${(generated * 100).toFixed(1)}% (gstack), ${(ordinary * 100).toFixed(2)}% (others)`);
    expect(generated).toBeGreaterThanOrEqual(0.15);
    expect(ordinary).toBeLessThan(0.01);
  });

  test("faulty frontmatter loses nothing", () => {
    for (const skill of skillsIn("faulty-frontmatter")) {
      const { description, findings } = analyzeSkill(skill);
      expect(skill.source.replaceAll("\n", " ")).toContain(description);
      expect(description.length).toBeGreaterThan(250);
      expect(findings.filter(({ code }) => code.includes("frontmatter"))).toEqual([]);
    }
  });

  test("build-workflow keeps its references", () => {
    const [skill] = skillsIn("shipyard/build-workflow");
    const { text } = agentOf([skill], { prefix });
    expect(skill.supportFiles).toHaveLength(5);
    for (const file of skill.supportFiles) {
      expect(text.split(`](@@/build-workflow/${file})`).length).toBe(skill.source.split(`](${file})`).length);
      expect(text).toContain(`](@@/build-workflow/${file})`);
    }
    expect(text).toContain("`.claude/shipyard/build-workflow.md`");
  });
});
