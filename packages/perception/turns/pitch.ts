import { LINE_RATE_HZ } from "#core";

/** Pitch lies far below 2 kHz, and half the rate is a quarter of the work. */
const RATE_HZ = LINE_RATE_HZ / 2;
const MIN_LAG = Math.floor(RATE_HZ / 400);
const MAX_LAG = 2 * Math.ceil(RATE_HZ / 65 / 2);
/** The most that a voiced frame differs from itself one period later, as a share of its usual difference. */
const MAX_APERIODICITY = 0.35;
/** A multiple of the period matches about as well as the period, so the first match this near the best one wins. */
const NEAR_BEST = 0.1;

/** For up to 64 ms. Both are written over for each frame. */
const halved = new Float32Array(256);
const scores = new Float64Array(MAX_LAG + 1).fill(1);

/** The pitch of 30 to 50 ms of audio in semitones above 100 Hz, if it is voiced. This is the YIN method. */
export function pitchOf(samples: Float32Array): number | undefined {
  const length = samples.length >> 1;
  for (let i = 0; i < length; i++) {
    halved[i] = (i > 0 ? (samples[2 * i - 1] ?? 0) : 0) + 2 * (samples[2 * i] ?? 0) + (samples[2 * i + 1] ?? 0);
  }
  let total = 0;
  // Two lags at a time, whose sums do not wait for each other.
  for (let lag = 1; lag < MAX_LAG; lag += 2) {
    let first = 0;
    let second = 0;
    for (let i = MAX_LAG, earlier = halved[i - lag - 1] ?? 0; i < length; i++) {
      const now = halved[i] ?? 0;
      second += (now - earlier) ** 2;
      earlier = halved[i - lag] ?? 0;
      first += (now - earlier) ** 2;
    }
    total += first;
    scores[lag] = total > 0 ? (first * lag) / total : 1;
    total += second;
    scores[lag + 1] = total > 0 ? (second * (lag + 1)) / total : 1;
  }
  let best = Infinity;
  for (let lag = MIN_LAG; lag <= MAX_LAG; lag++) best = Math.min(best, scores[lag] ?? 1);
  if (best > MAX_APERIODICITY) return undefined;
  const lag = scores.findIndex(
    (score, i) => i >= MIN_LAG && score <= best + NEAR_BEST && (i === MAX_LAG || score <= (scores[i + 1] ?? 0)),
  );
  const [before = 0, at = 0, after = before] = scores.subarray(lag - 1, lag + 2);
  const shift = Math.max(-0.5, Math.min(0.5, (before - after) / (2 * (before - 2 * at + after)) || 0));
  return 12 * Math.log2(RATE_HZ / (lag + shift) / 100);
}
