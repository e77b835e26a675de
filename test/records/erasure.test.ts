import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sql } from "kysely";
import { describe, expect, onTestFinished, test } from "vitest";
import { readNumber } from "#agent";
import { retentionOf } from "#runtime";
import { seeded } from "#simulator";
import { keepPruned } from "../../packages/runtime/records/upkeep.ts";
import { sealine } from "../support/command-line.ts";
import { SET_UPS } from "../support/databases.ts";
import { archive, DAY_MS } from "./archive.ts";

const HER = "+442079460958";
const HIM = "+12125550142";
const ERRAND = {
  ...{ goal: "Ask", onBehalfOf: "Ada", facts: {}, secrets: {}, limits: {}, earlierCalls: [] },
  notes: { todo: [], references: {}, fields: {} },
};
const daysAgo = (days) => new Date(Date.now() - days * DAY_MS).toISOString();

const bytesIn = (folder) =>
  Buffer.concat(
    readdirSync(folder).map((name) =>
      name.startsWith("sealine.db") ? readFileSync(join(folder, name)) : Buffer.alloc(0),
    ),
  ).toString("latin1");

/** The tables, whoever made them, in which some row holds the pattern. */
async function tablesWith({ db }, pattern) {
  const tables = await db.introspection.getTables();
  const rows = await Promise.all(tables.map(({ name }) => db.selectFrom(name).selectAll().execute()));
  return tables.filter((_, index) => pattern.test(JSON.stringify(rows[index]))).map(({ name }) => name);
}

/** A task that has been called once, and has a result and a question. */
async function calledTask({ desk, store, keep }, to, callId, goal, by = "person") {
  const { id } = await desk.tasks.create({ agent: "Ada", to, goal });
  const events = [
    { type: "speak_end", text: "Hello?" },
    { type: "turn", text: "Hello?", keys: "" },
    { type: "answered", by },
    { type: "verdict", status: "done", summary: goal },
  ];
  await keep(callId, {
    agent: "Ada",
    events,
    errand: { ...ERRAND, goal },
    from: "+14155550199",
    to,
    keeper: { taskId: id },
  });
  const attempt = { id: `a-${callId}`, task_id: id, server_id: "s1", from_number: "+14155550199", to_number: to };
  const ending = JSON.stringify({ result: "done", summary: goal });
  await store.db
    .insertInto("attempts")
    .values({ ...attempt, inbound: 0, started_ms: Date.now(), hang_up: 0, call_id: callId, ending })
    .execute();
  await store.db
    .insertInto("questions")
    .values({ id: `q-${callId}`, task_id: id, question: JSON.stringify({ fact: goal, asked: goal }), public_key: "" })
    .execute();
  await desk.tasks.cancel(id);
  return id;
}

