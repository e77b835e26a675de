import { concat } from "#audio";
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
    const rest = concat(this.#take(OVERRUN));
    this.#queue = [rest];
    this.#queued = rest.length;
  }

  play(count: number): void {
    const end = this.played.length + count;
    if (this.#queued > 0) {
      for (const part of this.#take(count)) this.played.append(part);
      this.endedAt = this.played.length;
    }
    if (this.played.length < end) this.played.appendSilence(end - this.played.length);
  }

  /** The next samples, or as many as there are. */
  #take(count: number): Float32Array[] {
    const parts = [];
    let taken = 0;
    for (let next = this.#queue[0]; next && taken < count; next = this.#queue[0]) {
      const part = next.subarray(0, count - taken);
      parts.push(part);
      taken += part.length;
      if (part.length < next.length) this.#queue[0] = next.subarray(part.length);
      else this.#queue.shift();
    }
    this.#queued -= taken;
    return parts;
  }
}
