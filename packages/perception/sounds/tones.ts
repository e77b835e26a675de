import { levelDb } from "#audio";
import { type KeyTone, LINE_RATE_HZ, SAMPLES_PER_MS, type Sound, VOICE_WINDOW } from "#core";
import { analyser, decibels, sumOf } from "./spectrum.ts";

const FRAME = 192;
const HOP = 64;
const HOP_MS = HOP / SAMPLES_PER_MS;
const SIZE = 256;
const spectrumOf = analyser(FRAME, SIZE);
/** Lower bins hold mains hum, and no tone. */
const FIRST_BIN = 4;
const MIN_DB = -46;

const ROWS_HZ = [697, 770, 852, 941];
const COLUMNS_HZ = [1209, 1336, 1477, 1633];
const KEYS = ["123A", "456B", "789C", "*0#D"];
/** ITU-T Q.24: 1.5% off is a key and 3.5% is not; so are 40 ms, and not 23; the tones may differ by 8 dB. */
const KEY = { tolerance: 0.025, twistDb: 9.5, purity: 0.9, frames: 4, gapFrames: 5 };

const BEEP = { purity: 0.75, drift: 0.008, minMs: 96, maxMs: 2400, maxHz: 2600, steadyDb: 4, steadyShare: 0.7 };
/** Ringing and busy signals are at 400 to 450 Hz. Those above 425 Hz are long. */
const PROGRESS = { belowHz: 433, longBelowHz: 470, longMs: 1250 };
/** A beep stands alone. A note has others around it, and a steady vowel has the rest of its word. */
const ALONE = { fallDb: 12, edgeFrames: 4, afterFrames: 10, sinceToneMs: 700, vowelMs: 250 };
/** A voice can be this pure for a moment, so it takes a longer tone to silence speech. */
const SILENCING = { purity: 0.985, minHz: 340, inSpeechMs: 200 };

interface Peak {
  hz: number;
  power: number;
}

interface Frame {
  db: number;
  power: number;
  /** The two strongest peaks, the stronger first. */
  peaks: [Peak, Peak];
}

/** Measures the strongest peak, and takes it out of the spectrum. */
function takePeak(spectrum: Float64Array): Peak {
  let top = FIRST_BIN;
  for (let bin = FIRST_BIN, most = -1; bin < spectrum.length - 1; bin++) {
    const power = spectrum[bin] ?? 0;
    if (power > most) {
      top = bin;
      most = power;
    }
  }
  const below = decibels(spectrum[top - 1] ?? 0);
  const above = decibels(spectrum[top + 1] ?? 0);
  const offset = (above - below) / (2 * (2 * decibels(spectrum[top] ?? 0) - below - above));
  const power = sumOf(spectrum, top - 2, top + 3);
  spectrum.fill(0, top - 2, top + 3);
  return { hz: ((top + offset) * LINE_RATE_HZ) / SIZE, power };
}

const NO_PEAK = { hz: 0, power: 0 };
const SILENT: Frame = { db: -100, power: 1, peaks: [NO_PEAK, NO_PEAK] };

function analyse(samples: Float32Array): Frame {
  const spectrum = spectrumOf(samples).power;
  const power = sumOf(spectrum, FIRST_BIN - 2);
  return { db: decibels(power), power, peaks: [takePeak(spectrum), takePeak(spectrum)] };
}

const purityOf = ({ peaks, power }: Frame) => (peaks[0].power + peaks[1].power) / power;

function keyIn(frame: Frame): string | undefined {
  const [strong, weak] = frame.peaks;
  if (frame.db < MIN_DB || purityOf(frame) < KEY.purity) return undefined;
  if (decibels(strong.power) - decibels(weak.power) > KEY.twistDb) return undefined;
  const among = (standard: number[]) =>
    standard.findIndex((hz) => frame.peaks.some((peak) => Math.abs(peak.hz / hz - 1) < KEY.tolerance));
  return KEYS[among(ROWS_HZ)]?.[among(COLUMNS_HZ)];
}

/** One or two tones and next to nothing else. */
function isPure(frame: Frame): boolean {
  const isClear = ({ hz, power }: Peak) => hz > SILENCING.minHz || power <= 0.005 * frame.power;
  return frame.db > MIN_DB && purityOf(frame) > SILENCING.purity && frame.peaks.every(isClear);
}

class KeyDetector {
  held: string | undefined;
  #missed = 0;
  #run: { key?: string; frames: number } = { frames: 0 };

