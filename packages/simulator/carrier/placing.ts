import { z } from "zod";
import { sleep } from "#core";
import { Call } from "./call.ts";
import type { Callee, CallStatus, Network } from "./network.ts";
import { Script } from "./script.ts";
import { Unanswered } from "./webhooks.ts";

const EVENTS = ["initiated", "ringing", "answered", "completed"] as const;
const EVENT_OF: Partial<Record<CallStatus, string>> = {
  queued: "initiated",
  ringing: "ringing",
  "in-progress": "answered",
};

const phoneNumber = z.string().regex(/^\+[1-9]\d{6,14}$/);

/** Anything else, such as machine detection, is refused, because it would not be simulated. */
export const createForm = z.strictObject({
  To: phoneNumber,
  From: phoneNumber,
  Url: z.url({ protocol: /^https?$/ }),
  StatusCallback: z.url({ protocol: /^https?$/ }).optional(),
  StatusCallbackEvent: z.preprocess((value) => [value ?? "completed"].flat(), z.array(z.enum(EVENTS))),
  Timeout: z.coerce.number().int().min(1).max(600).default(60),
  TimeLimit: z.coerce.number().int().min(1).max(14_400).default(14_400),
});

type CreateForm = z.infer<typeof createForm>;

/** Starts calls at the account's rate. Like Twilio, it queues the excess and refuses none. */
export class Placing {
  largestQueue = 0;
  #queued = 0;
  #nextSlotMs = -Infinity;

  constructor(
    private readonly network: Network,
    private readonly callsPerSecond: number,
  ) {}

  place(form: CreateForm, callee: Callee): { call: Call; queueMs: number } {
    const nowMs = this.network.clock.nowMs();
    const queueMs = Math.max(0, this.#nextSlotMs - nowMs);
    this.#nextSlotMs = nowMs + queueMs + 1000 / this.callsPerSecond;
    let sequence = 0;
    const onStatus = () => this.#report(call, form, sequence++);
    const call = new Call(this.network, { from: form.From, to: form.To, direction: "outbound-api", onStatus });
    void this.#run(call, form, callee, queueMs);
    return { call, queueMs };
  }

  async #run(call: Call, { Url, Timeout, TimeLimit }: CreateForm, callee: Callee, queueMs: number): Promise<void> {
    const { clock } = this.network;
    if (queueMs > 0) this.largestQueue = Math.max(this.largestQueue, ++this.#queued);
    await sleep(clock, queueMs, call.over);
    if (queueMs > 0) this.#queued--;
    if (call.over.aborted) return;

    call.setup.onStatus?.();
    const farEnd = await call.ring(callee, Timeout * 1000, new URL(Url).searchParams.get("attemptId") ?? undefined);
    if (!farEnd) return;
    const script = new Script(call, farEnd);
    script.start(() => script.fetch(Url));
    call.limit(TimeLimit);
  }

  #report(call: Call, { StatusCallback: url, StatusCallbackEvent: wanted }: CreateForm, sequence: number): void {
    const { network } = this;
    const { clock, faults, random, closing } = network;
    if (!url || !wanted.some((event) => event === (EVENT_OF[call.status] ?? "completed"))) return;
    const params = {
      CallStatus: call.status === "queued" ? "initiated" : call.status,
      SequenceNumber: String(sequence),
      Timestamp: clock.date().toUTCString().replace("GMT", "+0000"),
      ...(call.durationSeconds !== undefined && { CallDuration: String(call.durationSeconds) }),
    };
    const send = async () => {
      await sleep(clock, random() * faults.lateMs, closing);
      if (closing.aborted) return;
      await call.post(url, params).catch((error: unknown) => {
        network.lostReports++;
        if (!(error instanceof Unanswered)) call.violate(error);
      });
    };
    void send();
    if (random() < faults.doubled) void send();
  }
}
