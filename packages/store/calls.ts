import type { CallEvent, Outcome } from "#core";
import type { Db } from "./database.ts";
import { announce } from "./outbox.ts";

export interface CallSummary {
  id: string;
  agent: string;
  from: string;
  to: string;
  startedAt: string;
  durationMs: number | null;
  outcome: Outcome | null;
  taskId: string | null;
}

export const SUMMARY = [
  "id",
  "agent",
  "from_number as from",
  "to_number as to",
  "started_at as startedAt",
  "duration_ms as durationMs",
  "outcome",
  "task_id as taskId",
] as const;

/** A call's end sorts last, even if a server that was taken for dead goes on writing. */
const LAST_SEQUENCE = 2 ** 31 - 1;

/** Ends a call's record, within a transaction. The first ending counts. A task announces its own calls. */
export async function endCall(db: Db, callId: string, end: Extract<CallEvent, { type: "call_end" }>): Promise<void> {
  const ended = await db
    .updateTable("calls")
    .set({ outcome: end.outcome, duration_ms: end.atMs })
    .where("id", "=", callId)
    .where("outcome", "is", null)
    .returning([...SUMMARY, "server_id"])
    .executeTakeFirst();
  if (!ended) return;
  await db
    .insertInto("events")
    .values({ call_id: callId, sequence: LAST_SEQUENCE, event: JSON.stringify(end) })
    .execute();
  const { server_id: serverId, ...data } = ended;
  const endedMs = Math.round(Date.parse(data.startedAt) + end.atMs);
  if (serverId && !data.taskId) await announce(db, { type: "call.ended", data }, endedMs);
}

/** Ends, as far as their logs go, the calls whose servers are gone. */
export async function endOrphanedCalls(db: Db): Promise<void> {
  const orphans = await db
    .selectFrom("calls")
    .select("id")
    .where("outcome", "is", null)
    .where("server_id", "is not", null)
    .where("server_id", "not in", db.selectFrom("servers").select("id"))
    .execute();
  for (const { id } of orphans) {
    const events = db.selectFrom("events").select("event").where("call_id", "=", id);
    const last = await events.orderBy("sequence", "desc").limit(1).executeTakeFirstOrThrow();
    const end = { type: "call_end", outcome: "failed", atMs: JSON.parse(last.event).atMs } as const;
    await db.transaction().execute((db) => endCall(db, id, end));
  }
}
