import { atKey, type Finding, hint } from "../../support/diagnostic.ts";
import { isTrap, lastingSuccessors, uncappedLoopsOf } from "../loops.ts";
import type { Flow } from "../model.ts";
import { along, describeRoute, earliest, roundTrip } from "../routes.ts";

export const HOW_TO_CAP = "Put `max` on the branch that goes back, and follow it with `- else: blocked`.";

export function uncappedLoop(flow: Flow): Finding[] {
  return flow.lists.flatMap(uncappedLoopsOf).flatMap((loop) => {
    if (isTrap(loop)) return [];
    const start = earliest(loop);
    const route = roundTrip(loop, start, lastingSuccessors);
    const message = `Nothing limits how often ${describeRoute(route)} repeats`;
    return [along(hint(atKey(start.step.at), { code: "uncapped-loop", message, help: HOW_TO_CAP }), route)];
  });
}
