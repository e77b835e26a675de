import type { WordTime } from "#core";
import type { TimedText } from "./service.ts";

/** The pace of ordinary speech, for when neither word times nor the length of the audio are known yet. */
const MS_PER_LETTER = 75;
/** The pause at a punctuation mark takes about as long as this many letters. */
const PAUSE_LETTERS = 3;
/** No voice is this slow, and the audio is padded with silence to the end of its last word. */
const SLOWEST = { leadMs: 5000, letterMs: 1000 };

/** What is said for one written word. A sound that stands for a tag has no `textEnd`. */
export interface Reading {
  spoken: string;
  textEnd?: number;
}

const letterCount = (text: string) => text.match(/[\p{L}\p{N}]/gu)?.length ?? 0;
const pauseCount = (text: string) => text.match(/[,.;:!?]/g)?.length ?? 0;
const weightOf = ({ spoken }: Reading) => letterCount(spoken) + PAUSE_LETTERS * pauseCount(spoken);

/** Times the words of one request: as the service says where it has said, and otherwise by their length. */
export class WordTimer {
  /** When the last word that was taken ends. */
  endMs = 0;
  readonly #waiting: Reading[];
  /** One for each letter. Services split and punctuate words in their own ways, but keep the letters. */
  readonly #letters: TimedText[] = [];
  readonly #latestMs: number;
  #lettersTaken = 0;
  #nextStartMs = 0;

  constructor(
    readings: readonly Reading[],
    private readonly speed: number,
  ) {
    this.#waiting = [...readings];
    this.#latestMs = readings.reduce((ms, each) => ms + SLOWEST.letterMs * weightOf(each), SLOWEST.leadMs);
  }

  add(pieces: readonly TimedText[]): void {
    if (pieces.some(({ startMs, endMs }) => Math.max(startMs, endMs) > this.#latestMs))
      throw new Error("it sent word times far beyond its audio");
    for (const piece of pieces) for (let left = letterCount(piece.text); left > 0; left--) this.#letters.push(piece);
  }

  /** Whether the service has timed every word that can begin before this moment. */
  covers(untilMs: number): boolean {
    let letters = this.#lettersTaken;
    for (const { spoken } of this.#waiting) {
      if ((this.#letters[letters]?.startMs ?? 0) >= untilMs) return true;
      letters += letterCount(spoken);
      if (letters > this.#letters.length) return false;
    }
    return true;
  }

  /** The words not yet taken that begin before a moment. `totalMs` is the length of the audio, once it is known. */
  take(untilMs: number, totalMs: number | undefined): WordTime[] {
    const words: WordTime[] = [];
    for (let reading = this.#waiting[0]; reading; reading = this.#waiting[0]) {
      const letters = letterCount(reading.spoken);
      const weight = weightOf(reading);
      const weightLeft = this.#waiting.reduce((sum, each) => sum + weightOf(each), 0);
      const letterMs =
        totalMs === undefined
          ? MS_PER_LETTER / this.speed
          : Math.max(0, totalMs - this.#nextStartMs) / Math.max(1, weightLeft);
      const startMs = Math.max(this.endMs, this.#letters[this.#lettersTaken]?.startMs ?? this.#nextStartMs);
      if (startMs >= untilMs) break;

      const pauseMs = pauseCount(reading.spoken.slice(-1)) * PAUSE_LETTERS * letterMs;
      this.#lettersTaken += letters;
      const endMs = this.#letters[this.#lettersTaken - 1]?.endMs ?? startMs + weight * letterMs - pauseMs;
      this.endMs = Math.max(startMs, Math.min(endMs, totalMs ?? Infinity));
      this.#nextStartMs = this.endMs + pauseMs;
      this.#waiting.shift();
      if (reading.textEnd !== undefined) words.push({ textEnd: reading.textEnd, startMs, endMs: this.endMs });
    }
    return words;
  }
}
