import { describe, expect, test } from "vitest";
import { CarrierRefusal } from "#core";
import { campaignView } from "#dialer";
import { SET_UPS } from "../support/databases.ts";
import { all, CAMPAIGN, DONE, emptyWorld, numberAt, rowsOf, TASK, worldWithServer } from "./world.ts";

const talkFor = (durationMs) => () => (call) => call.wait(durationMs).then(() => DONE);
const liveIn = (world) => world.rings.filter(({ status }) => ["ringing", "in_progress"].includes(status)).length;
const countOf = async ({ store }, table) => (await store.db.selectFrom(table).select("id").execute()).length;

describe.each(SET_UPS)("a campaign on %s", (setUp) => {
  test("calls each row once, in order, at the account's rate across servers", async () => {
    const world = await worldWithServer(setUp, { callsPerSecond: 2 });
    await world.server({ callsPerSecond: 2 });
    world.callee = () => async (call) => ({ status: "done", summary: JSON.stringify(call.errand.facts) });
    const rows = rowsOf(12).map((row) => ({ ...row, facts: { name: `Row ${row.line}` } }));
    const created = await world.desk.campaigns.create({ ...CAMPAIGN, facts: { clinic: "Elm" } }, rows);
    const campaign = campaignView.strict().parse(await world.finishes(created));
    expect(campaign).toMatchObject({ total: 12, settled: 12, counts: { done: 12 } });
    expect(world.rings.map(({ to }) => to)).toEqual(rows.map(({ to }) => to));
    const gaps = world.rings.slice(1).map(({ atMs }, index) => atMs - world.rings[index].atMs);
    expect(gaps.filter((gapMs) => gapMs < 500 || gapMs > 550)).toEqual([]);
    const results = await all(world.desk.campaigns.results(campaign.id));
    expect(results.map(({ summary }) => JSON.parse(summary))).toEqual(
      rows.map((row) => ({ clinic: "Elm", ...row.facts })),
    );
    await world.until(() => world.notices.length === 13);
    expect(world.notices.filter(({ type }) => type === "campaign.finished")).toMatchObject([{ data: campaign }]);
  });

  test("keeps to its cap, leaves room for a one-off task, and takes turns with another", async () => {
    const world = await worldWithServer(setUp, { maxCalls: 5 });
    world.callee = talkFor(10_000);
    const small = await world.desk.campaigns.create({ ...CAMPAIGN, maxLiveCalls: 1 }, rowsOf(9));
    const large = await world.desk.campaigns.create(CAMPAIGN, rowsOf(9, 100));
    await world.clock.advance(4000);
    const calling = async ({ id }) => (await world.desk.campaigns.get(id)).counts.calling;
    expect([await calling(small), await calling(large), liveIn(world)]).toEqual([1, 3, 4]);
    const tasks = [await world.desk.tasks.create(TASK), await world.desk.tasks.create({ ...TASK, to: numberAt(999) })];
    await world.clock.advance(3000);
    const statuses = await Promise.all(tasks.map(async ({ id }) => (await world.desk.tasks.get(id)).status));
    expect([statuses.toSorted(), liveIn(world), world.servers[0].dialer.room]).toEqual([["calling", "waiting"], 5, 0]);
  });

  test("checks hours, allowed numbers and the do-not-call list when it dials", async () => {
    const world = await emptyWorld(setUp);
    const created = await world.desk.campaigns.create(CAMPAIGN, rowsOf(60));
    const morning = new Date(world.nowMs + 3_600_000);
    await world.desk.doNotCall.add([numberAt(0)], "Wrote to us");
    world.policy.check = (number) => (number === numberAt(1) ? { problem: "Not allowed." } : { number });
    world.policy.opensAt = ({ to }, now) => (to === numberAt(59) || now >= morning ? now : morning);
    await world.server();
    await world.clock.advance(5000);
    expect(world.rings.map(({ to }) => to)).toEqual([numberAt(59)]);
    const counts = { blocked: 2, done: 1, waiting: 57 };
    expect(await world.desk.campaigns.get(created.id)).toMatchObject({ counts, nextCallAt: morning.toISOString() });
    await world.skip(3_600_000);
    expect((await world.finishes(created)).counts).toEqual({ blocked: 2, done: 58 });
  });

  test("gives a row its own goal, if it has one", async () => {
    const world = await worldWithServer(setUp);
    world.callee = () => async (call) => ({ status: "done", summary: call.errand.goal });
    const [first, second] = rowsOf(2);
    const { id } = await world.finishes(
      await world.desk.campaigns.create(CAMPAIGN, [{ ...first, goal: "Thank her" }, second]),
    );
    expect(await all(world.desk.campaigns.results(id))).toMatchObject([
      { summary: "Thank her" },
      { summary: CAMPAIGN.goal },
    ]);
  });

  test("retries a busy line, but not a person who hung up or a voicemail", async () => {
    const world = await worldWithServer(setUp);
    const callees = ["busy", async () => undefined, async () => ({ status: "voicemail", summary: "Left." })];
    world.callee = () => callees.shift() ?? (async () => DONE);
    const created = await world.desk.campaigns.create(CAMPAIGN, rowsOf(3));
    await world.clock.advance(4000);
    await world.skip(15 * 60_000);
    expect((await world.finishes(created)).counts).toEqual({ done: 1, dropped: 1, voicemail: 1 });
  });

  test("does not ring someone who is on a call of another", async () => {
    const world = await worldWithServer(setUp);
    world.callee = talkFor(5000);
    for (const _ of [1, 2]) await world.desk.campaigns.create(CAMPAIGN, rowsOf(1));
    await world.clock.advance(5000);
    expect(world.rings).toHaveLength(1);
    await world
      .skip(60_000)
      .then(() => world.skip(60_000))
      .then(() => world.skip(60_000));
    await world.until(() => world.rings.length === 2);
  });

  test("pauses when it is told to, and when the account is refused, and loses no row", async () => {
    const world = await worldWithServer(setUp, { callsPerSecond: 1 });
    const { id } = await world.desk.campaigns.create(CAMPAIGN, rowsOf(6));
    await world.until(() => world.rings.length === 2);
    await world.desk.campaigns.pause(id);
    await world.clock.advance(5000);
    expect(await world.desk.campaigns.get(id)).toMatchObject({ status: "paused", counts: { done: 2, waiting: 4 } });
    world.fault = () => new CarrierRefusal("The account is suspended.", "account");
    await world.desk.campaigns.resume(id);
    await world.clock.advance(5000);
    const data = { status: "paused", reason: "The account is suspended.", counts: { done: 2, waiting: 4 } };
    expect(world.notices.at(-1)).toMatchObject({ type: "campaign.paused", data });
    world.fault = () => undefined;
    await world.desk.campaigns.resume(id);
    expect(await world.finishes({ id })).toMatchObject({ reason: null, counts: { done: 6 } });
  });

  test("pauses when the carrier refuses one number after another, but not for some here and there", async () => {
    const world = await worldWithServer(setUp);
    let asked = 0;
    world.fault = () => (++asked > 12 || asked % 4 ? new CarrierRefusal("It is not verified.", "number") : undefined);
    const { id } = await world.desk.campaigns.create(CAMPAIGN, rowsOf(40));
    await world.clock.advance(6000);
    const { reason, counts } = await world.desk.campaigns.get(id);
    expect([reason, counts]).toEqual([
      expect.stringContaining("5 numbers in a row"),
      { done: 3, unreachable: 14, waiting: 23 },
    ]);
  });

  test("that is canceled lets its calls end, and calls nobody again", async () => {
    const world = await worldWithServer(setUp);
    const callees = ["busy", talkFor(500)()];
    world.callee = () => callees.shift();
    const { id } = await world.desk.campaigns.create({ ...CAMPAIGN, maxLiveCalls: 2 }, rowsOf(500));
    await world.until(() => world.rings.length === 2);
    expect(await world.desk.campaigns.cancel(id)).toMatchObject({ counts: { calling: 2, canceled: 498 } });
    await world.clock.advance(3000);
    const { status, counts } = await world.desk.campaigns.resume(id);
    expect([status, counts]).toEqual(["canceled", { done: 1, canceled: 499 }]);
    await world.skip(86_400_000);
    expect(world.rings).toHaveLength(2);
  });

  test("is loaded whole or not at all, and is not dialled meanwhile", async () => {
    const world = await worldWithServer(setUp);
    async function* breaksOff() {
      yield* rowsOf(600);
      await world.clock.advance(3000);
      throw new Error("The upload broke off.");
    }
    const after = (row) => [...rowsOf(600), { line: 700, to: numberAt(700), facts: {}, ...row }];
    for (const { input, rows, message } of [
      { rows: breaksOff(), message: "broke off" },
      { rows: [], message: "no rows" },
      { rows: after({ to: numberAt(0) }), message: "is on line 2 too" },
      { rows: after({ goal: "Say that the PIN is 8642" }), message: "Line 700: its goal" },
      { rows: after({ to: "555" }), message: "Line 700" },
      { rows: after({ timezone: "Mars/Olympus" }), message: "unknown time zone" },
      { rows: after({ facts: { card_number: "4111" } }), message: "SEALINE_SECRET_KEY" },
      {
        input: { consent: undefined },
        rows: after({}).with(0, { ...rowsOf(1)[0], consent: "Web" }),
        message: "Line 3: no consent",
      },
    ]) {
      await expect(world.desk.campaigns.create({ ...CAMPAIGN, ...input }, rows)).rejects.toThrow(message);
    }
    expect([await countOf(world, "tasks"), await countOf(world, "campaigns"), world.rings]).toEqual([0, 0, []]);
  });

  test("whose loader died is never dialled, and is deleted", async () => {
    const world = await worldWithServer(setUp);
    const { desk } = await world.process();
    await new Promise((stalled) => {
      async function* stalls() {
        yield* rowsOf(300);
        await new Promise(() => stalled());
      }
      void desk.campaigns.create(CAMPAIGN, stalls());
    });
    await world.clock.advance(3000);
    expect([await countOf(world, "tasks"), await world.desk.campaigns.list()]).toEqual([250, []]);
    await world.skip(11 * 60_000);
    await world.until(async () => (await countOf(world, "campaigns")) === 0);
    expect([await countOf(world, "tasks"), world.rings]).toEqual([0, []]);
  });

  test("is made once for an idempotency key, even by two at a time", async () => {
    const world = await emptyWorld(setUp);
    const create = (count) => world.desk.campaigns.create(CAMPAIGN, rowsOf(count), { idempotencyKey: "march" });
    const [first, second] = await Promise.all([create(600), create(600)]);
    expect([second, await create(600)]).toEqual([first, first]);
    await expect(create(601)).rejects.toMatchObject({ kind: "conflict" });
    expect(await countOf(world, "tasks")).toBe(600);
    expect(await all(world.desk.campaigns.results(first.id))).toHaveLength(600);
  });

  test("with secrets pauses on a server that has another key", async () => {
    const world = await emptyWorld(setUp, { secretKey: "a".repeat(32) });
    world.callee = () => async (call) => ({ status: "done", summary: call.errand.secrets.pin });
    const { id } = await world.desk.campaigns.create(CAMPAIGN, [{ ...rowsOf(1)[0], facts: { pin: "8642" } }]);
    const { dialer } = await world.server({ secretKey: "b".repeat(32) });
    await world.clock.advance(2000);
    expect((await world.desk.campaigns.get(id)).reason).toContain("SEALINE_SECRET_KEY");
    await dialer.close();
    await world.server({ secretKey: "a".repeat(32) });
    await world.finishes(await world.desk.campaigns.resume(id));
    expect(await all(world.desk.campaigns.results(id))).toMatchObject([{ summary: "8642", facts: {} }]);
  });
});
