import { type Activity, NO_CONTEXT, type Perceived, type Recognition, type Recognized } from "#core";
import { answers, saysYes } from "#language";
import { WINDOW_MS } from "../activity.ts";
import { Clamour } from "./clamour.ts";
import { Intonation } from "./intonation.ts";
import type { TurnLimits } from "./patience.ts";
import { SpeechEnd } from "./speech-end.ts";

/** Shorter speech is a click. */
const ONSET_MS = 64;
/** A sound of this length may be a word that voice activity missed. */
const BURST_MS = { min: 96, max: 700 };
/** Recognisers invent words for noise. They must be this sure of a word in a burst, a lone "yes", or words in a hum. */
const SURE = { ofBurst: 0.7, ofConsent: 0.6, ofOddSound: 0.6 };
/** Words that come this soon after a turn are its end, delivered late. */
const LATE_WORDS_MS = 1500;
/** How long past its patience a turn waits for the recogniser. */
const SETTLE_MS = 4000;

interface Turn {
  startMs: number;
  paused: boolean;
  /** When its latest words were asked for, in the audio that had arrived by then. */
  askedAtMs?: number;
  /** The same, for words that a glance has given since the last speech. */
  glancedAtMs?: number;
  /** What the listener was last told. A turn that is only clamour is never announced. */
  told?: "speaking" | "paused";
  words: { text: string; doubtful?: boolean };
  valueConfidence?: number;
  intonation: Intonation;
  /** Set once the text covers all the speech. */
  patienceMs?: number;
}

/** Decides, on audio time, when the caller's turn starts, pauses and ends. */
export class TurnTaker {
  context = NO_CONTEXT;
  readonly #clamour = new Clamour();
  readonly #speechEnd = new SpeechEnd();
  #nowMs = 0;
  #turn: Turn | undefined;
  #speechRunMs = 0;
  #quietMs = 0;
  /** Sound outside any turn, and whether the recogniser has been asked about it. */
  #burst = { ms: 0, asked: false };
  #lastTurnEndMs = -Infinity;

  constructor(
    private readonly recognition: Recognition,
    private readonly emit: (event: Perceived) => void,
    private readonly limits: TurnLimits,
    /** How much audio has arrived that it has yet to hear. */
    private readonly backlogMs: () => number,
  ) {}

