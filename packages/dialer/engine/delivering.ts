import { causeOf } from "#core";
import { plain, type Tables } from "#store";
import { noticeOf } from "../desk/outbox.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { Sender } from "../ports.ts";

const SEND_MS = 15_000;
/** If the server that took a notice dies, another takes it after this long. */
const LEASE_MS = 2 * SEND_MS;
const FIRST_PAUSE_MS = 5000;
const LONGEST_PAUSE_MS = 6 * 3_600_000;
/** With those pauses, about three days. */
const MAX_TRIES = 20;
const UNSENT_MS = 3 * 24 * 3_600_000;

export async function takeNotices({ db, nowMs }: Ledger, count: number): Promise<Tables["outbox"][]> {
  const first = db.selectFrom("outbox").select("id").where("due_ms", "<=", nowMs()).orderBy("due_ms").limit(count);
  if ((await first.execute()).length === 0) return [];
  // Of two servers that pick the same row, the second finds that it is no longer due.
  const stillDue = db.updateTable("outbox").where("id", "in", first).where("due_ms", "<=", nowMs());
  return stillDue
    .set({ due_ms: nowMs() + LEASE_MS })
    .returningAll()
    .execute();
}

/** A notice leaves the outbox only after it has been taken, so it arrives at least once. */
export async function deliver(ledger: Ledger, send: Sender, row: Tables["outbox"]): Promise<void> {
  const { db, clock } = ledger;
  const deadline = new AbortController();
  const cancel = clock.after(SEND_MS, () => deadline.abort(new Error(`No answer came in ${SEND_MS / 1000} s.`)));
  try {
    await send(noticeOf(row), deadline.signal);
  } catch (error) {
    const tries = row.tries + 1;
    const dueMs =
      tries < MAX_TRIES ? ledger.nowMs() + Math.min(FIRST_PAUSE_MS * 3 ** row.tries, LONGEST_PAUSE_MS) : null;
    const failed = { tries, due_ms: dueMs, error: plain(causeOf(error)) };
    await clock.job(db.updateTable("outbox").set(failed).where("id", "=", row.id).execute());
    throw error;
  } finally {
    cancel();
  }
  await clock.job(db.deleteFrom("outbox").where("id", "=", row.id).execute());
}

/** For a server with no sender, so that one which is set up weeks later is not sent all that old news. */
export async function giveUpUnsent({ db, nowMs }: Ledger): Promise<void> {
  const stale = db.updateTable("outbox").where("due_ms", "<", nowMs() - UNSENT_MS);
  await stale.set({ due_ms: null, error: "No webhook was set up." }).execute();
}
