import FFT from "fft.js";

/** Real and imaginary parts in turn, from 0 Hz up to and including half the sample rate. */
export type Spectrum = Float64Array;

const plans = new Map<number, { fft: FFT; real: Float64Array; whole: Float64Array; result: Float64Array }>();

function planFor(size: number) {
  const plan = plans.get(size) ?? {
    fft: new FFT(size),
    real: new Float64Array(size),
    whole: new Float64Array(2 * size),
    result: new Float64Array(2 * size),
  };
  plans.set(size, plan);
  return plan;
}

function transformInto(whole: Float64Array, samples: Float32Array, size: number, offset = 0): Spectrum {
  const { fft, real } = planFor(size);
  real.fill(0).set(samples, offset);
  fft.realTransform(whole, real);
  return whole.subarray(0, size + 2);
}

/** The samples stand at `offset` in `size` zeros. */
export function transform(samples: Float32Array, size: number, offset = 0): Spectrum {
  return transformInto(planFor(size).whole, samples, size, offset).slice();
}

/** Samples `from` up to `to` of a spectrum's signal, or of its envelope, which takes no notice of phase. */
export function invert(spectrum: Spectrum, from: number, to: number, envelope = false): Float32Array {
  const size = spectrum.length - 2;
  const { fft, whole, result } = planFor(size);
  // With the negative frequencies left out, the real part is half the signal and the modulus half the envelope.
  whole.fill(0, size).set(spectrum);
  for (const edge of [0, size]) whole[edge] = (whole[edge] ?? 0) / 2;
  fft.inverseTransform(result, whole);
  const samples = new Float32Array(to - from);
  for (let i = from; i < to; i++) {
    const re = result[2 * i] ?? 0;
    samples[i - from] = 2 * (envelope ? Math.sqrt(re * re + (result[2 * i + 1] ?? 0) ** 2) : re);
  }
  return samples;
}

/** The product of `short` with each stretch of `long` that is as long as it. */
export function correlate(long: Float32Array, short: Float32Array, envelope = false): Float32Array {
  const size = 2 ** Math.ceil(Math.log2(long.length));
  const { result, whole } = planFor(size);
  const a = transformInto(result, long, size);
  const b = transformInto(whole, short, size);
  for (let k = 0; k < a.length; k += 2) {
    const re = a[k] ?? 0;
    const im = a[k + 1] ?? 0;
    a[k] = re * (b[k] ?? 0) + im * (b[k + 1] ?? 0);
    a[k + 1] = im * (b[k] ?? 0) - re * (b[k + 1] ?? 0);
  }
  return invert(a, 0, long.length - short.length + 1, envelope);
}

export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i] ?? 0) * (b[i] ?? 0);
  return sum;
}

export const energyOf = (samples: Float32Array) => dot(samples, samples);