describe.each(SET_UPS)("on %s", (setUp) => {
  test("forgetting a person leaves only their do-not-call entry, and nothing of anybody else's goes", async () => {
    const here = await archive(setUp);
    const { desk, store, keep, send, ids } = here;
    await keep("in", { from: HIM, said: ["This is Quillfeather"], audio: "Quillfeather" });
    await keep("pbx", { from: "(212) 555-0142", said: ["Quillfeather again"] });
    await keep("sip", { from: "sip:12125550142@pbx.example", said: ["Quillfeather once more"] });
    await keep("other", { from: HER, said: ["This is Marchbanks"], audio: "Marchbanks" });
    await calledTask(here, HIM, "out", "Remind Quillfeather", "menu");
    const rows = [
      { line: 1, to: HIM, facts: { name: "Quillfeather" } },
      { line: 2, to: "+12125550143", facts: { name: "Marchbanks" } },
    ];
    const campaign = await desk.campaigns.create({ agent: "Ada", goal: "Remind", consent: "form" }, rows);
    await desk.doNotCall.add([HIM], "Asked.");
    const [{ cards, folder }] = await here.learning.learn();
    expect(cards).toMatchObject([{ company: HIM }]);
    const his = /quillfeather|212\D{0,2}555\D?0142/i;
    expect(await tablesWith(store, his)).toEqual(expect.arrayContaining(["attempts", "outbox", "questions", "tasks"]));

    const counts = { calls: 4, recordings: 1, tasks: 2, results: 4 };
    expect((await send("DELETE /people/212.555.0142?country=us&dryRun=true")).body).toEqual(counts);
    expect(await ids()).toHaveLength(5);
    expect((await send(`DELETE /people/${encodeURIComponent("tel:+1 (212) 555‑0142")}`)).body).toEqual(counts);

    expect(await tablesWith(store, his)).toEqual(["do_not_call"]);
    expect(readdirSync(folder, { recursive: true }).filter((name) => his.test(name))).toEqual([]);
    expect(await ids({ q: "Marchbanks" })).toEqual(["other"]);
    expect(await store.db.selectFrom("audio").select("call_id").execute()).toEqual([{ call_id: "other" }]);
    expect(await desk.campaigns.get(campaign.id)).toMatchObject({
      total: 1,
      counts: { waiting: 1 },
      status: "running",
    });
    expect((await send("DELETE /people/+12125550143")).body.tasks).toBe(1);
    expect(await desk.campaigns.get(campaign.id)).toMatchObject({ total: 0, status: "finished" });
    expect(await send("DELETE /people/555-0142")).toMatchObject({ status: 400, body: { error: /not a full phone/ } });
  });

  test("a live call that is deleted is told to stop, and writes nothing back", async () => {
    const { store, keep, send, desk } = await archive(setUp);
    const live = await keep("live", { from: HIM, said: ["Quillfeather"], outcome: null, audio: "x" });
    const { id: taskId } = await desk.tasks.create({ agent: "Ada", to: HIM, goal: "Remind Quillfeather" });
    await send(`DELETE /people/${HIM}`);
    await keep("answered", { errand: ERRAND, to: HIM, outcome: null, keeper: { taskId } });
    expect(await store.unwanted()).toEqual(["live", "answered"]);

    live.append({ type: "turn", text: "Quillfeather", keys: "", atMs: 3000 });
    live.appendAudio({ chunk: 1, peaks: Buffer.alloc(400), mulaw: Buffer.alloc(32_000) });
    live.append({ type: "call_end", outcome: "stopped", atMs: 4000 });
    await live.flush();
    await live.stored;
    expect(await tablesWith(store, /quillfeather|2125550142|live|answered/i)).toEqual([]);
  });

  test("deleting one call takes its task, and leaves the number's other calls", async () => {
    const here = await archive(setUp);
    await here.keep("in", { from: HIM });
    await calledTask(here, HIM, "out", "Remind Quillfeather");
    await here.learning.learn();
    expect(await tablesWith(here.store, /2125550142/)).toContain("cards");
    expect((await here.send("DELETE /calls/out")).body).toEqual({ calls: 1, recordings: 0, tasks: 1, results: 1 });
    expect([await here.ids(), await tablesWith(here.store, /Quillfeather/)]).toEqual([["in"], []]);
    expect(await tablesWith(here.store, /2125550142/)).not.toContain("cards");
    expect((await here.send("DELETE /calls/out")).status).toBe(404);
  });

  test("audio and calls each go at their own age, and live calls and waiting tasks stay", async () => {
    const here = await archive(setUp);
    const { keep, send, ids, store, desk, ledger } = here;
    for (const days of [1, 10, 100]) await keep(`d${days}`, { startedAt: daysAgo(days), audio: "x" });
    await keep("live", { startedAt: daysAgo(200), audio: "x", outcome: null });
    expect((await send("POST /prune", {})).status).toBe(400);
    expect((await send("POST /prune", { audioDays: 0 })).status).toBe(400);
    const counts = { calls: 1, recordings: 2, tasks: 0, results: 1 };
    expect((await send("POST /prune?dryRun=1", { audioDays: 7, callDays: 30 })).body).toEqual(counts);
    expect((await send("POST /prune", { audioDays: 7, callDays: 30 })).body).toEqual(counts);
    expect((await store.calls(9)).map(({ id, recorded }) => `${id} ${recorded}`)).toEqual([
      "d1 true",
      "d10 false",
      "live true",
    ]);
    expect(await store.db.selectFrom("audio").select("call_id").orderBy("call_id").execute()).toEqual([
      { call_id: "d1" },
      { call_id: "live" },
    ]);
    expect(await store.log("d10")).toHaveLength(2);

    await calledTask(here, HIM, "out", "Remind Quillfeather");
    const waiting = await desk.tasks.create({ agent: "Ada", to: HIM, goal: "Ask" });
    const list = () =>
      desk.campaigns.create({ agent: "Ada", goal: "Tell", consent: "form" }, [{ line: 1, to: HIM, facts: {} }]);
    const [running, canceled] = [await list(), await list()];
    await desk.campaigns.cancel(canceled.id);
    expect((await send("POST /prune", { callDays: 30 })).body.tasks).toBe(0);
    ledger.nowMs = () => Date.now() + 31 * DAY_MS;
    expect((await send("POST /prune", { callDays: 30 })).body.tasks).toBe(2);
    expect((await desk.tasks.list()).map(({ id }) => id)).toEqual([waiting.id]);
    expect((await desk.campaigns.list()).map(({ id, total }) => [id, total])).toEqual([[running.id, 1]]);
    expect(await ids()).toEqual(["live"]);
  });
});

