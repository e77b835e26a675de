import { sql } from "kysely";
import { type Carrier, type CarrierCall, CarrierRefusal, type Placement } from "#core";
import type { Ledger } from "../ledger/ledger.ts";
import { type Attempt, openAttempts } from "../ledger/records.ts";
import { noteLog, noteMiss, noteRefusal, noteStatus } from "./settling.ts";

/** An attempt that is older than this is not sent, because another server may soon conclude that it never was. */
const SEND_WITHIN_MS = 5000;
/** By now the request has been sent, has been answered or given up after 15 s, and shows in the carrier's list. */
export const FIND_AFTER_MS = 40_000;
const AGAIN_MS = 10_000;
const HANG_UP_AGAIN_MS = 2000;
/** The carrier's clock is not ours. */
const CLOCK_MARGIN_MS = 60_000;
const REVIEWS_AT_ONCE = 10;

/** Asks the carrier for a recorded attempt, once. If it throws, the outcome is unknown and a review settles it. */
export async function place(ledger: Ledger, carrier: Carrier, placement: Placement, recordedMs: number): Promise<void> {
  const { attemptId } = placement;
  await ledger.clock.job(ledger.store.durable());
  if (ledger.nowMs() - recordedMs > SEND_WITHIN_MS) return ledger.write((entry) => noteMiss(entry, attemptId));
  try {
    const call = await carrier.place(placement);
    await noteStatus(ledger, attemptId, call);
  } catch (error) {
    if (error instanceof CarrierRefusal) await ledger.write((entry) => noteRefusal(entry, attemptId, error));
    throw error;
  }
}

/** The attempts that this server should look into now. No other will for a while. */
export async function takeForReview(ledger: Ledger, serverId: string, hasCarrier: boolean): Promise<Attempt[]> {
  const { db, nowMs } = ledger;
  const due = openAttempts(db)
    .select("id")
    .where("check_ms", "<=", nowMs())
    .where((where) => {
      const isOursOrOrphaned = where("server_id", "=", serverId).or(
        where("server_id", "not in", db.selectFrom("servers").select("id")),
      );
      return hasCarrier
        ? where.or([where("call_id", "is", null), isOursOrOrphaned])
        : where.and([where("call_id", "is not", null), isOursOrOrphaned]);
    })
    .orderBy("check_ms")
    .limit(REVIEWS_AT_ONCE);
  if ((await due.execute()).length === 0) return [];
  return (
    db
      .updateTable("attempts")
      // One that is to be ended cannot be until the carrier has named it, so it is looked at often.
      .set({
        check_ms: sql`${nowMs()} + cast(case hang_up when 1 then ${sql.lit(HANG_UP_AGAIN_MS)} else ${sql.lit(AGAIN_MS)} end as double precision)`,
      })
      .where("id", "in", due)
      .where("check_ms", "<=", nowMs())
      .returningAll()
      .execute()
  );
}

/** The call that the carrier made for an attempt whose request went unanswered, if it made one. */
async function findCall({ db, clock }: Ledger, carrier: Carrier, attempt: Attempt): Promise<CarrierCall | undefined> {
  const since = new Date(attempt.started_ms - CLOCK_MARGIN_MS);
  const calls = await carrier.find({ from: attempt.from_number, to: attempt.to_number, since });
  if (calls.length === 0) return undefined;
  const ids = calls.map(({ carrierId }) => carrierId);
  const known = await clock.job(
    db.selectFrom("attempts").select("carrier_id").where("carrier_id", "in", ids).execute(),
  );
  return calls.find(({ carrierId }) => !known.some((other) => other.carrier_id === carrierId));
}

/** Asks the carrier about an attempt that no server has taken, since its reports may never come. */
export async function askCarrier(ledger: Ledger, carrier: Carrier, attempt: Attempt): Promise<void> {
  const { id, carrier_id: carrierId } = attempt;
  const isConclusive = ledger.nowMs() - attempt.started_ms >= FIND_AFTER_MS;
  const call = carrierId ? await carrier.fetch(carrierId) : await findCall(ledger, carrier, attempt);
  if (call) await noteStatus(ledger, id, call);
  else if (isConclusive) await ledger.write((entry) => noteMiss(entry, id));
}

/** Settles an answered attempt that no server is working on any more. */
export async function settleFromLog(ledger: Ledger, attemptId: string, callId: string): Promise<void> {
  const log = await ledger.clock.job(ledger.store.log(callId));
  const isSentToForm = ledger.advisor?.isSentToForm(log);
  await ledger.write((entry) => noteLog(entry, attemptId, log, isSentToForm));
}
