import { LINE_RATE_HZ } from "#core";

/** Seconds of audio. Encoding so many takes under a tenth of a core, and covers all that about 25 callers say. */
const SECONDS_PER_CORE = { eachSecond: 10, saved: 30 };

/**
 * How much audio a machine encodes only to hear its sounds and emotion. With a hosted recogniser that is every episode
 * of every call, which would take the processor from the calls themselves. As it runs out, long episodes go first.
 */
export class Ration {
  #seconds = Infinity;
  #idleMs = 0;

  constructor(private readonly cores: number) {}

  /** Whether there is enough left for so many samples, which then use it up. It grows only while the event loop is idle. */
  take(samples: number, idleMs: number): boolean {
    const earned = (this.cores * SECONDS_PER_CORE.eachSecond * (idleMs - this.#idleMs)) / 1000;
    this.#seconds = Math.min(this.cores * SECONDS_PER_CORE.saved, this.#seconds + earned);
    this.#idleMs = idleMs;
    if (this.#seconds < samples / LINE_RATE_HZ) return false;
    this.#seconds -= samples / LINE_RATE_HZ;
    return true;
  }
}
