import { statSync } from "node:fs";
import { join } from "node:path";
import { sql } from "kysely";
import Database from "libsql";
import { describe, expect, onTestFinished, test } from "vitest";
import { endOrphanedCalls, Store } from "#store";
import { administer, emptyDatabase, freePort, HAS_POSTGRES, SET_UPS } from "../support/databases.ts";
import { CALL_INFO } from "../support/fake-call.ts";
import { folderWith } from "../support/folders.ts";

const start = { type: "call_start", atMs: 0, ...CALL_INFO };
const end = { type: "call_end", atMs: 10_000, outcome: "completed" };
const fail = (error) => expect.unreachable(error);

async function open(database) {
  const store = await Store.open(database.dataDir, database);
  onTestFinished(() => store.close());
  return store;
}

async function write(store, callId, events, keeper) {
  const writer = store.writer(callId, fail, keeper);
  for (const event of events) writer.append(event);
  await writer.flush();
  return writer;
}

async function announced({ db }) {
  return (await db.selectFrom("outbox").select("result").execute()).map(({ result }) => JSON.parse(result));
}

describe.each(SET_UPS)("on %s", (setUp) => {
  test("a log comes back whole and in order", async () => {
    const database = await emptyDatabase(setUp);
    const text = "'); drop table calls; -- 😀\u0000";
    const partials = Array.from({ length: 3000 }, (_, atMs) => ({ type: "partial", atMs, text }));
    const log = [start, ...partials, { type: "tool_start", atMs: 3000, name: "take_message", args: { text } }, end];
    const store = await open(database);
    await write(store, "c1", log);
    await store.close();

    const reopened = await open(database);
    expect(await reopened.log("c1")).toEqual(log);
    expect(await reopened.log("c1", 3001)).toEqual(log.slice(3001));
    expect(await reopened.calls(5)).toMatchObject([{ id: "c1", outcome: "completed", durationMs: 10_000 }]);
    expect(await reopened.toolRuns("take_message", 5)).toMatchObject([{ id: "c1", from: start.from, args: { text } }]);
  });

  test("calls that began together are paged through once each", async () => {
    const store = await open(await emptyDatabase(setUp));
    for (const id of ["a", "b", "c"]) await write(store, id, [start]);
    const pages = [await store.calls(2), await store.calls(2, { after: "b" }), await store.calls(2, { after: "a" })];
    expect(pages.map((page) => page.map(({ id }) => id))).toEqual([["c", "b"], ["a"], []]);
  });

  test("events are stored while the call goes on, with no flush", async () => {
    const store = await open(await emptyDatabase(setUp));
    store.writer("c1", fail).append(start);
    await expect.poll(() => store.calls(1), { timeout: 30_000 }).toMatchObject([{ id: "c1", outcome: null }]);
  });

  test("a call's end is stored with its announcement or not at all, and is tried again by itself", async () => {
    const store = await open(await emptyDatabase(setUp));
    const errors = [];
    const writer = store.writer("c1", (error) => errors.push(error), { serverId: "s1" });
    await sql`alter table outbox rename to away`.execute(store.db);
    writer.append(start);
    writer.append(end);
    await expect(writer.flush()).rejects.toThrow("outbox");
    expect(await store.calls(1)).toEqual([]);
    await sql`alter table away rename to outbox`.execute(store.db);
    await writer.stored;
    expect([errors.length, await store.log("c1")]).toEqual([1, [start, end]]);
    expect(await announced(store)).toEqual([{ type: "call.ended", data: await store.call("c1") }]);
  });

  test("calls that are written together keep their own words, and one that is refused holds up no other", async () => {
    const store = await open(await emptyDatabase(setUp));
    const ids = Array.from({ length: 300 }, (_, index) => `c${index}`);
    const errors = new Set();
    const writers = ["refused", ...ids].map((id) => store.writer(id, () => errors.add(id)));
    const turnOf = (id) => ({ type: "turn", atMs: 1, text: `I am x${id}x`, keys: "" });
    for (const [index, writer] of writers.slice(1).entries())
      for (const event of [start, turnOf(ids[index])]) writer.append(event);
    await writers[1].flush();
    expect(await store.calls(5, { q: "xc299x" })).toMatchObject([{ id: "c299", preview: "I am xc299x" }]);

    writers[0].append({ ...start, agent: null });
    for (const writer of writers.slice(1, 4)) writer.append(end);
    await Promise.all(writers.slice(1, 4).map((writer) => writer.stored));
    errors.clear();
    writers[4].append(end);
    await writers[4].flush();
    expect([errors.size, await store.log("c3")]).toEqual([0, [start, turnOf("c3"), end]]);
    await expect(writers[0].flush()).rejects.toThrow(/null/i);
  });

  test("a dead server's call is ended once, whatever that server still writes", async () => {
    const store = await open(await emptyDatabase(setUp));
    const partial = { type: "partial", atMs: 700, text: "hello" };
    const writer = await write(store, "c1", [start, partial], { serverId: "gone" });
    await write(store, "simulated", [start]);
    await Promise.all([endOrphanedCalls(store.db), endOrphanedCalls(store.db)]);
    for (const event of [partial, end]) writer.append(event);
    await writer.flush();
    expect(await store.log("c1")).toEqual([start, partial, partial, { ...end, atMs: 700, outcome: "failed" }]);
    expect(await announced(store)).toMatchObject([{ data: { id: "c1", outcome: "failed" } }]);
  });

  test("two can open a new database at once, and one from a newer version is refused", async () => {
    const database = await emptyDatabase(setUp);
    const stores = await Promise.all([open(database), open(database)]);
    await Promise.all(stores.map((store, index) => write(store, `c${index}`, [start, end])));
    await stores[0].close();
    await sql`insert into kysely_migration values ('999-later', '2099')`.execute(stores[1].db);
    await stores[1].close();
    await expect(open(database)).rejects.toThrow("another version of sealine");
  });
});

