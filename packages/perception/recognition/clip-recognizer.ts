import { concat, levelDb } from "#audio";
import {
  type Activity,
  type Context,
  causeOf,
  NO_CONTEXT,
  type Recognition,
  type Recognized,
  type Recognizer,
  type Transcriber,
  type Transcript,
  VOICE_WINDOW,
  windowsIn,
} from "#core";
import { comparableWords, DICTATED_WORDS, digitRuns } from "#language";
import { WINDOW_MS } from "../activity.ts";
import { type Crowd, type Effort, STEADY } from "./effort.ts";
import { joined } from "./overlap.ts";

/** Voice activity starts late, so a clip reaches back before it. */
const LEAD_IN = windowsIn(500);
const TAIL = windowsIn(100);
/** The cost of a clip grows with its length, so a long one is closed at a pause, and a very long one regardless. */
const CLOSE = { after: windowsIn(4000), pause: windowsIn(350) };
const CLOSE_LONG = { after: windowsIn(8000), pause: windowsIn(150) };
/** Given digits with long pauses between them, the model counts on, or fills up a group of three. */
const CLOSE_DIGITS = { after: 0, pause: windowsIn(450) };
const MAX_CLIP = windowsIn(11_000);
/** A cut in unbroken speech may fall inside a word, so the next clip hears this much of it again. */
const OVERLAP = windowsIn(1600);
/** Speech this soon after a short turn is an afterthought, as in "Friday, please", and is misheard without that turn. */
const AFTERTHOUGHT = { within: windowsIn(600), longest: windowsIn(3000) };
const JOIN_CONFIDENCE = 0.5;
const VOICED = windowsIn(200);
/** A cough or a click passes for brief speech, and gets words of low confidence. Longer speech is rarely either. */
const BRIEF = windowsIn(800);
/** This much speech holds at least a word. */
const WORD = windowsIn(500);
const MIN_CONFIDENCE = { brief: 0.45, long: 0.25, dictated: 0.08, toKeep: 0.6 };
const WITHIN_MS: Record<Purpose, number> = { final: 0, glance: 100, partial: 800 };

type Purpose = "partial" | "glance" | "final";

interface Clip {
  windows: Float32Array[];
  speech: number;
  /** How many windows reach to the end of the last speech or sound. */
  active: number;
  /** The latest transcript, and the `active` that it covers. */
  result?: Transcript & { covers: number };
  /** The latest transcript that was made at a pause, with the `speech` that there was by then. */
  atPause?: Transcript & { covers: number; speech: number };
  /** The words of audio that has been cut from the clip's start. */
  head: string;
  /** The turn that has just ended, and how many windows have passed since its speech. */
  follows?: { samples: Float32Array; text: string; gap: number };
  /** It starts with the end of the clip before. */
  overlaps?: boolean;
  job?: { covers: number; purpose: Purpose; abort: AbortController };
  /** The `speech` that there was at the latest job. */
  triedAt?: number;
}

function newClip(windows: Float32Array[] = []): Clip {
  return { windows, speech: 0, active: 0, head: "" };
}

/** Values that a noise is rarely heard as. */
const TELLING_KINDS = ["date", "time", "money", "choice"];

/** Doubtful words are dropped. A doubtful value that was asked for is kept, to be read back. */
function believed(transcript: Transcript, { speech }: Clip, { expected }: Context): Transcript {
  const { confidence, valueConfidence } = transcript;
  if (confidence >= MIN_CONFIDENCE[speech < BRIEF ? "brief" : "long"]) return transcript;
  const isDictated = expected.kind in DICTATED_WORDS && confidence >= MIN_CONFIDENCE.dictated;
  const isTelling = TELLING_KINDS.includes(expected.kind) && confidence >= MIN_CONFIDENCE.long;
  if (!(isDictated || isTelling) || speech < VOICED || valueConfidence === undefined)
    return { ...transcript, text: "" };
  return { ...transcript, valueConfidence: Math.min(valueConfidence, confidence) };
}

/** Other words need what follows them. */
function endsInDigit({ result, active }: Clip): boolean {
  return (
    result?.covers === active &&
    /^[.,]?$/.test(result.text.slice(digitRuns(result.text).at(-1)?.end ?? 0)) &&
    result.text !== ""
  );
}

