import { analyser, decibels, type Spectrum, sumOf } from "./spectrum.ts";

export const FRAME = 1024;
const spectrumOf = analyser(FRAME, FRAME);
/** Bins of 7.8 Hz: from 125 Hz to 500, 1000, 1900 and 3400. */
const BAND_EDGES = [16, 64, 128, 244, 436];
const BINS = 448;
const NEIGHBOURS = 10;
/** What lies this far below the frame's level, or below a quiet line, is the codec's noise. */
const FLOOR = { belowDb: 55, db: -85 };
/** In frames. A peak that was there this long ago is a hum, and no new note. */
const LONG_AGO = 12;
/** How slowly each running mean of a bin's steadiness forgets. */
const MEMORY = { short: 0.6, long: 0.85 };
const MEASURES_PER_BAND = 9;
export const MEASURES = MEASURES_PER_BAND * (BAND_EDGES.length - 1);

const bins = () => new Float64Array(BINS);
const levels = bins();

/** Writes how far each bin stands above its neighbours, in dB. */
function measureRelief(power: Float64Array, relief: Float64Array): void {
  const floor = Math.max(sumOf(power) * 10 ** (-FLOOR.belowDb / 10), 10 ** (FLOOR.db / 10));
  for (let bin = 0; bin < BINS; bin++) levels[bin] = decibels((power[bin] ?? 0) + floor);
  let around = sumOf(levels, 0, 2 * NEIGHBOURS);
  for (let bin = NEIGHBOURS; bin < BINS - NEIGHBOURS; bin++) {
    around += levels[bin + NEIGHBOURS] ?? 0;
    relief[bin] = Math.max(0, (levels[bin] ?? 0) - around / (2 * NEIGHBOURS + 1) - 2);
    around -= levels[bin - NEIGHBOURS] ?? 0;
  }
}

/**
 * Measures, frame by frame, how well the peaks of the spectrum hold. An instrument keeps a note to within a hertz or
 * two, so that its phase advances evenly, and the flattest voice does not. This shows even between a voice's harmonics.
 */
export class Partials {
  /** The latest first. */
  readonly #reliefs = Array.from({ length: LONG_AGO + 1 }, bins);
  /** For each bin, its last value and its last advance, both as complex numbers. */
  readonly #past = new Float64Array(4 * BINS);
  readonly #steady = bins();
  readonly #short = bins();
  readonly #long = bins();

  measure(frame: Float32Array): number[] {
    const spectrum = spectrumOf(frame);
    const relief = this.#reliefs.pop() ?? bins();
    this.#reliefs.unshift(relief);
    measureRelief(spectrum.power, relief);
    this.#measureSteadiness(spectrum);
    return BAND_EDGES.slice(1).flatMap((to, band) => this.#measureBand(BAND_EDGES[band] ?? 0, to));
  }

  /** A bin's steadiness is 1 when it changed just as it did a frame ago, in phase and in level. */
  #measureSteadiness({ parts }: Spectrum): void {
    const past = this.#past;
    for (let bin = 0; bin < BINS; bin++) {
      const re = parts[2 * bin] ?? 0;
      const im = parts[2 * bin + 1] ?? 0;
      const lastRe = past[4 * bin] ?? 0;
      const lastIm = past[4 * bin + 1] ?? 0;
      const scale = 2 / (re * re + im * im + lastRe * lastRe + lastIm * lastIm + 1e-12);
      const advanceRe = scale * (re * lastRe + im * lastIm);
      const advanceIm = scale * (im * lastRe - re * lastIm);
      const match = Math.max(0, advanceRe * (past[4 * bin + 2] ?? 0) + advanceIm * (past[4 * bin + 3] ?? 0));
      past[4 * bin] = re;
      past[4 * bin + 1] = im;
      past[4 * bin + 2] = advanceRe;
      past[4 * bin + 3] = advanceIm;
      // One sample that is not a number would stay in the running means for the rest of the call.
      const steady = match * match * match || 0;
      this.#steady[bin] = steady;
      this.#short[bin] = steady + MEMORY.short * ((this.#short[bin] ?? 0) - steady);
      this.#long[bin] = steady + MEMORY.long * ((this.#long[bin] ?? 0) - steady);
    }
  }

  #measureBand(from: number, to: number): number[] {
    const [now = levels, , before = levels, , earlier = levels] = this.#reliefs;
    const longAgo = this.#reliefs[LONG_AGO] ?? levels;
    let [peaks, held, heldLonger, kept, steady, short, long, fresh, ended] = [0, 0, 0, 0, 0, 0, 0, 0, 0];
    for (let bin = from; bin < to; bin++) {
      const peak = now[bin] ?? 0;
      const old = longAgo[bin] ?? 0;
      const lasting = Math.min(peak, before[bin] ?? 0);
      const shortly = (this.#short[bin] ?? 0) ** 2;
      const longer = (this.#long[bin] ?? 0) ** 2;
      peaks += peak * peak;
      held += lasting * lasting;
      heldLonger += lasting * Math.min(lasting, earlier[bin] ?? 0);
      kept += lasting * Math.min(lasting, old);
      steady += 5 * lasting * (this.#steady[bin] ?? 0) ** 2;
      short += 20 * peak * shortly * shortly;
      long += 200 * longer * longer;
      fresh += 20 * Math.max(0, peak - 2 * old) * shortly * shortly;
      ended += 40 * Math.max(0, old - 2 * peak) * longer;
    }
    const sums = [peaks, held, heldLonger, kept, steady, short, long, fresh, ended];
    return sums.map((sum) => Math.asinh((4 * sum) / (to - from)));
  }
}
