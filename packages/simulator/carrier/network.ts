import type { Clock } from "#core";
import type { FarEnd } from "../far-end.ts";
import type { Call } from "./call.ts";
import type { Webhooks } from "./webhooks.ts";

/** Who is at a number. The Calls API refuses one that is `invalid` or `barred`. */
export type Callee =
  | "busy"
  | "no_answer"
  | "failed"
  | "invalid"
  | "barred"
  | { afterMs?: number; answer(farEnd: FarEnd): void | Promise<void> };

export type CallStatus =
  "queued" | "ringing" | "in-progress" | "completed" | "busy" | "no-answer" | "failed" | "canceled";

/** A phone that was dialled. */
export interface Ring {
  callSid: string;
  from: string;
  to: string;
  atMs: number;
  /** From the URL of a placed call. A transfer's leg has none. */
  attemptId?: string;
  status: CallStatus;
}

/** How badly Twilio behaves. All but `lateMs` are shares, from 0 to 1. */
export interface Faults {
  /** Each status callback waits up to this long, so they overtake each other. */
  lateMs: number;
  /** Status callbacks that are sent twice. */
  doubled: number;
  /** Calls that are placed, but whose response never arrives. */
  lostResponses: number;
  /** Requests for a call that get a 429. */
  throttled: number;
  /** Updates after which the old stream stops only once the new one has started. */
  lateStops: number;
}

/** What the parts of one simulated carrier share. */
export interface Network {
  clock: Clock;
  accountSid: string;
  webhooks: Webhooks;
  faults: Faults;
  random(): number;
  whoIsAt(to: string): Callee;
  servers: readonly string[];
  calls: Map<string, Call>;
  rings: Ring[];
  violations: string[];
  lostReports: number;
  /** Aborts when the carrier closes. */
  closing: AbortSignal;
}
