import { statSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { expect, test } from "vitest";
import { Store } from "#store";
import { CALL_INFO } from "../support/fake-call.ts";
import { folderWith } from "../support/folders.ts";

const start = { type: "call_start", atMs: 0, ...CALL_INFO };
const fail = (error) => expect.unreachable(error);

test("a log comes back whole and in order, from a file that only its owner can read", async () => {
  const folder = folderWith();
  const partials = Array.from({ length: 10_000 }, (_, atMs) => ({
    type: "partial",
    atMs,
    text: "'); drop table calls; -- 😀\u0000",
  }));
  const log = [start, ...partials, { type: "call_end", atMs: 10_000, outcome: "completed" }];
  const store = await Store.open(folder);
  const writer = store.writer("c1", fail);
  for (const event of log) writer.append(event);
  await writer.flush();
  await store.close();

  const reopened = await Store.open(folder);
  expect(await reopened.log("c1")).toEqual(log);
  expect(await reopened.calls(5)).toMatchObject([
    { id: "c1", from: CALL_INFO.from, outcome: "completed", durationMs: 10_000 },
  ]);
  expect(statSync(join(folder, "sealine.db")).mode & 0o077).toBe(0);
  await reopened.close();
});

test("events are stored while the call goes on, with no flush", async () => {
  const store = await Store.open(folderWith());
  store.writer("c1", fail).append(start);
  await expect.poll(() => store.calls(1), { timeout: 3000 }).toMatchObject([{ id: "c1", outcome: null }]);
  await store.close();
});

test("a batch that cannot be written is reported, and is not lost", async () => {
  const folder = folderWith();
  const store = await Store.open(folder);
  const other = new Database(join(folder, "sealine.db"));
  const errors = [];
  const writer = store.writer("c1", (error) => errors.push(error));
  other.exec("alter table events rename to away");
  writer.append(start);
  await expect(writer.flush()).rejects.toThrow("no such table");
  other.exec("alter table away rename to events");
  await writer.flush();
  expect(errors).toHaveLength(1);
  expect(await store.log("c1")).toEqual([start]);
  await store.close();
});

test("a file from a newer version, or no database at all, is refused by name", async () => {
  const folder = folderWith();
  await (await Store.open(folder)).close();
  new Database(join(folder, "sealine.db")).exec("insert into kysely_migration values ('999-later', '2099')");
  await expect(Store.open(folder)).rejects.toThrow("another version of sealine wrote it");
  await expect(Store.open(folderWith({ "sealine.db": "text ".repeat(100) }))).rejects.toThrow(
    /sealine\.db: .*not a database/,
  );
});