test("what is deleted is in no byte of the SQLite file or its log, however its rows were moved about", async () => {
  const { keep, eraser, dataDir, store } = await archive();
  const random = seeded(Number(process.env.SEED ?? 1));
  const people = Array.from({ length: 8 }, (_, person) => ({
    from: `+1212555010${person}`,
    word: `zq${person}person`,
  }));
  const writers = [];
  for (let index = 0; index < Number(process.env.RUNS ?? 150); index++) {
    const { from, word } = people[Math.floor(random() * people.length)];
    const writer = await keep(random().toString(16).slice(2, 14), {
      from,
      outcome: null,
      audio: index % 10 ? undefined : word,
    });
    writers.push({ writer, word });
    for (const each of writers.slice(-4)) {
      each.writer.append({ type: "turn", text: `${each.word} `.repeat(1 + random() * 20), keys: "", atMs: 1 });
      if (each === writers.at(-4)) each.writer.append({ type: "call_end", outcome: "completed", atMs: 2 });
      await each.writer.flush();
    }
  }
  for (const { from, word } of people) {
    expect(bytesIn(dataDir)).toContain(word);
    await eraser.forgetPerson(readNumber(from));
    expect([word, from.slice(2)].filter((text) => bytesIn(dataDir).includes(text))).toEqual([]);
  }
  expect((await sql`pragma integrity_check`.execute(store.db)).rows).toEqual([{ integrity_check: "ok" }]);
});

test("the command line searches, saves a recording, forgets and prunes while a server has the file open", async () => {
  const { keep, dataDir, ids } = await archive();
  await keep("a", { from: HER, said: ["This is Marchbanks"], audio: "x" });
  await keep("b", { from: HIM, startedAt: daysAgo(9), audio: "x" });
  const run = (...args) => sealine(dataDir, [...args, "--data", dataDir]);
  expect((await run("calls", "--search", "marchbanks")).stdout).toMatch(
    /^a .* from \+442079460958 .*This is Marchbanks\n$/,
  );
  await run("calls", "a", "--audio", "a.wav");
  expect(readFileSync(join(dataDir, "a.wav"))).toHaveLength(64_044);
  expect((await run("forget", "020", "7946", "0958", "--country", "uk")).stdout).toBe(
    "Deleted 1 call, 1 recording and 1 undelivered result.\n",
  );
  expect(bytesIn(dataDir)).not.toMatch(/marchbanks|2079460958/i);
  expect((await run("prune", "--audio-days", "7", "--json")).lines()).toMatchObject([{ calls: 0, recordings: 1 }]);
  expect(await ids()).toEqual(["b"]);
});

test("a server deletes nothing unless it is given an age, and refuses one that is none", async () => {
  const { keep, ids, eraser } = await archive();
  await keep("old", { startedAt: daysAgo(4000) });
  await keep("new", { startedAt: daysAgo(1) });
  await keepPruned(eraser, retentionOf({ SEALINE_KEEP_CALLS_DAYS: "" }))();
  expect(await ids()).toEqual(["new", "old"]);
  onTestFinished(keepPruned(eraser, retentionOf({ SEALINE_KEEP_CALLS_DAYS: "30" })));
  await expect.poll(ids, { timeout: 30_000 }).toEqual(["new"]);
  for (const days of ["0", "-1", "30d", "0.5"])
    expect(() => retentionOf({ SEALINE_KEEP_AUDIO_DAYS: days })).toThrow("a number of days");
});
