import type { Expectation } from "#language";

/** Every port carries mono audio at this rate, as floats from -1 to 1. */
export const LINE_RATE_HZ = 8000;
export const SAMPLES_PER_MS = LINE_RATE_HZ / 1000;

/** Voice activity is judged on windows of this many samples (32 ms). */
export const VOICE_WINDOW = 256;

/** How many windows last this long. */
export const windowsIn = (ms: number) => Math.round((ms * SAMPLES_PER_MS) / VOICE_WINDOW);

export interface VoiceDetector {
  open(): VoiceStream;
}

/** One call's voice activity. */
export interface VoiceStream {
  /**
   * The probability that the next window holds speech. The caller awaits each window before it sends another.
   * `upcoming` are likely to be sent next, which saves time and changes no result.
   */
  score(window: Float32Array, upcoming?: readonly Float32Array[]): Promise<number>;
  close(): void;
}

/** What perception knows of the conversation. */
export interface Context {
  expected: Expectation;
  /** The agent's and the task's names and terms. */
  vocabulary: readonly string[];
  /** Names and rare words that either side has said lately, the latest last. */
  recent: readonly string[];
  /** The agent placed the call. */
  isErrand?: boolean;
}

export const NO_CONTEXT: Context = { expected: { kind: "open" }, vocabulary: [], recent: [] };

/** A value that was heard with less confidence is read back. A recogniser is too sure of itself in noise. */
export const SURE_OF_VALUE = { quiet: 0.8, noisy: 0.98 };

export interface Transcript {
  text: string;
  /** How well the audio bears out the words, from 0 to 1. */
  confidence: number;
  /** The probability that the expected value is right, if the words hold one. */
  valueConfidence?: number;
  /** How the latest clip sounded to the embedded recogniser's encoder, whatever its words. */
  summary?: Float32Array;
}

export interface TranscribeOptions {
  /** How soon the words are needed. Jobs of all calls run in order of this deadline. */
  withinMs: number;
  /** Voice activity found speech in the clip, so an empty transcript would be wrong. */
  voiced: boolean;
  /** How much of the clip is speech, if that is known. */
  speechMs?: number;
  /** The speech goes on, so a rough result will do. */
  partial?: boolean;
  /** The transcript of an earlier, shorter cut of the same clip. It saves time and does not change the result. */
  draft?: string;
  /** Speech from which the clip carries on. Its words are no part of the result. */
  before?: { samples: Float32Array; text: string };
  context?: Context;
  signal: AbortSignal;
}

/** Recognises one clip of at most 30 s. */
export interface Transcriber {
  transcribe(samples: Float32Array, options: TranscribeOptions): Promise<Transcript>;
  /** A transcript's `summary` alone, which costs much less. */
  summarise(
    samples: Float32Array,
    options: Pick<TranscribeOptions, "withinMs" | "context" | "signal">,
  ): Promise<Float32Array>;
}

/** When one written word sounds. Times count from the start of the utterance. */
export interface WordTime {
  /** The offset in the utterance's text just past the word and its punctuation. */
  textEnd: number;
  startMs: number;
  endMs: number;
}

export interface SpeechChunk {
  samples: Float32Array;
  /** Words not listed before, in order. A word is listed no later than the chunk in which it begins. */
  words: WordTime[];
}

export interface SpeakOptions {
  /** How soon the next chunk is needed, asked afresh for each one. */
  withinMs(): number;
  /** The earlier text of the same reply. Its control tags, such as a speed, still hold. */
  before?: string;
  /** The word that will follow, or its start. The text then gets no closing melody and no pause. */
  runsOn?: string;
  /** The words just said, from which this text runs on. */
  lead?: string;
  signal: AbortSignal;
}

export interface Synthesizer {
  /** Works only when asked for the next chunk, so the reader sets the pace. */
  speak(text: string, options: SpeakOptions): AsyncIterable<SpeechChunk>;
}

export interface Embedder {
  /** One unit vector for each text. `context` is a few words that settle what the texts' own words mean. */
  embed(texts: readonly string[], context?: string): Promise<Float32Array[]>;
}

/** `sound` is loud enough to be a word, though voice activity did not take it for one. */
export type Activity = "speech" | "sound" | "silence";

export interface Recognized extends Transcript {
  /** The text covers all that was heard before the last `settle`. A recogniser may still revise it. */
  settled: boolean;
  /** It is not settled, but no speech has come since its words. */
  current?: boolean;
}

/** Recognises a call as it streams. Each text holds all words since the last `reset`. */
export interface Recognizer {
  open(emit: (result: Recognized) => void, fail: (cause: string) => void): Recognition;
}

export interface Recognition {
  hear(window: Float32Array, activity: Activity): void;
  /** Called before the first audio, and whenever the context changes. */
  steer(context: Context): void;
  /** The speaker has paused, and the words so far are needed at once. */
  settle(): void;
  reset(): void;
  close(): void;
}
