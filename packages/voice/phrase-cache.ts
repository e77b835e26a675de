import { SAMPLES_PER_MS, type SpeakOptions, type SpeechChunk, type Synthesizer } from "#core";
import { CONTROL_TAG, DIGIT_RUN, mannerAfter } from "#language";

export interface CacheLimits {
  /** A longer text is kept only if it is a fixed phrase. */
  maxTextChars: number;
  /** For texts that recur. A minute of audio takes 1.9 MB. */
  maxAudioMs: number;
  /** How many texts are remembered as having been said once. */
  maxCandidates: number;
}

const DEFAULT_LIMITS: CacheLimits = { maxTextChars: 80, maxAudioMs: 240_000, maxCandidates: 1000 };

/** Later than any call's deadline, so that calls go first. */
const BACKGROUND_WITHIN_MS = 60_000;

/** Digits may be a caller's card or code, which must not outlive the call. */
const holdsDigits = (text: string) => /\p{Nd}/u.test(text.replace(CONTROL_TAG, " ")) || DIGIT_RUN.test(text);
const keyOf = (text: string, before?: string) => JSON.stringify([text, mannerAfter(before)]);
const lengthMs = (chunks: readonly SpeechChunk[]) =>
  chunks.reduce((sum, { samples }) => sum + samples.length / SAMPLES_PER_MS, 0);

/** A voice that keeps the audio of fixed phrases, and of short texts from the second time that they are said. */
export class PhraseCache implements Synthesizer {
  readonly #fixed = new Map<string, SpeechChunk[]>();
  /** The least recently used comes first. */
  readonly #recurring = new Map<string, SpeechChunk[]>();
  readonly #candidates = new Set<string>();
  #recurringMs = 0;

  constructor(
    private readonly voice: Synthesizer,
    private readonly limits = DEFAULT_LIMITS,
  ) {}

  /** Synthesises fixed phrases one by one. It stops at the first failure. */
  async prepare(phrases: readonly string[]): Promise<void> {
    const options = { withinMs: () => BACKGROUND_WITHIN_MS, signal: new AbortController().signal };
    for (const text of new Set(phrases)) {
      if (holdsDigits(text)) continue;
      const chunks: SpeechChunk[] = [];
      for await (const chunk of this.voice.speak(text, options)) chunks.push(chunk);
      this.#fixed.set(keyOf(text), chunks);
    }
  }

  async *speak(text: string, options: SpeakOptions): AsyncGenerator<SpeechChunk> {
    // Part of a phrase has not the melody that the same words have alone.
    if (options.runsOn || options.lead) return yield* this.voice.speak(text, options);
    const key = keyOf(text, options.before);
    const kept = this.#fixed.get(key) ?? this.#recall(key);
    const recurs = !kept && text.length <= this.limits.maxTextChars && !holdsDigits(text) && this.#wasSaid(key);
    const chunks: SpeechChunk[] = [];
    for await (const chunk of kept ?? this.voice.speak(text, options)) {
      options.signal.throwIfAborted();
      if (recurs) chunks.push(chunk);
      yield chunk;
    }
    if (recurs && !options.signal.aborted) this.#keep(key, chunks);
  }

  #recall(key: string): SpeechChunk[] | undefined {
    const chunks = this.#recurring.get(key);
    if (chunks && this.#recurring.delete(key)) this.#recurring.set(key, chunks);
    return chunks;
  }

  #wasSaid(key: string): boolean {
    if (this.#candidates.has(key)) return true;
    const [oldest = key] = this.#candidates.add(key);
    if (this.#candidates.size > this.limits.maxCandidates) this.#candidates.delete(oldest);
    return false;
  }

  #keep(key: string, chunks: SpeechChunk[]): void {
    if (chunks.length === 0 || this.#recurring.has(key)) return;
    this.#recurring.set(key, chunks);
    this.#recurringMs += lengthMs(chunks);
    for (const [oldest, dropped] of this.#recurring) {
      if (this.#recurringMs <= this.limits.maxAudioMs) return;
      this.#recurring.delete(oldest);
      this.#recurringMs -= lengthMs(dropped);
    }
  }
}
