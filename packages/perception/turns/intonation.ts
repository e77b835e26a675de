import { levelDb } from "#audio";
import { VOICE_WINDOW } from "#core";
import { pitchOf } from "./pitch.ts";

/** Frames are 16 ms apart, and their pitch is taken from 40 ms. */
const HOP = VOICE_WINDOW / 2;
const PITCH_SPAN = 320;
const KEPT_FRAMES = 250;
/** The last syllable's end, and about the whole of it. */
const END_FRAMES = 5;
const SYLLABLE_FRAMES = 16;
const AUDIBLE_RANGE_DB = 30;
/** A pitch further than this from the speaker's usual one is an error of an octave, or a creak. */
const PITCH_RANGE = 9;
const MIN_VOICED_FRAMES = 4;
/** A hum, a cough or a bark is brief, and is judged by its loud part. */
const BRIEF_FRAMES = 80;
const LOUD_RANGE_DB = 20;
/** A hum is voiced throughout, and dull, since the mouth is shut. A cough is hardly voiced. */
const HUM = { voiced: 0.9, dull: 0.8, brightnessDb: -7 };
const RASP = { voiced: 0.4 };

interface Frame {
  db: number;
  /** How much louder the differences between samples are than the samples. High frequencies raise it. */
  brightnessDb: number;
  pitch: number | undefined;
}

const differences = new Float32Array(HOP - 1);

const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;
const within = (limit: number, value: number) => Math.max(-limit, Math.min(limit, value));

/** Follows the pitch and the level of a turn's last four seconds of speech. */
export class Intonation {
  readonly #audio = new Float32Array(PITCH_SPAN);
  readonly #frames: Frame[] = [];

  hear(window: Float32Array): void {
    for (let start = 0; start < window.length; start += HOP) {
      const hop = window.subarray(start, start + HOP);
      this.#audio.copyWithin(0, HOP).set(hop, PITCH_SPAN - HOP);
      const db = levelDb(hop);
      for (let i = 0; i < differences.length; i++) differences[i] = (hop[i + 1] ?? 0) - (hop[i] ?? 0);
      const brightnessDb = levelDb(differences) - db;
      if (this.#frames.push({ db, brightnessDb, pitch: pitchOf(this.#audio) }) > KEPT_FRAMES) this.#frames.shift();
    }
  }

  /** Whether all of the turn so far sounds like a hum or a rasp. */
  isUnlikeWords(): boolean {
    if (this.#frames.length > BRIEF_FRAMES) return false;
    const topDb = Math.max(...this.#frames.map(({ db }) => db));
    const loud = this.#frames.filter(({ db }) => db > topDb - LOUD_RANGE_DB);
    const voiced = mean(loud.map(({ pitch }) => Number(pitch !== undefined)));
    const dull = mean(loud.map(({ brightnessDb }) => Number(brightnessDb < HUM.brightnessDb)));
    return voiced < RASP.voiced || (voiced >= HUM.voiced && dull >= HUM.dull);
  }

  /**
   * How the speech ended, measured against the rest of it so that neither the speaker nor the line matters. A voice
   * that will go on tends to stay level, loud and drawn out. Gives nothing if too little was voiced.
   */
  ending(): number[] | undefined {
    const topDb = Math.max(...this.#frames.map(({ db }) => db));
    const isAudible = ({ db }: { db: number }) => db > topDb - AUDIBLE_RANGE_DB;
    const frames = this.#frames.slice(0, this.#frames.findLastIndex(isAudible) + 1);
    const pitched = frames.flatMap(({ db, pitch }, at) =>
      pitch !== undefined && isAudible({ db }) ? { db, pitch, at } : [],
    );
    const usualPitch = median(pitched.map(({ pitch }) => pitch));
    const voiced = pitched.filter(({ pitch }) => Math.abs(pitch - usualPitch) < PITCH_RANGE);
    if (voiced.length < MIN_VOICED_FRAMES) return undefined;

    const pitches = voiced.slice(-SYLLABLE_FRAMES).map(({ pitch }) => pitch - usualPitch);
    const finalPitch = within(6, median(pitches.slice(-END_FRAMES)));
    const tailDb = frames.slice(-SYLLABLE_FRAMES).map(({ db }) => db);
    const lastBreak = voiced.findLastIndex(({ at }, index) => at - (voiced[index - 1]?.at ?? -Infinity) > 2);
    return [
      finalPitch,
      Math.abs(finalPitch),
      Math.abs(within(6, finalPitch - median(pitches))),
      Math.max(...frames.slice(-1.5 * SYLLABLE_FRAMES).map(({ db }) => db)) - topDb,
      mean(tailDb) - mean(voiced.map(({ db }) => db)),
      Math.log(voiced.length - lastBreak),
      Math.min(SYLLABLE_FRAMES, frames.length - 1 - (voiced.at(-1)?.at ?? 0)),
      voiced.filter(({ at }) => at >= frames.length - SYLLABLE_FRAMES).length / tailDb.length,
    ];
  }
}
