// Whole services in one process, with the real models and the simulated Twilio.
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { realClock, VirtualClock } from "#core";
import { redisBell } from "#dialer";
import { EmbeddedSpeech, serve } from "#runtime";
import { emptyDatabase, HAS_POSTGRES, ownRedis, SET_UPS } from "../support/databases.ts";
import { folderWith } from "../support/folders.ts";
import { agentFolder, FALLBACK, hangsUpAfter, twilio } from "./service.ts";
import { all, CAMPAIGN, COMPANY, OURS, rowsOf, TASK } from "./world.ts";

const PATIENT = { timeout: 50_000 };
const speech = new EmbeddedSpeech();
afterAll(() => speech.close());

async function site(setUp, { clock = realClock(), ...options } = {}) {
  const { carrier, env: account } = await twilio(clock, options);
  const { dataDir, databaseUrl } = await emptyDatabase(setUp);
  async function start(more) {
    const started = [];
    const service = await serve({
      ...{ agents: [agentFolder()], host: "127.0.0.1", port: 0, dataDir, speech, clock },
      env: { ...account, DATABASE_URL: databaseUrl, ...more },
      onEvent: (event) => event.type === "call_start" && started.push(event),
    });
    let closed;
    const close = (drainMs) => (closed ??= service.close(drainMs));
    onTestFinished(() => close());
    carrier.servers = [...carrier.servers, service.url];
    return { ...service, close, started };
  }
  return { carrier, start };
}

const roomOf = async ({ store }) =>
  (await store.db.selectFrom("servers").select("room").orderBy("id").execute()).map(({ room }) => room);

describe.each(SET_UPS)("on %s", (setUp) => {
  test("a full server passes a caller to another, and then to the fallback", async () => {
    const { carrier, start } = await site(setUp);
    const servers = [await start({ SEALINE_MAX_CALLS: "1" }), await start({ SEALINE_MAX_CALLS: "1" })];
    const [{ url, desk }] = servers;
    const [first] = [await carrier.dial(url), await carrier.dial(url)];
    await expect.poll(() => servers.map(({ started }) => started.length), PATIENT).toEqual([1, 1]);
    const task = await desk.tasks.create(TASK);
    await expect.poll(() => roomOf(servers[0]), PATIENT).toEqual([0, 0]);
    expect(await carrier.ring(url)).toMatchObject({ streamUrl: undefined, afterwards: { text: FALLBACK } });
    expect(carrier.rings).toEqual([]);
    first.hangUp();
    await expect.poll(async () => (await desk.tasks.get(task.id)).calls, PATIENT).toHaveLength(1);
    expect(await desk.outbox.list()).toMatchObject([{ type: "call.ended", data: { outcome: "caller_left" } }]);
  });

  test("a draining server lets its call finish, and passes new ones on", async () => {
    const { carrier, start } = await site(setUp);
    const [leaving, staying] = [await start(), await start()];
    const farEnd = await carrier.dial(leaving.url);
    await expect.poll(() => leaving.started, PATIENT).toHaveLength(1);
    const closed = leaving.close(600_000);
    expect((await fetch(`${leaving.url}/healthz`)).status).toBe(503);
    const relayed = await carrier.dial(leaving.url);
    await expect.poll(() => staying.started, PATIENT).toHaveLength(1);
    for (const each of [farEnd, relayed]) each.hangUp();
    await closed;
    expect(await staying.store.call(leaving.started[0].callId)).toMatchObject({ outcome: "caller_left" });
  });

  test("an answered call goes to the server that can open its secrets, and a ring back resumes its task", async () => {
    const { carrier, start } = await site(setUp, { whoIsAt: () => hangsUpAfter(200) });
    const [placer, other] = [await start(), await start()];
    carrier.servers = [other.url];
    const { id } = await placer.desk.tasks.create({
      ...TASK,
      secrets: { code: "8642" },
      retryAfterMs: { dropped: 3_600_000 },
    });
    await expect.poll(async () => (await other.desk.tasks.get(id)).nextCallAt, PATIENT).not.toBeNull();
    const farEnd = await carrier.dial(other.url, { from: COMPANY, to: OURS });
    await expect.poll(() => other.started, PATIENT).toMatchObject([{ to: COMPANY, errand: { goal: TASK.goal } }]);
    expect(other.started[0].errand.secrets).toEqual({});
    farEnd.hangUp();
    expect(placer.started).toMatchObject([
      { to: COMPANY, errand: { secrets: { code: expect.stringMatching(/^SECRET/) } } },
    ]);
    expect((await other.desk.tasks.get(id)).calls).toMatchObject([{ inbound: false }, { inbound: true }]);
  });
});

test("FR-29: through Twilio's own client, with every response and report lost, each phone rings once and none is queued", async () => {
  const clock = new VirtualClock();
  const { carrier, start } = await site("SQLite", { clock, whoIsAt: () => "busy", faults: { lostResponses: 1 } });
  const { desk } = await start();
  carrier.servers = [];
  const rows = rowsOf(8);
  const { id } = await desk.campaigns.create({ ...CAMPAIGN, retryAfterMs: { busy: false } }, rows);
  await clock.advance(120_000);
  expect((await all(desk.campaigns.results(id))).map(({ status }) => status)).toEqual(rows.map(() => "busy"));
  expect(carrier.rings.map(({ to }) => to)).toEqual(rows.map(({ to }) => to));
  expect([carrier.largestQueue, carrier.lostReports > 0]).toEqual([0, true]);
});

test.each([
  [{ SEALINE_MAX_CALLS: "0" }, 'SEALINE_MAX_CALLS is "0"'],
  [{ SEALINE_CALLS_PER_SECOND: "fast" }, 'SEALINE_CALLS_PER_SECOND is "fast"'],
  [{ SEALINE_SECRET_KEY: "hunter2" }, "SEALINE_SECRET_KEY needs 32"],
  [{ DATABASE_URL: "mysql://127.0.0.1/shop" }, "DATABASE_URL must start with postgres://"],
  [{ TELNYX_API_KEY: "k" }, "so TELNYX_PUBLIC_KEY must be too"],
])("%o is refused by name", async (env, message) => {
  await expect(serve({ agents: [agentFolder()], dataDir: folderWith(), env })).rejects.toThrow(message);
});

test.runIf(HAS_POSTGRES)(
  "a bell rings in another process, now or later, and again after Redis has been away",
  async () => {
    const redis = await ownRedis();
    const errors = [];
    const [desk, server] = [
      await redisBell(redis.url, () => {}),
      await redisBell(redis.url, (error) => errors.push(error)),
    ];
    const heardAtMs = [];
    server.listen("Front: desk", () => heardAtMs.push(Date.now()));
    const laterMs = Date.now() + 700;
    for (const afterMs of [700, 0]) desk.ring("Front: desk", afterMs);
    await expect.poll(() => heardAtMs, PATIENT).toHaveLength(2);
    expect(heardAtMs[1]).toBeGreaterThanOrEqual(laterMs);

    await redis.kill();
    await expect.poll(() => [desk.isShared, server.isShared, errors.length], PATIENT).toEqual([false, false, 1]);
    await redis.start();
    await expect.poll(() => desk.isShared, PATIENT).toBe(true);
    desk.ring("Front: desk", 0);
    await expect.poll(() => heardAtMs, PATIENT).toHaveLength(3);
    await redis.kill();
    await Promise.all([desk.close(), server.close()]);
  },
);
