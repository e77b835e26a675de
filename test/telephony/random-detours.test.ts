import fc from "fast-check";
import { expect, test } from "vitest";
import { accepting, person, twilioDesk } from "./desk.ts";

const people = {
  "+14155550171": "busy",
  "+14155550172": "no_answer",
  "+14155550173": accepting(),
  "+14155550174": person(),
};

const step = fc.record({
  waitMs: fc.constantFrom(0, 100, 200, 450, 1200),
  act: fc.oneof(
    { weight: 3, arbitrary: fc.constant({ type: "press" }) },
    {
      weight: 3,
      arbitrary: fc.record({
        type: fc.constant("transfer"),
        number: fc.constantFrom(...Object.keys(people)),
        briefing: fc.constantFrom(undefined, "Ada."),
      }),
    },
    { weight: 2, arbitrary: fc.record({ type: fc.constantFrom("hangUp", "leave", "drop"), fallback: fc.boolean() }) },
  ),
});

test("in any order of keys, transfers and hang-ups, all settle, the line ends once, and no timer remains", async () => {
  const { call, clock, carrier, logged } = await twilioDesk({ people });
  const property = fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 4, size: "max" }), async (steps) => {
    const { farEnd, line, session } = await call();
    const pending = [];
    for (const { waitMs, act } of steps) {
      if (act.type === "press") pending.push(line.press("1"));
      else if (act.type === "transfer") pending.push(line.transfer({ to: act, briefing: act.briefing, ringMs: 2000 }));
      else if (act.type === "hangUp") pending.push(line.hangUp(act));
      else if (act.type === "leave") farEnd.hangUp();
      else farEnd.drop();
      await clock.advance(waitMs);
    }
    const outcomes = await clock.run(Promise.all(pending));
    farEnd.hangUp();
    await farEnd.ended;
    await clock.advance(0);
    expect(session.closes).toEqual(outcomes.includes("connected") ? [] : [undefined]);
    expect([clock.pendingTimers, carrier.violations]).toEqual([0, []]);
  });
  await fc.assert(property, { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 30) });
  expect(logged.filter((message) => !message.startsWith("Refused a request. The stream token"))).toEqual([]);
});
