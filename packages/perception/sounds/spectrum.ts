import FFT from "fft.js";

/** Returns a function from a frame to the power in each bin, which sums to the frame's mean square. It reuses its result. */
export function powerSpectrum(frameLength: number, size: number): (frame: Float32Array) => Float64Array {
  const fft = new FFT(size);
  const taper = Float64Array.from(
    { length: frameLength },
    (_, i) => Math.sin((Math.PI * (i + 0.5)) / frameLength) ** 2,
  );
  const scale = 2 / (size * 0.375 * frameLength);
  const input = new Float64Array(size);
  const output = new Float64Array(2 * size);
  const power = new Float64Array(size / 2);
  return (frame) => {
    for (let i = 0; i < frameLength; i++) input[i] = (frame[i] ?? 0) * (taper[i] ?? 0);
    fft.realTransform(output, input);
    for (let i = 0; i < power.length; i++)
      power[i] = scale * ((output[2 * i] ?? 0) ** 2 + (output[2 * i + 1] ?? 0) ** 2);
    return power;
  };
}

export const decibels = (power: number) => 10 * Math.log10(power + 1e-12);

export function sumOf(values: ArrayLike<number>, from = 0, to = values.length): number {
  let sum = 0;
  for (let i = Math.max(0, from); i < Math.min(to, values.length); i++) sum += values[i] ?? 0;
  return sum;
}
