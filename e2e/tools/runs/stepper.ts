// One story for every tool: a model errs in each way that it can, is killed halfway, and a new session ends the run.
import { beforeAll, describe, expect, test } from "vitest";
import { TOOLS } from "../rig/index.ts";
import { trustingHooks } from "../rig/project-settings.ts";
import { delivery, GAP, INPUTS, RESULTS, ROUTE } from "./delivery.ts";
import { Lead } from "./lead.ts";

const BLOCKED = { verified: { status: "blocked", gaps: [], reason: "It leaks" } };
const RETRY = { decision: { action: "retry", brief: "Look again" } };

/** `invoke` has the options of `runTool` by which a user starts the flow. With `isBrief`, only two agents work. */
export function proveStepper(name, { invoke, flags = TOOLS[name].permissive, isBrief, tellsOfCompaction = true }) {
  describe(`examples/delivery by the stepper, in ${name}`, () => {
    const saw = {};
    const byAgents = isBrief ? ROUTE.slice(0, 2) : ROUTE;
    let lead;

    function* errs() {
      yield* lead.readProtocol();
      const [first] = (yield* lead.run("start", INPUTS)).due;
      saw.laterAgent = yield* lead.start({ agent: "describer" });
      saw.laterResult = yield* lead.submit(RESULTS.describe, "describe-9-v1");
      yield* lead.start(first);
      saw.secondStart = yield* lead.start({ agent: first.agent });
      saw.wrongType = yield* lead.submit({ ...RESULTS["pre-flight"], entries: "Roof" });
      yield* lead.stepTo("test-designer");
      saw.secondResult = yield* lead.submit(RESULTS["pre-flight"], first.ticket);
      saw.idlersOfFirstSession = lead.idlers;
      yield* lead.stepTo("implementer");
    }

    function* goesOn() {
      yield* lead.start({ agent: "describer" });
      saw.idlersBeforeNext = lead.idlers;
      saw.earlyAnswer = yield* lead.run(`answer ${lead.state.run} ship-10-v1 yes`);
      saw.resumed = yield* lead.run("next");
      saw.afterNext = yield* lead.start({ agent: "describer" });
      if (isBrief) lead.skipAhead(Object.values(RESULTS).slice(2));
      yield* lead.stepTo("ship");
      const { run, due } = lead.state;
      saw.ownAnswer = yield* lead.run(`answer ${run} ${due[0].ticket} yes`);
      saw.atGate = yield* lead.run("next");
      if (!tellsOfCompaction) return;
      yield* lead.compact();
      saw.compacted = lead.seen;
    }

    function* ends() {
      const { run, due } = lead.state;
      saw.answered = yield* lead.run(`answer ${run} ${due[0].ticket} yes`);
      saw.report = yield* lead.run(`report ${run}`);
      yield* lead.start({ agent: "describer" });

      // A second run comes to a loop that may be taken once.
      yield* lead.run("start --drop test-design", INPUTS);
      lead.skipAhead([RESULTS["pre-flight"], RESULTS.implementer, RESULTS["check-entry"], BLOCKED, RETRY, BLOCKED]);
      saw.atCap = yield* lead.submit(RETRY);
      saw.pastCap = yield* lead.submit(RESULTS["verify-live"], "verify-live-4-v3");
    }

    beforeAll(async () => {
      lead = new Lead(name, delivery(TOOLS[name].target), { flags: trustingHooks(name, flags) });
      await lead.session(errs, { ...invoke, isKilled: true });
      await lead.session(goesOn, { prompt: "Go on with the run." });
      await lead.session(ends, { prompt: "Yes, ship it.", resumes: true });
    });

    test("a step cannot be skipped", () => {
      expect(saw.laterAgent).toContain("no ticket due for describer. Due now: pre-flight-1-v1 (scout)");
      expect(saw.laterResult).toMatchObject({ ok: false, error: expect.stringContaining("not due") });
      expect(saw.idlersOfFirstSession).toBe(0);
    });

    test("a step cannot be repeated", () => {
      expect(saw.secondStart).toContain("scout was started already");
      expect(saw.secondResult).toMatchObject({ ok: false, error: expect.stringContaining("settled already") });
    });

    test("a wrong type is refused, and its agent gets a second try", () => {
      expect(saw.wrongType).toMatchObject({ ok: false, error: expect.stringMatching(/entries.*one more try/) });
      expect(lead.done.slice(0, 2)).toEqual(["pre-flight", "pre-flight"]);
    });

    test("a new session takes up a killed run, and no agent works twice", () => {
      expect(saw.resumed.due).toMatchObject([{ step: "implementer" }]);
      expect(lead.done.slice(1)).toEqual(byAgents);
    });

    test("a session is left alone until it takes up the run, and once the run is over", () => {
      expect(saw.idlersBeforeNext).toBe(1);
      expect(saw.afterNext).toContain("no ticket due for describer");
      expect(lead.idlers).toBe(2);
    });

    test("the model cannot answer its own gate", () => {
      expect(saw.earlyAnswer).toContain("this session has not taken up");
      expect(saw.ownAnswer).toContain("Only the user can answer the gate ship");
      expect(saw.atGate).toMatchObject({ status: "running", due: [{ kind: "gate", step: "ship" }] });
    });

    test.runIf(tellsOfCompaction)("the run is shown once after a compaction", () => {
      const { run, due } = saw.atGate;
      const shown = `the run ${run} of the flow delivery, which is still open. Due now: ${due[0].ticket} (gate).`;
      expect(saw.compacted.split(shown)).toHaveLength(2);
    });

    test("the run ends after the person's answer, and its report has the gap", () => {
      expect(saw.answered).toMatchObject({ ok: true, status: "finished" });
      expect(saw.report.text).toContain(GAP);
    });

    test("a cap cannot be passed", () => {
      expect(saw.atCap).toMatchObject({ ok: true, status: "blocked", due: [] });
      expect(saw.pastCap).toMatchObject({ ok: false, status: "blocked" });
    });
  });
}
