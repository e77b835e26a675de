import { setImmediate as breathe } from "node:timers/promises";
import type { Db } from "./database.ts";
import { unlearn } from "./learning.ts";

/** Live calls' logs wait while SQLite overwrites what is deleted, so that is done a megabyte or so at a time. */
const CHUNKS_PER_STATEMENT = 32;
const EVENTS_PER_STATEMENT = 2000;

async function deleteInPieces(db: Db, table: "audio" | "events", callIds: readonly string[]): Promise<void> {
  const [place, count] =
    table === "audio" ? (["chunk", CHUNKS_PER_STATEMENT] as const) : (["sequence", EVENTS_PER_STATEMENT] as const);
  const some = db.selectFrom(table).select(["call_id", place]).where("call_id", "in", callIds).limit(count);
  const piece = db
    .deleteFrom(table)
    .where(({ eb, refTuple }) => eb(refTuple("call_id", place), "in", some.$asTuple("call_id", place)));
  while ((await piece.executeTakeFirst()).numDeletedRows > 0) await breathe();
}

/** Deletes the recordings of calls that have ended. */
export async function deleteAudio(db: Db, callIds: readonly string[]): Promise<void> {
  await deleteInPieces(db, "audio", callIds);
  await db.updateTable("calls").set({ recorded: 0 }).where("id", "in", callIds).execute();
}

/** A call's own row goes last, so a deletion that breaks off can be repeated. Other tables follow that row by cascade. */
export async function deleteCalls(db: Db, callIds: readonly string[]): Promise<void> {
  await deleteInPieces(db, "audio", callIds);
  await deleteInPieces(db, "events", callIds);
  await db.transaction().execute(async (db) => {
    await unlearn(db, callIds);
    await db.deleteFrom("calls").where("id", "in", callIds).execute();
    await db.deleteFrom("outbox").where("subject_id", "in", callIds).execute();
  });
}
