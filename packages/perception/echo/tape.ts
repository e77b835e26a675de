import { Slab } from "#audio";

const CAPACITY = 1 << 14;
/** What is read from a tape is soon passed on, so all calls share one. */
const copies = new Slab();

/** The last two seconds of a stream, addressed by the count of samples since its start. */
export class Tape {
  readonly #ring = new Float32Array(CAPACITY);
  #soundUntil = -Infinity;

  /** It starts with `length` samples of silence. */
  constructor(public length = 0) {}

  /** Takes no more than the tape holds. */
  append(samples: Float32Array): void {
    const at = this.length % CAPACITY;
    if (at + samples.length <= CAPACITY) this.#ring.set(samples, at);
    else {
      this.#ring.set(samples.subarray(0, CAPACITY - at), at);
      this.#ring.set(samples.subarray(CAPACITY - at));
    }
    this.length += samples.length;
    this.#soundUntil = this.length;
  }

  appendSilence(count: number): void {
    const at = this.length % CAPACITY;
    if (this.length < this.#soundUntil + CAPACITY) {
      this.#ring.fill(0, at, at + count);
      if (at + count > CAPACITY) this.#ring.fill(0, 0, at + count - CAPACITY);
    }
    this.length += count;
  }

  /** The `count` samples before `end`, with silence for those that the tape does not hold. */
  before(end: number, count: number): Float32Array {
    const samples = copies.take(count);
    const start = end - count;
    const to = Math.min(end, this.length);
    for (let from = Math.max(start, this.length - CAPACITY, 0); from < to; ) {
      const at = from % CAPACITY;
      const part = this.#ring.subarray(at, at + to - from);
      samples.set(part, from - start);
      from += part.length;
    }
    return samples;
  }
}
