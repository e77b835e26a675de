import { type Cancel, causeOf, sleep } from "#core";
import { type Ending, FarEnd } from "../far-end.ts";
import type { Callee, CallStatus, Network, Ring } from "./network.ts";
import { newSid } from "./webhooks.ts";

export interface CallSetup {
  from: string;
  to: string;
  direction: "inbound" | "outbound-api" | "outbound-dial";
  /** Where its webhooks go if the carrier has no list of servers. */
  server?: string;
  onStatus?(): void;
}

/** One leg of a phone call, as the Calls API shows it. */
export class Call {
  readonly sid = newSid("CA");
  readonly createdAt: Date;
  status: CallStatus = "queued";
  durationSeconds: number | undefined;
  farEnd: FarEnd | undefined;
  /** Runs its TwiML, once it has any. */
  script: { replace(twiml: string): void; finished: Promise<unknown> } | undefined;
  readonly #over = new AbortController();
  #ring: Ring | undefined;
  #answeredMs = 0;
  #cancelLimit: Cancel | undefined;

  constructor(
    readonly network: Network,
    readonly setup: CallSetup,
  ) {
    this.createdAt = network.clock.date();
    network.calls.set(this.sid, this);
  }

  get over(): AbortSignal {
    return this.#over.signal;
  }

  get servers(): readonly string[] {
    const { servers } = this.network;
    return servers.length === 0 && this.setup.server ? [this.setup.server] : servers;
  }

  /** The fields of every webhook about this call. */
  get params(): Record<string, string> {
    const { from, to, direction } = this.setup;
    const { accountSid } = this.network;
    return {
      AccountSid: accountSid,
      CallSid: this.sid,
      From: from,
      To: to,
      CallStatus: this.status,
      Direction: direction,
    };
  }

  post(url: string, more: Record<string, string> = {}): Promise<string> {
    return this.network.webhooks.post(this.servers, url, { ...this.params, ...more });
  }

  violate(error: unknown): void {
    for (const list of [this.network.violations, this.farEnd?.violations]) list?.push(causeOf(error));
  }

  /** Resolves with whoever picks up, or with nobody once the call has ended. */
  async ring(callee: Callee, timeoutMs: number, attemptId?: string): Promise<FarEnd | undefined> {
    const { clock, rings } = this.network;
    const { from, to } = this.setup;
    this.#ring = {
      callSid: this.sid,
      from,
      to,
      atMs: clock.nowMs(),
      ...(attemptId && { attemptId }),
      status: "queued",
    };
    rings.push(this.#ring);
    if (typeof callee === "string" && callee !== "no_answer") {
      this.#finish(callee === "busy" ? "busy" : "failed");
      return undefined;
    }
    this.#setStatus("ringing");
    const afterMs = callee === "no_answer" ? Infinity : (callee.afterMs ?? 0);
    await sleep(clock, Math.min(afterMs, timeoutMs), this.over);
    if (callee === "no_answer" || afterMs > timeoutMs || this.over.aborted) {
      this.#finish("no-answer");
      return undefined;
    }
    const farEnd = this.connect();
    (async () => callee.answer(farEnd))().catch((error: unknown) => {
      this.violate(error);
      farEnd.hangUp();
    });
    return farEnd;
  }

  connect(): FarEnd {
    const { clock } = this.network;
    this.#answeredMs = clock.nowMs();
    let onEnded: (ending: Ending) => void = () => {};
    const ended = new Promise<Ending>((resolve) => {
      onEnded = resolve;
    });
    this.farEnd = new FarEnd(clock, ended, (ending) => {
      this.durationSeconds = Math.ceil((clock.nowMs() - this.#answeredMs) / 1000);
      this.#finish("completed");
      void Promise.resolve(this.script?.finished).then(() => {
        // The record outlives the call, and should not keep its audio.
        this.farEnd = this.script = undefined;
        onEnded(ending);
      });
    });
    this.#setStatus("in-progress");
    return this.farEnd;
  }

  /** Ends the call this long after its answer, in place of any earlier limit. */
  limit(seconds: number): void {
    const { clock } = this.network;
    this.#cancelLimit?.();
    if (this.over.aborted) return;
    this.#cancelLimit = clock.after(Math.max(0, this.#answeredMs + seconds * 1000 - clock.nowMs()), () => this.end());
  }

  /** The carrier's side hangs up. */
  end(): void {
    if (this.farEnd) this.farEnd.hangUp({ verb: "Hangup" });
    else this.#finish("canceled");
  }

  #finish(status: CallStatus): void {
    if (this.over.aborted) return;
    this.#cancelLimit?.();
    this.durationSeconds ??= 0;
    this.#setStatus(status);
    this.#over.abort();
  }

  #setStatus(status: CallStatus): void {
    this.status = status;
    if (this.#ring) this.#ring.status = status;
    this.setup.onStatus?.();
  }
}
