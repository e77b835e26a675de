import { SAMPLES_PER_MS } from "#core";
import { Tape } from "./tape.ts";

/** The carrier may play a little more before a `clear` reaches it. Expecting echo that never comes does no harm. */
const OVERRUN = 80 * SAMPLES_PER_MS;
/** More can wait only if the line has stopped delivering, and then the carrier has long since played it. */
const MAX_QUEUED = 60_000 * SAMPLES_PER_MS;

/** A model of the carrier's queue, which plays one of our samples for each that it sends us. */
export class OwnVoice {
  readonly played = new Tape();
  /** Where on the tape the queue last played. */
  endedAt = -Infinity;
  #queue: Float32Array[] = [];
  #queued = 0;

  send(samples: Float32Array): void {
    if (this.#queued > MAX_QUEUED) this.#take(this.#queued);
    this.#queue.push(samples);
    this.#queued += samples.length;
  }

  clear(): void {
    const rest = this.#take(Math.min(OVERRUN, this.#queued));
    this.#queue = [rest];
    this.#queued = rest.length;
  }

  play(count: number): void {
    if (this.#queued > 0) this.endedAt = this.played.length + Math.min(count, this.#queued);
    this.played.append(this.#take(count));
  }

  /** The next samples, padded with silence. */
  #take(count: number): Float32Array {
    const samples = new Float32Array(count);
    let filled = 0;
    for (let next = this.#queue[0]; next && filled < count; next = this.#queue[0]) {
      const part = next.subarray(0, count - filled);
      samples.set(part, filled);
      filled += part.length;
      if (part.length < next.length) this.#queue[0] = next.subarray(part.length);
      else this.#queue.shift();
    }
    this.#queued -= filled;
    return samples;
  }
}
