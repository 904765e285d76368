import type { TrackedFiles } from "../files/tracked-files.ts";
import type { Graph } from "../graph/graph.ts";
import type { Finding, Report } from "../support/diagnostic.ts";

/** What every group of nodes is defined with. */
export interface NodeContext {
  readonly graph: Graph<Finding>;
  readonly files: TrackedFiles;
  readonly report: Report;
}
