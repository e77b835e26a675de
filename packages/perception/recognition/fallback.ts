import {
  type Activity,
  type Clock,
  type Context,
  NO_CONTEXT,
  type Recognition,
  type Recognized,
  type Recognizer,
  windowsIn,
} from "#core";

/** How long a recogniser that failed is left alone. A connection that has lasted as long was a good one. */
const REST_MS = 15_000;
/** Connections in a row that may fail before the service counts as down. */
const TRIES = 2;
/** Of each silence this much is kept for a replay, and of a turn this much in all. */
const KEPT = { silence: 2 * windowsIn(500), total: windowsIn(60_000) };
/** The caller is told that their words were lost once they have been quiet for this long. */
const APOLOGY_AFTER = windowsIn(700);

export interface FallbackOptions {
  /** Absent when no other recogniser knows the language. */
  fallback?: Recognizer;
  clock: Clock;
  onFallback(cause: string): void;
}

/** What all calls know of the primary: while it is down, when it may next be tried. */
interface Outage {
  probeAtMs?: number;
}

/** One call's recognition, which moves to another connection or recogniser with the audio that has no words yet. */
class RecoveringRecognition implements Recognition {
  #current: { recognition: Recognition; isPrimary: boolean; openedAtMs: number } | undefined;
  /** The primary, hearing the same audio as the fallback until it proves to be back. */
  #probe: Recognition | undefined;
  #context = NO_CONTEXT;
  #failures = 0;
  /** Why there is no current recognition. */
  #cause: string | undefined;
  /** The turn's last settled result, the audio since, and what was settled before the current recognition took over. */
  #settled: Recognized | undefined;
  #audio: { window: Float32Array; activity: Activity }[] = [];
  #head: Recognized | undefined;
  #quiet = 0;
  #settling = false;
  #closed = false;

  constructor(
    private readonly primary: Recognizer,
    private readonly options: FallbackOptions,
    private readonly outage: Outage,
    private readonly emit: (result: Recognized) => void,
    private readonly fail: (cause: string) => void,
  ) {}

  steer(context: Context): void {
    this.#context = context;
    this.#each((recognition) => recognition.steer(context));
    if (!this.#current && !this.#cause) this.#choose();
  }

  hear(window: Float32Array, activity: Activity): void {
    this.#quiet = activity === "silence" ? this.#quiet + 1 : 0;
    if (activity !== "silence") this.#settling = false;
    this.#audio.push({ window, activity });
    // The end of a silence leads in to the next word, and its start may hold the end of the last.
    if (this.#quiet > KEPT.silence && this.#audio.length > KEPT.silence) this.#audio.splice(-KEPT.silence / 2 - 1, 1);
    if (this.#audio.length > KEPT.total) this.#audio.shift();
    this.#each((recognition) => recognition.hear(window, activity));
    if (!this.#current && this.#quiet >= APOLOGY_AFTER) this.#apologise();
  }

  settle(): void {
    this.#settling = true;
    if (this.#current) this.#each((recognition) => recognition.settle());
    else this.#open(this.primary);
  }

  reset(): void {
    this.#settled = undefined;
    this.#head = undefined;
    this.#settling = false;
    this.#forgetSound();
    this.#each((recognition) => recognition.reset());
    if (this.#current?.isPrimary === false) this.#choose();
  }

  close(): void {
    this.#closed = true;
    this.#each((recognition) => recognition.close());
  }

  #each(action: (recognition: Recognition) => void): void {
    for (const recognition of [this.#probe, this.#current?.recognition]) if (recognition) action(recognition);
  }

  #forgetSound(): void {
    this.#audio.splice(0, this.#audio.findLastIndex(({ activity }) => activity !== "silence") + 1);
  }

  /** At the start of a call, or between turns. */
  #choose(): void {
    const { fallback, clock } = this.options;
    const { probeAtMs } = this.outage;
    if (!fallback || probeAtMs === undefined) {
      this.#open(this.primary);
      return;
    }
    if (!this.#current) this.#open(fallback);
    if (this.#probe || clock.nowMs() < probeAtMs) return;
    this.outage.probeAtMs = clock.nowMs() + REST_MS;
    const end = (nextProbeAtMs: number | undefined) => {
      this.#probe?.close();
      this.#probe = undefined;
      this.outage.probeAtMs = nextProbeAtMs;
    };
    this.#probe = this.primary.open(
      ({ settled, text }) => settled && text !== "" && end(undefined),
      () => end(clock.nowMs() + REST_MS),
    );
    this.#probe.steer(this.#context);
  }

  #open(recognizer: Recognizer): void {
    if (this.#closed) return;
    this.#each((recognition) => recognition.close());
    this.#probe = undefined;
    this.#head = this.#settled;
    const isCurrent = () => this.#current?.recognition === recognition;
    const recognition: Recognition = recognizer.open(
      (result) => isCurrent() && this.#onResult(result),
      (cause) => isCurrent() && this.#onFailure(cause),
    );
    this.#current = { recognition, isPrimary: recognizer === this.primary, openedAtMs: this.options.clock.nowMs() };
    recognition.steer(this.#context);
    for (const { window, activity } of [...this.#audio]) recognition.hear(window, activity);
    if (this.#settling && !this.#isSettled()) recognition.settle();
  }

  #isSettled(): boolean {
    return this.#settled !== undefined && this.#audio.every(({ activity }) => activity === "silence");
  }

  #onResult(latest: Recognized): void {
    const head = this.#head;
    const result = head?.text
      ? {
          ...latest,
          text: `${head.text} ${latest.text}`.trim(),
          confidence: Math.max(head.confidence, latest.confidence),
          valueConfidence: head.valueConfidence && Math.min(head.valueConfidence, latest.valueConfidence ?? 1),
        }
      : latest;
    if (result.settled) {
      this.#settled = result;
      this.#failures = 0;
      this.#forgetSound();
    }
    this.emit(result);
  }

  #onFailure(cause: string): void {
    const { fallback, clock, onFallback } = this.options;
    if (!this.#current?.isPrimary) {
      this.fail(cause);
      return;
    }
    if (clock.nowMs() - this.#current.openedAtMs >= REST_MS) this.#failures = 0;
    if (++this.#failures < TRIES) {
      this.#open(this.primary);
    } else if (fallback) {
      this.outage.probeAtMs = clock.nowMs() + REST_MS;
      onFallback(cause);
      this.#open(fallback);
    } else {
      // The primary is tried again at each pause in the caller's speech.
      this.#current.recognition.close();
      this.#current = undefined;
      this.#cause = cause;
    }
  }

  #apologise(): void {
    if (!this.#cause || !this.#audio.some(({ activity }) => activity === "speech")) return;
    this.#forgetSound();
    // Part of a turn must not be answered as if it were all of it.
    this.emit({ text: "", confidence: 0, settled: false });
    this.fail(this.#cause);
  }
}

/**
 * A recogniser that reconnects when `primary` fails, and then turns to the fallback, each time with the audio that has
 * no words yet. It fails only if the caller has spoken and neither could recognise it.
 */
export function withRecovery(primary: Recognizer, options: FallbackOptions): Recognizer {
  const outage: Outage = {};
  return { open: (emit, fail) => new RecoveringRecognition(primary, options, outage, emit, fail) };
}
