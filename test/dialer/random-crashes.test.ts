import fc from "fast-check";
import { expect, test } from "vitest";
import { CarrierRefusal } from "#core";
import { SET_UPS } from "../support/databases.ts";
import { all, CAMPAIGN, DONE, emptyWorld, rowsOf } from "./world.ts";

const SEED = Number(process.env.SEED ?? 20_270_301);
const RUNS = { SQLite: Number(process.env.RUNS ?? 30), PostgreSQL: Number(process.env.RUNS ?? 4) };
const ROWS = 5;
const CAP = 3;

const CALLEES = {
  busy: "busy",
  failed: "failed",
  done: (call) => call.wait(700).then(() => DONE),
  dropped: async () => undefined,
  opts_out: async ({ owner, ring, wait }) => {
    await owner.optOut();
    ring.optedOut = true;
    await wait(300);
  },
};

const some = (item) => fc.array(item, { maxLength: 20, size: "max" });
const stories = fc.record({
  callees: some(fc.constantFrom(...Object.keys(CALLEES))),
  faults: some(fc.constantFrom("", "", "", "", "", "lost request", "lost response", "rate")),
  reports: some(fc.array(fc.nat(8000), { maxLength: 2 })),
  isSilent: fc.boolean(),
  refusedNotices: fc.uniqueArray(fc.nat(8), { maxLength: 2 }),
  /** Each server dies after so many steps: a statement, a request to the carrier or an entry in a log. */
  lives: fc.array(fc.nat(400), { minLength: 1, maxLength: 6 }),
});

async function play(setUp, story) {
  const { callees, faults, reports, isSilent, refusedNotices, lives } = structuredClone(story);
  const world = await emptyWorld(setUp);
  let offered = 0;
  Object.assign(world, {
    callee: () => CALLEES[callees.shift() ?? "done"],
    reportDelays: () => (isSilent ? [] : (reports.shift() ?? [0])),
    fault() {
      const live = world.rings.filter(({ status, verdict }) => status === "ringing" && !verdict);
      if (live.length >= CAP) world.problems.push("Over the cap.");
      const fault = faults.shift();
      return fault === "rate" ? new CarrierRefusal("Too fast.", "rate") : fault;
    },
    receive: async () => refusedNotices.includes(offered++) && Promise.reject(new Error("Refused.")),
  });
  const retryAfterMs = { busy: 0, unreachable: 500, dropped: 0, interrupted: 0 };
  const { id } = await world.desk.campaigns.create({ ...CAMPAIGN, retryAfterMs, maxLiveCalls: CAP }, rowsOf(ROWS));
  await world.until(async () => {
    while (world.servers.filter(({ isDead }) => !isDead).length < 2)
      (await world.server({ callsPerSecond: 2 })).stepsLeft = lives.shift() ?? Infinity;
    return (await world.desk.campaigns.get(id)).status === "finished" && (await world.desk.outbox.list()).length === 0;
  }, 1_800_000);

  const { rings, notices } = world;
  const tasks = await all(world.desk.campaigns.results(id));
  const attempts = await world.store.db.selectFrom("attempts").selectAll().execute();
  // Every ring has its own record, and every record its ring.
  const ringIds = rings.map(({ attemptId, carrierId }) => `${attemptId} ${carrierId}`);
  expect(attempts.map((attempt) => `${attempt.id} ${attempt.carrier_id}`).sort()).toEqual(ringIds.sort());
  expect(rings.filter(({ atMs }, index) => atMs - rings[index - 1]?.atMs < 500)).toEqual([]);
  for (const task of tasks) {
    const own = rings.filter(({ to }) => to === task.to);
    expect(own.length).toBeGreaterThanOrEqual(1);
    expect(own.length).toBeLessThanOrEqual(3);
    expect(own.slice(0, -1).filter(({ verdict, optedOut }) => verdict || optedOut)).toEqual([]);
    expect(task.status === "done").toBe(own.at(-1).verdict === "done");
    const sent = notices.filter(({ data }) => data.id === task.id);
    expect(new Set(sent.map((notice) => notice.id)).size).toBe(1);
    expect(sent[0].data).toEqual(task);
  }
  const counts = {};
  for (const { status } of tasks) counts[status] = (counts[status] ?? 0) + 1;
  expect(notices.find(({ type }) => type === "campaign.finished").data.counts).toEqual(counts);
  expect(world.problems.filter((problem) => !/timed out|Too fast|Refused/.test(problem))).toEqual([]);
  await world.close();
}

test.each(SET_UPS)("on %s, servers that die between any two steps ring nobody twice and lose no result", (setUp) =>
  fc.assert(
    fc.asyncProperty(stories, (story) => play(setUp, story)),
    { seed: SEED, numRuns: RUNS[setUp], endOnFailure: true },
  ),
);
