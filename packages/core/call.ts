import { Hearing } from "./call/hearing.ts";
import { pressKeys, transfer } from "./call/line-actions.ts";
import type { CallParts, Session } from "./call/parts.ts";
import { Workshop } from "./call/workshop.ts";
import type { Cancel } from "./clock.ts";
import type { CallEvent, CallInfo, Effect, Input, Outcome } from "./events.ts";
import type { CallRules } from "./loop/rules.ts";
import { initialState } from "./loop/state.ts";
import { step } from "./loop/step.ts";
import { Playout } from "./playout.ts";
import type { LineEvents } from "./ports.ts";
import { SAMPLES_PER_MS } from "./speech-ports.ts";
import { Vault } from "./vault.ts";

const CLOSING_SILENCE_MS = 3000;

/** Runs the pure loop against real parts: feeds it events in order, logs them, and carries out its effects. */
export class Call implements LineEvents {
  /** Resolves once the call is over, its line released and its log stored. */
  readonly ended: Promise<Outcome>;

  readonly #log: CallEvent[] = [];
  readonly #inbox: Input[] = [];
  readonly #startMs: number;
  readonly #session: Session;
  readonly #hearing: Hearing;
  readonly #workshop: Workshop;
  readonly #playout: Playout;
  #state = initialState();
  #cancelTimer: Cancel | undefined;
  /** What must settle before the call counts as ended. */
  readonly #duties: Promise<void>[] = [];
  #finish: (outcome: Promise<Outcome>) => void = () => {};

  constructor(
    readonly info: CallInfo,
    private readonly rules: CallRules,
    private readonly parts: CallParts,
  ) {
    this.#startMs = parts.clock.nowMs();
    this.ended = new Promise((resolve) => {
      this.#finish = resolve;
    });
    const vault = new Vault();
    if (parts.assignment) vault.guard(parts.assignment.errand);
    const dispatch = (input: Input) => this.#dispatch(input);
    this.#session = { ...parts, info, rules, log: this.#log, vault, dispatch };
    this.#hearing = new Hearing(this.#session, () => this.#state.phase === "live");
    this.#workshop = new Workshop(this.#session);
    const output = { line: parts.line, monitor: this.#hearing.listener.ownVoice, voice: vault.revealedTo(parts.voice) };
    const clock = { nowMs: () => parts.clock.nowMs() - this.#startMs, after: parts.clock.after.bind(parts.clock) };
    this.#playout = new Playout({ ...output, clock }, dispatch, parts.playoutLimits);
    dispatch({ type: "call_start", ...info });
  }

  get log(): readonly CallEvent[] {
    return this.#log;
  }

  /** The agent has nothing under way, and waits for the caller or is gone. */
  get isWaiting(): boolean {
    const { phase, caller, owed, generation, speech } = this.#state;
    const busy =
      this.#state.line || caller.floor !== "quiet" || caller.keying || owed || generation || speech.length > 0;
    return phase === "over" || (phase === "live" && !busy);
  }

  /** How far perception is behind the line. */
  get backlogMs(): number {
    return this.#hearing.listener.backlogMs?.() ?? 0;
  }

  /** Says a last sentence, and hangs up. */
  stop(): void {
    this.#dispatch({ type: "stop" });
  }

  audio(samples: Float32Array): void {
    this.#hearing.audio(samples);
  }

  key(key: string): void {
    this.#hearing.key(key);
  }

  marked(name: string): void {
    this.#playout.marked(name);
  }

  closed(fault?: string): void {
    if (this.#state.phase !== "live") return;
    this.#dispatch(fault === undefined ? { type: "line_closed" } : { type: "fault", part: "line", cause: fault });
    // Silence lets the open turn end as it would have.
    if (this.#state.far?.lastWordsByMs)
      this.#hearing.listener.hear(new Float32Array(CLOSING_SILENCE_MS * SAMPLES_PER_MS));
  }

  /** An effect can raise events at once. They wait in the inbox until the step before them is complete. */
  #dispatch(event: Input): void {
    if (this.#inbox.push(event) > 1) return;
    for (let input = this.#inbox[0]; input; input = this.#inbox[0]) {
      if (this.#state.phase !== "over") this.#handle(input);
      this.#inbox.shift();
    }
  }

  #handle(input: Input): void {
    const atMs = Math.round(this.parts.clock.nowMs() - this.#startMs);
    const { state, effects } = step(this.rules, this.#state, { ...input, atMs });
    this.#state = state;
    for (const event of [input, ...effects]) {
      if (event.type === "wake" || event.type === "set_timer") continue;
      const entry = { ...event, atMs };
      this.#log.push(entry);
      this.parts.sink.append(entry);
    }
    for (const effect of effects) this.#perform(effect, atMs);
  }

  #perform(effect: Effect, atMs: number): void {
    switch (effect.type) {
      case "set_timer":
        this.#cancelTimer?.();
        if (effect.dueMs === undefined) break;
        this.#cancelTimer = this.parts.clock.after(effect.dueMs - atMs, () => this.#dispatch({ type: "wake" }));
        break;
      case "listen":
        this.#hearing.expect(effect.expected);
        break;
      case "round_start":
        void this.#workshop.think(effect);
        break;
      case "generation_end":
        this.#workshop.abort(effect.generation);
        break;
      case "utterance":
        this.#playout.add(effect.utterance, effect.text, effect.generation, effect.runsOn);
        this.#hearing.remember(effect.text);
        break;
      case "turn":
        this.#hearing.remember(effect.text);
        break;
      case "hold":
        this.#playout.hold(effect.held);
        break;
      case "cut":
        this.#playout.cut();
        break;
      case "tool_start":
        void this.#workshop.runTool(effect);
        break;
      case "tool_abandon":
        this.#workshop.abort(effect.run);
        break;
      case "hang_up":
        this.#undertake(this.parts.line.hangUp({ fallback: effect.fallback }));
        break;
      case "opt_out":
        if (this.parts.assignment) this.#undertake(this.parts.assignment.owner.optOut());
        break;
      case "end_turn":
        this.#hearing.listener.flush();
        break;
      case "choice":
        if (effect.keys) void pressKeys(this.#session, effect.keys);
        break;
      case "transfer_start":
        void transfer(this.#session, effect);
        break;
      case "call_end":
        this.#hearing.close();
        this.#finish(Promise.allSettled([...this.#duties, this.parts.sink.flush()]).then(() => effect.outcome));
        break;
      case "generation_start":
      case "commit":
      case "tool_repeat":
      case "tool_refuse":
      case "verified":
      case "withhold":
      case "recording":
      case "answered":
      case "verdict":
        break;
      default:
        effect satisfies never;
    }
  }

  /** The log holds what was to be done, so a failure here loses nothing that cannot be made good from it. */
  #undertake(work: Promise<void>): void {
    this.#duties.push(this.parts.clock.job(work).catch(() => {}));
  }
}
