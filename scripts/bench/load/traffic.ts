import { setTimeout as delay } from "node:timers/promises";
import { realClock } from "#core";
import type { SimulatedCarrier } from "#simulator";
import type { StandInReply, StandInRequest } from "../../chat-stand-in.ts";
import type { RecordedCall } from "../../recordings.ts";
import { FIRST_TOKEN_MS, measureTurn, TOKEN_MS, type TurnResult, untilQuiet } from "../measure.ts";
import { replyTokens } from "../replies.ts";
import { encoded, LeanCaller } from "./caller.ts";
import { Metronome } from "./metronome.ts";

const REDIAL_MS = 5000;
/** Both servers put the caller's number in their prompt, and each call has its own. */
const CALLER = /\+1415\d{7}/;

export interface Tally {
  turns: TurnResult[];
  /** Calls that the server did not take. */
  refused: number;
  /** Calls that it ended. */
  dropped: number;
  /** How late the carrier's frames went out. */
  lateMs: number[];
}

/** Keeps a number of recorded calls going to one server. A call that ends is replaced. */
export class Traffic {
  readonly #metronome = new Metronome();
  readonly #live = new Map<string, { caller: LeanCaller; tokens: string[]; requestsAtMs: number[] }>();
  #tally: Omit<Tally, "lateMs"> = { turns: [], refused: 0, dropped: 0 };
  #lines = 0;
  #dialled = 0;
  #isOver = false;

  constructor(
    private readonly carrier: SimulatedCarrier,
    private readonly serverUrl: string,
    private readonly calls: readonly RecordedCall[],
    private readonly ambience: Float32Array,
  ) {
    for (const { samples } of calls.flatMap(({ turns }) => turns)) encoded(samples);
  }

  /** Adds calls evenly over a time, until there are so many. */
  async growTo(lines: number, overMs: number): Promise<void> {
    const gapMs = overMs / (lines - this.#lines);
    for (; this.#lines < lines; await delay(gapMs)) void this.#keepBusy(this.#lines++);
  }

  /** What has happened since it was last asked. */
  take(): Tally {
    const tally = { ...this.#tally, lateMs: this.#metronome.lateMs.splice(0) };
    this.#tally = { turns: [], refused: 0, dropped: 0 };
    return tally;
  }

  /** The next line of the call that asks. */
  replyTo({ body, atMs }: StandInRequest): StandInReply {
    const call = this.#live.get(CALLER.exec(JSON.stringify(body.messages[0]))?.[0] ?? "");
    call?.requestsAtMs.push(atMs);
    return { deltas: call?.tokens ?? [], firstTokenMs: FIRST_TOKEN_MS, tokenMs: TOKEN_MS };
  }

  stop(): void {
    this.#isOver = true;
    for (const { caller } of this.#live.values()) caller.hangUp();
  }

  /** A line's first call starts part of the way through, so that calls do not all end together. */
  async #keepBusy(line: number): Promise<void> {
    for (let skipped = line; !this.#isOver; skipped = 0) {
      const number = this.#dialled++;
      const from = `+1415${2_000_000 + number}`;
      const { turns = [] } = this.calls[number % this.calls.length] ?? {};
      const caller = await this.#dial(from).catch(() => undefined);
      if (!caller) {
        this.#tally.refused++;
        await delay(REDIAL_MS, undefined, { ref: false });
        continue;
      }
      const call = { caller, tokens: [] as string[], requestsAtMs: [] };
      this.#live.set(from, call);
      try {
        for (const [index, turn] of turns.slice(skipped % turns.length).entries()) {
          if (this.#isOver) break;
          call.tokens = replyTokens(turn, number + index, true);
          const result = await measureTurn(caller, turn.samples, () => call.requestsAtMs);
          this.#tally.turns.push(result);
        }
        if (!this.#isOver) await untilQuiet(caller, realClock());
      } catch {
        this.#tally.dropped++;
      }
      caller.hangUp();
      this.#live.delete(from);
    }
  }

  async #dial(from: string): Promise<LeanCaller | undefined> {
    const { carrier, serverUrl } = this;
    const { callSid, streamUrl } = await carrier.ring(serverUrl, { from });
    if (!streamUrl) return undefined;
    const ids = { accountSid: carrier.settings.accountSid, callSid };
    return new LeanCaller(await carrier.openStream(serverUrl, streamUrl), ids, this.#metronome, this.ambience);
  }
}
