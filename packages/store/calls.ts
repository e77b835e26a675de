import type { Selectable } from "kysely";
import type { CallEvent, CallInfo, Outcome } from "#core";
import type { Db } from "./database.ts";
import { countCall, delayWithin, type Tally, tallyOf } from "./figures.ts";
import { queueDebrief } from "./learning.ts";
import { announce } from "./outbox.ts";
import { plain } from "./plain.ts";
import type { Tables } from "./schema.ts";

export interface CallSummary {
  id: string;
  agent: string;
  from: string;
  to: string;
  direction: "inbound" | "outbound";
  startedAt: string;
  durationMs: number | null;
  outcome: Outcome | null;
  taskId: string | null;
  campaignId: string | null;
  simulated: boolean;
  recorded: boolean;
  delayMs: number | null;
}

export const SUMMARY = [
  "id",
  "agent",
  "from_number as from",
  "to_number as to",
  "direction",
  "started_at as startedAt",
  "duration_ms as durationMs",
  "outcome",
  "task_id as taskId",
  "campaign_id as campaignId",
  "delay_ms as delayMs",
  "server_id",
  "recorded",
] as const;

type SummaryRow = Omit<CallSummary, "simulated" | "recorded"> &
  Pick<Selectable<Tables["calls"]>, "server_id" | "recorded">;

export function summaryOf({ server_id: serverId, recorded, ...call }: SummaryRow): CallSummary {
  return { ...call, simulated: serverId === null, recorded: recorded === 1 };
}

/** A private exchange may send a number punctuated, or within a SIP address. */
function partyOf({ from, to, errand }: CallInfo): string {
  const address = plain(errand ? to : from);
  const number = /^(?:sips?:|tel:)?(\+?[\d ().-]+)(?:[@;].*)?$/.exec(address)?.[1];
  return number?.replace(/[^+\d]/g, "") ?? address;
}

/** What a call's first event says of its row. */
export function rowOf(start: CallInfo) {
  const { agent, from, to, startedAt, errand, ringBack } = start;
  const direction: CallSummary["direction"] = errand && !ringBack ? "outbound" : "inbound";
  return {
    agent,
    from_number: plain(from),
    to_number: plain(to),
    party: partyOf(start),
    direction,
    started_at: startedAt,
  };
}

/** A call's end sorts last, even if a server that was taken for dead goes on writing. */
export const LAST_SEQUENCE = 2 ** 31 - 1;

export type CallEnd = Extract<CallEvent, { type: "call_end" }>;

/** Ends a call's record, within a transaction. The first ending counts. A task announces its own calls. */
export async function endCall(db: Db, callId: string, end: CallEnd, tally: Tally): Promise<void> {
  const ended = await db
    .updateTable("calls")
    .set(({ eb }) => ({
      outcome: end.outcome,
      duration_ms: end.atMs,
      // On a simulation's clock, work takes no time.
      delay_ms: eb.case().when("server_id", "is", null).then(eb.ref("delay_ms")).else(delayWithin(tally, 0.5)).end(),
    }))
    .where("id", "=", callId)
    .where("outcome", "is", null)
    .returning(SUMMARY)
    .executeTakeFirst();
  if (!ended) return;
  await db
    .insertInto("events")
    .values({ call_id: callId, sequence: LAST_SEQUENCE, event: JSON.stringify(end) })
    .execute();
  const data = summaryOf(ended);
  if (data.simulated) return;
  await queueDebrief(db, data);
  await countCall(db, data, tally);
  if (!data.taskId) await announce(db, { type: "call.ended", data }, Math.round(Date.parse(data.startedAt) + end.atMs));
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
    const rows = await db.selectFrom("events").select("event").where("call_id", "=", id).orderBy("sequence").execute();
    const log: CallEvent[] = rows.map(({ event }) => JSON.parse(event));
    const end = { type: "call_end", outcome: "failed", atMs: log.at(-1)?.atMs ?? 0 } as const;
    await db.transaction().execute((db) => endCall(db, id, end, tallyOf([...log, end], end, false)));
  }
}
