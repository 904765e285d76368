export const GENERATED_FILES = ["references/a.md", "scripts/run.sh", "FORMS.md", "assets/my file.png"];

const INLINE = [
  ["plain words", "😀 𝒳 中文", "*em* **strong**", "`code`", "snake_case", "a &amp; b", "\\[not\\]", "<N>", "~~x~~"],
  ["[a](references/a.md)", '[t](./FORMS.md#top "title")', "![i](<assets/my file.png>)", "[gone](gone.md)"],
  ["[up](#setup)", "[s](../b/SKILL.md#setup)", "https://example.com/references/a.md", "<https://example.com>"],
  ["[ref]", "[text][Ref]", "[ref][]", "note[^1]", "`scripts/run.sh`", "${CLAUDE_SKILL_DIR}/FORMS.md", "Setup"],
  ['<a id="spot"></a>', '<a href="#spot">go</a>', "[spot](#spot)", "\t"],
].flat();
const LONG = "A sentence that many skills repeat, 😀 included. ".repeat(8).trim();

const BLOCKS = [
  (words) => words(),
  (words) => `${words()}\n${words()}`,
  (words, pick) => `${pick(["#", "##", "###", "  ####", "######"])} ${words()}${pick(["", " ##"])}`,
  () => "## Setup",
  (words, pick) => `${words()}\n${pick(["===", "---"])}`,
  (words) => `${words()}\n${words()}\n===`,
  (words) => `- ${words()}\n  - ${words()}\n- [ ] ${words()}`,
  (words) => `1. ${words()}\n\n   ## ${words()}\n\n   \`\`\`\n   # inside\n   \`\`\``,
  (words) => `> # ${words()}\n> ${words()}`,
  (words, pick) =>
    `${pick(["```sh", "~~~"]).replace(/^(...)(.*)/, `$1$2\n# comment\n${words().replaceAll("$", "")}\n$1`)}`,
  (words) => `    # indented ${words()}`,
  (words) => `| a | b |\n|---|---|\n| ${words()} | ${words()} |`,
  (words) => `<!-- ${words()}\n\n# hidden -->`,
  (words) => `<details>\n\n${words()}\n\n</details>`,
  (_, pick) => `[ref]: ${pick(["references/a.md", "https://example.com", "#setup"])}`,
  (words) => `[^1]: ${words()}`,
  () => "***",
  () => LONG,
];
const ENDINGS = ["", "", "", "\n\n````js\nopen\n```", "\n\n<!-- open", "\n\n- item\n  ```\n  open", "\n\n<pre>\nopen"];

export function generatedMarkdown(pick) {
  const words = () => Array.from({ length: pick([1, 2, 3]) }, () => pick(INLINE)).join(" ");
  const blocks = Array.from({ length: pick([1, 4, 8, 14]) }, () => pick(BLOCKS)(words, pick));
  return `${blocks.map((block, i) => (i ? pick(["\n\n", "\n\n", "\n\n\n", "\n"]) : "") + block).join("")}${pick(ENDINGS)}\n`;
}
