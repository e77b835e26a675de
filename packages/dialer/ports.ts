import type { CallEvent, Errand } from "#core";
import type { CallSummary } from "#store";
import type { AnswerInput, CampaignInput, CampaignRow, FactsInput, TaskInput } from "./inputs.ts";
import type { Briefing, CampaignView, TaskStatus, TaskView } from "./views.ts";

/** A request that cannot be met, and has changed nothing. */
export class DeskError extends Error {
  constructor(
    readonly kind: "invalid" | "not_found" | "conflict",
    message: string,
  ) {
    super(message);
  }
}

/** What the dialer knows of an agent. */
export interface DialPolicy {
  agent: string;
  /** Defaults for its tasks. */
  from?: string;
  onBehalfOf?: string;
  /** A number as it was written, as E.164, or why this agent may not dial it from that number. */
  check(written: string, from: string): { number: string } | { problem: string };
  /** The first moment from `now` on at which the callee may be rung. */
  opensAt(callee: { to: string; timezone?: string; inCampaign: boolean }, now: Date): Date;
}

/** What earlier calls have taught. It is asked about single tasks, and never about the people on a list. */
export interface Advisor {
  brief(
    task: { agent: string; to: string } & Pick<Errand, "goal" | "facts" | "secrets" | "onBehalfOf">,
  ): Promise<{ briefing: Briefing; errand: Pick<Errand, "learned" | "route"> } | undefined>;
  /** Whether the far end said that a form is the way, so that calling again is of no use. */
  isSentToForm(log: readonly CallEvent[]): boolean;
}

export interface Page {
  limit?: number;
  /** The id of the last item of the page before. */
  after?: string;
}

/** With the same key and input, the first request's task or campaign is returned. Other input is a conflict. */
export interface Once {
  idempotencyKey?: string;
}

export type Progress = { type: "task"; task: TaskView } | { type: "event"; callId: string; event: CallEvent };

export interface Tasks {
  /** What is known for a task, which is not made. */
  brief(input: TaskInput): Promise<Briefing>;
  /** A task that earlier calls show to be hopeless is not dialled, but is `needs_info` or `use_form` at once. */
  create(input: TaskInput, once?: Once): Promise<TaskView>;
  get(id: string): Promise<TaskView>;
  /** One-off tasks, the latest first. */
  list(page?: Page & { status?: TaskStatus }): Promise<TaskView[]>;
  /** The task whenever it changes, and its calls' events from their start. It ends with the task that has a result. */
  follow(id: string, signal?: AbortSignal): AsyncIterable<Progress>;
  answer(id: string, questionId: string, answer: AnswerInput): Promise<void>;
  /** Keeps some of the facts that a task needs before its first call. It goes on waiting for the rest. */
  supply(id: string, facts: FactsInput): Promise<void>;
  /** Adds facts, and has the task called at once, unless it is done, may not be dialled or has no calls left. */
  resume(id: string, input?: FactsInput): Promise<TaskView>;
  /** Also ends its live call. */
  cancel(id: string): Promise<TaskView>;
}

export interface Campaigns {
  /** All or nothing: no row is dialled before the last is stored, and none at all if `rows` throws. */
  create(
    input: CampaignInput,
    rows: AsyncIterable<CampaignRow> | Iterable<CampaignRow>,
    once?: Once,
  ): Promise<CampaignView>;
  get(id: string): Promise<CampaignView>;
  /** The latest first. */
  list(page?: Page): Promise<CampaignView[]>;
  /** Live calls go on. */
  pause(id: string): Promise<CampaignView>;
  resume(id: string): Promise<CampaignView>;
  /** Live calls go on, but no row is called again. The rows that waited are not announced one by one. */
  cancel(id: string): Promise<CampaignView>;
  /** Every row as it stands, in the list's order. */
  results(id: string): AsyncIterable<TaskView>;
}

export interface DoNotCallEntry {
  number: string;
  reason: string;
  addedAt: string;
}

/** Numbers are E.164. */
export interface DoNotCall {
  add(numbers: readonly string[], reason: string): Promise<void>;
  /** Resolves with those that were on the list. */
  remove(numbers: readonly string[]): Promise<Set<string>>;
  /** In the order of the numbers, which are the entries' ids. */
  list(page?: Page): Promise<DoNotCallEntry[]>;
}

/** `call.ended` is an inbound call, and `task.asked` a question. A task that is resumed or rung back settles again. */
export type Result =
  | { type: "task.settled" | "task.asked"; data: TaskView }
  | { type: "campaign.paused" | "campaign.finished"; data: CampaignView }
  | { type: "call.ended"; data: CallSummary };

/** The id is the same each time that it is sent. */
export type Notice = Result & { id: string; timestamp: string };

/** Resolves once the receiver has taken the notice. */
export type Sender = (notice: Notice, signal: AbortSignal) => Promise<void>;

/** `nextTryAt` is null once sending has been given up. */
export type Undelivered = Notice & { tries: number; lastError: string | null; nextTryAt: string | null };

export interface Outbox {
  /** The oldest first. */
  list(page?: Page): Promise<Undelivered[]>;
  retry(id: string): Promise<void>;
}

/** Takes work and reports on it. It needs only the database, so any process can have one. */
export interface Desk {
  tasks: Tasks;
  campaigns: Campaigns;
  doNotCall: DoNotCall;
  outbox: Outbox;
  /** Whether a live server on this database places this agent's calls. */
  isServed(agent: string): Promise<boolean>;
}
