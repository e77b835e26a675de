import type { Errand, ErrandReport, Notes } from "#core";
import { type Db, plain, type Tables } from "#store";
import type { RetryAfterMs } from "../inputs.ts";
import { DeskError } from "../ports.ts";
import type { Briefing, CallResult, CampaignView, TaskStatus } from "../views.ts";

/** What was asked for. */
export interface Brief extends Omit<Errand, "secrets" | "notes" | "earlierCalls" | "learned" | "route"> {
  from: string;
  todo: string[];
  retryAfterMs: RetryAfterMs;
  timezone?: string;
  notBefore?: string;
  consent?: string;
}

export interface Task {
  id: string;
  campaignId: string | null;
  line: number | null;
  agent: string;
  to: string;
  status: TaskStatus;
  dueMs: number | null;
  brief: Brief;
  progress: {
    notes: Notes;
    summary: string;
    missing: string[];
    /** Supplied since the task was made. */
    facts: Record<string, string>;
    /** How often the carrier gave no answer and turned out to have placed no call. */
    misses: number;
    briefing?: Briefing;
  };
  secrets: Record<string, string | null>;
  publicKey: string | null;
  ringBackUntilMs: number | null;
  createdMs: number;
}

export interface Campaign extends Omit<Tables["campaigns"], "brief" | "counts"> {
  brief: Brief & { name?: string; maxLiveCalls: number };
  counts: CampaignView["counts"];
}

export type Attempt = Tables["attempts"];

export type Ending = { result: CallResult } & Partial<Pick<ErrandReport, "answeredBy" | "summary">>;

export function endingOf({ ending }: Attempt): Ending | undefined {
  return ending ? JSON.parse(ending) : undefined;
}

export function campaignOf(row: Tables["campaigns"]): Campaign {
  return { ...row, brief: JSON.parse(row.brief), counts: JSON.parse(row.counts) };
}

export function taskOf(row: Tables["tasks"], campaign?: Campaign): Task {
  const own: Brief = JSON.parse(row.brief);
  const brief = { ...campaign?.brief, ...own, facts: { ...campaign?.brief.facts, ...own.facts } };
  const notes = { todo: brief.todo, references: {}, fields: {} };
  return {
    id: row.id,
    campaignId: row.campaign_id,
    line: row.line,
    agent: row.agent,
    to: row.to_number,
    status: row.status as TaskStatus,
    dueMs: row.due_ms,
    brief,
    progress: row.progress ? JSON.parse(row.progress) : { notes, summary: "", missing: [], facts: {}, misses: 0 },
    secrets: JSON.parse(row.secrets ?? "{}"),
    publicKey: row.public_key,
    ringBackUntilMs: row.ring_back_until_ms,
    createdMs: row.created_ms,
  };
}

export function factsOf({ brief, progress, secrets }: Task): Record<string, string> {
  const all = Object.entries({ ...brief.facts, ...progress.facts });
  return Object.fromEntries(all.filter(([name]) => !Object.hasOwn(secrets, name)));
}

export async function readCampaign(db: Db, id: string): Promise<Campaign> {
  const row = await db.selectFrom("campaigns").selectAll().where("id", "=", plain(id)).executeTakeFirst();
  if (!row) throw new DeskError("not_found", `There is no campaign ${id}.`);
  return campaignOf(row);
}

export async function readTask(db: Db, id: string): Promise<Task> {
  const row = await db.selectFrom("tasks").selectAll().where("id", "=", plain(id)).executeTakeFirst();
  if (!row) throw new DeskError("not_found", `There is no task ${id}.`);
  return taskOf(row, row.campaign_id ? await readCampaign(db, row.campaign_id) : undefined);
}

export function readAttempts(db: Db, taskId: string): Promise<Attempt[]> {
  return db.selectFrom("attempts").selectAll().where("task_id", "=", taskId).orderBy("id").execute();
}

export function openAttempts(db: Db) {
  return db.selectFrom("attempts").where("check_ms", "is not", null);
}

export function readOpen({ db }: { db: Db }, attemptId: string): Promise<Attempt | undefined> {
  return openAttempts(db).selectAll().where("id", "=", plain(attemptId)).executeTakeFirst();
}

/** Calls from the company do not count. */
export function callsLeft(task: Task, attempts: readonly Attempt[]): number {
  return task.brief.maxCalls - attempts.filter(({ inbound }) => !inbound).length;
}
