import { announce, plain } from "#store";
import type { Result } from "../ports.ts";
import { isOpen, type TaskStatus } from "../views.ts";
import type { Entry } from "./ledger.ts";
import { type Campaign, callsLeft, readAttempts, readCampaign, type Task } from "./records.ts";
import { viewCampaign, viewTask } from "./viewing.ts";

export function tell({ db, nowMs }: Entry, result: Result): Promise<void> {
  return announce(db, result, nowMs);
}

export function isResumable(status: TaskStatus): boolean {
  return status === "needs_info" || status === "paused" || status === "use_form";
}

/** The change that gives a task a status, and says why. */
export function because(task: Task, status: TaskStatus, summary: string, dueMs?: number): Partial<Task> {
  return { status, dueMs, progress: { ...task.progress, summary, missing: [] } };
}

/** A campaign that finishes, or pauses for a reason of its own, is announced. */
export async function saveCampaign(
  entry: Entry,
  before: Campaign,
  change: Partial<Pick<Campaign, "status" | "reason" | "counts">>,
): Promise<Campaign> {
  const { db, nowMs } = entry;
  const { counts, ...wanted } = { ...before, ...change };
  const isOver = !counts.waiting && !counts.calling && wanted.status !== "canceled";
  const status: Campaign["status"] = isOver ? "finished" : wanted.status === "finished" ? "running" : wanted.status;
  const reason = status === "paused" ? wanted.reason : null;
  const row = { status, reason, counts: JSON.stringify(counts) };
  await db.updateTable("campaigns").set(row).where("id", "=", before.id).execute();
  const campaign = { ...before, status, reason, counts };
  if (status === before.status) return campaign;
  if (status === "running") entry.wake(campaign.agent, nowMs);
  else if (isOver || reason) {
    const type = isOver ? "campaign.finished" : "campaign.paused";
    await tell(entry, { type, data: await viewCampaign(db, campaign, nowMs) });
  }
  return campaign;
}

export async function pauseFor(entry: Entry, campaignId: string, reason: string): Promise<void> {
  const campaign = await readCampaign(entry.db, campaignId);
  if (campaign.status === "running") await saveCampaign(entry, campaign, { status: "paused", reason: plain(reason) });
}

export async function recount(
  entry: Entry,
  campaign: Campaign,
  from: TaskStatus,
  to: TaskStatus,
  rows = 1,
): Promise<void> {
  const { [from]: had = 0, ...counts }: Campaign["counts"] = campaign.counts;
  const others: Campaign["counts"] = had > rows ? { ...counts, [from]: had - rows } : counts;
  await saveCampaign(entry, campaign, { counts: { ...others, [to]: (others[to] ?? 0) + rows } });
}

/**
 * Every change to a task is made here. One that gives it a result also announces that, erases the secrets that no call
 * can need any more, and is counted in its campaign.
 */
export async function saveTask(entry: Entry, before: Task, change: Partial<Task>): Promise<Task> {
  const { db, nowMs } = entry;
  const task = { ...before, ...change };
  const campaign =
    task.campaignId && task.status !== before.status ? await readCampaign(db, task.campaignId) : undefined;
  if (campaign?.status === "canceled" && task.status === "waiting") task.status = "canceled";
  const settles = change.status !== undefined && !isOpen(task.status);
  task.dueMs = task.status === "waiting" ? (task.dueMs ?? nowMs) : null;
  if (settles && !(isResumable(task.status) && callsLeft(task, await readAttempts(db, task.id)) > 0)) {
    task.secrets = Object.fromEntries(Object.keys(task.secrets).map((name) => [name, null]));
    task.publicKey = null;
  }
  if (settles && task.status !== "voicemail" && task.status !== "call_back") task.ringBackUntilMs = null;
  await db
    .updateTable("tasks")
    .set({
      status: task.status,
      due_ms: task.dueMs,
      progress: JSON.stringify(task.progress),
      secrets: JSON.stringify(task.secrets),
      public_key: task.publicKey,
      ring_back_until_ms: task.ringBackUntilMs,
    })
    .where("id", "=", task.id)
    .execute();
  if (settles) await tell(entry, { type: "task.settled", data: await viewTask(db, task, nowMs) });
  if (campaign) await recount(entry, campaign, before.status, task.status);
  if (task.dueMs !== null) entry.wake(task.agent, task.dueMs);
  return task;
}

/** Has the calls that are open for a task, or that are still ringing a number, ended at once. */
export async function hangUp({ db, nowMs }: Entry, which: { taskId: string } | { numbers: string[] }): Promise<void> {
  const open = db.updateTable("attempts").set({ hang_up: 1, check_ms: nowMs }).where("check_ms", "is not", null);
  if ("taskId" in which) await open.where("task_id", "=", which.taskId).execute();
  else await open.where("to_number", "in", which.numbers).where("call_id", "is", null).execute();
}

export async function forbid(entry: Entry, numbers: string[], reason: string): Promise<void> {
  await entry.db
    .insertInto("do_not_call")
    .values(numbers.map((number) => ({ number, reason: JSON.stringify(reason), added_ms: entry.nowMs })))
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  await hangUp(entry, { numbers });
}

export async function isForbidden({ db }: Entry, number: string): Promise<boolean> {
  return Boolean(await db.selectFrom("do_not_call").select("number").where("number", "=", number).executeTakeFirst());
}
