import FFT from "fft.js";

export interface Spectrum {
  /** The real and the imaginary part of each bin, in turn. */
  parts: Float64Array;
  /** Sums to the frame's mean square. */
  power: Float64Array;
}

/** Returns a function from a frame to its spectrum. Each result overwrites the one before. */
export function analyser(frameLength: number, size: number): (frame: Float32Array) => Spectrum {
  const fft = new FFT(size);
  const taper = new Float64Array(frameLength).map((_, i) => Math.sin((Math.PI * (i + 0.5)) / frameLength) ** 2);
  const scale = 2 / (size * 0.375 * frameLength);
  const input = new Float64Array(size);
  const parts = new Float64Array(2 * size);
  const power = new Float64Array(size / 2);
  return (frame) => {
    for (let i = 0; i < frameLength; i++) input[i] = (frame[i] ?? 0) * (taper[i] ?? 0);
    fft.realTransform(parts, input);
    for (let i = 0; i < power.length; i++) power[i] = scale * ((parts[2 * i] ?? 0) ** 2 + (parts[2 * i + 1] ?? 0) ** 2);
    return { parts, power };
  };
}

export const decibels = (power: number) => (10 / Math.LN10) * Math.log(power + 1e-12);

export function sumOf(values: Float64Array, from = 0, to = values.length): number {
  let sum = 0;
  for (let i = from, end = Math.min(to, values.length); i < end; i++) sum += values[i] ?? 0;
  return sum;
}
