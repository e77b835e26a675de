import { sql } from "kysely";
import type { CallInfo } from "#core";
import { endCall, rowOf } from "./calls.ts";
import type { Db } from "./database.ts";
import type { Batch } from "./log-writer.ts";
import { saidIn } from "./words.ts";

/** Building a statement takes the event loop about a millisecond for this many rows. */
const PER_STATEMENT = { events: 256, chunks: 16, calls: 256 };

function* piecesOf<Row>(rows: readonly Row[], size: number): Iterable<Row[]> {
  for (let from = 0; from < rows.length; from += size) yield rows.slice(from, from + size);
}

async function beginCall(db: Db, call: Batch["call"], start: CallInfo): Promise<void> {
  const { id, serverId, taskId, recorded, startedAt = start.startedAt } = call;
  const tasks = db.selectFrom("tasks").select("campaign_id");
  const task = taskId ? await tasks.where("id", "=", taskId).executeTakeFirst() : undefined;
  // The task was deleted as its call was being answered.
  if (taskId && !task) return;
  await db
    .insertInto("calls")
    .values({
      id,
      ...rowOf({ ...start, startedAt }),
      ...task,
      server_id: serverId,
      task_id: taskId,
      recorded: recorded ? 1 : 0,
    })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** Resolves with how many of them were there already. */
async function insertEvents(db: Db, batches: readonly Batch[]): Promise<number> {
  const rows = batches.flatMap(({ call, sequence, entries }) =>
    entries.flatMap(({ event, json }, index) => {
      const tool = event.type === "tool_start" ? event.name : null;
      return event.type === "call_end" ? [] : { call_id: call.id, sequence: sequence + index, event: json, tool };
    }),
  );
  let known = rows.length;
  const insert = db.insertInto("events").onConflict((conflict) => conflict.doNothing());
  for (const piece of piecesOf(rows, PER_STATEMENT.events))
    known -= Number((await insert.values(piece).executeTakeFirst()).numInsertedOrUpdatedRows);
  return known;
}

async function transcribe(db: Db, batches: readonly Batch[], skip: number): Promise<void> {
  const additions = batches.flatMap(({ call, entries }) => {
    const addition = saidIn(entries.slice(skip).map(({ event }) => event));
    return addition.said ? { id: call.id, ...addition } : [];
  });
  if (additions.length === 0) return;
  const cases = additions.map(({ id, words }) => sql`when ${id} then ${words}`);
  const ids = additions.map(({ id }) => id);
  await db
    .updateTable("calls")
    .set({ words: sql`words || case id ${sql.join(cases, sql` `)} end` })
    .where("id", "in", ids)
    .execute();
  await db
    .insertInto("transcripts")
    .values(additions.map(({ id, said }) => ({ call_id: id, said })))
    .onConflict((conflict) => conflict.column("call_id").doUpdateSet({ said: sql`transcripts.said || excluded.said` }))
    .execute();
}

async function extendCalls(db: Db, all: readonly Batch[]): Promise<void> {
  const ids = all.map(({ call }) => call.id);
  // Nothing more is kept of a call that was deleted while it was live.
  const kept = new Set(
    (await db.selectFrom("calls").select("id").where("id", "in", ids).execute()).map(({ id }) => id),
  );
  const batches = all.filter(({ call }) => kept.has(call.id));
  const audio = batches.flatMap(({ call, chunks }) => chunks.map((chunk) => ({ call_id: call.id, ...chunk })));
  const insert = db.insertInto("audio").onConflict((conflict) => conflict.doNothing());
  for (const piece of piecesOf(audio, PER_STATEMENT.chunks)) await insert.values(piece).execute();
  await transcribe(db, batches, await insertEvents(db, batches));
}

/**
 * Stores the next part of each of some calls, within a transaction. A commit can succeed and its reply be lost, so a
 * batch that comes alone may have been written before.
 */
export async function writeBatches(db: Db, batches: readonly Batch[]): Promise<void> {
  for (const { call, entries } of batches)
    if (entries[0]?.event.type === "call_start") await beginCall(db, call, entries[0].event);
  for (const piece of piecesOf(batches, PER_STATEMENT.calls)) await extendCalls(db, piece);
  const endings = batches.flatMap(({ call, ending }) => (ending ? { id: call.id, ...ending } : []));
  // An ending locks its agent's figures for the hour. Servers that take those locks in one order cannot deadlock.
  for (const { id, end, tally } of endings.sort((a, b) => (a.order < b.order ? -1 : 1)))
    await endCall(db, id, end, tally);
}
