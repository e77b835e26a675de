import { levelDb } from "#audio";

/** What is further than this below the loudest of a phrase is a breath or the room, though voice activity may hold on. */
const SPEECH_RANGE_DB = 30;
const PHRASE_GAP_MS = 400;

/** When the caller's speech ended, as a listener would say. Delays count from there, and no decision rests on it. */
export class SpeechEnd {
  atMs = 0;
  #loudestDb = -Infinity;
  #heardAtMs = 0;

  /** Takes each window of speech or sound, and the time of its end. */
  hear(window: Float32Array, nowMs: number): void {
    const level = levelDb(window);
    this.#loudestDb = nowMs - this.#heardAtMs > PHRASE_GAP_MS ? level : Math.max(this.#loudestDb, level);
    this.#heardAtMs = nowMs;
    if (level > this.#loudestDb - SPEECH_RANGE_DB) this.atMs = nowMs;
  }
}
