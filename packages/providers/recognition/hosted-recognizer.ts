import { concat } from "#audio";
import {
  type Activity,
  type Context,
  NO_CONTEXT,
  type Recognition,
  type Recognized,
  type Recognizer,
  VOICE_WINDOW,
  windowsIn,
} from "#core";
import { failureOf } from "../speech/service.ts";
import { Connection, type ConnectionOptions } from "./connection.ts";
import { deepgram } from "./deepgram.ts";
import { openAiRealtime } from "./openai-realtime.ts";
import type { Words } from "./service.ts";

const SERVICES = { deepgram, openai: openAiRealtime };

/** Voice activity starts late, so a phrase reaches back before it. */
const LEAD_IN = windowsIn(500);
/** A shorter pause may be inside a word, and a service cannot take a flush back. */
const TAIL = windowsIn(200);
/** Sound that may turn out to be a word is kept for this long. */
const MAX_KEPT = windowsIn(1500);
/** What stands for a confidence that the service does not give. Words for a mere sound may well be invented. */
const ASSUMED = { speech: 0.9, sound: 0.5 };
const FREE_ANSWERS = ["open", "text", "yes_no"];

export interface HostedRecognizerOptions extends ConnectionOptions {
  provider: keyof typeof SERVICES;
}

type Phrase = Omit<Words, "phrase"> & { hasSpeech: boolean };

/** Sends the service only what may be speech, since it charges for silence and finds words in it. */
class HostedRecognition implements Recognition {
  #connection: Connection | undefined;
  #context = NO_CONTEXT;
  /** This turn's phrases, by their number in the session. The last may be open. */
  readonly #phrases = new Map<number, Phrase>();
  #phraseCount = 0;
  #isPhraseOpen = false;
  #unsent: Float32Array[] = [];
  #hasUnsentSound = false;
  #quiet = 0;
  #settling = false;

  constructor(
    private readonly connect: (context: Context, onWords: (words: Words) => void) => Connection,
    private readonly emit: (result: Recognized) => void,
  ) {}

  steer(context: Context): void {
    this.#context = context;
    this.#connection?.steer(context);
    this.#connection ??= this.connect(context, (words) => this.#onWords(words));
  }

  hear(window: Float32Array, activity: Activity): void {
    this.#quiet = activity === "silence" ? this.#quiet + 1 : 0;
    if (activity !== "silence") this.#settling = false;
    if (activity === "speech" && !this.#isPhraseOpen) this.#openPhrase(true);
    if (this.#isPhraseOpen) {
      const phrase = this.#phrases.get(this.#phraseCount - 1);
      if (phrase && activity === "speech") phrase.hasSpeech = true;
      this.#connection?.audio(window);
      this.#flushIfDue();
      return;
    }
    this.#hasUnsentSound ||= activity === "sound";
    if (this.#unsent.push(window) > MAX_KEPT) this.#unsent.shift();
  }

  settle(): void {
    this.#settling = true;
    if (this.#hasUnsentSound) this.#openPhrase(false);
    if (this.#isPhraseOpen) this.#flushIfDue();
    else this.#reportLater();
  }

  reset(): void {
    this.#phrases.clear();
    this.#settling = false;
    this.#hasUnsentSound = false;
    if (!this.#isPhraseOpen) return;
    // OpenAI refuses a phrase of under 100 ms.
    this.#connection?.audio(new Float32Array(TAIL * VOICE_WINDOW));
    this.#flush();
  }

  close(): void {
    this.#settling = false;
    this.#connection?.close();
  }

  #openPhrase(hasSpeech: boolean): void {
    this.#phrases.set(this.#phraseCount++, { text: "", isFinal: false, hasSpeech });
    this.#isPhraseOpen = true;
    const lead = this.#unsent.splice(0).slice(hasSpeech ? -LEAD_IN : 0);
    this.#hasUnsentSound = false;
    if (lead.length > 0) this.#connection?.audio(concat(lead));
  }

  #flushIfDue(): void {
    if (this.#quiet >= (this.#settling ? TAIL : MAX_KEPT)) this.#flush();
  }

  #flush(): void {
    this.#isPhraseOpen = false;
    this.#connection?.flush();
  }

  #onWords({ phrase: number, ...words }: Words): void {
    const phrase = this.#phrases.get(number);
    if (!phrase) return;
    Object.assign(phrase, words);
    this.#report();
  }

  /** Whoever called `settle` is still in the middle of its own work. */
  #reportLater(): void {
    queueMicrotask(() => this.#settling && this.#report());
  }

  #report(): void {
    const phrases = [...this.#phrases.values()];
    const worded = phrases.filter(({ text }) => text.trim());
    const wholes = worded.map((each) => each.confidence?.whole ?? ASSUMED[each.hasSpeech ? "speech" : "sound"]);
    const leasts = worded.flatMap(({ confidence }) => confidence?.least ?? []);
    const wantsValue = !FREE_ANSWERS.includes(this.#context.expected.kind);
    this.emit({
      text: worded.map(({ text }) => text.trim()).join(" "),
      confidence: Math.max(0, ...wholes),
      valueConfidence: wantsValue && leasts.length > 0 ? Math.min(...leasts) : undefined,
      settled: this.#settling && phrases.every(({ isFinal }) => isFinal),
    });
  }
}

/** A hosted service as a recogniser, with one connection for each call. A recognition that has failed stays so. */
export function hostedRecognizer(options: HostedRecognizerOptions): Recognizer {
  const service = SERVICES[options.provider];
  return {
    open(emit, onFailure) {
      const fail = (cause: string) => onFailure(failureOf(service.name, cause, options.key));
      return new HostedRecognition(
        (context, words) => new Connection(service, options, context, { words, fail }),
        emit,
      );
    },
  };
}
