import type { Db } from "#store";
import { type CampaignView, isOpen, TASK_STATUSES, type TaskView } from "../views.ts";
import { type Attempt, type Campaign, callsLeft, endingOf, factsOf, type Task } from "./records.ts";

export function momentOf(ms: number): string {
  return new Date(ms).toISOString();
}

function laterMoment(ms: number | null | undefined, nowMs: number): string | null {
  return ms && ms > nowMs ? momentOf(ms) : null;
}

function viewOf(task: Task, attempts: Attempt[], questions: TaskView["questions"], nowMs: number): TaskView {
  const { id, agent, to, campaignId, line, status, brief, progress } = task;
  return {
    id,
    agent,
    to,
    from: brief.from,
    goal: brief.goal,
    facts: factsOf(task),
    secrets: Object.keys(task.secrets),
    campaignId,
    line,
    status,
    summary: progress.summary,
    ...progress.notes,
    missing: progress.missing,
    questions,
    ...(progress.briefing && { briefing: progress.briefing }),
    calls: attempts.map((attempt) => ({
      startedAt: momentOf(attempt.started_ms),
      inbound: attempt.inbound === 1,
      callId: attempt.call_id,
      result: null,
      ...endingOf(attempt),
    })),
    callsLeft: callsLeft(task, attempts),
    nextCallAt: laterMoment(task.dueMs, nowMs),
    createdAt: momentOf(task.createdMs),
  };
}

export async function viewTasks(db: Db, tasks: readonly Task[], nowMs: number): Promise<TaskView[]> {
  if (tasks.length === 0) return [];
  const ids = tasks.map(({ id }) => id);
  const attempts = await db.selectFrom("attempts").selectAll().where("task_id", "in", ids).orderBy("id").execute();
  const questions = tasks.some(({ status }) => status === "calling")
    ? await db.selectFrom("questions").selectAll().where("answer", "is", null).orderBy("id").execute()
    : [];
  return tasks.map((task) => {
    const isOwn = (row: { task_id: string }) => row.task_id === task.id;
    const asked = questions.filter(isOwn).map(({ id, question }) => ({ id, ...JSON.parse(question) }));
    return viewOf(task, attempts.filter(isOwn), asked, nowMs);
  });
}

export async function viewTask(db: Db, task: Task, nowMs: number): Promise<TaskView> {
  const [view] = await viewTasks(db, [task], nowMs);
  return view as TaskView;
}

export async function viewCampaign(db: Db, campaign: Campaign, nowMs: number): Promise<CampaignView> {
  const { id, agent, status, reason, brief, counts } = campaign;
  const sum = (statuses: readonly TaskView["status"][]) => statuses.reduce((all, each) => all + (counts[each] ?? 0), 0);
  const waiting = db.selectFrom("tasks").select("due_ms").where("campaign_id", "=", id).where("due_ms", "is not", null);
  const next = await waiting.orderBy("due_ms").limit(1).executeTakeFirst();
  return {
    ...{ id, name: brief.name ?? null, agent, goal: brief.goal, reason, counts },
    status: status === "loading" ? "paused" : status,
    total: sum(TASK_STATUSES),
    settled: sum(TASK_STATUSES.filter((each) => !isOpen(each))),
    nextCallAt: laterMoment(next?.due_ms, nowMs),
    createdAt: momentOf(campaign.created_ms),
  };
}
