// The floor for any compiler of these workloads: read each skill, join each agent's, write it. It checks nothing.
const fs = require("node:fs");

const texts = new Map();
const textOf = (name) => texts.get(name) ?? texts.set(name, fs.readFileSync(`skills/${name}/SKILL.md`)).get(name);
for (const [, agent, parts] of fs
  .readFileSync("skillfold.yaml", "utf8")
  .matchAll(/^ {4}(\S+):\n {6}compose: \[(.*)\]/gm)) {
  fs.mkdirSync(`build/${agent}`, { recursive: true });
  fs.writeFileSync(`build/${agent}/SKILL.md`, Buffer.concat(parts.split(", ").map(textOf)));
}
