import type { Activity, Recognition, Recognized, Recognizer, Sound, Transcriber } from "#core";
import { comparableWords } from "#language";
import emotionHead from "../../../models/emotion.json" with { type: "json" };
import vocalHeads from "../../../models/vocal-sounds.json" with { type: "json" };
import { WINDOW_MS } from "../activity.ts";
import { type Episode, Episodes } from "./episodes.ts";
import { emotionOf, isWordless, verdictOf } from "./verdicts.ts";

/** An episode with this much speech is not encoded again, unless the recogniser's summary of it left doubt. */
const PLAINLY_SPEECH = { share: 0.6, probability: 0.9 };
/** Recognisers make up a word or two for a sound, or repeat one. More than this came from speech. */
const MAX_MADE_UP_WORDS = 4;
const MIN_EMOTION_MS = 900;
/** A fit of coughing or laughing gets one token. */
const FIT_GAP_MS = 3000;
const WITHIN_MS = 1500;

/** It gives nothing when the machine has no time to spare. */
export type Summarise = (...job: Parameters<Transcriber["summarise"]>) => Promise<Float32Array | undefined>;

const newTurn = () => ({ words: "", speechMs: 0, hasEmotion: false });

/** Hears laughs, sighs, coughs and emotion, and keeps the words that a recogniser makes up for a sound out of a turn. */
export class VoiceSounds {
  readonly #episodes = new Episodes();
  readonly #closing = new AbortController();
  #nowMs = 0;
  #masked = false;
  #last: { sound: Sound; atMs: number } | undefined;
  /** A hosted recogniser gives words without a summary. */
  #getsSummaries = true;
  /** What the recogniser's summaries have shown since the last episode. */
  #episode: { doubted?: boolean; opening?: Sound } = {};
  #turn = newTurn();

  constructor(
    private readonly emit: (sound: Sound) => void,
    private readonly summarise?: Summarise,
  ) {}

  /** Opens a recognition whose results are screened. */
  open(recognizer: Recognizer, emit: (result: Recognized) => void, fail: (cause: string) => void): Recognition {
    const recognition = recognizer.open((result) => emit(this.#screen(result)), fail);
    return {
      hear: (window, activity) => recognition.hear(window, activity),
      steer: (context) => recognition.steer(context),
      settle: () => recognition.settle(),
      reset: () => {
        this.#turn = newTurn();
        recognition.reset();
      },
      close: () => {
        this.#closing.abort();
        recognition.close();
      },
    };
  }

  /** Music `masks` the voice: nothing is reported under it. */
  hear(window: Float32Array, levelDb: number, activity: Activity, masked: boolean): void {
    this.#nowMs += WINDOW_MS;
    this.#masked = masked;
    if (activity === "speech") this.#turn.speechMs += WINDOW_MS;
    const episode = this.#episodes.hear(window, levelDb, activity);
    if (!episode) return;
    const isSpeech = this.#getsSummaries && !this.#episode.doubted && episode.speechShare >= PLAINLY_SPEECH.share;
    this.#episode = {};
    // A lost token is no reason to disturb the call, and recognition reports the worker's faults itself.
    if (!isSpeech && !masked) this.#judge(episode).catch(() => {});
  }

  /** Returns the result without made-up words. The tokens that belong with its words are emitted first. */
  #screen(result: Recognized): Recognized {
    const { summary, text, settled, current } = result;
    if (text) this.#getsSummaries = summary !== undefined;
    if (!summary) return result;
    const verdict = verdictOf(vocalHeads, summary);
    if (verdict.speech < PLAINLY_SPEECH.probability) this.#episode.doubted = true;
    if (isWordless(verdict) && new Set(comparableWords(text)).size <= MAX_MADE_UP_WORDS) {
      if (settled) this.#episode.opening = verdict.sound;
      return { ...result, text: this.#turn.words, valueConfidence: undefined };
    }
    if (!settled && !current) return result;
    if (settled) this.#turn.words = text;
    if (verdict.speech < PLAINLY_SPEECH.probability) return result;
    if (this.#episode.opening) this.#report(this.#episode.opening);
    this.#episode = {};
    this.#feel(summary);
    return result;
  }

  async #judge({ samples }: Episode): Promise<void> {
    const turn = this.#turn;
    const summary = await this.summarise?.(samples, { withinMs: WITHIN_MS, signal: this.#closing.signal });
    if (!summary || this.#closing.signal.aborted) return;
    const { sound, speech } = verdictOf(vocalHeads, summary);
    if (sound) this.#report(sound);
    else if (!this.#getsSummaries && speech >= PLAINLY_SPEECH.probability) this.#feel(summary, turn);
  }

  #report(sound: Sound): void {
    const isSameFit = this.#last?.sound.type === sound.type && this.#nowMs - this.#last.atMs < FIT_GAP_MS;
    this.#last = { sound, atMs: this.#nowMs };
    if (!isSameFit && !this.#masked) this.emit(sound);
  }

  #feel(summary: Float32Array, turn = this.#turn): void {
    if (this.#masked || turn.hasEmotion || turn.speechMs < MIN_EMOTION_MS) return;
    const label = emotionOf(emotionHead, summary);
    if (!label) return;
    turn.hasEmotion = true;
    this.emit({ type: "emotion", label });
  }
}
