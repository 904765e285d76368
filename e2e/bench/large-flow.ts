/**
 * A sound config whose flow has `steps` steps and about as many fields. Each ten steps hold a
 * capped loop, an uncapped one, exclusive branches that write one field, and reads from far back.
 * Its two skills are `skills/maker` and `skills/checker`.
 */
export function largeFlow(steps: number): string {
  const fields = Array.from(
    { length: steps },
    (_, index) => `  f${index}: { type: ${index % 10 === 3 ? "Review" : "bool"} }`,
  );
  return [
    "name: large",
    "skills:",
    "  atomic: { maker: ./skills/maker, checker: ./skills/checker }",
    "state:",
    "  Review: { verdict: enum<pass|fail>, score: number }",
    ...fields,
    "team:",
    "  flow:",
    ...fields.flatMap((_, index) => stepAt(index, steps)),
    "",
  ].join("\n");
}

function stepAt(index: number, steps: number): string[] {
  const position = index % 10;
  // Steps 5 and 6 of each ten are alternatives, and both write the field of step 5.
  const fieldOf = (step: number): string => `state.f${step % 10 === 6 ? step - 1 : step}`;
  const earlier = index < 10 ? [] : [fieldOf(index - (position === 6 ? 2 : 1)), fieldOf(index >> 2)];
  const agent = position === 3 ? "checker" : "maker";
  const step = `    - s${index}: { agent: ${agent}, reads: [${earlier.join(", ")}], writes: [${fieldOf(index)}] }`;
  const to = (offset: number): string => (index + offset < steps ? `s${index + offset}` : "end");
  const branches = (...lines: string[]): string[] => [
    step,
    "      then:",
    ...lines.map((line) => `        - { ${line} }`),
  ];
  switch (position) {
    case 3:
      return branches(
        `when: f${index}.verdict == pass && f${index}.score >= 7, to: ${to(1)}`,
        `when: f${index}.score >= 3, to: ${to(-2)}, max: 2`,
        "else: blocked",
      );
    case 4:
      return branches(`when: f${index}, to: ${to(1)}`, `else: ${to(2)}`);
    case 5:
      return [step, `      then: ${to(2)}`];
    case 9:
      return branches(`when: f${index} == false, to: ${to(-2)}`, `when: f${index} == true, to: ${to(1)}`);
    default:
      return [step];
  }
}
