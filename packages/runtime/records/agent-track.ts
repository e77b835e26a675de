import { Playback } from "#telephony";
import { AGENT, samplesIn, type Tape } from "./tape.ts";

const FRAME = samplesIn(20);
export const LONGEST_ROUND_TRIP_MS = 800;
/** The round trip is the shortest of so many, since a mark can be held up but never hurried. */
const TRIPS = 10;

/**
 * Puts the agent's audio where the far end heard it. It is played through a buffer like the carrier's, so what was
 * cleared is left out. The far end's audio comes one round trip later than that, and marks measure the trip.
 */
export class AgentTrack {
  /** When each pending mark was reached in our own buffer, if it has been. */
  readonly #marks = new Map<string, number | undefined>();
  readonly #playback = new Playback((name) => {
    if (this.#marks.has(name)) this.#marks.set(name, this.#played);
  });
  #played = 0;
  #trips: number[] = [];
  /** They wait to be written, because the first marks have yet to come back. */
  readonly #frames: { at: number; samples: Float32Array }[] = [];
  #written = { end: -1, shift: 0 };

  constructor(private readonly tape: Tape) {}

  send(samples: Float32Array, now: number): void {
    this.#play(now);
    this.#playback.add(samples);
  }

  mark(name: string, now: number): void {
    this.#play(now);
    this.#marks.set(name, undefined);
    this.#playback.add(name);
  }

  clear(now: number): void {
    this.#play(now);
    this.#marks.clear();
    this.#playback.clear();
  }

  marked(name: string, now: number): void {
    this.#play(now);
    const reached = this.#marks.get(name) ?? now;
    if (this.#marks.delete(name)) this.#trips = [...this.#trips.slice(1 - TRIPS), now - reached];
  }

  writeUntil(position: number, now: number): void {
    this.#play(now);
    const count = this.#frames.findLastIndex(({ at }) => at < position) + 1;
    for (const { at, samples } of this.#frames.splice(0, count)) {
      const { end, shift: before } = this.#written;
      const trip = this.#trips.length > 0 ? Math.min(...this.#trips, samplesIn(LONGEST_ROUND_TRIP_MS)) : 0;
      // A new measure takes effect only in a silence, and by no more than that has room for.
      const shift = at === end ? before : Math.max(trip, before - (at - end));
      this.tape.write(AGENT, at + shift, samples);
      this.#written = { end: at + FRAME, shift };
    }
  }

  #play(now: number): void {
    while (!this.#playback.isEmpty && this.#played + FRAME <= now) {
      this.#frames.push({ at: this.#played, samples: this.#playback.play(FRAME) });
      this.#played += FRAME;
    }
    if (this.#playback.isEmpty) this.#played = now;
  }
}
