const SILENCE_DB = -100;
/** A small compressed file can hold days of sound. This many samples, over all channels, take 2 GB. */
const MAX_SAMPLES = 500_000_000;

/** Refuses a file that is too long to decode. */
export function checkSampleCount(count: number): void {
  if (count > MAX_SAMPLES) throw new Error(`it holds more than ${MAX_SAMPLES / 1e6} million samples`);
}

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
