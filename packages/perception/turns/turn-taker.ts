import type { Activity, Perceived, Recognition, Recognized } from "#core";
import { answers, type Expectation, saysYes } from "#language";
import { WINDOW_MS } from "../activity.ts";
import { patienceMs, type TurnLimits } from "./patience.ts";

/** Shorter speech is a click. */
const ONSET_MS = 64;
/** A sound of this length may be a word that voice activity missed. */
const BURST_MS = { min: 96, max: 700 };
/** Recognisers invent words for noise. They must be this sure of a word in a burst, and of a lone "yes". */
const SURE = { ofBurst: 0.7, ofConsent: 0.6 };
/** Words that come this soon after a turn are its end, delivered late. */
const LATE_WORDS_MS = 1500;
/** How long past its patience a turn waits for the recogniser. */
const SETTLE_MS = 4000;

interface Turn {
  startMs: number;
  paused: boolean;
  text: string;
  valueConfidence?: number;
  /** Set once the text covers all the speech. */
  patienceMs?: number;
}

/** Decides, on audio time, when the caller's turn starts, pauses and ends. */
export class TurnTaker {
  expected: Expectation = { kind: "open" };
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
  ) {}

  hear(window: Float32Array, label: Activity): void {
    this.#nowMs += WINDOW_MS;
    this.#speechRunMs = label === "speech" ? this.#speechRunMs + WINDOW_MS : 0;
    const inSpeech = this.#turn?.paused === false;
    const speech = this.#speechRunMs >= (inSpeech ? WINDOW_MS : ONSET_MS);
    const sound = !this.#turn && !speech && label !== "silence";
    this.#quietMs = speech || sound ? 0 : this.#quietMs + WINDOW_MS;
    this.recognition.hear(window, speech ? "speech" : sound ? "sound" : "silence");

    if (speech) this.#onSpeech();
    else if (this.#turn) this.#onQuiet(this.#turn);
    else this.#watchBurst(sound);
    if (this.#turn && this.#nowMs - this.#turn.startMs >= this.limits.maxTurnMs) this.end();
  }

  recognized({ text, confidence, valueConfidence, settled }: Recognized): void {
    if (!this.#turn && !this.#adopt(text, confidence)) {
      if (settled || text) this.recognition.reset();
      return;
    }
    const turn = this.#turn;
    if (!turn) return;
    const believed = confidence < SURE.ofConsent && !text.includes(" ") && saysYes(text) ? "" : text;
    const changed = believed !== turn.text;
    turn.text = believed;
    turn.valueConfidence = valueConfidence;
    if (settled && turn.paused) {
      turn.patienceMs = patienceMs(believed, this.expected, this.limits);
      const waitMs = Math.max(0, turn.patienceMs - this.#quietMs);
      this.emit({ type: "speak_pause", text: believed, waitMs, confidence: valueConfidence });
      this.#onQuiet(turn);
    } else if (changed) {
      this.emit({ type: "partial", text: believed });
    }
  }

  /** Ends the open turn, if there is one, with the words known so far. */
  end(): void {
    const turn = this.#turn;
    if (!turn) return;
    this.#turn = undefined;
    this.#lastTurnEndMs = this.#nowMs;
    this.recognition.reset();
    this.emit({ type: "speak_end", text: turn.text, confidence: turn.valueConfidence });
  }

  #open(paused: boolean): void {
    this.#turn = { startMs: this.#nowMs, paused, text: "" };
    this.#burst = { ms: 0, asked: false };
    this.emit({ type: "speak_start" });
  }

  /** Opens a turn for words that came with none open, if the audio bears them out. */
  #adopt(text: string, confidence: number): boolean {
    const isShortAnswer = this.#burst.asked && confidence >= SURE.ofBurst && answers(text, this.expected);
    const isLate = !this.#burst.asked && text !== "" && this.#nowMs - this.#lastTurnEndMs < LATE_WORDS_MS;
    if (isShortAnswer || isLate) this.#open(true);
    else this.#burst.asked = false;
    return isShortAnswer || isLate;
  }

  #onSpeech(): void {
    const turn = this.#turn;
    if (!turn) {
      this.#open(false);
      return;
    }
    const announced = turn.patienceMs !== undefined;
    turn.paused = false;
    turn.patienceMs = undefined;
    if (announced) this.emit({ type: "speak_resume" });
  }

  #onQuiet(turn: Turn): void {
    if (!turn.paused && this.#quietMs >= this.limits.pauseMs) {
      turn.paused = true;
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
    const wantsShortAnswer = ["yes_no", "choice", "number"].includes(this.expected.kind);
    burst.asked = wantsShortAnswer && burst.ms >= BURST_MS.min && burst.ms <= BURST_MS.max;
    burst.ms = 0;
    if (burst.asked) this.recognition.settle();
    else this.recognition.reset();
  }
}
