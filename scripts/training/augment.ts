import { concat, decodeMulaw, encodeMulaw, levelDb, resample } from "#audio";
import { LINE_RATE_HZ, VOICE_WINDOW } from "#core";
import { seeded } from "#simulator";

export const silence = (seconds: number) => new Float32Array(Math.round(seconds * LINE_RATE_HZ));
export const throughMulaw = (samples: Float32Array) => decodeMulaw(encodeMulaw(samples));

export function windowsOf(samples: Float32Array): Float32Array[] {
  return Array.from({ length: Math.floor(samples.length / VOICE_WINDOW) }, (_, i) =>
    samples.subarray(i * VOICE_WINDOW, (i + 1) * VOICE_WINDOW),
  );
}

/** The level of the loud parts, which pauses do not lower. */
export function loudnessDb(samples: Float32Array): number {
  const levels = Float32Array.from(windowsOf(samples), levelDb).sort();
  const audible = levels.filter((level) => level > (levels.at(-1) ?? 0) - 30);
  return audible[Math.floor(0.75 * audible.length)] ?? 0;
}

export function atLoudness(samples: Float32Array, db: number): Float32Array {
  const gain = 10 ** ((db - loudnessDb(samples)) / 20);
  return samples.map((sample) => sample * gain);
}

/** Adds `under`, repeated as needed, at `belowDb` under the loudness of `samples`. */
export function mixed(samples: Float32Array, under: Float32Array, belowDb: number): Float32Array {
  const scaled = atLoudness(under, loudnessDb(samples) - belowDb);
  return samples.map((sample, i) => sample + (scaled[i % scaled.length] ?? 0));
}

/** A Butterworth filter of the second order. */
function filtered(samples: Float32Array, pass: "low" | "high", hz: number): Float32Array {
  const k = Math.tan((Math.PI * hz) / LINE_RATE_HZ);
  const scale = 1 / (1 + Math.SQRT2 * k + k * k);
  const [outer, middle] = pass === "low" ? [k * k * scale, 2 * k * k * scale] : [scale, -2 * scale];
  const [back1, back2] = [2 * (k * k - 1) * scale, (1 - Math.SQRT2 * k + k * k) * scale];
  let [held1, held2] = [0, 0];
  return samples.map((sample) => {
    const output = outer * sample + held1;
    held1 = middle * sample - back1 * output + held2;
    held2 = outer * sample - back2 * output;
    return output;
  });
}

/** Random changes to a recording, the same for the same seed. */
export class Augmenter {
  readonly #random: () => number;

  constructor(seed: number) {
    this.#random = seeded(seed);
  }

  between(low: number, high: number): number {
    return low + this.#random() * (high - low);
  }

  chance(probability: number): boolean {
    return this.#random() < probability;
  }

  pick<Item>(items: readonly Item[]): Item {
    const item = items[Math.floor(this.#random() * items.length)];
    if (item === undefined) throw new Error("A set of recordings is empty.");
    return item;
  }

  excerpt(samples: Float32Array, seconds: number): Float32Array {
    const length = Math.round(seconds * LINE_RATE_HZ);
    const start = Math.floor(this.between(0, Math.max(0, samples.length - length)));
    return samples.subarray(start, start + length);
  }

  /** Changes pitch, formants and tempo together, which makes another speaker of the same one. */
  atSpeed(samples: Float32Array, slowest: number, fastest: number): Float32Array {
    return resample(samples, Math.round(40 * this.between(slowest, fastest)), 40);
  }

  hiss(length: number): Float32Array {
    const white = new Float32Array(length).map(() => this.between(-1, 1));
    return filtered(white, "low", this.between(200, 3800));
  }

  /** A room, a handset's band, a level, line noise and the codec. */
  overPhone(samples: Float32Array): Float32Array {
    let sound: Float32Array = samples.slice();
    for (let walls = this.chance(0.4) ? 3 : 0; walls > 0; walls--) {
      const [delay, gain] = [Math.round(this.between(40, 400)), this.between(-0.35, 0.35)];
      for (let i = delay; i < sound.length; i++) sound[i] = (sound[i] ?? 0) + gain * (sound[i - delay] ?? 0);
    }
    sound = filtered(filtered(sound, "high", this.between(60, 400)), "low", this.between(2600, 3900));
    sound = atLoudness(sound, this.between(-32, -12));
    if (this.chance(0.7)) sound = mixed(sound, this.hiss(sound.length), this.between(22, 50));
    return throughMulaw(sound);
  }

  padded(samples: Float32Array): Float32Array {
    return concat([silence(this.between(0.3, 0.6)), samples, silence(0.5)]);
  }
}
