import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { digestOf } from "../../../cache/digest.ts";
import { randomFrom } from "../../support/testing/random.ts";
import { hostileText } from "../../targets/testing/hostile-text.ts";
import { block } from "./block.ts";
import { roomodes } from "./roomodes.ts";

const parts = (entries) => new Map(Object.entries(entries));
const asSaved = (files) => files.flatMap((file) => [file, `\ufeff${file.replaceAll("\n", "\r\n")}`]);

describe("block", () => {
  test.each(asSaved(["# Ours\n", "no last newline", "a\n\n\n", "\n", "a\n<!-- other -->\n"]))(
    "restores %j when its parts are removed",
    (file) => {
      const both = block.write(file, parts({ a: "one\n", b: "two" }));
      expect(both.startsWith(file)).toBe(true);
      expect(block.read(both)).toEqual(parts({ a: "one\n", b: "two" }));
      expect(block.write(block.write(both, parts({ a: undefined })), parts({ b: undefined }))).toBe(file);
      expect(block.write(both, parts({ a: undefined, b: undefined }))).toBe(file);
    },
  );

  test("replaces a part in place, with the file's line endings", () => {
    const file = `${block.write("top\r\n", parts({ a: "one" }))}\r\nbottom\r\n`;
    expect(block.write(file, parts({ a: "1\n2" }))).toBe(file.replace("one", "1\r\n2"));
    expect(block.write(file, parts({ a: undefined }))).toBe("top\r\n\r\nbottom\r\n");
  });

  test("leaves nothing of a file that was only ours", () => {
    const file = block.write(undefined, parts({ a: "", b: "two" }));
    expect(block.read(file).get("a")).toBe("");
    expect(block.write(file, parts({ a: undefined, b: undefined }))).toBeUndefined();
  });

  test("no text ends its own block", () => {
    const random = randomFrom(1).below;
    for (let round = 0; round < 500; round++) {
      const text = `${hostileText(random)}\n${"\\".repeat(random(3))}<!-- skillkiln:end a -->`.replaceAll("\r", "");
      expect(block.read(block.write("x\n", parts({ a: text, b: "b" })))).toEqual(parts({ a: text, b: "b" }));
    }
  });

  test.each([
    ["x\n<!-- skillkiln:begin a -->\n", /line 2 .* without its end line/],
    ["<!-- skillkiln:end a -->\n", /without its begin line/],
    ["<!-- skillkiln:begin a -->\n<!-- skillkiln:begin b -->\n<!-- skillkiln:end a -->", /without its end line/],
    ["<!-- skillkiln:begin a -->\n<!-- skillkiln:end a -->\n".repeat(2), /line 3 .* second time/],
  ])("refuses %j", (file, reason) => {
    expect(() => block.read(file)).toThrow(reason);
    expect(() => block.write(file, parts({ c: "" }))).toThrow(reason);
  });
});

