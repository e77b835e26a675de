import { levelDb } from "#audio";
import { VOICE_WINDOW } from "#core";
import { FRAME, MEASURES, Partials } from "./partials.ts";

const WINDOWS_PER_FRAME = 2;
const FRAMES_PER_STEP = 4;
/** About two seconds. */
const SPAN_FRAMES = 32;
const QUIET_FRAMES = 8;
const LEVEL_RANKS = [1, 5, 10, 16, 24];
const MIN_DB = -65;

interface Frame {
  db: number;
  measures: Float64Array;
}

const newFrame = (): Frame => ({ db: MIN_DB, measures: new Float64Array(MEASURES) });

/**
 * Describes the last two seconds by their levels and their partials. The quietest frames are also described apart,
 * because they show what lies under speech.
 */
export class Texture {
  readonly #samples = new Float32Array(FRAME);
  readonly #middle = this.#samples.subarray(FRAME / 4, -FRAME / 4);
  readonly #partials = new Partials();
  /** The oldest first. Each is written over when its time has passed. */
  readonly #frames: Frame[] = Array.from({ length: SPAN_FRAMES }, newFrame);
  #windows = 0;

  /** Returns the features every 256 ms. */
  hear(window: Float32Array): number[] | undefined {
    this.#samples.copyWithin(0, VOICE_WINDOW).set(window, FRAME - VOICE_WINDOW);
    if (++this.#windows % WINDOWS_PER_FRAME === 0) {
      const frame = this.#frames.shift() ?? newFrame();
      frame.db = Math.max(MIN_DB, levelDb(this.#middle));
      if (frame.db > MIN_DB) frame.measures.set(this.#partials.measure(this.#samples));
      else frame.measures.fill(0);
      this.#frames.push(frame);
    }
    return this.#windows % (WINDOWS_PER_FRAME * FRAMES_PER_STEP) === 0 ? this.#features() : undefined;
  }

  #features(): number[] {
    const byLevel = this.#frames.toSorted((a, b) => a.db - b.db);
    const features = LEVEL_RANKS.map((rank) => (byLevel[rank]?.db ?? 0) - (byLevel.at(-2)?.db ?? 0));
    for (let index = 0; index < MEASURES; index++) {
      let sum = 0;
      let squares = 0;
      let quiet = 0;
      for (let rank = 0; rank < SPAN_FRAMES; rank++) {
        const value = (byLevel[rank] as Frame).measures[index] ?? 0;
        sum += value;
        squares += value * value;
        if (rank < QUIET_FRAMES) quiet += value;
      }
      const mean = sum / SPAN_FRAMES;
      features.push(mean, Math.sqrt(Math.max(0, squares / SPAN_FRAMES - mean * mean)), quiet / QUIET_FRAMES);
    }
    return features;
  }
}
