import { FAR, samplesIn, type Tape } from "./tape.ts";

/** Audio that keeps this close to the clock is laid end to end. */
const SLACK = samplesIn(60);
/** Late audio that has gained nothing on the clock for this long never will: what came before it was lost. */
const PATIENCE = samplesIn(1000);
const LONGEST_STALL = samplesIn(10_000);

/**
 * Puts the far end's audio where it was spoken. After a stall it comes in a burst, and belongs in the gap. After a
 * reopened stream or lost frames the gap stays. Which it is shows only in whether the audio catches up with the clock.
 */
export class FarTrack {
  /** The track is final up to here. */
  position = 0;

  #late: Float32Array[] = [];
  #lateLength = 0;
  /** The least that the late audio has been behind, and when it last gained. */
  #closest = { lag: Infinity, gainedAt: 0 };

  constructor(private readonly tape: Tape) {}

  hear(samples: Float32Array, now: number): void {
    this.advance(now);
    this.#late.push(samples);
    this.#lateLength += samples.length;
    const lag = now - this.position - this.#lateLength;
    const { lag: least, gainedAt } = this.#closest;
    this.#closest = { lag: Math.min(lag, least), gainedAt: lag < least - SLACK ? now : gainedAt };
    // A sender whose clock runs fast is written over, so that it stays in step.
    if (lag <= SLACK) this.#place(lag < -SLACK ? lag : 0);
  }

  advance(now: number): void {
    if (this.#late.length === 0) this.position = Math.max(this.position, now - LONGEST_STALL);
    else if (now - this.#closest.gainedAt >= PATIENCE) this.finish();
  }

  finish(): void {
    if (this.#late.length > 0) this.#place(this.#closest.lag);
  }

  #place(gap: number): void {
    this.position += gap;
    for (const samples of this.#late) {
      this.tape.write(FAR, this.position, samples);
      this.position += samples.length;
    }
    this.#late = [];
    this.#lateLength = 0;
    this.#closest.lag = Infinity;
  }
}
