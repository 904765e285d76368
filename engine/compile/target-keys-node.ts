import { originOf, settingsOf } from "../config/declarations.ts";
import type { TeamDefinition } from "../config/team-definition.ts";
import { setupKeyFindings, targetKeyFindings } from "../targets/target-keys.ts";
import type { ConfigNodes } from "./config-nodes.ts";
import type { NodeContext } from "./node-context.ts";
import type { TargetNodes } from "./target-nodes.ts";

/** The node that reports misspelt names in `overrides`, `acceptLoss`, `models` and `budget`. */
export function defineTargetKeysNode(
  { graph, report }: NodeContext,
  { config }: ConfigNodes,
  { targetNames }: TargetNodes,
) {
  return graph.view("target-keys", () => {
    const { file, acceptLoss, declarations, setup } = config() as TeamDefinition;
    targetKeyFindings({ acceptLoss }, { file, path: [] }, targetNames()).forEach(report);
    setupKeyFindings(setup, targetNames()).forEach(report);
    for (const declared of declarations) {
      if (declared.kind === "atomic") continue;
      const settings = settingsOf(declared);
      if (settings.overrides || settings.acceptLoss)
        targetKeyFindings(settings, originOf(declared), targetNames()).forEach(report);
    }
  });
}
