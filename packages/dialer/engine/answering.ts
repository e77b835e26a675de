import { type Assignment, type IncomingCall, sleep } from "#core";
import { newId, plain } from "#store";
import { adviceOn } from "../ledger/advice.ts";
import { because, saveTask } from "../ledger/changes.ts";
import type { Entry, Ledger } from "../ledger/ledger.ts";
import { endingOf, factsOf, readAttempts, readOpen, readTask, type Task, taskOf } from "../ledger/records.ts";
import { openAll } from "../ledger/secrets.ts";
import { ownerOf } from "./owner.ts";

/** Somebody has picked up, and does not wait longer than this for what earlier calls taught. */
const ADVICE_WAIT_MS = 1500;

/** A call that belongs to a task. */
export interface Match {
  task: Task;
  attemptId: string;
  assignment: Assignment;
  /** Makes the call this server's. False if another has it, or if it is no longer wanted. */
  claim(entry: Entry, by: { server_id: string; call_id: string }): Promise<boolean>;
}

/** Asked for anew at each call, since the task's last call may have taught something. */
async function learnedFor(ledger: Ledger, task: Task) {
  const advice = adviceOn(
    ledger,
    { ...task, brief: { ...task.brief, facts: factsOf(task) } },
    Object.keys(task.secrets),
  );
  const given = new AbortController();
  const first = await Promise.race([advice, sleep(ledger.clock, ADVICE_WAIT_MS, given.signal)]).finally(() =>
    given.abort(),
  );
  return first ? first.errand : {};
}

async function assignmentOf(ledger: Ledger, task: Task, ringBack: boolean): Promise<Assignment> {
  const { goal, onBehalfOf, limits, resultSchema, voicemail, ownerNumber, holdOnly, maxCalls } = task.brief;
  const attempts = await readAttempts(ledger.db, task.id);
  return {
    errand: {
      ...{ goal, onBehalfOf, limits, resultSchema, voicemail, ownerNumber, holdOnly, maxCalls },
      ...(ringBack || task.campaignId ? {} : await learnedFor(ledger, task)),
      facts: factsOf(task),
      // Caller ID proves nothing.
      secrets: ringBack ? {} : openAll(ledger.keys, task.secrets),
      notes: task.progress.notes,
      earlierCalls: attempts.flatMap((attempt) => endingOf(attempt)?.summary ?? []),
    },
    owner: ownerOf(ledger, task),
    ringBack,
  };
}

/** For a call that we placed. */
export async function matchAnswered(ledger: Ledger, attemptId: string, carrierId: string): Promise<Match | undefined> {
  const attempt = await readOpen(ledger, attemptId);
  if (!attempt) return undefined;
  const task = await readTask(ledger.db, attempt.task_id);
  return {
    task,
    attemptId,
    assignment: await assignmentOf(ledger, task, false),
    async claim(entry, by) {
      const open = await readOpen(entry, attemptId);
      if (!open || open.call_id || open.hang_up) return false;
      const taken = { ...by, carrier_id: carrierId, check_ms: entry.nowMs };
      await entry.db.updateTable("attempts").set(taken).where("id", "=", attemptId).execute();
      return true;
    },
  };
}

/** For a company that rings us back. With two tasks for it there is no telling which it means, so neither is used. */
export async function matchRingBack(ledger: Ledger, { from, to, carrierId }: IncomingCall): Promise<Match | undefined> {
  const rows = await ledger.db
    .selectFrom("tasks")
    .selectAll()
    .where("to_number", "=", plain(from))
    .where("ring_back_until_ms", ">", ledger.nowMs())
    .execute();
  const [task, another] = rows.map((row) => taskOf(row)).filter(({ brief }) => brief.from === to);
  if (!task || another) return undefined;
  const attemptId = newId(ledger.nowMs());
  return {
    task,
    attemptId,
    assignment: await assignmentOf(ledger, task, true),
    async claim(entry, by) {
      const current = await readTask(entry.db, task.id);
      if (!current.ringBackUntilMs || current.status === "calling") return false;
      const times = { started_ms: entry.nowMs, check_ms: entry.nowMs };
      const call = { from_number: to, to_number: from, carrier_id: carrierId };
      await entry.db
        .insertInto("attempts")
        .values({ id: attemptId, task_id: task.id, inbound: 1, hang_up: 0, ...by, ...call, ...times })
        .execute();
      await saveTask(entry, current, because(current, "calling", ""));
      return true;
    },
  };
}
