import { type CallEvent, type CarrierCall, type CarrierRefusal, type ErrandReport, reportOf } from "#core";
import { plain } from "#store";
import { because, forbid, pauseFor, saveTask } from "../ledger/changes.ts";
import type { Entry, Ledger } from "../ledger/ledger.ts";
import {
  type Attempt,
  callsLeft,
  type Ending,
  readAttempts,
  readOpen,
  readTask,
  type Task,
} from "../ledger/records.ts";
import { RING_BACK_MS, retryAtMs } from "./retries.ts";

export const OPTED_OUT = "Asked not to be called again.";

const RATE_PAUSE_MS = 5000;
const MISS_PAUSE_MS = 30_000;
const MAX_MISSES = 10;
/** A trial account, or a country that is switched off, has each number refused as if the fault were its own. */
const MAX_REFUSALS = 5;

type Outcome = Ending & Partial<Omit<ErrandReport, "status">> & { isSentToForm?: boolean };

const UNHEARD: Outcome = { result: "interrupted", summary: "The call was answered, but never reached the agent." };

const ENDINGS: Partial<Record<CarrierCall["status"], Outcome>> = {
  busy: { result: "busy", summary: "The line was busy." },
  no_answer: { result: "no_answer", summary: "Nobody answered." },
  canceled: { result: "no_answer", summary: "The call was ended while it rang." },
  failed: { result: "unreachable", summary: "The carrier could not put the call through." },
  completed: UNHEARD,
};

async function close(entry: Entry, attempt: Attempt, outcome: Outcome): Promise<void> {
  const { db, nowMs } = entry;
  const { result, answeredBy, summary = "" } = outcome;
  const ending = JSON.stringify({ result, answeredBy, summary } satisfies Ending);
  await db.updateTable("attempts").set({ check_ms: null, ending }).where("id", "=", attempt.id).execute();
  await db.deleteFrom("questions").where("task_id", "=", attempt.task_id).execute();
  if (result === "opted_out") await forbid(entry, [attempt.to_number], OPTED_OUT);

  const task = await readTask(db, attempt.task_id);
  const { notes = task.progress.notes, missing = [] } = outcome;
  const progress = { ...task.progress, notes, summary, missing };
  entry.wake(task.agent, nowMs);
  if (task.status === "canceled") {
    // The owner must still learn what was agreed before the call was cut.
    if (outcome.notes) await saveTask(entry, task, { status: "canceled", progress });
    return;
  }
  if (outcome.isSentToForm && !task.campaignId && !attempt.inbound) {
    const told = "They do not do this by phone, but by a form or a website.";
    return void (await saveTask(entry, task, {
      status: "use_form",
      progress: { ...progress, summary: `${told} ${summary}` },
    }));
  }
  const dueMs = callsLeft(task, await readAttempts(db, task.id)) > 0 ? retryAtMs(task, outcome, nowMs) : undefined;
  const ringBackUntilMs = task.campaignId ? null : nowMs + RING_BACK_MS;
  await saveTask(entry, task, { status: dueMs === undefined ? result : "waiting", dueMs, progress, ringBackUntilMs });
}

/** Takes in what the carrier says, in any order and any number of times. A call that we took ends with its log. */
export async function noteStatus(ledger: Ledger, attemptId: string, call: CarrierCall): Promise<void> {
  const { db, clock } = ledger;
  const outcome = ENDINGS[call.status];
  // Most reports bring no news, and need no lock.
  const seen = await clock.job(readOpen(ledger, attemptId));
  if (!seen || seen.call_id) return;
  if (!seen.carrier_id) {
    const unnamed = db.updateTable("attempts").where("id", "=", seen.id).where("carrier_id", "is", null);
    await clock.job(unnamed.set({ carrier_id: plain(call.carrierId) }).execute());
    const refused = db.updateTable("campaigns").where("id", "=", seen.campaign_id).where("refusals", ">", 0);
    if (seen.campaign_id) await clock.job(refused.set({ refusals: 0 }).execute());
  }
  if (!outcome) return;
  await ledger.write(async (entry) => {
    const attempt = await readOpen(entry, attemptId);
    if (attempt && !attempt.call_id) await close(entry, attempt, outcome);
  });
}

export async function noteLog(
  entry: Entry,
  attemptId: string,
  log: readonly CallEvent[],
  isSentToForm?: boolean,
): Promise<void> {
  const attempt = await readOpen(entry, attemptId);
  if (!attempt) return;
  if (log.length === 0) return close(entry, attempt, UNHEARD);
  const { status, ...report } = reportOf(log);
  const end = log.at(-1);
  // Whoever ended the call does not want it made again a minute later.
  if (status === "dropped" && end?.type === "call_end" && end.outcome === "stopped")
    return close(entry, attempt, { ...report, result: "failed", summary: `An operator hung up. ${report.summary}` });
  const isOurFault = status === "dropped" && (end?.type !== "call_end" || end.outcome === "failed");
  return close(entry, attempt, { ...report, isSentToForm, result: isOurFault ? "interrupted" : status });
}

/** Forgets an attempt that rang no phone, and gives back its task if that still wants the call. */
async function withdraw(entry: Entry, attemptId: string): Promise<Task | undefined> {
  const unnamed = entry.db.deleteFrom("attempts").where("id", "=", attemptId).where("carrier_id", "is", null);
  const attempt = await unnamed.returning("task_id").executeTakeFirst();
  if (!attempt) return undefined;
  const task = await readTask(entry.db, attempt.task_id);
  return task.status === "calling" ? task : undefined;
}

/** For an attempt that is known never to have reached the carrier. */
export async function noteMiss(entry: Entry, attemptId: string): Promise<void> {
  const task = await withdraw(entry, attemptId);
  if (!task) return;
  const misses = task.progress.misses + 1;
  const counted = { ...task, progress: { ...task.progress, misses } };
  const status = misses < MAX_MISSES ? "waiting" : "unreachable";
  const dueMs = entry.nowMs + (misses - 1) * MISS_PAUSE_MS;
  await saveTask(entry, task, because(counted, status, "The carrier did not place the call.", dueMs));
}

export async function noteRefusal(entry: Entry, attemptId: string, refusal: CarrierRefusal): Promise<void> {
  const { db, nowMs, nextSlotMs } = entry;
  const { about, message } = refusal;
  const task = await withdraw(entry, attemptId);
  if (about === "rate") {
    const pause = { next_ms: Math.max(nextSlotMs, nowMs + RATE_PAUSE_MS) };
    await db.updateTable("pace").set(pause).execute();
  }
  if (!task) return;
  const status = about === "number" ? "unreachable" : about === "account" && !task.campaignId ? "paused" : "waiting";
  await saveTask(entry, task, because(task, status, message));
  if (!task.campaignId || about === "rate") return;
  if (about === "account") return pauseFor(entry, task.campaignId, message);
  const { refusals } = await db
    .updateTable("campaigns")
    .set((row) => ({ refusals: row("refusals", "+", 1) }))
    .where("id", "=", task.campaignId)
    .returning("refusals")
    .executeTakeFirstOrThrow();
  if (refusals % MAX_REFUSALS === 0)
    await pauseFor(entry, task.campaignId, `The carrier refused ${MAX_REFUSALS} numbers in a row. ${message}`);
}
