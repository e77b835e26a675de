import { decodeMulaw, encodeMulaw } from "#audio";
import { LINE_RATE_HZ, SAMPLES_PER_MS } from "#core";
import { seeded } from "./random.ts";

export interface EchoPath {
  delayMs: number;
  /** How much quieter the echo is, before the line's filter takes its share. */
  lossDb: number;
  /** A speakerphone in a room whose reverberation takes this long to fall by 60 dB, and has a quarter of the energy. */
  roomMs?: number;
  /** A loudspeaker that is overdriven above this amplitude. */
  clipAt?: number;
  noiseDb?: number;
}

/** A second-order Butterworth section. */
function section(kind: "high" | "low", cornerHz: number): (sample: number) => number {
  const k = Math.tan((Math.PI * cornerHz) / LINE_RATE_HZ);
  const scale = 1 / (1 + Math.SQRT2 * k + k * k);
  const b0 = kind === "low" ? k * k * scale : scale;
  const b1 = kind === "low" ? 2 * b0 : -2 * b0;
  const [a1, a2] = [2 * (k * k - 1) * scale, (1 - Math.SQRT2 * k + k * k) * scale];
  let first = 0;
  let second = 0;
  return (sample) => {
    const out = b0 * sample + first;
    first = b1 * sample - a1 * out + second;
    second = b0 * sample - a2 * out;
    return out;
  };
}

const REFLECTIONS = 150;

/** A line with echo. It takes each frame as the carrier plays it and the caller's own, and gives the inbound frame. */
export function echoLine(path: EchoPath, seed = 1): (played: Float32Array, said: Float32Array) => Float32Array {
  const { delayMs, lossDb, roomMs = 0, clipAt = 1, noiseDb = -Infinity } = path;
  const random = seeded(seed);
  const room = Array.from({ length: roomMs > 0 ? REFLECTIONS : 0 }, () => {
    const share = random();
    return { after: Math.ceil(share * roomMs * SAMPLES_PER_MS), gain: (random() - 0.5) * 1000 ** -share };
  });
  const scale = Math.sqrt(1 / 3 / room.reduce((sum, { gain }) => sum + gain ** 2, 0));
  const loss = 10 ** (-lossDb / 20) * (roomMs > 0 ? Math.sqrt(3 / 4) : 1);
  const taps = [{ after: 0, gain: 1 }, ...room.map(({ after, gain }) => ({ after, gain: gain * scale }))];
  const [highPass, lowPass] = [section("high", 300), section("low", 3400)];
  const noise = Math.sqrt(12) * 10 ** (noiseDb / 20);
  const coming = new Float32Array(2 * LINE_RATE_HZ);
  let now = 0;
  return (played, said) => {
    const inbound = decodeMulaw(encodeMulaw(played)).map((sample, i) => {
      const sounded = loss * Math.max(-clipAt, Math.min(clipAt, sample));
      for (const { after, gain } of sounded === 0 ? [] : taps) {
        const at = (now + Math.round(delayMs * SAMPLES_PER_MS) + after) % coming.length;
        coming[at] = (coming[at] ?? 0) + gain * sounded;
      }
      const at = now++ % coming.length;
      const echo = lowPass(highPass(coming[at] ?? 0));
      coming[at] = 0;
      return echo + (said[i] ?? 0) + noise * (random() - 0.5);
    });
    return decodeMulaw(encodeMulaw(inbound));
  };
}
