import { levelDb } from "#audio";
import { SAMPLES_PER_MS } from "#core";

/** Above this, peaks are bent towards the ceiling instead of being clipped. Mu-law itself clips at 0.98. */
const KNEE = 0.6;
const CEILING = 0.95;
const AUDIBLE_DB = -48;
const WINDOW = 4 * SAMPLES_PER_MS;
const FADE = 3 * SAMPLES_PER_MS;
const MAX_LEADING_SILENCE = 150 * SAMPLES_PER_MS;

export function amplify(samples: Float32Array, gainDb: number): Float32Array {
  const gain = 10 ** (gainDb / 20);
  const room = CEILING - KNEE;
  return samples.map((sample) => {
    const excess = Math.abs(sample * gain) - KNEE;
    return excess <= 0 ? sample * gain : Math.sign(sample) * (KNEE + room * Math.tanh(excess / room));
  });
}

/** How many samples can be dropped from the start without touching the first sound. */
export function leadingSilence(samples: Float32Array): number {
  const limit = Math.min(MAX_LEADING_SILENCE, samples.length - 2 * WINDOW);
  let count = 0;
  while (count < limit && levelDb(samples.subarray(count, count + 2 * WINDOW)) < AUDIBLE_DB) count += WINDOW;
  return count;
}

/** Softens in place an edge that was cut out of longer audio, so that it does not click. */
export function fade(samples: Float32Array, edge: "start" | "end"): void {
  for (let i = 0; i < Math.min(FADE, samples.length); i++) {
    const at = edge === "start" ? i : samples.length - 1 - i;
    samples[at] = ((samples[at] ?? 0) * i) / FADE;
  }
}
