import type { NxJsonConfiguration, Tree } from "@nx/devkit";
import { applyEdits, type JSONPath, modify, parse } from "jsonc-parser";
import { TARGET_NAMES } from "../options.ts";

const PLUGIN = "skillkiln/nx";

// Defaults by executor shut out those by name, which many workspaces have for other tools' `compile` or `bundle`.
const DEFAULTS = {
  "skillkiln:compile": false,
  "skillkiln:check": false,
  "skillkiln:bundle": true,
  "skillkiln:watch": false,
};

/** Registers the plugin, by edits that keep the comments and layout of nx.json. */
export function init(tree: Tree): void {
  const original = tree.read("nx.json", "utf-8") ?? "{}\n";
  const { plugins = [], targetDefaults = {} }: NxJsonConfiguration = parse(original) ?? {};
  let text = original;
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
  const set = (path: JSONPath, value: unknown, isArrayInsertion = false) => {
    text = applyEdits(text, modify(text, path, value, { formattingOptions, isArrayInsertion }));
  };

  // First, because later plugins win: a project that another one infers keeps its name and its targets.
  if (!plugins.some((each) => (typeof each === "string" ? each : each.plugin) === PLUGIN))
    set(["plugins", 0], { plugin: PLUGIN, options: TARGET_NAMES }, true);
  for (const [executor, cache] of Object.entries(DEFAULTS))
    if (!(executor in targetDefaults)) set(["targetDefaults", executor], { cache });
  if (text !== original) tree.write("nx.json", text);
}