describe("roomodes", () => {
  const mode = (slug, roleDefinition = "# Role\n\nText.\n") =>
    JSON.stringify({ slug, groups: ["read"], roleDefinition });
  const theirs = asSaved([
    "# note\ncustomModes:\n  # mine\n  - slug: mine   # odd spacing\n    groups: [read]\n\n# last\nother: 1\n",
    "customModes:\n- slug: mine\n  roleDefinition: |\n    Text.\n",
    "customModes:\n    -\n      slug: mine\n    - { slug: 'too' } # why\n",
    "customModes: [ {slug: mine} ] # flow\n",
    '{\n\t"customModes": [\n\t\t{ "slug": "mine", "n": 1.0 }\n\t]\n}\n',
    '{"customModes": []}',
    "customModes: [] # none\nother: 1\n",
  ]);

  test.each(theirs)("restores %j when its modes are removed", (file) => {
    const added = roomodes.write(file, parts({ a: mode("a"), b: mode("b") }));
    const changed = roomodes.write(added, parts({ a: mode("a", "New."), c: mode("c") }));
    const ours = parts({ a: mode("a", "New."), b: mode("b"), c: mode("c") });
    expect(roomodes.read(changed)).toEqual(new Map([...roomodes.read(file), ...ours]));
    if (file.includes('"customModes"'))
      expect(JSON.parse(changed.replace("\ufeff", "")).customModes.at(-1).slug).toBe("c");
    if (file.includes("\r\n")) expect(changed).not.toMatch(/[^\r]\n/);
    expect(roomodes.write(changed, parts({ a: undefined, b: undefined, c: undefined }))).toBe(file);
  });

  test.each([
    "",
    "# note",
    "{}",
    '{"other": 1}',
    '{"customModes": null}',
    "customModes:",
    "other: 1",
    "customModes: # c\nx: 1",
    "customModes:\n  - slug: mine",
  ])("adds to %j", (file) => {
    const added = roomodes.write(file, parts({ a: mode("a") }));
    expect(roomodes.read(added)).toEqual(new Map([...roomodes.read(file), ["a", mode("a")]]));
    expect(parse(added)).toMatchObject({ ...parse(file), customModes: expect.any(Array) });
  });

  test("keeps a mode that was added after ours, and leaves nothing of a file that was only ours", () => {
    const file = roomodes.write(undefined, parts({ a: mode("a") }));
    expect(roomodes.write(file, parts({ a: undefined }))).toBeUndefined();
    const tail = "\n  # mine\n  - slug: mine\n";
    expect(roomodes.write(file + tail, parts({ a: undefined }))).toBe(`customModes:\n${tail}`);
    const json = '{"customModes": [{"slug": "a"}, {"slug": "mine"}]}';
    expect(roomodes.write(json, parts({ a: undefined }))).toBe('{"customModes": [ {"slug": "mine"}]}');
  });

  test("gives back hostile text", () => {
    const random = randomFrom(2).below;
    for (let round = 0; round < 600; round++) {
      const ours = parts({ a: mode("a", hostileText(random)), 404: mode("404", `${hostileText(random)}\n`) });
      const read = roomodes.read(roomodes.write(theirs[random(theirs.length)], ours));
      for (const [slug, json] of ours) expect(read.get(slug)).toBe(json);
    }
  });

  describe("abridged", () => {
    const abridge = (file, ours) => roomodes.abridge(Buffer.from(file), new Set([...ours.values()].map(digestOf)));
    const ours = parts({ a: mode("a", '# Rôle "a"\n\n\tC:\\\n'), b: mode("b", "Two ends.\n\n"), c: mode("c") });

    test.each(asSaved(["customModes:\n", "customModes:\n- slug: mine\n"]))("leaves no prompt in %j", (start) => {
      const file = roomodes.write(start, ours);
      const { text, digests, restore } = abridge(file, ours);
      expect(text).not.toContain("roleDefinition");
      expect(digests).toEqual(new Map([...ours].map(([slug, json]) => [slug, digestOf(json)])));
      expect(restore(text).toString()).toBe(file);
    });

    test("keeps a mode that was edited, and takes nothing from another list or a broken file", () => {
      const file = roomodes.write(undefined, ours);
      expect([...abridge(file.replace("Text.", "Mine."), ours).digests.keys()]).toEqual(["a", "b"]);
      expect(abridge(file.replace("customModes:", "retired:"), ours)).toBeUndefined();
      expect(abridge(file.replace("customModes:", "notes: |"), ours)).toBeUndefined();
      expect(abridge(`${file}other: [`, ours)).toBeUndefined();
    });

    test("is read and written as the whole file is, whatever was typed into it", () => {
      const { below, pick } = randomFrom(3);
      const typed = ["", "", "\n", " ", "\r", "\t", "# c\n", "  - ", "      ", '"', "    source: project\n"];
      let abridgedModes = 0;
      for (let round = 0; round < 1000; round++) {
        const some = new Map([...ours, ["d", mode("d", `${hostileText(below)}\n`)]]);
        const saved = roomodes.write(pick(theirs), some);
        const at = saved.indexOf("\n", below(saved.length)) + below(2);
        const file = Buffer.from(saved.slice(0, at) + pick(typed) + saved.slice(at + below(2))).toString();
        const abridged = abridge(file, some);
        if (!abridged?.digests.size) continue;
        abridgedModes += abridged.digests.size;
        const whole = roomodes.read(file);
        expect([...roomodes.read(abridged.text).keys()]).toEqual([...whole.keys()]);
        for (const [slug, digest] of abridged.digests) expect(digestOf(whole.get(slug))).toBe(digest);
        const edit = [
          parts({ [pick(["a", "b"])]: undefined, c: mode("c", "New.\n"), e: mode("e") }),
          parts({ e: "d" }),
        ];
        expect(abridged.restore(roomodes.write(abridged.text, ...edit)).toString()).toBe(roomodes.write(file, ...edit));
      }
      expect(abridgedModes).toBeGreaterThan(500);
    });
  });

  test.each([
    ["customModes: [", /neither YAML nor JSON/],
    ["customModes: 3", /must hold a list/],
    ['{\n  // Ours\n  "customModes": []\n}', /comment/],
    ['{"customModes": [{ /* Mine */ "slug": "b" }]}', /comment/],
    ["- a", /must hold a list/],
    ["customModes: [{slug: a}, {slug: a}]", /two modes/],
  ])("refuses %j", (file, reason) => {
    expect(() => roomodes.write(file, parts({ b: mode("b") }))).toThrow(reason);
  });
});
