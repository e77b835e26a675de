import { OnsetTimer } from "./onset.ts";
import { SAMPLES_PER_MS, type SpeakOptions, type SpeechChunk, type Synthesizer } from "./speech-ports.ts";

/** One utterance's audio, with how much of it is generated (`length`), sent and heard, in samples. */
export class Take {
  length = 0;
  sent = 0;
  heard = 0;
  complete = false;
  /** A chunk is being synthesised, or failed to be. */
  busy = false;
  announced = false;
  readonly timer = new OnsetTimer();

  readonly #abort = new AbortController();
  readonly #source: AsyncIterator<SpeechChunk>;
  readonly #chunks: { start: number; samples: Float32Array }[] = [];
  readonly #words: { textEnd: number; end: number }[] = [];
  /** The position of the last mark sent. */
  #marked = 0;

  constructor(
    readonly id: number,
    readonly text: string,
    voice: Synthesizer,
    options: Omit<SpeakOptions, "signal">,
  ) {
    this.#source = voice.speak(text, { ...options, signal: this.#abort.signal })[Symbol.asyncIterator]();
  }

  get isSent(): boolean {
    return this.complete && this.#marked === this.length;
  }

  get isHeard(): boolean {
    return this.complete && this.heard === this.length;
  }

  /** Synthesises one more chunk. */
  async extend(nowMs: () => number): Promise<void> {
    this.busy = true;
    const next = await this.#source.next();
    this.busy = false;
    if (next.done) {
      this.complete = true;
      return;
    }
    const { samples, words } = next.value;
    this.timer.synthesised(next.value, this.length, nowMs());
    if (samples.length > 0) this.#chunks.push({ start: this.length, samples });
    this.length += samples.length;
    for (const { textEnd, endMs } of words) this.#words.push({ textEnd, end: Math.ceil(endMs * SAMPLES_PER_MS) });
  }

  /** Takes the next audio to send. It is `marked` when it ends a word or the utterance. */
  nextPiece(): { samples: Float32Array; marked: boolean } | undefined {
    const from = this.sent;
    const chunk = this.#chunks.find(({ start, samples }) => start + samples.length > from);
    if (!chunk && (!this.complete || this.isSent)) return undefined;
    const wordEnd = this.#words.find(({ end }) => end > from)?.end ?? Infinity;
    if (chunk) this.sent = Math.min(wordEnd, chunk.start + chunk.samples.length);
    const marked = !chunk || this.sent === wordEnd;
    if (marked) this.#marked = this.sent;
    return {
      samples: chunk?.samples.subarray(from - chunk.start, this.sent - chunk.start) ?? new Float32Array(),
      marked,
    };
  }

  /** What was sent and not heard has to be sent again. */
  rewind(): void {
    this.sent = this.heard;
    this.#marked = this.heard;
  }

  heardText(): string {
    if (this.isHeard) return this.text;
    return this.text.slice(0, this.#words.findLast(({ end }) => end <= this.heard && this.heard > 0)?.textEnd ?? 0);
  }

  stop(): void {
    this.#abort.abort();
    // A voice that fails while it is being stopped has nobody left to tell.
    this.#source.return?.().catch(() => {});
  }
}