class ClipRecognition implements Recognition {
  #closed: Clip[] = [];
  /** Speech at the very start of a call or a file needs its lead-in too. */
  #clip = newClip(Array.from({ length: LEAD_IN }, () => new Float32Array(VOICE_WINDOW)));
  #settling = false;
  /** The pause's words are wanted, once it has lasted long enough. */
  #deferred = false;
  #context = NO_CONTEXT;

  constructor(
    private readonly transcriber: Transcriber,
    private readonly crowd: Crowd | undefined,
    private readonly emit: (result: Recognized) => void,
    private readonly fail: (cause: string) => void,
  ) {
    crowd?.add(this);
  }

  get #effort(): Effort {
    return this.crowd?.effort ?? STEADY;
  }

  hear(window: Float32Array, activity: Activity): void {
    const clip = this.#clip;
    if (clip.follows && clip.speech === 0 && ++clip.follows.gap > AFTERTHOUGHT.within) clip.follows = undefined;
    // Sound that came to nothing is not kept ahead of speech.
    if (activity === "speech" && clip.speech === 0) this.#restart(clip);
    clip.windows.push(window);
    if (activity !== "silence") {
      this.#settling = false;
      clip.active = clip.windows.length;
    }
    if (activity === "speech") clip.speech++;

    const pause = clip.windows.length - clip.active;
    // Neither rule closes a clip in a shorter pause than this, so its words need no reading until then.
    const isDictation = pause >= CLOSE.pause && this.#context.expected.kind === "digits" && endsInDigit(clip);
    const first = isDictation ? CLOSE_DIGITS : CLOSE;
    if (clip.active === 0) this.#restart(clip);
    else if (clip.windows.length >= MAX_CLIP) this.#split(clip);
    else if ([first, CLOSE_LONG].some((rule) => clip.active >= rule.after && pause >= rule.pause)) this.#close(clip);
    else if (this.#settling && this.#deferred) this.settle();
    else if (pause > TAIL + LEAD_IN) clip.windows.splice(clip.active + TAIL, 1);
    else if (activity === "speech" && !clip.job && this.#isPartialDue(clip)) this.#transcribe(clip, "partial");
    else if (pause === 1 && clip.speech > (clip.triedAt ?? 0) && this.#effort.glances) this.#transcribe(clip, "glance");
  }

  steer(context: Context): void {
    this.#context = context;
  }

  settle(): void {
    this.#settling = true;
    const { windows, active, job } = this.#clip;
    this.#deferred = active > 0 && windows.length - active < this.#effort.leastPause;
    if (this.#deferred) return;
    if (active === 0) this.#report();
    // A glance that is under way has the words sooner, and the final job follows it.
    else if (job?.purpose !== "glance" || job.covers !== active) this.#transcribe(this.#clip, "final");
  }

  reset(): void {
    for (const clip of [...this.#closed, this.#clip]) clip.job?.abort.abort();
    const { windows, active, result } = this.#clip;
    this.#closed = [];
    this.#clip = newClip(windows.slice(active).slice(-LEAD_IN));
    if (result?.text && result.covers === active && active <= AFTERTHOUGHT.longest) {
      const samples = concat(windows.slice(0, active));
      this.#clip.follows = { samples, text: result.text, gap: windows.length - active };
    }
    this.#settling = false;
  }

  close(): void {
    this.crowd?.delete(this);
    this.reset();
  }

  #isPartialDue({ speech, triedAt }: Clip): boolean {
    const { first, every } = this.#effort.partials;
    return speech >= (triedAt === undefined ? first : triedAt + every);
  }

  #restart(clip: Clip): void {
    clip.job?.abort.abort();
    Object.assign(clip, newClip(clip.windows.slice(-LEAD_IN)), {
      job: undefined,
      result: undefined,
      atPause: undefined,
      triedAt: undefined,
    });
  }

  #close(clip: Clip): void {
    this.#clip = newClip(clip.windows.slice(clip.active).slice(-LEAD_IN));
    if (clip.speech === 0) return;
    this.#closed.push(clip);
    this.#transcribe(clip, "final");
  }

  /** Cuts unbroken speech at the quietest moment of its last seconds, which is most likely between words. */
  #split(clip: Clip): void {
    const levels = clip.windows.slice(-CLOSE.after).map(levelDb);
    const after = clip.windows.splice(levels.indexOf(Math.min(...levels)) - levels.length);
    const rest = [...clip.windows.slice(-OVERLAP), ...after];
    clip.active = clip.windows.length;
    this.#close(clip);
    this.#clip = { ...newClip(rest), active: rest.length, speech: Math.min(clip.speech, rest.length), overlaps: true };
  }

  #transcribe(clip: Clip, purpose: Purpose): void {
    const { active: covers, speech } = clip;
    const final = purpose === "final";
    if (clip.job?.purpose === "final" && clip.job.covers === covers) return;
    if (clip.result?.covers === covers) return;
    clip.job?.abort.abort();
    const abort = new AbortController();
    clip.job = { covers, purpose, abort };
    clip.triedAt = speech;
    const options = {
      withinMs: WITHIN_MS[purpose],
      voiced: purpose !== "partial" && clip.speech >= VOICED,
      speechMs: clip.speech * WINDOW_MS,
      partial: purpose === "partial",
      context: this.#context,
      draft: clip.result?.text,
      before: clip.follows,
      signal: abort.signal,
    };
    this.transcriber.transcribe(concat(clip.windows.slice(0, covers + TAIL)), options).then(
      (transcript) => {
        if (abort.signal.aborted) return;
        clip.job = undefined;
        if (final && this.#dropStart(clip, transcript.text, speech)) return;
        const current = purpose === "glance" && covers === clip.active;
        // The first syllable of a word is often heard as another.
        if (purpose === "glance" && !current && speech < STEADY.partials.first) return;
        // A partial stops inside a word, so it never counts as covering its audio.
        clip.result = { ...believed(transcript, clip, options.context), covers: final ? covers : 0 };
        // Digits with a hyphen after them are often made up, as in "my number is 1-800-".
        if (final) clip.atPause = /\d-$/.test(transcript.text) ? undefined : { ...clip.result, speech };
        this.#report(current && this.#closed.every(({ job }) => !job));
        if (current && this.#settling) this.#transcribe(clip, "final");
      },
      (error: unknown) => {
        if (!abort.signal.aborted) this.fail(causeOf(error));
      },
    );
  }

  /**
   * Given more audio, Moonshine sometimes skips words that it had before, or stops where it stopped before. Those words
   * are kept, and the rest is tried alone.
   */
  #dropStart(clip: Clip, text: string, speech: number): boolean {
    const { atPause } = clip;
    if (!atPause?.text) return false;
    const gained = comparableWords(text).length - comparableWords(atPause.text).length;
    const hasSkipped = gained < -1 && atPause.confidence >= MIN_CONFIDENCE.toKeep;
    const hasStopped = gained <= 0 && speech - atPause.speech >= WORD;
    if (!hasSkipped && !hasStopped) return false;
    clip.windows.splice(0, atPause.covers);
    const head = `${clip.head} ${atPause.text}`;
    Object.assign(clip, {
      head,
      active: clip.active - atPause.covers,
      result: undefined,
      atPause: undefined,
      follows: undefined,
    });
    this.#transcribe(clip, "final");
    return true;
  }

  #report(current = false): void {
    const clips = [...this.#closed, this.#clip];
    const results = clips.flatMap(({ result }) => (result?.text ? [result] : []));
    const chances = results.flatMap(({ valueConfidence }) => valueConfidence ?? []);
    // A digit can be doubled or lost where two clips are joined.
    if (chances.length > 0 && clips.some(({ overlaps }) => overlaps)) chances.push(JOIN_CONFIDENCE);
    this.emit({
      text: clips.reduce(
        (text, { overlaps, head, result }) => joined(text, `${head} ${result?.text ?? ""}`, overlaps),
        "",
      ),
      valueConfidence: chances.length > 0 ? chances.reduce((product, chance) => product * chance) : undefined,
      confidence: Math.max(0, ...results.map(({ confidence }) => confidence)),
      summary: clips.findLast(({ result }) => result)?.result?.summary,
      settled: this.#settling && clips.every(({ active, result }) => active === (result?.covers ?? 0)),
      ...(current && { current }),
    });
  }
}

/** Streams with a recogniser of whole clips, by transcribing the current phrase again as it grows. */
export function clipRecognizer(transcriber: Transcriber, crowd?: Crowd): Recognizer {
  return { open: (emit, fail) => new ClipRecognition(transcriber, crowd, emit, fail) };
}
