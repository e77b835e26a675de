import { causeOf } from "./cause.ts";
import type { Cancel, Clock } from "./clock.ts";
import type { Fault, Played } from "./events.ts";
import type { Line, Listener } from "./ports.ts";
import { SAMPLES_PER_MS, type Synthesizer } from "./speech-ports.ts";
import { Take } from "./take.ts";

export interface PlayoutLimits {
  /** How far synthesis runs ahead of what the caller hears. */
  leadMs: number;
  /** The same for speech that is held, and may never be played. */
  heldLeadMs: number;
  /** How late a mark may be before the clock is believed instead. */
  markGraceMs: number;
  /** Speech this close to its end is left to finish instead of being paused. */
  finishMs: number;
}

export const DEFAULT_PLAYOUT_LIMITS: PlayoutLimits = {
  leadMs: 1500,
  heldLeadMs: 400,
  markGraceMs: 2000,
  finishMs: 300,
};

interface PlayoutParts {
  line: Line;
  monitor?: Listener["ownVoice"];
  voice: Synthesizer;
  /** It counts from the start of the call. */
  clock: Pick<Clock, "nowMs" | "after">;
}

interface Mark {
  name: string;
  take: Take;
  /** The sample of the take that the mark follows. */
  position: number;
  dueMs: number;
  /** When it would be due on a line with no delay. */
  soonestMs: number;
}

/**
 * Synthesises utterances in order, sends them a little ahead, and reports what was heard.
 * A mark follows each word. The clock says when it is due back, and its return corrects the clock.
 */
export class Playout {
  #takes: Take[] = [];
  /** Marks on the line. Their names are never reused, so those that `clear` sends back match nothing. */
  #marks: Mark[] = [];
  #marksSent = 0;
  #held = false;
  #reply: { id: number; text: string; lead?: string } = { id: 0, text: "" };
  /** When the line will have played all that was sent. */
  #drainedAtMs = 0;
  /** The same on a line with no delay, so no mark corrects it. */
  #soonestDrainedAtMs = 0;
  #cancelTimer: Cancel | undefined;

  constructor(
    private readonly parts: PlayoutParts,
    private readonly emit: (event: Played | Fault) => void,
    private readonly limits = DEFAULT_PLAYOUT_LIMITS,
  ) {}

  /** Utterances with the same `reply` are spoken as one, so a tag in the first holds for the rest. */
  add(id: number, text: string, reply?: number, runsOn?: string): void {
    const { text: before = "", lead = undefined } = reply === this.#reply.id ? this.#reply : {};
    if (reply !== undefined) this.#reply = { id: reply, text: `${before} ${text}`, lead: runsOn ? text : undefined };
    this.#takes.push(new Take(id, text, this.parts.voice, { before, runsOn, lead, withinMs: () => this.#aheadMs() }));
    this.#advance();
  }

  /** A carrier cannot pause, so holding clears its buffer and releasing resends from the cut word. */
  hold(held: boolean): void {
    this.#held = held;
    const finishing = this.#takes.every((take) => take.isSent) && this.#aheadMs() < this.limits.finishMs;
    if (held && !finishing) this.#clear();
    this.#advance();
  }

  cut(): void {
    this.#clear();
    const takes = this.#takes;
    this.#takes = [];
    this.#advance();
    for (const take of takes) this.#end(take);
  }

