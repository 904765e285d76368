import { type Finding, hint } from "../../support/diagnostic.ts";
import { dataflowOf } from "../dataflow.ts";
import { type Flow, readsIn, writesAt } from "../model.ts";
import { verdictsOf } from "../results.ts";
import { along, nameOf } from "../routes.ts";

export function unreadWrite(flow: Flow): Finding[] {
  const read = dataflowOf(flow).cellsOf(readsIn([flow.root]));
  return flow.active
    .flatMap(writesAt)
    .filter(
      (write) =>
        !write.place.field.declared.location &&
        verdictsOf(write).length === 0 &&
        !flow.cells.touches(read, write.place),
    )
    .map(({ node, path, at }) => {
      const message = `No step reads ${path}, which ${nameOf(node)} writes`;
      const help = "That is fine for a result of the run. Otherwise read it, or remove it.";
      return along(hint(at, { code: "unread-write", message, help }), [node]);
    });
}
