import { concat } from "#audio";
import { invert, type Spectrum, transform } from "./spectrum.ts";
import type { Tape } from "./tape.ts";

/** 16 ms. Two make a window of voice activity, so waiting for a whole block delays nothing. */
export const BLOCK = 128;
const SIZE = 2 * BLOCK;
const BINS = BLOCK + 1;
/** How much of the echo's energy each block of the path may hold, at first guess: a direct sound, then a room. */
const PROFILE = [0.3, 1, 0.2, 0.1, 0.06, 0.04, 0.025, 0.015, 0.01, 0.006, 0.004, 0.003];
export const PATH_LENGTH = PROFILE.length * BLOCK;
/** The path starts this long before its strongest part, since the delay may have been found a pitch period late. */
const LEAD = BLOCK + 32;
/** The share of the path that is taken to change in each block. */
const DRIFT = 0.0005;

export interface Prediction {
  echo: Float32Array;
  /** The energy by which it is expected to be wrong. */
  doubt: number;
  /** Corrects the path by what was left over. */
  learn(error: Float32Array): void;
}

/**
 * The path from our voice to its echo, as a partitioned frequency-domain Kalman filter. It learns fast while it is in
 * doubt, and hardly at all from audio that holds the caller's voice, so it needs no detector of double talk.
 */
export class PathFilter {
  /** How many samples the start of the path lags behind the tape. */
  lag: number;
  readonly #parts: { weights: Spectrum; variance: Float64Array }[];
  readonly #noise = new Float64Array(BINS);
  /** Spectra of the tape, by where they end. */
  #spectra = new Map<number, Spectrum>();
  #steps = 0;

  constructor(
    private readonly played: Tape,
    { delay, gain }: { delay: number; gain: number },
  ) {
    this.lag = Math.max(0, delay - LEAD);
    this.#parts = PROFILE.map((share) => ({
      weights: new Float64Array(2 * BINS),
      variance: new Float64Array(BINS).fill(share * gain ** 2),
    }));
  }

  get impulseResponse(): Float32Array {
    return concat(this.#parts.map(({ weights }) => invert(weights, 0, BLOCK)));
  }

  /** The echo in the block that ends at `end`. */
  predict(end: number): Prediction {
    const known = this.#spectra;
    this.#spectra = new Map();
    const sum = new Float64Array(2 * BINS);
    const doubts = new Float64Array(BINS);
    const inputs = this.#parts.map(({ weights, variance }, index) => {
      const at = end - this.lag - index * BLOCK;
      const input = known.get(at) ?? transform(this.played.before(at, SIZE), SIZE);
      this.#spectra.set(at, input);
      for (let bin = 0, k = 0; bin < BINS; bin++, k += 2) {
        const re = input[k] ?? 0;
        const im = input[k + 1] ?? 0;
        sum[k] = (sum[k] ?? 0) + re * (weights[k] ?? 0) - im * (weights[k + 1] ?? 0);
        sum[k + 1] = (sum[k + 1] ?? 0) + re * (weights[k + 1] ?? 0) + im * (weights[k] ?? 0);
        doubts[bin] = (doubts[bin] ?? 0) + (variance[bin] ?? 0) * (re * re + im * im);
      }
      return { input, weights, variance };
    });
    return {
      echo: invert(sum, BLOCK, SIZE),
      doubt: doubts.reduce((total, each) => total + each) / SIZE,
      learn: (error) => this.#learn(transform(error, SIZE, BLOCK), inputs, doubts),
    };
  }

  #learn(
    error: Spectrum,
    inputs: { input: Spectrum; weights: Spectrum; variance: Float64Array }[],
    totals: Float64Array,
  ) {
    for (let bin = 0; bin < BINS; bin++) {
      const power = (error[2 * bin] ?? 0) ** 2 + (error[2 * bin + 1] ?? 0) ** 2;
      const noise = ((this.#noise[bin] ?? 0) + power) / 2;
      this.#noise[bin] = noise;
      totals[bin] = (totals[bin] ?? 0) + noise + 1e-10;
    }
    for (const { input, weights, variance } of inputs) {
      for (let bin = 0, k = 0; bin < BINS; bin++, k += 2) {
        const re = input[k] ?? 0;
        const im = input[k + 1] ?? 0;
        const step = (variance[bin] ?? 0) / (totals[bin] ?? 1);
        const newRe = (weights[k] ?? 0) + step * (re * (error[k] ?? 0) + im * (error[k + 1] ?? 0));
        const newIm = (weights[k + 1] ?? 0) + step * (re * (error[k + 1] ?? 0) - im * (error[k] ?? 0));
        weights[k] = newRe;
        weights[k + 1] = newIm;
        const kept = (1 - DRIFT) * (1 - (step * (re * re + im * im)) / 2);
        variance[bin] = kept * (variance[bin] ?? 0) + DRIFT * (newRe * newRe + newIm * newIm);
      }
    }
    // Learning spreads each part past its block. Trimming takes two transforms, so the parts take turns.
    const part = this.#parts[this.#steps++ % this.#parts.length];
    part?.weights.set(transform(invert(part.weights, 0, BLOCK), SIZE));
  }
}
