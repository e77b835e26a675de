import { Slab } from "#audio";
import { VOICE_WINDOW, windowsIn } from "#core";

/** Audio that has waited this long for voice activity is too old to answer, and is dropped. */
const MAX_WINDOWS = windowsIn(30_000);

/** One call's audio that is still to be heard, cut into windows as it comes. */
export class Windows {
  readonly #slab = new Slab();
  /** The oldest first. */
  readonly whole: Float32Array[] = [];
  #filling = this.#slab.take(VOICE_WINDOW);
  #filled = 0;

  get samples(): number {
    return this.whole.length * VOICE_WINDOW + this.#filled;
  }

  add(samples: Float32Array): void {
    for (let at = 0; at < samples.length; ) {
      const count = Math.min(samples.length - at, VOICE_WINDOW - this.#filled);
      this.#filling.set(count < samples.length ? samples.subarray(at, at + count) : samples, this.#filled);
      at += count;
      this.#filled += count;
      if (this.#filled < VOICE_WINDOW) return;
      if (this.whole.push(this.#filling) > MAX_WINDOWS) this.whole.shift();
      this.#filling = this.#slab.take(VOICE_WINDOW);
      this.#filled = 0;
    }
  }
}