  /** Returns a key when it goes down. */
  hear(frame: Frame): string | undefined {
    const key = keyIn(frame);
    this.#run = { key, frames: key === this.#run.key ? this.#run.frames + 1 : 1 };
    this.#missed = key === this.held ? 0 : this.#missed + 1;
    if (this.#missed >= KEY.gapFrames) this.held = undefined;
    if (!key || key === this.held || this.#run.frames < KEY.frames) return undefined;
    this.held = key;
    this.#missed = 0;
    return key;
  }
}

interface Tone {
  hz: number;
  frames: number;
  /** The level shortly before it began. */
  beforeDb: number;
  /** The level of each frame, as far as a beep can last. */
  levels: number[];
}

function isBeep({ hz, frames, beforeDb, levels }: Tone): boolean {
  const ms = frames * HOP_MS;
  const isProgress = hz < (ms > PROGRESS.longMs ? PROGRESS.longBelowHz : PROGRESS.belowHz);
  const topDb = Math.max(...levels);
  const steadyDb = topDb - BEEP.steadyDb;
  const isVowel = ms < ALONE.vowelMs && beforeDb > topDb - ALONE.fallDb;
  const isSteady = levels.filter((db) => db > steadyDb).length >= BEEP.steadyShare * frames;
  return ms <= BEEP.maxMs && hz <= BEEP.maxHz && !isProgress && !isVowel && isSteady;
}

class BeepDetector {
  #tone: Tone | undefined;
  #ended: { db: number; frames: number } | undefined;
  #sinceToneMs = Infinity;
  readonly #recentDb: number[] = Array(ALONE.edgeFrames + 2).fill(SILENT.db);

  /** How long the present tone has lasted. */
  get toneMs(): number {
    return (this.#tone?.frames ?? 0) * HOP_MS;
  }

  /** Returns whether a beep has just ended. */
  hear({ db, power, peaks: [peak] }: Frame): boolean {
    const isTone = db > MIN_DB && peak.hz > SILENCING.minHz && peak.power > BEEP.purity * power;
    if (this.#tone && !(isTone && Math.abs(peak.hz / this.#tone.hz - 1) < BEEP.drift)) this.#end(this.#tone);
    this.#sinceToneMs += HOP_MS;
    this.#recentDb.push(db);
    const beforeDb = this.#recentDb.shift() ?? SILENT.db;
    if (isTone) {
      this.#tone ??= { hz: peak.hz, frames: 0, beforeDb, levels: [] };
      if (++this.#tone.frames * HOP_MS <= BEEP.maxMs) this.#tone.levels.push(db);
    }

    const ended = this.#ended;
    if (!ended || ++ended.frames <= ALONE.edgeFrames) return false;
    const isQuiet = db < ended.db - ALONE.fallDb;
    if (!isQuiet || ended.frames === ALONE.afterFrames) this.#ended = undefined;
    return isQuiet && ended.frames === ALONE.afterFrames;
  }

  #end(tone: Tone): void {
    const ms = this.toneMs;
    this.#tone = undefined;
    if (ms < BEEP.minMs) return;
    const isFirst = this.#sinceToneMs - ms > ALONE.sinceToneMs;
    this.#sinceToneMs = 0;
    if (isFirst && isBeep(tone)) this.#ended = { db: Math.max(...tone.levels), frames: 0 };
  }
}

/** Finds keys and beeps in a call's audio. */
export class Tones {
  readonly #samples = new Float32Array(FRAME - HOP + VOICE_WINDOW);
  readonly #keys = new KeyDetector();
  readonly #beeps = new BeepDetector();

  constructor(private readonly emit: (event: KeyTone | Sound) => void) {}

  get holdsKey(): boolean {
    return this.#keys.held !== undefined;
  }

  /** Returns whether the window holds a tone, which must be kept from voice activity and from the recogniser. */
  hear(window: Float32Array, inSpeech: boolean): boolean {
    this.#samples.copyWithin(0, VOICE_WINDOW).set(window, FRAME - HOP);
    const isSilent = levelDb(this.#samples) < MIN_DB - ALONE.fallDb;
    let pureFrames = 0;
    let isTone = false;
    for (let start = 0; start < VOICE_WINDOW; start += HOP) {
      const frame = isSilent ? SILENT : analyse(this.#samples.subarray(start, start + FRAME));
      const key = this.#keys.hear(frame);
      if (key) this.emit({ type: "key_tone", key });
      if (this.#beeps.hear(frame)) this.emit({ type: "beep" });
      if (isPure(frame)) pureFrames++;
      isTone ||= this.holdsKey || this.#beeps.toneMs >= (inSpeech ? SILENCING.inSpeechMs : BEEP.minMs);
    }
    return isTone || (!inSpeech && pureFrames >= 2);
  }
}
