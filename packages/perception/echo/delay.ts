import { SAMPLES_PER_MS } from "#core";
import { BLOCK, PATH_LENGTH, type PathFilter } from "./path-filter.ts";
import { correlate, energyOf } from "./spectrum.ts";
import type { Tape } from "./tape.ts";

export const MAX_DELAY = 1000 * SAMPLES_PER_MS;
/** Long enough to hold the quiet before a sound, which its source must have too. */
export const SEARCH_WINDOW = 512 * SAMPLES_PER_MS;
const NOISE_WINDOW = 64 * SAMPLES_PER_MS;
/** An echo is at least 3 dB quieter than its source. */
const MAX_ECHO_POWER = 0.5;
const SHIFT = { window: 128 * SAMPLES_PER_MS, max: 256 * SAMPLES_PER_MS };

export interface Match {
  delay: number;
  gain: number;
  /** From 0 to 1. */
  likeness: number;
  /** Over how many blocks the sound's energy is spread. A click is like much else. */
  spread: number;
}

/** Weakens the lowest harmonics, which would match any voice of the same pitch, and the hiss at the top. */
function emphasised(samples: Float32Array): Float32Array {
  for (let i = samples.length - 1; i > 1; i--) samples[i] = (samples[i] ?? 0) - 0.95 * (samples[i - 2] ?? 0);
  return samples;
}

function least(values: Float64Array): number {
  let smallest = Infinity;
  for (let i = 0; i < values.length; i++) smallest = Math.min(smallest, values[i] ?? 0);
  return smallest;
}

const energySpace = new Float64Array(MAX_DELAY + 1);

/** The energy of each stretch of `count` samples. Each result overwrites the one before. */
function slidingEnergies(samples: Float32Array, count: number): Float64Array {
  const energies = energySpace.subarray(0, samples.length - count + 1);
  let energy = energyOf(samples.subarray(0, count));
  for (let i = 0; i < energies.length; i++) {
    energies[i] = energy;
    if (i + count < samples.length) energy += (samples[i + count] ?? 0) ** 2 - (samples[i] ?? 0) ** 2;
  }
  return energies;
}

function spreadOf(sound: Float32Array): number {
  const energies = new Float32Array(sound.length / BLOCK).map((_, i) =>
    energyOf(sound.subarray(i * BLOCK, (i + 1) * BLOCK)),
  );
  return energyOf(sound) ** 2 / (energyOf(energies) + Number.MIN_VALUE);
}

/** The delay at which our voice is most like the latest audio, when nothing is known of the path. */
export function findDelay(played: Tape, latest: Float32Array): Match {
  const sound = emphasised(latest);
  const voice = emphasised(played.before(played.length, sound.length + MAX_DELAY));
  // Steady noise is like nothing, and would hide a faint echo.
  const quietest = Math.max(0, least(slidingEnergies(sound, Math.min(NOISE_WINDOW, sound.length))));
  const soundEnergy = energyOf(sound) - (0.9 * quietest * Math.max(0, sound.length - NOISE_WINDOW)) / NOISE_WINDOW;
  const energies = slidingEnergies(voice, sound.length);
  let products: Float32Array | undefined;
  let best = { delay: 0, gain: 0, likeness: 0 };
  for (let i = 0; i < energies.length; i++) {
    const energy = energies[i] ?? 0;
    if (energy * MAX_ECHO_POWER <= soundEnergy) continue;
    // Most sounds are too loud to be an echo at any delay, and cost no transform.
    products ??= correlate(voice, sound, true);
    const likeness = (products[i] ?? 0) / Math.sqrt(energy * soundEnergy);
    if (likeness > best.likeness) best = { delay: MAX_DELAY - i, gain: Math.sqrt(soundEnergy / energy), likeness };
  }
  return { ...best, spread: spreadOf(sound) };
}

/** The lag at which a known path leaves least of the audio before `end`, and that as a share of what is left now. */
export function findShift(
  played: Tape,
  heard: Tape,
  end: number,
  path: PathFilter,
  noisePower: number,
): { lag: number; left: number } {
  const sound = heard.before(end, SHIFT.window);
  const [earliest, latest] = [Math.max(0, path.lag - SHIFT.max), Math.min(MAX_DELAY, path.lag + SHIFT.max)];
  const voice = played.before(end - earliest, latest - earliest + SHIFT.window + PATH_LENGTH - 1);
  const echo = correlate(voice, path.impulseResponse.reverse());
  const soundEnergy = energyOf(sound);
  const products = correlate(echo, sound);
  const errors = slidingEnergies(echo, SHIFT.window).map((energy, i) => soundEnergy - 2 * (products[i] ?? 0) + energy);
  const smallest = least(errors);
  const now = Math.min(soundEnergy, errors[latest - path.lag] ?? 0);
  const noise = Math.min(noisePower * SHIFT.window, 0.8 * smallest);
  return { lag: latest - errors.indexOf(smallest), left: (smallest - noise) / (now - noise) };
}
