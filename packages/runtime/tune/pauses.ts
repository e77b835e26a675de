import type { Percept } from "#core";
import type { Pause } from "#perception";
import type { PlayedCall } from "../replay/play.ts";
import type { Speech } from "../speech.ts";

/** Speech is announced once it has lasted two windows. */
const ONSET_MS = 64;
/** Perception and the far end may differ by this much on where a turn ends. */
const END_MARGIN_MS = 250;

/** One whole turn of a caller's, as the choices that it put to the agent. */
export interface PausedTurn {
  /** The pauses after which the caller went on. */
  inner: (Pause & { lastedMs: number })[];
  last: Pause;
}

/**
 * Notes each pause of one call, in which the agent is made to wait `patienceMs` every time. So it hears each turn
 * whole, and knows what it has asked. What any settings would make of the pauses can then be worked out at once.
 */
export class PauseWatch {
  readonly #pauses: (Pause & { atMs: number; lastedMs: number })[] = [];

  constructor(private readonly patienceMs: number) {}

  over(speech: Speech): Speech["perception"] {
    return async (clock, limits, choose) => {
      let judged: Pause | undefined;
      const patienceMs = (pause: Pause) => {
        judged = pause;
        return this.patienceMs;
      };
      const perception = await speech.perception(clock, { ...limits, patienceMs }, choose);
      return (emit) => {
        const startMs = clock.nowMs();
        return perception((percept) => {
          this.#note(percept, judged, clock.nowMs() - startMs);
          judged = undefined;
          emit(percept);
        });
      };
    };
  }

  /** A pause before any words is left out, since nothing would be answered. */
  turnsOf({ turns }: PlayedCall): PausedTurn[] {
    return turns.flatMap(({ startMs, endMs, supplied }) => {
      const inner = this.#pauses.filter(({ atMs, text }) => text && atMs > startMs && atMs < endMs + END_MARGIN_MS);
      const last = inner.pop();
      return last && !supplied ? { inner, last } : [];
    });
  }

  #note(percept: Percept, judged: Pause | undefined, nowMs: number): void {
    const last = this.#pauses.at(-1);
    const open = last?.lastedMs === Infinity ? last : undefined;
    if (open && (percept.type === "speak_start" || percept.type === "speak_resume"))
      open.lastedMs = nowMs - ONSET_MS - open.atMs;
    if (percept.type !== "speak_pause" || !judged) return;
    // A recogniser may revise its words within one pause.
    if (open) Object.assign(open, judged);
    else this.#pauses.push({ ...judged, atMs: nowMs - (this.patienceMs - percept.waitMs), lastedMs: Infinity });
  }
}
