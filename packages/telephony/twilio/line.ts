import { type Cancel, type Clock, causeOf, type Line, type LineEvents, sleep, type Transfer } from "#core";
import type { Stream } from "../stream.ts";
import type { Invitation, Invite } from "../stream-route.ts";
import { TOKEN_LIFE_MS } from "../tokens.ts";
import { type CallsApi, MAX_CALL_SECONDS, refusalOf } from "./api.ts";
import type { BeginTransfer } from "./transfers.ts";
import { callTwiml, type LastResort } from "./twiml.ts";

const KEYS = /^[0-9*#w]{1,100}$/;
const KEY_MS = 500;
/** How long a new stream may take, once nothing is left to play before it. */
const RETURN_LIMIT_MS = 10_000;
/** An update whose response was lost has closed the stream by then, if Twilio took it. */
const DOUBT_MS = 3000;

type Outcome = "connected" | "unanswered";

export interface LineParts {
  carrierId: string;
  base: string;
  lastResort: LastResort;
  /** Our own number, on a call that we placed. */
  callerId?: string;
  clock: Clock;
  api: CallsApi;
  invite: Invite;
  beginTransfer: BeginTransfer;
  connect(line: Line): LineEvents;
  onError(message: string): void;
  /** The call is no longer ours, whether or not a stream ever came. */
  onOver(): void;
}

/** A Twilio call, across all of its streams. Keys and transfers replace the call's TwiML, which closes the stream. */
export class TwilioLine implements Line {
  #events: LineEvents | undefined;
  #stream: Stream | undefined;
  #invitation: Invitation | undefined;
  /** Set while the call is away from its stream on our orders, so that a closing socket is not a hang-up. */
  #endDetour: ((outcome: Outcome) => void) | undefined;
  #cancelDeadline: Cancel | undefined;
  #lastDetour: Promise<unknown> = Promise.resolve();
  #isOver = false;

  constructor(private readonly parts: LineParts) {}

  get isConnected(): boolean {
    return this.#events !== undefined;
  }

  /** TwiML that opens the call's next stream. */
  nextStream(keys = ""): string {
    const { invite, lastResort } = this.parts;
    this.#invitation?.revoke();
    this.#invitation = invite(
      this.parts,
      { started: (stream) => this.#take(stream), failed: () => this.close("The call's new stream did not start.") },
      TOKEN_LIFE_MS + keys.length * KEY_MS,
    );
    return callTwiml(lastResort, this.#invitation.url, keys);
  }

  send(samples: Float32Array): void {
    this.#stream?.send(samples);
  }

  mark(name: string): void {
    this.#stream?.mark(name);
  }

  clear(): void {
    this.#stream?.clear();
  }

  async press(keys: string): Promise<void> {
    // The keys may be a secret, so the error does not repeat them.
    if (!KEYS.test(keys)) throw new Error("Keys must be 1 to 100 of 0-9, *, # and w.");
    await this.#inTurn(() => this.#detour(this.nextStream(keys), keys.length * KEY_MS + RETURN_LIMIT_MS));
  }

  transfer(transfer: Transfer): Promise<Outcome> {
    return this.#inTurn(() => {
      const { base, lastResort, callerId, beginTransfer } = this.parts;
      const { twiml, limitMs, forget } = beginTransfer(transfer, {
        base,
        lastResort,
        callerId,
        connected: () => this.#handOver(),
        callerLeft: () => this.close(),
        unanswered: () => {
          if (this.#isOver) return callTwiml(lastResort);
          this.#expectWithin(RETURN_LIMIT_MS);
          return this.nextStream();
        },
      });
      return this.#detour(twiml, limitMs).finally(forget);
    });
  }

  /** Closing the stream moves the call on to the TwiML after <Connect>, which is the fallback. */
  async hangUp({ fallback }: { fallback: boolean }): Promise<void> {
    const { api, carrierId, onError } = this.parts;
    if (!fallback && !this.#isOver) {
      await api
        .update(carrierId, { status: "completed" })
        .catch((error: unknown) => onError(`Twilio did not take the hang-up: ${causeOf(error)}`));
    }
    this.close();
  }

  close(fault?: string): void {
    if (this.#isOver) return;
    this.#release("unanswered");
    this.#events?.closed(fault);
  }

  /** The time limit of a call that we placed is meant for the agent, and would cut off the two people. */
  #handOver(): void {
    const { api, carrierId, lastResort, onError } = this.parts;
    if (lastResort.placed && !this.#isOver) {
      api
        .update(carrierId, { timeLimit: MAX_CALL_SECONDS })
        .catch((error: unknown) => onError(`Twilio did not lift the call's time limit: ${causeOf(error)}`));
    }
    this.#release("connected");
  }

  #release(outcome: Outcome): void {
    if (this.#isOver) return;
    this.#isOver = true;
    this.#finishDetour(outcome);
    this.#replaceStream(undefined);
    this.parts.onOver();
  }

  #replaceStream(next: Stream | undefined): void {
    const last = this.#stream;
    this.#stream = next;
    last?.close();
  }

  #take(stream: Stream): LineEvents {
    if (this.#isOver) throw new Error("the call is over");
    // The old stream's "stop" may come after the new one's "start".
    this.#replaceStream(stream);
    this.#events ??= this.parts.connect(this);
    this.#finishDetour("unanswered");
    const events = this.#events;
    return {
      audio: (samples) => events.audio(samples),
      key: (key) => events.key(key),
      marked: (name) => events.marked(name),
      closed: (fault) => {
        if (this.#stream !== stream) return;
        this.#stream = undefined;
        if (!this.#endDetour) this.close(fault);
      },
    };
  }

  #inTurn(detour: () => Promise<Outcome>): Promise<Outcome> {
    const outcome = this.#lastDetour.then(() => (this.#isOver ? "unanswered" : detour()));
    this.#lastDetour = outcome.catch(() => {});
    return outcome;
  }

  #detour(twiml: string, limitMs: number): Promise<Outcome> {
    const { api, carrierId, clock } = this.parts;
    const left = this.#stream;
    const ended = new AbortController();
    this.#expectWithin(limitMs);
    return new Promise((resolve, reject) => {
      this.#endDetour = (outcome) => {
        ended.abort();
        resolve(outcome);
      };
      const onFailure = async (error: unknown) => {
        const refusal = refusalOf(error);
        if (!refusal) await sleep(clock, DOUBT_MS, ended.signal);
        if (ended.signal.aborted) return;
        if (this.#stream === left) {
          reject(refusal ?? new Error(`Twilio did not take the update: ${causeOf(error)}`));
          this.#finishDetour("unanswered");
        } else if (refusal) this.close();
      };
      api.update(carrierId, { twiml }).then((isLive) => isLive || this.close(), onFailure);
    });
  }

  #finishDetour(outcome: Outcome): void {
    this.#invitation?.revoke();
    this.#cancelDeadline?.();
    this.#endDetour?.(outcome);
    this.#endDetour = undefined;
  }

  /** Nothing tells us of a hang-up while there is no stream, so Twilio is asked which of the two it was. */
  #expectWithin(limitMs: number): void {
    const { api, carrierId, clock } = this.parts;
    const giveUp = async () => {
      const detour = this.#endDetour;
      const call = await api.fetch(carrierId).catch(() => undefined);
      if (this.#endDetour !== detour) return;
      this.close(call?.status === "completed" ? undefined : "The call's stream did not come back.");
    };
    this.#cancelDeadline?.();
    this.#cancelDeadline = clock.after(limitMs, () => void giveUp());
  }
}
