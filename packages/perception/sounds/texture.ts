import { levelDb } from "#audio";
import { VOICE_WINDOW } from "#core";
import { decibels, powerSpectrum, sumOf } from "./spectrum.ts";

const FRAME = 1024;
const spectrumOf = powerSpectrum(FRAME, FRAME);
const WINDOWS_PER_FRAME = 2;
const FRAMES_PER_STEP = 4;
/** About two seconds. */
const SPAN_FRAMES = 32;
/** Bins of 7.8 Hz: from 125 Hz to 500, 1000, 1900 and 3400. */
const BANDS = [
  { from: 16, to: 64 },
  { from: 64, to: 128 },
  { from: 128, to: 244 },
  { from: 244, to: 436 },
];
const BINS = 448;
const NEIGHBOURS = 10;
/** In frames of 64 ms. */
const LAGS = [2, 4, 14];
const HOLDS = [2, 4, 7, 14];
/** What lies this far below the frame's level, or below a quiet line, is the codec's noise. */
const FLOOR = { belowDb: 55, db: -85 };
const MIN_DB = -65;

interface Frame {
  db: number;
  /** How far each bin stands above its neighbours, in dB. */
  relief: Float32Array;
  measures: number[];
}

const levels = new Float32Array(BINS);

function reliefOf(spectrum: Float64Array): Float32Array {
  const floor = Math.max(sumOf(spectrum) * 10 ** (-FLOOR.belowDb / 10), 10 ** (FLOOR.db / 10));
  for (let bin = 0; bin < BINS; bin++) levels[bin] = decibels((spectrum[bin] ?? 0) + floor);
  const relief = new Float32Array(BINS);
  let around = sumOf(levels, 0, 2 * NEIGHBOURS);
  for (let bin = NEIGHBOURS; bin < BINS - NEIGHBOURS; bin++) {
    around += levels[bin + NEIGHBOURS] ?? 0;
    relief[bin] = Math.max(0, (levels[bin] ?? 0) - around / (2 * NEIGHBOURS + 1));
    around -= levels[bin - NEIGHBOURS] ?? 0;
  }
  return relief;
}

/** The covariance within a band, on a scale that keeps small values apart. */
function likeness(a: Float32Array, b: Float32Array, { from, to }: { from: number; to: number }): number {
  let [products, sumA, sumB] = [0, 0, 0];
  for (let i = from; i < to; i++) {
    const x = a[i] ?? 0;
    const y = b[i] ?? 0;
    products += x * y;
    sumA += x;
    sumB += y;
  }
  return Math.asinh((products - (sumA * sumB) / (to - from)) / (to - from));
}

const meanOf = (values: number[]) => sumOf(values) / values.length;

/**
 * Describes the last two seconds by how long spectral peaks stay in place. A note holds its pitch, a voice glides,
 * noise has no peaks, and a hum never moves. The quietest frames are described apart: they show what lies under speech.
 */
export class Texture {
  readonly #samples = new Float32Array(FRAME);
  readonly #frames: Frame[] = Array(SPAN_FRAMES).fill({ db: MIN_DB, relief: new Float32Array(BINS), measures: [] });
  #windows = 0;

  /** Returns the features every 256 ms. */
  hear(window: Float32Array): number[] | undefined {
    this.#samples.copyWithin(0, VOICE_WINDOW).set(window, FRAME - VOICE_WINDOW);
    if (++this.#windows % WINDOWS_PER_FRAME === 0) this.#addFrame();
    return this.#windows % (WINDOWS_PER_FRAME * FRAMES_PER_STEP) === 0 ? this.#features() : undefined;
  }

  #addFrame(): void {
    const relief = reliefOf(spectrumOf(this.#samples));
    const measures: number[] = [];
    const held = relief.slice();
    for (let lag = 1; lag <= (HOLDS.at(-1) ?? 0); lag++) {
      const earlier = this.#frames.at(-lag)?.relief ?? relief;
      for (let bin = 0; bin < BINS; bin++) held[bin] = Math.min(held[bin] ?? 0, earlier[bin] ?? 0);
      if (HOLDS.includes(lag)) measures.push(...BANDS.map((band) => likeness(held, held, band)));
    }
    for (const earlier of [relief, ...LAGS.map((lag) => this.#frames.at(-lag)?.relief ?? relief)]) {
      measures.push(...BANDS.map((band) => likeness(relief, earlier, band)));
    }
    const db = Math.max(MIN_DB, levelDb(this.#samples.subarray(FRAME / 4, -FRAME / 4)));
    measures.push(Math.abs(db - (this.#frames.at(-1)?.db ?? db)));
    this.#frames.shift();
    this.#frames.push({ db, relief, measures });
  }

  #features(): number[] {
    const byLevel = this.#frames.toSorted((a, b) => a.db - b.db);
    const features = [1, 5, 10, 16, 24].map((rank) => (byLevel[rank]?.db ?? 0) - (byLevel.at(-2)?.db ?? 0));
    for (const index of this.#frames.at(-1)?.measures.keys() ?? []) {
      const values = byLevel.map(({ measures }) => measures[index] ?? 0);
      const mean = meanOf(values);
      const deviation = Math.sqrt(meanOf(values.map((value) => (value - mean) ** 2)));
      features.push(mean, deviation, meanOf(values.slice(0, SPAN_FRAMES / 4)));
    }
    return features;
  }
}
