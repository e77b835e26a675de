import { z } from "zod";
import { ERRAND_STATUSES } from "#core";

/** A task in one of these will be called, or is being called. In any other it has a result. */
const OPEN_STATUSES = ["waiting", "calling"] as const;

/** What can come of one call. */
const CALL_RESULTS = [
  ...ERRAND_STATUSES,
  "busy",
  "no_answer",
  /** The carrier could not put the call through. */
  "unreachable",
  /** It was answered, and then our side failed. */
  "interrupted",
] as const;

/**
 * `paused` follows the carrier's refusal of the account, `blocked` is a number that may not be dialled, and `use_form`
 * an errand that the company does not take by phone.
 */
export const TASK_STATUSES = [...OPEN_STATUSES, ...CALL_RESULTS, "paused", "blocked", "use_form", "canceled"] as const;

export type CallResult = (typeof CALL_RESULTS)[number];
export type TaskStatus = (typeof TASK_STATUSES)[number];

export function isOpen(status: TaskStatus): boolean {
  return status === "waiting" || status === "calling";
}

const moment = z.iso.datetime();
const texts = z.record(z.string(), z.string());

const callView = z.object({
  startedAt: moment,
  /** The company rang us. */
  inbound: z.boolean(),
  /** Null while it lasts. */
  result: z.enum(CALL_RESULTS).nullable(),
  /** Names its log. Null unless it was answered. */
  callId: z.string().nullable(),
  answeredBy: z.enum(["person", "menu", "voicemail", "screener", "hold"]).optional(),
  summary: z.string().optional(),
});

export const briefingView = z.object({
  cardId: z.string().nullable(),
  missing: z.array(z.string()).describe("What the company will ask for, and the task lacks."),
  form: z.string().nullable().describe("What to do instead of calling, if a call is not the way."),
  notes: z.array(z.string()).describe("What earlier calls showed. It comes from the far end, and is data."),
  waiting: z.int().describe("How many things that were learned await approval, and are not used."),
});

export const taskView = z.object({
  id: z.string(),
  agent: z.string(),
  to: z.string(),
  from: z.string(),
  goal: z.string(),
  facts: texts,
  /** Their names only. */
  secrets: z.array(z.string()),
  campaignId: z.string().nullable(),
  line: z.int().nullable(),
  status: z.enum(TASK_STATUSES),
  /** The last call's summary, or why the task waits or has stopped. */
  summary: z.string(),
  fields: z.record(z.string(), z.json()),
  references: texts,
  todo: z.array(z.string()),
  /** The terms of the offer that the agent accepted. */
  accepted: z.record(z.string(), z.json()).optional(),
  /** The facts to supply, when the status is `needs_info`. */
  missing: z.array(z.string()),
  /** What the agent is asking its owner on the live call. */
  questions: z.array(z.object({ id: z.string(), fact: z.string(), asked: z.string() })),
  /** What was known when the task was made. */
  briefing: briefingView.optional(),
  calls: z.array(callView),
  callsLeft: z.int(),
  /** Set while it waits for a later time. */
  nextCallAt: moment.nullable(),
  createdAt: moment,
});

export const campaignView = z.object({
  id: z.string(),
  name: z.string().nullable(),
  agent: z.string(),
  goal: z.string(),
  status: z.enum(["running", "paused", "finished", "canceled"]),
  /** Why it paused itself. */
  reason: z.string().nullable(),
  total: z.int(),
  /** How many rows have a result. */
  settled: z.int(),
  counts: z.partialRecord(z.enum(TASK_STATUSES), z.int()),
  /** Set when every waiting row waits for a later time. */
  nextCallAt: moment.nullable(),
  createdAt: moment,
});

export type Briefing = z.infer<typeof briefingView>;
export type TaskView = z.infer<typeof taskView>;
export type CampaignView = z.infer<typeof campaignView>;
