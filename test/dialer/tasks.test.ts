import { describe, expect, test } from "vitest";
import { CarrierRefusal } from "#core";
import { taskView } from "#dialer";
import { SET_UPS } from "../support/databases.ts";
import { all, COMPANY, DONE, emptyWorld, TASK, worldWithServer } from "./world.ts";

const KEY = "k".repeat(32);
const SOON = { busy: 1000, no_answer: 1000, dropped: 1000, interrupted: 1000 };
const resultsOf = (task) => task.calls.map(({ result }) => result);
const inTurn =
  (...callees) =>
  () =>
    callees.shift();

async function everythingIn({ store }) {
  const tables = ["tasks", "attempts", "questions", "outbox", "events", "campaigns", "servers"];
  return JSON.stringify(await Promise.all(tables.map((table) => store.db.selectFrom(table).selectAll().execute())));
}

describe.each(SET_UPS)("a task on %s", (setUp) => {
  test("is called, followed and announced", async () => {
    const world = await worldWithServer(setUp);
    world.callee = () => async (call) => {
      await call.wait(1000);
      await call.note({ fields: { price: 79 }, references: { order: "A\u00001" } });
      return DONE;
    };
    const { id } = await world.desk.tasks.create({ ...TASK, facts: { account: "00417" } });
    const seen = await world.clock.run(all(world.desk.tasks.follow(id)));
    const { task } = seen.at(-1);
    expect(taskView.strict().parse(task)).toMatchObject({ status: "done", fields: { price: 79 }, callsLeft: 2 });
    expect(seen.flatMap(({ event }) => event?.type ?? [])).toEqual(["call_start", "tool_start", "verdict", "call_end"]);
    await world.clock.advance(1000);
    expect(world.notices).toMatchObject([{ type: "task.settled", data: task }]);
    expect(await world.desk.outbox.list()).toEqual([]);
    expect(world.problems).toEqual([]);
  });

  test("is made once for an idempotency key, by any process", async () => {
    const world = await emptyWorld(setUp);
    const { desk: other } = await world.process();
    const once = { idempotencyKey: "order-17" };
    const first = await world.desk.tasks.create({ ...TASK, facts: { a: "1", b: "2" } }, once);
    expect(await other.tasks.create({ ...TASK, facts: { b: "2", a: "1" } }, once)).toEqual(first);
    await expect(other.tasks.create(TASK, once)).rejects.toMatchObject({ kind: "conflict" });
    expect(await other.tasks.list()).toEqual([first]);
  });

  test("with bad input is refused by name", async () => {
    const { desk } = await emptyWorld(setUp);
    for (const [input, message] of [
      [{ to: "911" }, "to: 911 may not"],
      [{ ownerNumber: "+449" }, "ownerNumber:"],
      [{ from: "me" }, "from:"],
      [{ agent: "Adda" }, 'Did you mean "Ada"'],
      [{ maxCalls: 4 }, "maxCalls:"],
      [{ timezone: "Mars/Olympus" }, "unknown time zone"],
      [{ holdOnly: true }, "needs an ownerNumber"],
      [{ resultSchema: { type: "object", properties: { price: { type: "money" } } } }, "resultSchema:"],
      [{ goal: "Pay with 4111 1111 1111 1111" }, "goal: it seems"],
      [{ goal: "Close it. My PIN is 8642." }, "goal: it seems"],
      [{ todo: ["Give the security code: 123"] }, "todo: it seems"],
      [{ voicemail: "The word is Sesame.", secrets: { word: "sesame" } }, "voicemail: it seems"],
    ]) {
      await expect(desk.tasks.create({ ...TASK, ...input })).rejects.toThrow(message);
    }
    await expect(desk.tasks.get("no\0such")).rejects.toMatchObject({ kind: "not_found" });
    expect(await desk.tasks.list()).toEqual([]);
    await desk.tasks.create({ ...TASK, goal: "Reset my PIN, account 20417, for the card ending in 1111, under $800" });
  });

  test("FR-29: a request whose response is lost rings once, even with no status reports", async () => {
    const world = await worldWithServer(setUp);
    Object.assign(world, { fault: () => "lost response", reportDelays: () => [], callee: () => "busy" });
    world.isCarrierDown = true;
    const task = await world.desk.tasks.create({ ...TASK, retryAfterMs: { busy: false } });
    await world.clock.advance(70_000);
    expect(await world.desk.tasks.get(task.id)).toMatchObject({ status: "calling" });
    world.isCarrierDown = false;
    await world.reaches(task, "busy");
    expect(world.rings).toHaveLength(1);
  });

  test("FR-29: a request that was lost is sent again only after asking, and an earlier call is not taken for it", async () => {
    const world = await worldWithServer(setUp);
    Object.assign(world, { fault: inTurn(undefined, "lost request"), callee: inTurn("busy", async () => DONE) });
    const task = await world.reaches(await world.desk.tasks.create({ ...TASK, retryAfterMs: SOON }), "done");
    expect(resultsOf(task)).toEqual(["busy", "done"]);
    expect(world.rings[1].atMs - world.rings[0].atMs).toBeGreaterThan(40_000);
  });

  test("takes reports that are doubled, late and out of order", async () => {
    const world = await worldWithServer(setUp);
    world.reportDelays = inTurn([9000, 9500], [0, 0, 3000], [], [8000], [0, 0]);
    world.callee = inTurn("busy", async () => DONE);
    const task = await world.desk.tasks.create({ ...TASK, retryAfterMs: SOON });
    await world.clock.advance(15_000);
    expect(resultsOf(await world.desk.tasks.get(task.id))).toEqual(["busy", "done"]);
    expect(world.notices).toHaveLength(1);
  });

  test("rings a company three times at most, and waits by outcome", async () => {
    const world = await worldWithServer(setUp);
    world.callee = () => "busy";
    const task = await world.desk.tasks.create(TASK);
    await world.clock.advance(3000);
    await world.skip(4 * 60_000);
    expect(world.rings).toHaveLength(1);
    for (const _ of [2, 3, 4]) await world.skip(5 * 60_000).then(() => world.clock.advance(2000));
    expect(await world.desk.tasks.get(task.id)).toMatchObject({ status: "busy", callsLeft: 0 });
    expect(world.rings).toHaveLength(3);
    await expect(world.desk.tasks.resume(task.id)).rejects.toMatchObject({ kind: "conflict" });
  });

  test("carries its notes over a dropped line and a missing fact", async () => {
    const world = await worldWithServer(setUp);
    let last;
    world.callee = inTurn(
      (call) => call.note({ references: { ticket: "T7" } }),
      async () => ({ status: "needs_info", summary: "They want the postcode.", missing: ["postcode"] }),
      async ({ errand }) => {
        last = errand;
        return DONE;
      },
    );
    const task = await world.desk.tasks.create({ ...TASK, retryAfterMs: SOON });
    expect(await world.reaches(task, "needs_info")).toMatchObject({ missing: ["postcode"], callsLeft: 1 });
    await world.desk.tasks.resume(task.id, { facts: { postcode: "94110" } });
    expect(resultsOf(await world.reaches(task, "done"))).toEqual(["dropped", "needs_info", "done"]);
    expect(last).toMatchObject({ facts: { postcode: "94110" }, notes: { references: { ticket: "T7" } } });
    expect(last.earlierCalls).toHaveLength(2);
  });

  test("does not ring again after an operator has hung up", async () => {
    const world = await worldWithServer(setUp);
    world.callee = () => async () => ({ outcome: "stopped" });
    const task = await world.desk.tasks.create({ ...TASK, retryAfterMs: SOON });
    expect(resultsOf(await world.reaches(task, "failed"))).toEqual(["failed"]);
  });

  test("calls back at the time that was named, unless the company rings first, which is told no secret", async () => {
    const world = await worldWithServer(setUp);
    const callBackAt = "2027-03-02T15:00:00.000Z";
    world.callee = () => async () => ({ status: "call_back", summary: "Try tomorrow.", callBackAt });
    const task = await world.desk.tasks.create({ ...TASK, secrets: { code: "8642" } });
    const talk = async ({ errand }) => ({ status: "done", summary: JSON.stringify(errand.secrets) });
    expect(await world.ringBack(talk)).toBe(false);
    await world.clock.advance(4000);
    expect(await world.desk.tasks.get(task.id)).toMatchObject({ status: "waiting", nextCallAt: callBackAt });
    expect(await world.ringBack(talk, "+14155550199")).toBe(false);
    expect(await world.ringBack(talk)).toBe(true);
    expect(await world.reaches(task, "done")).toMatchObject({
      summary: "{}",
      callsLeft: 2,
      calls: [{}, { inbound: true }],
    });
    expect(await world.ringBack(talk)).toBe(false);
    await world.skip(2 * 86_400_000);
    expect(world.rings).toHaveLength(1);
  });

  test("is not guessed at when two wait for the same company", async () => {
    const world = await worldWithServer(setUp);
    world.callee = () => async () => ({ status: "voicemail", summary: "Left a message." });
    const tasks = [await world.desk.tasks.create(TASK), await world.desk.tasks.create(TASK)];
    for (const task of tasks) await world.reaches(task, "voicemail");
    expect(await world.ringBack(async () => DONE)).toBe(false);
    await world.desk.tasks.cancel(tasks[0].id);
    expect(await world.ringBack(async () => DONE)).toBe(true);
    await world.reaches(tasks[1], "done");
  });

  test("asks its owner through another process, and stores no secret in the clear", async () => {
    const world = await worldWithServer(setUp);
    const secrets = ["x8642x", "x9753x", "4111 1111 1111 1111", "x1357x"];
    let heard;
    world.callee = () => async (call) => {
      const answer = await call.owner.ask(
        { fact: "maiden name", asked: "And the name?" },
        new AbortController().signal,
      );
      heard = [...Object.values(call.errand.secrets), answer.secret];
      return DONE;
    };
    const facts = { accountPIN: secrets[1], visa: secrets[2], name: "Dana" };
    const { id } = await world.desk.tasks.create({ ...TASK, facts, secrets: { word: secrets[0] } });
    await world.until(() => world.notices.length > 0);
    const [{ type, data }] = world.notices;
    expect([type, data.facts, data.questions]).toMatchObject([
      "task.asked",
      { name: "Dana" },
      [{ fact: "maiden name" }],
    ]);
    await world.desk.tasks.answer(id, data.questions[0].id, { value: secrets[3], secret: true });
    await expect(world.desk.tasks.answer(id, data.questions[0].id, {})).rejects.toMatchObject({ kind: "conflict" });
    const stored = await everythingIn(world);
    await world.reaches({ id }, "done");
    expect(heard.toSorted()).toEqual(secrets.toSorted());
    for (const secret of secrets) expect(stored + JSON.stringify(world.notices)).not.toContain(secret);
    const { secrets: left } = await world.store.db.selectFrom("tasks").select("secrets").executeTakeFirst();
    expect(Object.values(JSON.parse(left))).toEqual([null, null, null, null]);
  });

  test.each([
    ["keeps its secrets across a restart with a key", KEY, ["busy", "done"]],
    ["asks for its secrets again after a restart without a key", undefined, ["busy"]],
  ])("%s", async (_, secretKey, results) => {
    const world = await worldWithServer(setUp, { secretKey });
    world.callee = inTurn("busy", async ({ errand }) => ({ status: "done", summary: errand.secrets.word }));
    const task = await world.desk.tasks.create({ ...TASK, secrets: { word: "sesame" } });
    await world.clock.advance(3000);
    await world.servers[0].dialer.close();
    await world.server({ secretKey });
    await world.skip(5 * 60_000);
    expect(resultsOf(await world.reaches(task, secretKey ? "done" : "needs_info"))).toEqual(results);
    if (!secretKey) await world.desk.tasks.resume(task.id, { facts: { word: "sesame" } });
    expect(await world.reaches(task, "done")).toMatchObject({ summary: "sesame", facts: {}, secrets: ["word"] });
  });

  test("with secrets is left to the server that can open them", async () => {
    const world = await worldWithServer(setUp);
    const second = await world.server();
    world.callee = () => async (call) => ({ status: "done", summary: call.errand.secrets.word });
    const notBefore = new Date(world.nowMs + 3000).toISOString();
    const task = await second.desk.tasks.create({ ...TASK, notBefore, secrets: { word: "sesame" } });
    expect(await world.reaches(task, "done")).toMatchObject({ summary: "sesame" });
    expect(world.rings[0].atMs).toBeGreaterThanOrEqual(Date.parse(notBefore));
  });

  test("whose server dies is settled from the stored log, and called again", async () => {
    const world = await worldWithServer(setUp);
    const dies = async (call) => {
      await call.note({ references: { ticket: "T7" } });
      world.servers[0].kill();
    };
    world.callee = inTurn(dies, async () => DONE);
    const task = await world.desk.tasks.create({ ...TASK, retryAfterMs: { interrupted: 0 } });
    await world.until(() => world.servers[0].isDead);
    await world.server();
    const done = await world.reaches(task, "done");
    expect([resultsOf(done), done.references]).toEqual([["interrupted", "done"], { ticket: "T7" }]);
    expect(await world.store.call(done.calls[0].callId)).toMatchObject({ outcome: "failed", taskId: task.id });
  });

  test("whose server is restarted at the same address has its call closed within seconds", async () => {
    const url = "http://127.0.0.1:8080";
    const world = await worldWithServer(setUp, { url });
    world.callee = () => async () => world.servers[0].kill();
    await world.desk.tasks.create(TASK);
    await world.until(() => world.servers[0].isDead);
    await world.server({ url });
    await world.clock.advance(6500);
    expect(await world.store.calls(1)).toMatchObject([{ outcome: "failed" }]);
  });

  test("is not taken from a live server after an outage that silenced them all", async () => {
    const world = await worldWithServer(setUp);
    await world.server();
    world.callee = () => (call) => call.wait(40_000).then(() => DONE);
    const task = await world.desk.tasks.create(TASK);
    await world.clock.advance(20_000);
    await world.skip(60_000);
    expect(resultsOf(await world.reaches(task, "done"))).toEqual(["done"]);
  });

  test("that is canceled has its call ended, and still reports what was agreed", async () => {
    const world = await worldWithServer(setUp);
    const talk = async (call) => {
      await call.note({ fields: { price: 79 } });
      while (call.ring.status === "in_progress") await call.wait(100);
    };
    world.callee = inTurn("no_answer", talk);
    for (const _ of ["ringing", "live"]) {
      const { id } = await world.desk.tasks.create({ ...TASK, retryAfterMs: SOON });
      await world.clock.advance(3000);
      expect(await world.desk.tasks.cancel(id)).toMatchObject({ status: "canceled" });
      await expect(world.desk.tasks.resume(id)).rejects.toThrow("still ending");
      await world.clock.advance(4000);
    }
    expect(world.rings.map(({ status }) => status)).toEqual(["canceled", "completed"]);
    expect(world.notices.at(-1).data).toMatchObject({ status: "canceled", fields: { price: 79 } });
    world.callee = inTurn(async () => DONE);
    const task = await world.reaches(await world.desk.tasks.resume(world.notices.at(-1).data.id), "done");
    await expect(world.desk.tasks.resume(task.id)).rejects.toThrow("has ended as done");
  });

  test("heeds an opt-out at once, in other tasks and in retries", async () => {
    const world = await worldWithServer(setUp);
    world.callee = inTurn("busy", "no_answer", (call) => call.owner.optOut());
    const tasks = [];
    for (const _ of [1, 2, 3]) {
      tasks.push(await world.desk.tasks.create({ ...TASK, retryAfterMs: { ...SOON, busy: 10_000 } }));
      await world.clock.advance(1500);
    }
    for (const task of tasks) await world.reaches(task, "blocked");
    expect(world.rings.map(({ status }) => status)).toEqual(["busy", "canceled", "completed"]);
    await expect(world.desk.tasks.create(TASK)).rejects.toThrow("do-not-call");
    expect(await world.desk.doNotCall.list()).toMatchObject([{ number: COMPANY }]);
    for (const removed of [[COMPANY], []]) expect([...(await world.desk.doNotCall.remove([COMPANY]))]).toEqual(removed);
  });

  test("is paused by a refusal of the account, ended by one of the number, and delayed by one of the rate", async () => {
    const world = await worldWithServer(setUp);
    world.fault = inTurn(...["account", "rate", "number"].map((about) => new CarrierRefusal(`No ${about}.`, about)));
    const task = await world.desk.tasks.create(TASK);
    expect(await world.reaches(task, "paused")).toMatchObject({ summary: "No account.", callsLeft: 3 });
    await world.desk.tasks.resume(task.id);
    await world.clock.advance(4000);
    expect(await world.desk.tasks.get(task.id)).toMatchObject({ status: "waiting", summary: "No rate." });
    expect(await world.reaches(task, "unreachable")).toMatchObject({ summary: "No number.", calls: [] });
  });

  test("has its result sent again, under one id and ever later, until it is given up", async () => {
    const world = await worldWithServer(setUp);
    const tries = [];
    world.receive = async ({ id }) => {
      tries.push({ id, atMs: world.nowMs });
      throw new Error("It answered 503.");
    };
    await world.desk.tasks.create(TASK);
    await world.until(() => tries.length === 3);
    expect(tries.slice(1).map(({ atMs }, index) => Math.round((atMs - tries[index].atMs) / 5000))).toEqual([1, 3]);
    for (let day = 0; day < 20; day++) await world.skip(86_400_000);
    const [stuck] = await world.desk.outbox.list();
    expect(stuck).toMatchObject({ tries: 20, nextTryAt: null, lastError: "It answered 503.", data: DONE });
    expect(tries.map(({ id }) => id)).toEqual(Array(20).fill(stuck.id));
    world.receive = async () => {};
    await world.desk.outbox.retry(stuck.id);
    await world.until(() => world.notices.length === 1);
  });

  test("keeps its result when nothing delivers it, but does not send it weeks later", async () => {
    const world = await worldWithServer(setUp, { send: undefined });
    await world.reaches(await world.desk.tasks.create(TASK), "done");
    await world.skip(14 * 86_400_000);
    await world.server();
    await world.clock.advance(1000);
    expect([world.notices, await world.desk.outbox.list()]).toMatchObject([[], [{ data: DONE, nextTryAt: null }]]);
  });

  test("is dialled by a temporary server only when it is named", async () => {
    const world = await emptyWorld(setUp);
    const { dialer } = await world.server({ isTemporary: true });
    const [other, own] = [await world.desk.tasks.create(TASK), await world.desk.tasks.create(TASK)];
    dialer.dial(own.id);
    await world.reaches(own, "done");
    await world.clock.advance(5000);
    expect(await world.desk.tasks.list({ status: "waiting" })).toEqual([other]);
    expect(await world.desk.isServed("Ada")).toBe(false);
    await world.server();
    expect(await world.desk.isServed("Ada")).toBe(true);
  });
});
