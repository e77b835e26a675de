const SILENCE_DB = -100;

export function concat(parts: readonly Float32Array[]): Float32Array {
  const whole = new Float32Array(parts.reduce((length, part) => length + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

/** The RMS level in dB relative to full scale, never below -100. */
export function levelDb(samples: Float32Array): number {
  let energy = 0;
  // An index is several times faster than an iterator here.
  for (let i = 0; i < samples.length; i++) energy += (samples[i] ?? 0) ** 2;
  return energy > 0 ? Math.max(SILENCE_DB, 10 * Math.log10(energy / samples.length)) : SILENCE_DB;
}

/** A sample as a 16-bit integer, clipped at full scale. */
export function toInt16(sample: number): number {
  return Math.max(-32768, Math.min(32767, Math.round(sample * 32768))) | 0;
}
