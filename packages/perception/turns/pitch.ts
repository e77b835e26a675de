import { LINE_RATE_HZ } from "#core";

/** Pitch lies far below 2 kHz, and half the rate is a quarter of the work. */
const RATE_HZ = LINE_RATE_HZ / 2;
const MIN_LAG = Math.floor(RATE_HZ / 400);
const MAX_LAG = Math.ceil(RATE_HZ / 65);
/** The most that a voiced frame differs from itself one period later, as a share of its usual difference. */
const MAX_APERIODICITY = 0.35;
/** A multiple of the period matches about as well as the period, so the first match this near the best one wins. */
const NEAR_BEST = 0.1;

/** The pitch of 30 to 50 ms of audio in semitones above 100 Hz, if it is voiced. This is the YIN method. */
export function pitchOf(samples: Float32Array): number | undefined {
  const halved = new Float32Array(samples.length / 2);
  for (let i = 0; i < halved.length; i++) {
    halved[i] = (samples[2 * i - 1] ?? 0) + 2 * (samples[2 * i] ?? 0) + (samples[2 * i + 1] ?? 0);
  }
  const scores = [1];
  for (let lag = 1, total = 0; lag <= MAX_LAG; lag++) {
    let difference = 0;
    for (let i = MAX_LAG; i < halved.length; i++) difference += ((halved[i] ?? 0) - (halved[i - lag] ?? 0)) ** 2;
    total += difference;
    scores.push(total > 0 ? (difference * lag) / total : 1);
  }
  const best = Math.min(...scores.slice(MIN_LAG));
  if (best > MAX_APERIODICITY) return undefined;
  const lag = scores.findIndex(
    (score, i) => i >= MIN_LAG && score <= best + NEAR_BEST && score <= (scores[i + 1] ?? score),
  );
  const [before = 0, at = 0, after = before] = scores.slice(lag - 1, lag + 2);
  const shift = Math.max(-0.5, Math.min(0.5, (before - after) / (2 * (before - 2 * at + after)) || 0));
  return 12 * Math.log2(RATE_HZ / (lag + shift) / 100);
}
