import { describe, expect, test } from "vitest";
import { percentile, waterfallOf } from "#core";
import { readRecording, Store } from "#runtime";
import { decodeWav } from "../../packages/audio/wav.ts";
import { seedCalls, seedLongCall } from "../../scripts/bench/seeded-calls.ts";
import { SET_UPS } from "../support/databases.ts";
import { archive, DAY_MS } from "./archive.ts";

const on = (day) => `2027-03-0${day}T12:00:00.000Z`;
const ERRAND = { notes: { todo: [], references: {}, fields: {} }, limits: {} };

describe.each(SET_UPS)("on %s", (setUp) => {
  test("calls are found by what was said, by number however it is typed, and by their details", async () => {
    const { keep, ids, send, desk } = await archive(setUp);
    const task = await desk.tasks.create({ agent: "Ada", to: "+12125550142", goal: "Ask" });
    const long = `${"well you see ".repeat(20)}my card was stolen at the Café Zoë, 100% sure`;
    await keep("a", { startedAt: on(1), said: ["Hello there.", long], from: "+442079460958" });
    await keep("b", {
      startedAt: on(2),
      said: ["I can’t find my card", "ring 555-0188", "予約をしたい"],
      outcome: "failed",
    });
    await keep("c", { startedAt: on(3), errand: ERRAND, to: task.to, agent: "Ada", keeper: { taskId: task.id } });
    await keep("d", { startedAt: on(4), said: ["a discarded letter"], outcome: null });

    for (const [query, expected] of [
      [{}, "dcba"],
      [{ q: " " }, "dcba"],
      [{ q: "CARD" }, "ba"],
      [{ q: "stol card" }, "a"],
      [{ q: '"stolen card"' }, ""],
      [{ q: "“was stolen”" }, "a"],
      [{ q: "cafe zoe" }, "a"],
      [{ q: "can't" }, "b"],
      [{ q: "したい" }, "b"],
      [{ q: "5550188" }, "b"],
      [{ q: "%" }, ""],
      [{ q: "c_rd\0'" }, ""],
      [{ q: "(212) 555-0142" }, "c"],
      [{ number: "020 7946 0958" }, "a"],
      [{ number: "+44 (0)20 7946 0958" }, "a"],
      [{ number: "0142" }, "c"],
      [{ agent: "Ada" }, "c"],
      [{ outcome: "failed" }, "b"],
      [{ direction: "outbound" }, "c"],
      [{ taskId: task.id }, "c"],
      [{ campaignId: "none" }, ""],
      [{ live: true }, "d"],
      [{ live: false, limit: 2 }, "cb"],
      [{ since: "2027-03-02", until: on(4) }, "cb"],
      [{ since: "2027-03-02T13:00:00+01:00", after: "c" }, "b"],
      [{ q: "card", after: "b" }, "a"],
    ])
      expect([query, (await ids(query)).join("")]).toEqual([query, expected]);

    expect((await send("GET /calls/a")).body).toMatchObject({ preview: "Hello there.", direction: "inbound" });
    expect((await send("GET /calls?q=stolen")).body[0].preview).toMatch(/^… .{20,120} my card was stolen at the Café/);
    expect(await send("GET /calls?since=Tuesday")).toMatchObject({ status: 400, body: { error: /ISO 8601/ } });
  });

  test("a search goes through more calls than one query looks at, and misses none", async () => {
    const { store, keep } = await archive(setUp);
    await keep("first", { said: ["hay"] });
    const { db } = store;
    const row = await db.selectFrom("calls").selectAll().executeTakeFirst();
    const rows = Array.from({ length: 4500 }, (_, index) => ({
      ...row,
      id: `c${String(index).padStart(4, "0")}`,
      words: index % 500 === 0 ? " hay needle" : " hay",
    }));
    for (let at = 0; at < rows.length; at += 500)
      await db
        .insertInto("calls")
        .values(rows.slice(at, at + 500))
        .execute();
    expect(await store.calls(100, { q: "needle" })).toHaveLength(9);
    for (const query of [{}, { q: "hay" }]) {
      const found = await store.calls(10_000, query);
      expect([found.length, new Set(found.map(({ id }) => id)).size]).toEqual([4501, 4501]);
    }
  });

  test("a call's log, waveforms and any range of its audio agree with what was recorded", async () => {
    const { store, get, send, keep } = await archive(setUp);
    const id = await seedLongCall(store, 1);
    const log = await store.log(id);
    expect((await send(`GET /calls/${id}/log`)).body).toEqual(log);
    expect((await send(`GET /calls/${id}/log?skip=5`)).body).toEqual(log.slice(5));

    const channels = await readRecording(store, id);
    const file = Buffer.from(await (await get(`/calls/${id}/audio`)).arrayBuffer());
    const played = decodeWav(file).channels;
    expect(played.map(({ length }) => length)).toEqual([480_000, 480_000]);
    expect(played.every((samples, channel) => samples.every((sample, at) => sample === channels[channel][at]))).toBe(
      true,
    );
    for (const [range, start, end] of [
      ["0-1", 0, 2],
      ["10-70001", 10, 70_002],
      ["511001-1100002", 511_001, 1_100_003],
      ["1900000-", 1_900_000, file.length],
      ["1900000-9999999", 1_900_000, file.length],
      ["-7", file.length - 7, file.length],
    ]) {
      const response = await get(`/calls/${id}/audio`, { range: `bytes=${range}` });
      expect([response.status, response.headers.get("content-range")]).toEqual([
        206,
        `bytes ${start}-${end - 1}/1920044`,
      ]);
      expect(Buffer.from(await response.arrayBuffer()).equals(file.subarray(start, end))).toBe(true);
    }
    expect((await get(`/calls/${id}/audio`, { range: "bytes=1920044-" })).status).toBe(416);

    const { far, agent, stepMs } = (await send(`GET /calls/${id}/peaks`)).body;
    const peaksOf = (samples) =>
      Array.from({ length: 60_000 / stepMs }, (_, step) =>
        Math.round(255 * Math.sqrt(Math.max(...samples.subarray(step * 80, step * 80 + 80).map(Math.abs)))),
      );
    expect([far, agent].map((peaks) => [...Buffer.from(peaks, "base64")])).toEqual(channels.map(peaksOf));
    expect(channels.map((samples) => Math.max(...peaksOf(samples)) > 100)).toEqual([true, true]);

    await keep("plain");
    expect(await send("GET /calls/plain/audio")).toMatchObject({ status: 404, body: { error: /no recording/ } });
  });

  test("a call that another server writes is followed to its end, and can be told to stop", async () => {
    const { dataDir, databaseUrl, get, send, keep } = await archive(setUp);
    const other = await Store.open(dataDir, { databaseUrl });
    await keep("over");
    const start = (await other.log("over"))[0];
    const writer = other.writer("c1", () => {}, { serverId: "s2" });
    writer.append(start);
    await writer.flush();
    const stream = await get("/calls/c1/events?skip=1");
    expect(await other.unwanted()).toEqual([]);
    expect((await send("POST /calls/c1/hang-up")).status).toBe(202);
    expect(await other.unwanted()).toEqual(["c1"]);

    const events = [
      { type: "stop", atMs: 5 },
      { type: "call_end", outcome: "stopped", atMs: 9 },
    ];
    for (const event of events) {
      writer.append(event);
      await writer.flush();
    }
    expect([...(await stream.text()).matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data))).toEqual(events);
    expect((await send("POST /calls/c1/hang-up")).status).toBe(409);
    expect((await send("POST /calls/nobody/hang-up")).status).toBe(404);
    await other.close();
  });

  test("figures over time are those of the calls' own waterfalls, and leave simulations out", async () => {
    const { store, send, keep } = await archive(setUp);
    await seedCalls(store, 40, 20);
    await keep("simulated", { startedAt: new Date().toISOString(), keeper: { serverId: undefined } });
    const calls = (await store.calls(100)).filter(({ simulated }) => !simulated);
    const delaysOf = async ({ id }) => waterfallOf(await store.log(id)).map(({ delayMs }) => delayMs);
    const delays = (await Promise.all(calls.map(delaysOf))).flat();

    const { whole, periods } = (await send("GET /figures")).body;
    const completed = calls.filter(({ outcome }) => outcome === "completed").length;
    expect(whole).toMatchObject({ calls: 40, completed, outcomes: { completed }, turns: delays.length });
    expect(delays.length).toBeGreaterThan(200);
    expect(Math.abs(whole.medianMs - percentile(delays, 0.5))).toBeLessThanOrEqual(10);
    expect(Math.abs(whole.p95Ms - percentile(delays, 0.95))).toBeLessThanOrEqual(50);
    const sum = (values) => values.reduce((total, value) => total + value);
    expect(sum(Object.values(whole.stagesMs))).toBeCloseTo(sum(delays) / delays.length, -1);
    const within = (startAt) => (call) => Math.floor((Date.parse(call.startedAt) - Date.parse(startAt)) / DAY_MS) === 0;
    expect(periods.map(({ calls }) => calls)).toEqual(
      periods.map(({ startAt }) => calls.filter(within(startAt)).length),
    );
    expect(periods[0]).toMatchObject({ calls: 0, medianMs: null });
    expect(calls.every(({ delayMs }) => delayMs > 200)).toBe(true);

    const bank = calls.filter(({ agent }) => agent === "Bank").length;
    expect((await send("GET /figures?agent=Bank&stepHours=168")).body.whole.calls).toBe(bank);
    expect((await send("GET /figures?since=2001-01-01&stepHours=1")).status).toBe(400);
  });
});

test("agents are listed with what they can do", async () => {
  const { send } = await archive();
  expect((await send("GET /agents")).body).toEqual([
    { name: "Ada", language: "en", numbers: ["+14155550199"], records: true, cannotCall: null },
  ]);
  expect(Object.keys((await send("GET /openapi.json")).body.paths)).toContain("/api/people/{number}");
});
