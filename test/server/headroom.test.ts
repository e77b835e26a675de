import { expect, test } from "vitest";
import { percentile } from "#core";
import { seeded } from "#simulator";
import { estimateFor, Headroom } from "../../packages/runtime/headroom.ts";

const STEP_MS = 250;
const EXPECTED = 40;

/** A machine that `capacity` calls fill. A call costs nothing at first, and then works in bursts. */
function machine(capacity, conditions = {}) {
  const { lateness = 0, youngMs = 4000 } = conditions;
  const headroom = new Headroom({ calls: EXPECTED, youngMs });
  const random = seeded(1);
  let calls = [];
  let nowMs = 0;
  let backlog = 0;
  const run = (durationMs, { perSecond = 0, lengthMs = 60_000 } = {}) => {
    const seen = { counts: [], refused: 0 };
    for (const endMs = nowMs + durationMs; nowMs < endMs; nowMs += STEP_MS) {
      calls = calls.filter((call) => call.endMs > nowMs);
      for (let offered = Math.floor((perSecond * STEP_MS) / 1000 + random()); offered > 0; offered--) {
        if (calls.length < headroom.limit) calls.push({ startMs: nowMs, endMs: nowMs + lengthMs * (0.5 + random()) });
        else seen.refused++;
      }
      const working = calls.filter(({ startMs }) => nowMs - startMs > youngMs && random() < 0.25).length;
      backlog += (conditions.foreign ?? 0) + (4 * working) / capacity;
      const loads = { processor: Math.min(1.25, backlog), loop: 0.05 };
      backlog -= loads.processor;
      headroom.add({ elapsedMs: STEP_MS, calls: calls.length, loads, lateness: { loop: { sum: lateness, count: 1 } } });
      seen.counts.push(calls.length);
    }
    return { ...seen, median: percentile(seen.counts, 0.5), most: Math.max(...seen.counts) };
  };
  return { run, headroom };
}

test.each([20, 40, 100])("offered twice the %i calls that it can hold, a machine settles near that", (capacity) => {
  const { run } = machine(capacity);
  const twice = { perSecond: (2 * capacity) / 60 };
  run(180_000, twice);
  const { median, most, refused } = run(600_000, twice);
  expect(refused).toBeGreaterThan(0);
  expect(median).toBeGreaterThan(0.85 * capacity);
  expect(most).toBeLessThan(1.35 * capacity);
});

test("a burst is not let in whole, though its calls cost nothing yet", () => {
  const { most } = machine(EXPECTED).run(30_000, { perSecond: 200 });
  expect(most).toBeGreaterThanOrEqual(EXPECTED);
  expect(most).toBeLessThan(1.2 * EXPECTED);
});

test("a machine that is known to be slow is not overfilled by its first burst", () => {
  const { run, headroom } = machine(EXPECTED / 2);
  headroom.allowFor(0.5);
  run(1000);
  expect(run(30_000, { perSecond: 200 }).most).toBeLessThan(0.6 * EXPECTED);
});

test("a slow machine remembers what it can hold through a quiet hour", () => {
  const { run } = machine(20);
  run(300_000, { perSecond: 1 });
  run(3_600_000);
  expect(run(30_000, { perSecond: 200 }).most).toBeLessThan(27);
});

test("a machine that was slow for a while finds its capacity again under a light load", () => {
  const trouble = { foreign: 0.9 };
  const { run, headroom } = machine(100, trouble);
  run(120_000, { perSecond: 1 });
  trouble.foreign = 0;
  run(200_000, { perSecond: 0.25 });
  expect(headroom.limit).toBeGreaterThan(60);
});

test("a load that fits is never refused", () => {
  expect(machine(100).run(900_000, { perSecond: 1 }).refused).toBe(0);
});

test.each([0, 4000])(
  "nor is one that arrives within ten seconds of a stall (calls cost nothing for %i ms)",
  (youngMs) => {
    const { run, headroom } = machine(EXPECTED, { youngMs });
    headroom.add({ elapsedMs: 1000, calls: 0, loads: { loop: 1 }, lateness: { loop: { sum: 40, count: 1 } } });
    expect(run(10_000, { perSecond: 3 }).refused).toBe(0);
  },
);

test.each([{ foreign: 1.25 }, { lateness: 5 }])("with %j only a few calls are taken, but those are", (trouble) => {
  const { run, headroom } = machine(100, trouble);
  run(60_000);
  expect(run(20_000, { perSecond: 5 }).most).toBe(headroom.limit);
  expect([4, 8]).toContain(headroom.limit);
});

test("the first estimate is that of the dearest agent", () => {
  const expectedCalls = (agents) => estimateFor(agents).calls;
  const hosted = { recognizer: {}, voice: {} };
  expect(expectedCalls([hosted])).toBeGreaterThan(expectedCalls([{ ...hosted, voice: "john" }]));
  expect(expectedCalls([hosted, {}])).toBe(expectedCalls([{}]));
});
