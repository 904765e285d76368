// The second thread of a large cold build. See analyzer.ts.
import { parentPort } from "node:worker_threads";
import { decode } from "../files/decode.ts";
import { analyzeSkill, renderPart } from "../markdown/index.ts";
import type { SkillInput } from "../markdown/types.ts";
import { MOST_BYTES_PER_UNIT } from "../support/text.ts";

export type Request = readonly { readonly input: Omit<SkillInput, "source">; readonly bytes: Uint8Array }[];

export interface Reply {
  /** For each skill its analysis, or null if it is not text. JSON is quicker to read back than a structured clone. */
  readonly analyses: string;
  /** The section of each skill that has no support files, as it is in most agents. They lie end to end. */
  readonly sections: ArrayBuffer;
  readonly ends: readonly number[];
}

// While the config is being read there is nothing else to do, and the first parse is the slowest.
const SAMPLE = "---\nname: a\n---\n# A\n\nSee [b](b.md) and `c`.\n\n## D\n\n- e\n\n```\nf\n```\n";
analyzeSkill({ name: "a", file: "a/SKILL.md", folderName: "a", source: SAMPLE, supportFiles: [] });

parentPort?.on("message", (request: Request | null) => {
  // No more will come. By ending now, the thread gives its memory to the rest of the build.
  if (request === null) return parentPort?.close();
  const results = request.map(({ input, bytes }) => {
    const source = decode(bytes);
    const analysis = source === undefined ? null : analyzeSkill({ ...input, source });
    const isPlain = analysis && input.supportFiles.length === 0;
    return {
      analysis,
      section: isPlain ? renderPart(source as string, analysis, { edits: [], removedBytes: 0 }, "") : "",
    };
  });
  // Counting the bytes would take as long as writing them, and the system gives no memory to what is never written.
  const sections = Buffer.allocUnsafeSlow(
    results.reduce((sum, { section }) => sum + MOST_BYTES_PER_UNIT * section.length, 0),
  );
  let end = 0;
  const ends = results.map(({ section }) => (end += sections.write(section, end)));
  const reply: Reply = {
    analyses: JSON.stringify(results.map(({ analysis }) => analysis)),
    sections: sections.buffer,
    ends,
  };
  parentPort?.postMessage(reply, [sections.buffer]);
});
