import { CONTEXT_SAMPLES, STATE_SIZE } from "./silero-batch.ts";

/**
 * Scores fade as the state builds up, so every 5 s or more, after half a second of quiet, it is halved.
 * Clearing it would also forget the line's background, and faint noise would then score as speech.
 */
const STALE_AFTER_WINDOWS = 156;
const QUIET_WINDOWS = 16;
const QUIET_BELOW = 0.2;

/** A window with what the worker returned for it. */
export interface Scored {
  window: Float32Array;
  result: Float32Array;
}

/** What Silero knows of one call. It travels with each batch, and so outlives any worker. */
export class Memory {
  readonly context = new Float32Array(CONTEXT_SAMPLES);
  readonly state = new Float32Array(STATE_SIZE);
  /** Windows that were scored before they were asked about. Each result holds only if all before it are taken. */
  scored: Scored[] = [];
  #ageWindows = 0;
  #quietWindows = 0;

  /** Moves on past the window and returns its probability, if it is the next that was scored. */
  take(window: Float32Array): number | undefined {
    const next = this.scored.shift();
    if (next?.window !== window) {
      this.scored = [];
      return undefined;
    }
    const probability = next.result[STATE_SIZE] ?? 0;
    this.context.set(window.subarray(-CONTEXT_SAMPLES));
    // One sample that is not a number would stay in the state for the rest of the call.
    if (Number.isNaN(probability)) this.scored = [];
    else this.state.set(next.result.subarray(0, STATE_SIZE));
    this.#quietWindows = probability < QUIET_BELOW ? this.#quietWindows + 1 : 0;
    if (++this.#ageWindows >= STALE_AFTER_WINDOWS && this.#quietWindows >= QUIET_WINDOWS) {
      this.state.set(this.state.map((value) => value / 2));
      this.#ageWindows = 0;
      this.scored = [];
    }
    return probability || 0;
  }
}
