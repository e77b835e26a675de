import { type Call, type CallEvent, type Percept, SAMPLES_PER_MS, sleep, VirtualClock } from "#core";
import { saysYes } from "#language";
import { type DialOptions, type FarEnd, FRAME_MS, framesOf, Waiter } from "#simulator";
import type { Answerer, Connect } from "../simulated-caller.ts";
import { CueWatch } from "./cues.ts";
import { directLine } from "./direct-line.ts";
import type { Act, Cue, FarSide, FarTurn, Pace, Span } from "./far-side.ts";
import { onsetsOf, type TimedTurn, timed } from "./timing.ts";

/** An agent that asks more often than this in a row has not understood. */
const MAX_YESES_RUNNING = 3;
const PIECE_SAMPLES = 10_000 * SAMPLES_PER_MS;

export interface PlayOptions extends Answerer, DialOptions {
  farSide: FarSide;
  pace?: Pace;
  /** By default, a line within the process. */
  connect?: Connect;
  /** A spoken yes, for when the agent reads details back and the far side's next turn is not one. */
  yes?: Float32Array;
  /** Takes the percepts among the far side's acts. */
  perceive?(percept: Percept): void;
  /** The share of the far side that has been played. */
  onProgress?(done: number): void;
  /** Hangs up. */
  signal?: AbortSignal;
}

export interface PlayedCall {
  log: readonly CallEvent[];
  /** The far side's channel and the agent's. */
  recording: Float32Array[];
  /** Those that were played before the call ended. A `supplied` one is the `yes`. */
  turns: (TimedTurn & { supplied: boolean })[];
}

class Player {
  readonly played: (Span & { supplied: boolean })[] = [];
  readonly startMs: number;
  readonly #waiter: Waiter;
  readonly #cues: CueWatch;
  #lastEndMs = 0;

  constructor(
    private readonly farEnd: FarEnd,
    private readonly call: Call,
    private readonly options: PlayOptions,
  ) {
    this.startMs = farEnd.startMs;
    this.#waiter = new Waiter(farEnd, call, options.clock);
    this.#cues = new CueWatch(call.log);
  }

  get #nowMs(): number {
    return this.options.clock.nowMs() - this.startMs;
  }

  async play(): Promise<void> {
    const { farEnd } = this;
    const { farSide, pace = "turns", onProgress } = this.options;
    const whole = pace === "original" && farSide.audio ? this.#playWhole(farSide.audio) : undefined;
    const isSounding = whole !== undefined;
    if (farSide.ambience) farEnd.ambience = framesOf(farSide.ambience);
    for (const [index, turn] of farSide.turns.entries()) {
      if (pace === "original") await this.#untilMs(turn.startMs - (isSounding ? 0 : (turn.sound?.leadMs ?? 0)));
      else await this.#untilDue(turn);
      if (farEnd.ending) break;
      await this.#perform(turn, isSounding);
      onProgress?.((index + 1) / farSide.turns.length);
    }
    await whole;
    await this.#untilDue(undefined);
    farEnd.hangUp();
  }

  /** In pieces, since the far end keeps a promise for each frame that waits. */
  async #playWhole(audio: Float32Array): Promise<void> {
    for (let from = 0; from < audio.length && !this.farEnd.ending; from += PIECE_SAMPLES)
      await this.farEnd.speak(audio.subarray(from, from + PIECE_SAMPLES));
  }

  async #untilMs(dueMs: number): Promise<void> {
    while (!this.farEnd.ending && this.#nowMs < dueMs)
      await sleep(this.options.clock, Math.min(FRAME_MS, dueMs - this.#nowMs));
  }

  async #untilDue(turn: FarTurn | undefined): Promise<void> {
    const { clock, yes, pace } = this.options;
    if (turn?.cue) return this.#untilCue(turn.cue, turn.sound?.leadMs ?? 0);
    await this.#waiter.untilFinished();
    for (let said = 0; yes && pace !== "original" && said < MAX_YESES_RUNNING && this.#isReadingBack(); said++) {
      if (turn?.words && saysYes(await clock.job(turn.words()))) return;
      const { startMs, endMs } = await this.farEnd.speak(yes);
      this.played.push({ startMs: startMs - this.startMs, endMs: endMs - this.startMs, supplied: true });
      await this.#waiter.untilFinished();
    }
  }

  async #untilCue(cue: Cue, leadMs: number): Promise<void> {
    const { breaksInAfterMs, silenceMs } = cue;
    const dueMs = () => {
      const cuedMs = this.#cues.dueMs(cue);
      return (cuedMs < Infinity ? cuedMs : this.#lastEndMs + (breaksInAfterMs ?? Infinity)) - leadMs;
    };
    const isNear = () => dueMs() < this.#nowMs + FRAME_MS;
    const mayBegin = () =>
      breaksInAfterMs !== undefined || !this.farEnd.isPlaying || this.#cues.dueMs(cue) > this.#nowMs + FRAME_MS;
    await this.#waiter.untilFinished(silenceMs + FRAME_MS, () => isNear() && mayBegin());
    if (isNear()) await this.#untilMs(dueMs());
  }

  #isReadingBack(): boolean {
    return (
      !this.farEnd.ending && this.call.log.findLast((event) => event.type === "listen")?.expected.readBack === true
    );
  }

  async #perform({ startMs, endMs, sound, acts = [] }: FarTurn, isSounding: boolean): Promise<void> {
    const own = isSounding ? undefined : sound;
    const fromMs = own ? this.farEnd.nextFreeMs - this.startMs + own.leadMs : this.#nowMs;
    const lengthMs = own ? own.samples.length / SAMPLES_PER_MS - own.leadMs - own.tailMs : endMs - startMs;
    if (sound) this.played.push({ startMs: fromMs, endMs: fromMs + lengthMs, supplied: false });
    const spoken = own && this.farEnd.speak(own.samples);
    for (const { atMs, ...act } of acts) {
      await this.#untilMs(fromMs + atMs);
      if (!this.farEnd.ending) this.#act(act);
    }
    await spoken;
    this.#lastEndMs = this.#nowMs;
  }

  #act(act: Act): void {
    if (act.type === "key") this.farEnd.press(act.key);
    else if (act.type === "leave") this.call.closed(act.fault);
    else if (act.type === "stop") this.call.stop();
    else this.options.perceive?.(act);
  }
}

/** Plays the far side of a past call against a host, on either clock. The host's tools run as they are. */
export async function playFarSide(options: PlayOptions): Promise<PlayedCall> {
  const { clock, connect = directLine(), signal } = options;
  const { call, farEnd, close } = await connect(options, options);
  const hangUp = () => farEnd.hangUp();
  signal?.addEventListener("abort", hangUp);
  try {
    const player = new Player(farEnd, call, options);
    const finished = Promise.all([player.play(), call.ended]);
    await (clock instanceof VirtualClock ? clock.run(finished) : finished);
    const sounds = farEnd.audibleAtMs.map((atMs) => ({ startMs: atMs - player.startMs, endMs: atMs - player.startMs }));
    const turns = timed(player.played, onsetsOf(sounds));
    return {
      log: call.log,
      recording: farEnd.recording,
      turns: turns.map((turn, index) => ({ ...turn, supplied: player.played[index]?.supplied === true })),
    };
  } finally {
    signal?.removeEventListener("abort", hangUp);
    await close();
  }
}
