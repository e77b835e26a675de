import type { Onset } from "./events.ts";
import { SAMPLES_PER_MS, type SpeechChunk } from "./speech-ports.ts";

/** About 40 dB below full scale. Some voices open with a stretch of silence, which the caller has to wait out. */
const AUDIBLE = 0.01;

/** Times the start of one utterance, from its first audio to its first word. Positions are in samples. */
export class OnsetTimer {
  readonly #times: Partial<Onset> = {};
  #firstSound: number | undefined;
  #firstWord: number | undefined;
  #hasWords = false;

  /** Absent if nothing audible was sent. */
  get onset(): Onset | undefined {
    const { startAtMs, soundAtMs } = this.#times;
    return startAtMs === undefined || soundAtMs === undefined ? undefined : { ...this.#times, startAtMs, soundAtMs };
  }

  synthesised({ samples, words }: SpeechChunk, position: number, nowMs: number): void {
    if (this.#firstWord !== undefined) return;
    this.#hasWords ||= words.length > 0;
    const offset = samples.findIndex((sample) => Math.abs(sample) > AUDIBLE);
    if (offset < 0) return;
    this.#firstSound ??= position + offset;
    if (!this.#hasWords) return;
    this.#firstWord = position + offset;
    this.#times.readyAtMs = Math.round(nowMs);
  }

  /** On a line with no delay, the piece would start to play at `playsAtMs`. */
  sent(piece: { from: number; to: number; playsAtMs: number }, nowMs: number): void {
    const times = this.#times;
    const timeOf = (position = Infinity) =>
      position < piece.to ? Math.round(piece.playsAtMs + (position - piece.from) / SAMPLES_PER_MS) : undefined;
    times.startAtMs ??= timeOf(piece.from);
    times.soundAtMs ??= timeOf(this.#firstSound);
    times.wordAtMs ??= timeOf(this.#firstWord);
    if (times.wordAtMs !== undefined) times.sentAtMs ??= Math.round(nowMs);
  }

  /** A mark can be held up on our side too, so the promptest one measures the line. */
  marked(lateMs: number): void {
    this.#times.roundTripMs = Math.min(this.#times.roundTripMs ?? Infinity, Math.max(0, Math.round(lateMs)));
  }
}