  hear(window: Float32Array, label: Activity): void {
    this.#nowMs += WINDOW_MS;
    this.#speechRunMs = label === "speech" ? this.#speechRunMs + WINDOW_MS : 0;
    const inSpeech = this.#turn?.paused === false;
    const speech = this.#speechRunMs >= (inSpeech ? WINDOW_MS : ONSET_MS);
    const sound = !this.#turn && !speech && label !== "silence";
    this.#quietMs = speech || sound ? 0 : this.#quietMs + WINDOW_MS;
    this.recognition.hear(window, speech ? "speech" : sound ? "sound" : "silence");
    this.#clamour.hear(speech);
    if (speech || sound) this.#speechEnd.hear(window, this.#nowMs);

    if (speech) this.#onSpeech(window);
    else if (this.#turn) this.#onQuiet(this.#turn);
    else this.#watchBurst(sound);
    if (this.#turn && this.#nowMs - this.#turn.startMs >= this.limits.maxTurnMs) this.end();
  }

  recognized({ text, confidence, valueConfidence, settled, current }: Recognized): void {
    const turn = this.#turn ?? this.#adopt(text, confidence);
    if (!turn) {
      if (settled || text) this.recognition.reset();
      return;
    }
    const believed = confidence < SURE.ofConsent && !text.includes(" ") && saysYes(text) ? "" : text;
    const doubtful = believed !== "" && confidence < SURE.ofOddSound && turn.intonation.isUnlikeWords();
    const changed = believed !== turn.words.text || doubtful !== (turn.words.doubtful ?? false);
    turn.words = { text: believed, ...(doubtful && { doubtful }) };
    turn.valueConfidence = valueConfidence;
    if (current) turn.glancedAtMs = this.#arrivedMs() - this.#quietMs + WINDOW_MS;
    else if (changed) turn.glancedAtMs = undefined;
    this.#clamour.recognized(believed);
    if (!turn.told || !turn.paused) this.#announce(turn);

    const { expected, isErrand } = this.context;
    const patienceMs = () =>
      this.limits.patienceMs({ text: believed, expected, isErrand, ending: turn.intonation.ending() }, this.limits);
    if (settled && turn.paused) {
      turn.patienceMs = patienceMs();
      this.#announcePause(turn, Math.max(0, turn.patienceMs - this.#quietMs));
      this.#onQuiet(turn);
    } else if (this.#clamour.isOn) {
      if (turn.told === "speaking") this.#announcePause(turn, this.limits.maxWaitMs);
    } else if (current && believed) {
      const waitMs = Math.max(0, patienceMs() - this.#quietMs);
      this.emit({ type: "partial", ...turn.words, waitMs, confidence: valueConfidence });
    } else if (changed) {
      this.emit({ type: "partial", ...turn.words });
    }
  }

  /** Ends the open turn, if there is one, with the words known so far. */
  end(): void {
    const turn = this.#turn;
    if (!turn) return;
    this.#turn = undefined;
    this.#lastTurnEndMs = this.#nowMs;
    this.recognition.reset();
    if (!turn.told) return;
    const askedAtMs = turn.glancedAtMs ?? turn.askedAtMs;
    const askedAgoMs = askedAtMs && this.#arrivedMs() - askedAtMs;
    const timing = { quietMs: this.#arrivedMs() - this.#speechEnd.atMs, askedAgoMs };
    this.emit({ type: "speak_end", ...turn.words, confidence: turn.valueConfidence, ...timing });
  }

  #arrivedMs(): number {
    return this.#nowMs + Math.round(this.backlogMs());
  }

  #open(paused: boolean): Turn {
    this.#turn = { startMs: this.#nowMs, paused, words: { text: "" }, intonation: new Intonation() };
    this.#burst = { ms: 0, asked: false };
    return this.#turn;
  }

  #announce(turn: Turn): void {
    const { told } = turn;
    if (told === "speaking" || this.#clamour.isOn) return;
    turn.told = "speaking";
    this.emit({ type: told ? "speak_resume" : "speak_start" });
  }

  #announcePause(turn: Turn, waitMs: number): void {
    if (!turn.told) return;
    turn.told = "paused";
    this.emit({ type: "speak_pause", ...turn.words, waitMs, confidence: turn.valueConfidence });
  }

  /** Opens a turn for words that came with none open, if the audio bears them out. */
  #adopt(text: string, confidence: number): Turn | undefined {
    const isShortAnswer = this.#burst.asked && confidence >= SURE.ofBurst && answers(text, this.context.expected);
    const isLate = !this.#burst.asked && text !== "" && this.#nowMs - this.#lastTurnEndMs < LATE_WORDS_MS;
    if (isShortAnswer || isLate)
      return Object.assign(this.#open(true), { askedAtMs: this.#nowMs - this.#quietMs + this.limits.pauseMs });
    this.#burst.asked = false;
    return undefined;
  }

  #onSpeech(window: Float32Array): void {
    const turn = this.#turn ?? this.#open(false);
    turn.intonation.hear(window);
    // It was only a lull, and there has been no pause to take back.
    if (turn.glancedAtMs && turn.told === "speaking")
      this.emit({ type: "partial", ...turn.words, waitMs: this.limits.maxWaitMs });
    turn.paused = false;
    turn.askedAtMs = undefined;
    turn.glancedAtMs = undefined;
    turn.patienceMs = undefined;
    this.#announce(turn);
  }

  #onQuiet(turn: Turn): void {
    if (!turn.paused && this.#quietMs >= this.limits.pauseMs) {
      turn.paused = true;
      turn.askedAtMs = this.#arrivedMs();
      this.recognition.settle();
    }
    // What may be the first window of more speech gets the time to prove itself.
    if (this.#speechRunMs > 0) return;
    if (turn.paused && this.#quietMs >= (turn.patienceMs ?? this.limits.maxWaitMs + SETTLE_MS)) this.end();
  }

  #watchBurst(sound: boolean): void {
    const burst = this.#burst;
    if (sound) burst.ms += WINDOW_MS;
    if (burst.ms === 0 || this.#quietMs < this.limits.pauseMs) return;
    const wantsShortAnswer = ["yes_no", "choice", "number"].includes(this.context.expected.kind);
    burst.asked = wantsShortAnswer && burst.ms >= BURST_MS.min && burst.ms <= BURST_MS.max;
    burst.ms = 0;
    if (burst.asked) this.recognition.settle();
    else this.recognition.reset();
  }
}