test("only its owner can read the file, and one that is no database is refused by name", async () => {
  const dataDir = folderWith();
  await open({ dataDir });
  expect(statSync(join(dataDir, "sealine.db")).mode & 0o077).toBe(0);
  await expect(Store.open(folderWith({ "sealine.db": "text ".repeat(100) }))).rejects.toThrow(
    /sealine\.db: .*not a database/,
  );
});

test("writing goes on after another program has held the file for too long", async () => {
  const dataDir = folderWith();
  const store = await open({ dataDir });
  const other = new Database(join(dataDir, "sealine.db"));
  await sql`pragma busy_timeout = 1`.execute(store.db);
  other.exec("begin immediate; update pace set next_ms = 1");
  await expect(store.db.updateTable("pace").set({ next_ms: 2 }).execute()).rejects.toThrow("locked");
  const writer = store.writer("c1", () => {});
  writer.append(start);
  await expect(writer.flush()).rejects.toThrow("locked");
  expect(await store.calls(1)).toEqual([]);
  other.exec("commit");
  await writer.flush();
  expect(await store.log("c1")).toEqual([start]);
});

test("on a full disk what waits is bounded, and no event is lost", async () => {
  const store = await open({ dataDir: folderWith() });
  const errors = [];
  const writer = store.writer("c1", ({ message }) => errors.push(message));
  const chunkOf = (chunk, bytes) => ({ chunk, peaks: Buffer.alloc(1), mulaw: Buffer.alloc(bytes) });
  const log = [start, { type: "partial", atMs: 1, text: "a".repeat(100_000) }];
  await sql`pragma max_page_count = 1`.execute(store.db);
  for (const event of log) writer.append(event);
  await expect(writer.flush()).rejects.toThrow("disk is full");
  expect(store.hasRoom).toBe(true);
  await sql`pragma max_page_count = 1000000`.execute(store.db);
  await writer.flush();
  expect([errors, await store.log("c1")]).toEqual([["database or disk is full"], log]);

  // A call whose row is gone is written nowhere, which spares the disk.
  await store.db.deleteFrom("calls").execute();
  const text = "a".repeat(1e6);
  for (let count = 0; count < 64; count++) writer.append({ type: "partial", atMs: 2, text });
  for (const chunk of [0, 1, 2, 3]) writer.appendAudio(chunkOf(chunk, 128e6));
  expect([store.hasRoom, errors.slice(1)]).toEqual([false, [expect.stringContaining("will have a gap")]]);
  await writer.flush();
  expect(store.hasRoom).toBe(true);
});

test("the event loop goes on while SQLite waits", async () => {
  const dataDir = folderWith();
  const store = await open({ dataDir });
  const other = new Database(join(dataDir, "sealine.db"));
  await sql`pragma busy_timeout = 50000`.execute(store.db);
  other.exec("begin immediate");
  setTimeout(() => other.exec("commit"), 50);
  await write(store, "c1", [start]);
  expect(await store.log("c1")).toEqual([start]);
});

test("a PostgreSQL that is not there is named without its password", async () => {
  const databaseUrl = `postgres://sealine:hunter2@127.0.0.1:${await freePort()}/sealine`;
  const { message } = await Store.open("", { databaseUrl }).catch((error) => error);
  expect(message).toMatch(/DATABASE_URL.*ECONNREFUSED/);
  expect(message).not.toContain("hunter2");
});

test.runIf(HAS_POSTGRES)("a log outlasts PostgreSQL dropping every connection", async () => {
  const database = await emptyDatabase("PostgreSQL");
  const store = await open(database);
  const writer = store.writer("c1", () => {});
  writer.append(start);
  await writer.flush();
  await administer(`select pg_terminate_backend(pid) from pg_stat_activity where datname = '${database.name}'`);
  writer.append(end);
  await writer.stored;
  expect(await store.log("c1")).toEqual([start, end]);
});
