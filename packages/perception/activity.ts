import { type Activity, SAMPLES_PER_MS, VOICE_WINDOW } from "#core";

export const WINDOW_MS = VOICE_WINDOW / SAMPLES_PER_MS;

const SPEECH_ON = 0.5;
const SPEECH_OFF = 0.3;
/** Silero lets go of speech about 100 ms late. A fall this far below the speaker's recent peak shows the end sooner. */
const FALL_DB = 32;
const PEAK_DECAY_DB = 0.2;
/** A sound stands this far above the background, which counts as no lower than a quiet line. */
const SOUND_ABOVE_NOISE_DB = 15;
const QUIET_LINE_DB = -57;
/** The background estimate falls at once and rises by about 6 dB a second. */
const NOISE_RISE_DB = 0.2;

/** Labels each window of a call from its voice probability and its level. */
export class ActivityMeter {
  #voiced = false;
  #peakDb = -100;
  #noiseDb = QUIET_LINE_DB;

  label(probability: number, levelDb: number): Activity {
    this.#voiced = probability >= (this.#voiced ? SPEECH_OFF : SPEECH_ON);
    this.#peakDb = Math.max(this.#peakDb - PEAK_DECAY_DB, this.#voiced ? levelDb : -100);
    this.#noiseDb = Math.min(Math.max(levelDb, QUIET_LINE_DB), this.#noiseDb + NOISE_RISE_DB);
    if (this.#voiced) return levelDb > this.#peakDb - FALL_DB ? "speech" : "silence";
    return levelDb > this.#noiseDb + SOUND_ABOVE_NOISE_DB ? "sound" : "silence";
  }
}
