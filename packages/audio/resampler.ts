import { concat } from "./samples.ts";

/** Half the filter's length, in samples of the lower rate. At 8 kHz it keeps 3.4 kHz and stops 4.1 kHz. */
const HALF_WIDTH = 24;
/** The cut-off as a share of the lower rate's Nyquist frequency. */
const CUTOFF = 0.94;
const KAISER_BETA = 7;

interface Filter {
  /** The output has `up` samples for every `down` of the input. */
  up: number;
  down: number;
  tapCount: number;
  /** `up` rows of `tapCount` weights: one row for each position that an output can have between two inputs. */
  taps: Float32Array;
}

const filters = new Map<string, Filter>();

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}

function besselI0(x: number): number {
  let sum = 1;
  for (let k = 1, term = 1; term > 1e-9; k++) {
    term *= (x * x) / (4 * k * k);
    sum += term;
  }
  return sum;
}

function designFilter(fromHz: number, toHz: number): Filter {
  const divisor = greatestCommonDivisor(fromHz, toHz);
  const up = toHz / divisor;
  const down = fromHz / divisor;
  const narrowing = Math.min(1, up / down);
  const half = Math.ceil(HALF_WIDTH / narrowing);
  const tapCount = 2 * half;
  const taps = new Float32Array(up * tapCount);
  for (let phase = 0; phase < up; phase++) {
    const row = Array.from({ length: tapCount }, (_, tap) => {
      const offset = tap - (half - 1) - phase / up;
      const angle = Math.PI * offset * narrowing * CUTOFF;
      return (angle === 0 ? 1 : Math.sin(angle) / angle) * besselI0(KAISER_BETA * Math.sqrt(1 - (offset / half) ** 2));
    });
    const gain = row.reduce((sum, weight) => sum + weight);
    taps.set(
      row.map((weight) => weight / gain),
      phase * tapCount,
    );
  }
  return { up, down, tapCount, taps };
}

function filterFor(fromHz: number, toHz: number): Filter {
  for (const rateHz of [fromHz, toHz]) {
    if (!Number.isInteger(rateHz) || rateHz <= 0) {
      throw new RangeError(`A sample rate must be a positive whole number of hertz, not ${rateHz}.`);
    }
  }
  const key = `${fromHz}:${toHz}`;
  const filter = filters.get(key) ?? designFilter(fromHz, toHz);
  filters.set(key, filter);
  return filter;
}

/** Where a stream has got to, as plain data that another process can go on from. */
export interface ResamplerState {
  pending: Float32Array;
  phase: number;
}

/**
 * Converts a stream from one sample rate to another with a polyphase windowed-sinc filter.
 * The output is aligned in time with the input, and does not depend on how the input was cut into chunks.
 */
export class Resampler {
  readonly #filter: Filter;
  /** The input from the first sample under the next output's filter onwards. */
  #pending: Float32Array;
  #phase: number;

  constructor(fromHz: number, toHz: number, state?: ResamplerState) {
    this.#filter = filterFor(fromHz, toHz);
    this.#pending = state?.pending ?? new Float32Array(this.#filter.tapCount / 2 - 1);
    this.#phase = state?.phase ?? 0;
  }

  get state(): ResamplerState {
    return { pending: this.#pending, phase: this.#phase };
  }

  /** Returns the output that is complete so far. The last 3 ms or so (at 8 kHz) wait for more input. */
  push(samples: Float32Array): Float32Array {
    const { up, down, tapCount, taps } = this.#filter;
    if (up === down) return samples.slice();
    const input = concat([this.#pending, samples]);
    const output = new Float32Array(Math.max(0, Math.ceil(((input.length - tapCount + 1) * up - this.#phase) / down)));
    let start = 0;
    let phase = this.#phase;
    for (let i = 0; i < output.length; i++) {
      const row = phase * tapCount;
      let even = 0;
      let odd = 0;
      for (let tap = 0; tap < tapCount; tap += 2) {
        even += (input[start + tap] ?? 0) * (taps[row + tap] ?? 0);
        odd += (input[start + tap + 1] ?? 0) * (taps[row + tap + 1] ?? 0);
      }
      output[i] = even + odd;
      phase += down;
      start += (phase / up) | 0;
      phase %= up;
    }
    this.#pending = input.slice(start);
    this.#phase = phase;
    return output;
  }

  /** Ends the stream and returns the rest of the output. The next `push` starts a new stream. */
  flush(): Float32Array {
    const { up, down, tapCount } = this.#filter;
    const rest = this.push(new Float32Array(up === down ? 0 : tapCount / 2));
    this.#pending = new Float32Array(tapCount / 2 - 1);
    this.#phase = 0;
    return rest;
  }
}

export function resample(samples: Float32Array, fromHz: number, toHz: number): Float32Array {
  const resampler = new Resampler(fromHz, toHz);
  return concat([resampler.push(samples), resampler.flush()]);
}
