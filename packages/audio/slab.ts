const SLAB_SAMPLES = 4096;

/**
 * Hands out short arrays of silence as parts of a longer one. A typed array with memory of its own costs several times
 * as much to make and to collect. A part keeps its whole slab alive, so parts that may be kept need a `Slab` for each call.
 */
export class Slab {
  #buffer = new ArrayBuffer(0);
  #left = 0;

  take(count: number): Float32Array {
    if (count > SLAB_SAMPLES / 4) return new Float32Array(count);
    if (count > this.#left) {
      this.#buffer = new ArrayBuffer(SLAB_SAMPLES * Float32Array.BYTES_PER_ELEMENT);
      this.#left = SLAB_SAMPLES;
    }
    this.#left -= count;
    return new Float32Array(this.#buffer, this.#left * Float32Array.BYTES_PER_ELEMENT, count);
  }
}
