import { BLOCK } from "./path-filter.ts";
import { energyOf } from "./spectrum.ts";

/** About a second and a half, which is longer than anyone speaks without a dip. */
const SPAN_BLOCKS = 96;
/** Voice activity finds speech at almost any level that mu-law can carry. */
const SILENT = BLOCK * 10 ** -8;
const SOUND_ABOVE_FLOOR = 4;
const KEPT_BLOCKS = 13;

/** What the line sounds like when nobody speaks. */
export class Background {
  #floor = { last: Infinity, current: Infinity };
  #blocks = 0;
  #fillers = 0;
  #smoothed: number | undefined;
  readonly #kept: Float32Array[] = [];

  /** The energy of a quiet block. */
  get floor(): number {
    return Math.max(SILENT, Math.min(this.#floor.last, this.#floor.current));
  }

  /** A block with more energy than this holds a sound. */
  get ceiling(): number {
    return SOUND_ABOVE_FLOOR * this.floor;
  }

  /** Takes a block that holds no known echo. */
  note(block: Float32Array): void {
    const energy = energyOf(block);
    if (++this.#blocks % SPAN_BLOCKS === 0) this.#floor = { last: this.#floor.current, current: Infinity };
    this.#smoothed = ((this.#smoothed ?? energy) + energy) / 2;
    this.#floor.current = Math.min(this.#floor.current, this.#smoothed);
    if (energy <= 1.6 * this.floor) this.#keep(block);
  }

  /** Stands in for a block of echo. Silence would make the line's own noise seem a new sound when it came back. */
  filler(): Float32Array {
    return this.#kept[(5 * this.#fillers++) % this.#kept.length]?.slice() ?? new Float32Array(BLOCK);
  }

  #keep(block: Float32Array): void {
    const copy = (this.#kept.length === KEPT_BLOCKS && this.#kept.shift()) || new Float32Array(BLOCK);
    copy.set(block);
    this.#kept.push(copy);
  }
}
