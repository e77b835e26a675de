import type { Generated } from "kysely";
import type { Outcome } from "#core";
import type { LearningTables } from "./migrations/learning.ts";

/** Columns that end in `_ms` hold milliseconds since 1970, but for durations. Text from outside is kept inside JSON. */
export interface Tables extends LearningTables {
  calls: {
    id: string;
    agent: string;
    from_number: string;
    to_number: string;
    /** The far end's number with no punctuation, whoever rang. */
    party: string;
    direction: "inbound" | "outbound";
    started_at: string;
    /** Null until the call has ended. */
    duration_ms: number | null;
    outcome: Outcome | null;
    /** Null for a simulated call. */
    server_id: string | null;
    task_id: string | null;
    campaign_id: string | null;
    recorded: 0 | 1;
    /** Its server is to end it. */
    stop: Generated<0 | 1>;
    /** The median wait for a reply. */
    delay_ms: number | null;
    /** What both sides said, in the form that searches compare. */
    words: Generated<string>;
  };
  /** The same as it was written down, one line for each utterance. */
  transcripts: { call_id: string; said: string };
  /** `mulaw` and `peaks` each hold the far end's part of the chunk, and then the agent's. */
  audio: { call_id: string; chunk: number; peaks: Buffer; mulaw: Buffer };
  /** JSON: the sums of the calls that began in one hour. They name nobody, and outlast the calls. */
  figures: { hour_ms: number; agent: string; tally: string };
  /** `event` is the whole log entry as JSON, and `tool` the name in a `tool_start`. */
  events: { call_id: string; sequence: number; tool: string | null; event: string };
  /** Results that are yet to be delivered. `due_ms` is null once that has been given up. */
  outbox: {
    id: string;
    /** The call, task or campaign that it is about. */
    subject_id: string;
    result: string;
    created_ms: number;
    due_ms: number | null;
    tries: number;
    error: string | null;
  };
  servers: {
    id: string;
    url: string;
    public_key: string;
    /** JSON lists of agents' names. */
    dials: string;
    answers: string;
    /** How many more calls it can take. */
    room: number;
    seen_ms: number;
  };
  /** One row: when the account may next place a call. It is also the dialer's lock. */
  pace: { next_ms: number };
  campaigns: {
    id: string;
    agent: string;
    status: "loading" | "running" | "paused" | "finished" | "canceled";
    reason: string | null;
    brief: string;
    /** JSON: how many of its tasks have each status. */
    counts: string;
    /** How many numbers the carrier has refused since it last took one. */
    refusals: number;
    created_ms: number;
    /** When it last stored rows or placed a call. */
    active_ms: number;
    idempotency_key: string | null;
    fingerprint: string | null;
  };
  tasks: {
    id: string;
    campaign_id: string | null;
    line: number | null;
    agent: string;
    to_number: string;
    status: string;
    /** Set exactly while it waits. */
    due_ms: number | null;
    /** JSON: what was asked for. A campaign's row holds only what it adds to the campaign's. */
    brief: string;
    /** JSON: what has been found out. */
    progress: string | null;
    /** JSON: each secret by name, sealed to `public_key`, or null once erased. */
    secrets: string | null;
    public_key: string | null;
    ring_back_until_ms: number | null;
    created_ms: number;
    idempotency_key: string | null;
    fingerprint: string | null;
  };
  /** One for each time that a phone may have rung. */
  attempts: {
    id: string;
    task_id: string;
    campaign_id: string | null;
    /** The server that placed it, and then the one that took the answered call. */
    server_id: string;
    from_number: string;
    to_number: string;
    inbound: 0 | 1;
    started_ms: number;
    carrier_id: string | null;
    call_id: string | null;
    hang_up: 0 | 1;
    /** When to look into it next. Set exactly while it is open. */
    check_ms: number | null;
    /** JSON: what came of it. */
    ending: string | null;
  };
  /** What live calls are asking their owners. `answer` is sealed to `public_key`. */
  questions: { id: string; task_id: string; question: string; public_key: string; answer: string | null };
  do_not_call: { number: string; reason: string; added_ms: number };
}
