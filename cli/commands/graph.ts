import type { Run } from "../command.ts";

export const graph: Run = async (invocation) => {
  const { value, ...result } = await invocation.team().mermaid();
  return { ...result, json: { mermaid: value }, text: value };
};