  marked(name: string): void {
    const index = this.#marks.findIndex((mark) => mark.name === name);
    const mark = this.#marks[index];
    if (!mark) return;
    const nowMs = this.parts.clock.nowMs();
    const lateMs = nowMs - mark.dueMs;
    mark.take.timer.marked(nowMs - mark.soonestMs);
    this.#drainedAtMs += lateMs;
    for (const later of this.#marks) later.dueMs += lateMs;
    this.#pass(index + 1);
    this.#advance();
  }

  #pass(count: number): void {
    for (const { take, position } of this.#marks.splice(0, count)) take.heard = position;
  }

  #clear(): void {
    const isPlaying = this.#takes.some((take) => take.sent > take.heard);
    for (const output of isPlaying ? [this.parts.line, this.parts.monitor] : []) output?.clear();
    for (const take of this.#takes) take.rewind();
    this.#marks = [];
    this.#drainedAtMs = 0;
    this.#soonestDrainedAtMs = 0;
  }

  #end(take: Take): void {
    take.stop();
    const heard = take.heardText();
    this.emit({ type: "utterance_end", utterance: take.id, heard, cut: heard !== take.text, onset: take.timer.onset });
  }

  /** Audio that exists and has not played. */
  #aheadMs(): number {
    const unsent = this.#takes.reduce((sum, take) => sum + take.length - take.sent, 0);
    return unsent / SAMPLES_PER_MS + Math.max(0, this.#drainedAtMs - this.parts.clock.nowMs());
  }

  #advance(): void {
    const nowMs = this.parts.clock.nowMs();
    this.#pass(this.#marks.findLastIndex(({ dueMs }) => dueMs + this.limits.markGraceMs <= nowMs) + 1);
    if (!this.#held) this.#send(nowMs);
    const synthesisInMs = this.#synthesise();
    const overdueInMs = (this.#marks[0]?.dueMs ?? Infinity) + this.limits.markGraceMs - nowMs;
    const wakeInMs = Math.min(synthesisInMs, overdueInMs);
    this.#cancelTimer?.();
    if (wakeInMs < Infinity) this.#cancelTimer = this.parts.clock.after(Math.max(1, wakeInMs), () => this.#advance());
    this.#report();
  }

  #send(nowMs: number): void {
    const { line, monitor } = this.parts;
    for (const take of this.#takes) {
      for (let piece = take.nextPiece(); piece; piece = take.nextPiece()) {
        const lengthMs = piece.samples.length / SAMPLES_PER_MS;
        const playsAtMs = Math.max(this.#soonestDrainedAtMs, nowMs);
        take.timer.sent({ from: take.sent - piece.samples.length, to: take.sent, playsAtMs }, nowMs);
        this.#soonestDrainedAtMs = playsAtMs + lengthMs;
        this.#drainedAtMs = Math.max(this.#drainedAtMs, nowMs) + lengthMs;
        if (piece.samples.length > 0) for (const output of [line, monitor]) output?.send(piece.samples);
        if (!piece.marked) continue;
        const name = String(++this.#marksSent);
        this.#marks.push({
          name,
          take,
          position: take.sent,
          dueMs: this.#drainedAtMs,
          soonestMs: playsAtMs + lengthMs,
        });
        line.mark(name);
      }
      if (!take.isSent) return;
    }
  }

  /** Asks for the next chunk if it is time. Otherwise, returns how long it will be until then. */
  #synthesise(): number {
    const take = this.#takes.find(({ complete }) => !complete);
    if (!take || take.busy) return Infinity;
    const surplusMs = this.#aheadMs() - (this.#held ? this.limits.heldLeadMs : this.limits.leadMs);
    if (surplusMs > 0) return this.#held ? Infinity : surplusMs;
    take.extend(this.parts.clock.nowMs).then(
      () => this.#advance(),
      (error: unknown) => {
        if (this.#takes.includes(take)) this.emit({ type: "fault", part: "voice", cause: causeOf(error) });
      },
    );
    return Infinity;
  }

  /** Comes last in any change, because the loop may call back in. */
  #report(): void {
    for (let take = this.#takes[0]; take; take = this.#takes[0]) {
      if (take.sent > 0 && !take.announced) {
        take.announced = true;
        this.emit({ type: "utterance_start", utterance: take.id });
      } else if (take.isHeard) {
        this.#takes.shift();
        this.#end(take);
      } else {
        return;
      }
    }
  }
}
