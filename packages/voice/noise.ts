import { createHash } from "node:crypto";
import { concat } from "#audio";
import { CHANNELS, type Frames } from "./frames.ts";

/** Standard normal noise that is the same for the same seed. */
export function seededNoise(seed: string, count: number): Float32Array {
  const pairs = Math.ceil(count / 2);
  const bits = createHash("shake128", { outputLength: 4 * pairs })
    .update(seed)
    .digest();
  const noise = new Float32Array(2 * pairs);
  // The Box-Muller transform.
  for (let pair = 0; pair < pairs; pair++) {
    const radius = Math.sqrt(-2 * Math.log((bits.readUInt16LE(4 * pair) + 1) / 0x10000));
    const angle = (2 * Math.PI * bits.readUInt16LE(4 * pair + 2)) / 0x10000;
    noise[2 * pair] = radius * Math.cos(angle);
    noise[2 * pair + 1] = radius * Math.sin(angle);
  }
  return noise.subarray(0, count);
}

/** The randomness of one take of a phrase. */
export interface Noise {
  /** Two rows, with a value for each id. */
  lengths: Float32Array;
  /** Given the frame at which each id starts, and at which the last ends. */
  frames(starts: readonly number[]): Frames;
}

/** The noise that these ids always get. */
export function ownNoise(ids: readonly number[]): Noise {
  return {
    lengths: seededNoise(`lengths ${ids}`, 2 * ids.length),
    frames(starts) {
      const count = starts.at(-1) ?? 0;
      const byChannel = seededNoise(`frames ${ids}`, CHANNELS * count);
      const frames = new Float32Array(byChannel.length);
      for (let frame = 0, at = 0; frame < count; frame++) {
        for (let channel = 0; channel < CHANNELS; channel++) frames[at++] = byChannel[channel * count + frame] ?? 0;
      }
      return frames;
    },
  };
}

/** Each id's noise depends only on its place, so phrases that begin alike are said alike that far. */
export function sharedNoise(idCount: number): Noise {
  const noiseOf = (id: number, frameCount: number) => seededNoise(`id ${id}`, CHANNELS * frameCount);
  return {
    lengths: concat([seededNoise("first", idCount), seededNoise("second", idCount)]),
    frames: (starts) => concat(starts.slice(1).map((end, id) => noiseOf(id, end - (starts[id] ?? 0)))),
  };
}
