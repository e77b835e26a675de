import type { Value } from "#language";
import type { Learned } from "./errand/learned.ts";
import type { Route } from "./errand/route.ts";
import type { Json } from "./events.ts";

export { type Cues, cuesIn } from "./errand/cues.ts";
export * from "./errand/learned.ts";
export * from "./errand/menu-options.ts";
export { isSameOption, overlapOf, partsOf, resembles, termsOf } from "./errand/prompts.ts";
export { COMPLETES } from "./errand/remarks.ts";
export { verdictOn } from "./errand/report.ts";
export * from "./errand/requests.ts";
export * from "./errand/route.ts";

/** A bound on what the agent may agree to. Code checks an offer's terms against it. */
export type Limit = { max: number } | { min: number } | { equals: string | number | boolean } | { oneOf: string[] };

/** What a task has found out so far. Each call starts from it, and leaves it brought up to date. */
export interface Notes {
  todo: string[];
  /** Reference numbers and the like, by what they are for. */
  references: Record<string, string>;
  /** The task's result, as far as it is known. */
  fields: Record<string, Json>;
  /** The terms of the offer that was accepted. A task accepts no second one. */
  accepted?: Record<string, Value>;
}

/** What one outbound call is to do. */
export interface Errand {
  goal: string;
  /** For whom the agent calls. Its first sentence names them. */
  onBehalfOf: string;
  /** All that the agent may share. */
  facts: Record<string, string>;
  /** Facts that live in the call's vault, and reach no log, store or model. */
  secrets: Record<string, string>;
  limits: Record<string, Limit>;
  /** A JSON Schema for `fields`. */
  resultSchema?: Json;
  /** What to leave on voicemail. Without it, a short message is made from `onBehalfOf`. `false` leaves none. */
  voicemail?: string | false;
  /** Rung when the company wants the account holder. */
  ownerNumber?: string;
  /** The agent only waits for a person, and then connects the owner. */
  holdOnly?: boolean;
  notes: Notes;
  /** The summaries of the task's earlier calls, and how many calls it may make in all. */
  earlierCalls: string[];
  maxCalls: number;
  learned?: Learned;
  route?: Route;
}

export type AnsweredBy = "person" | "menu" | "voicemail" | "screener" | "hold";

export const ERRAND_STATUSES = [
  "done",
  "failed",
  "needs_info",
  "call_back",
  "voicemail",
  "dropped",
  "connected",
  "opted_out",
] as const;

/** What came of one call. It is a projection of the call's log. */
export interface ErrandReport {
  /** `dropped` is a call that ended before the errand did, and `connected` one that was handed to the owner. */
  status: (typeof ERRAND_STATUSES)[number];
  answeredBy?: AnsweredBy;
  summary: string;
  /** For `needs_info`: what the far end asked for. */
  missing: string[];
  /** For `call_back`, if a time was named. ISO 8601. */
  callBackAt?: string;
  notes: Notes;
}

/** How an errand ended, as a thinker or the loop judged it. A later one replaces an earlier one. */
export type Verdict = Pick<ErrandReport, "status" | "summary" | "callBackAt"> & { missing?: string[] };

/** Whoever gave the task, as far as a live call can reach them. */
export interface Owner {
  /** Resolves with nothing when no answer is coming. */
  ask(question: { fact: string; asked: string }, signal: AbortSignal): Promise<string | { secret: string } | undefined>;
  /** The far end has asked not to be called again. It must hold at once, whatever becomes of the call. */
  optOut(): Promise<void>;
}

/** What makes a call an outbound one. */
export interface Assignment {
  errand: Errand;
  owner: Owner;
  /** The company has rung us. Caller ID proves nothing, so no fact is shared. */
  ringBack?: boolean;
}
