import { notableTerms } from "#language";
import { briefingOf } from "./briefing.ts";
import { causeOf } from "./cause.ts";
import type { ChatRequest } from "./chat-port.ts";
import type { Cancel, Clock } from "./clock.ts";
import { runErrandTool } from "./errand/run-tool.ts";
import { errandTools } from "./errand/tools.ts";
import type { Assignment } from "./errand.ts";
import type {
  CallEvent,
  CallInfo,
  Decision,
  Effect,
  Input,
  Keyed,
  Outcome,
  ThinkerName,
  ToolResult,
  TransferRequest,
} from "./events.ts";
import { Keypad } from "./keypad.ts";
import type { CallRules } from "./loop/rules.ts";
import { initialState } from "./loop/state.ts";
import { step } from "./loop/step.ts";
import { Playout, type PlayoutLimits } from "./playout.ts";
import type { Line, LineEvents, Listener, LogSink, Percept, Perception, Thinker, Toolbox } from "./ports.ts";
import { changeFrom } from "./requests.ts";
import { type Context, NO_CONTEXT, SAMPLES_PER_MS, type Synthesizer } from "./speech-ports.ts";
import { Vault } from "./vault.ts";
import { viewOf } from "./view.ts";

export interface CallParts {
  line: Line;
  perception: Perception;
  thinkers: Partial<Record<ThinkerName, Thinker>>;
  tools: Toolbox;
  voice: Synthesizer;
  sink: LogSink;
  clock: Clock;
  playoutLimits?: PlayoutLimits;
  assignment?: Assignment;
}

/** Perception runs on audio time, so a turn would stay open for ever on a line that stopped delivering. */
const AUDIO_STALL_MS = 1500;
const CLOSING_SILENCE_MS = 3000;
const MAX_RECENT_TERMS = 30;

/** Runs the pure loop against real parts: feeds it events in order, logs them, and carries out its effects. */
export class Call implements LineEvents {
  /** Resolves once the call is over, its line released and its log stored. */
  readonly ended: Promise<Outcome>;

  readonly #log: CallEvent[] = [];
  readonly #inbox: Input[] = [];
  readonly #startMs: number;
  readonly #playout: Playout;
  readonly #listener: Listener;
  readonly #keypad: Keypad;
  /** All that comes in passes through it before the loop, the log or a thinker sees it. */
  readonly #vault = new Vault();
  /** Generations and tool runs at work, by id. */
  readonly #work = new Map<number, AbortController>();
  #state = initialState();
  #context = NO_CONTEXT;
  #lastRequest: ChatRequest | undefined;
  #cancelTimer: Cancel | undefined;
  #cancelStallWatch: Cancel | undefined;
  #audioArrived = false;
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
    if (parts.assignment) this.#vault.guard(parts.assignment.errand);
    this.#listener = parts.perception((event) => this.#perceive(event));
    this.#steer({ vocabulary: info.vocabulary });
    this.#keypad = new Keypad(parts.clock, rules.limits.keyMs, (event) => this.#perceive(event));
    const output = { line: parts.line, monitor: this.#listener.ownVoice, voice: this.#vault.revealedTo(parts.voice) };
    const clock = { nowMs: () => parts.clock.nowMs() - this.#startMs, after: parts.clock.after.bind(parts.clock) };
    this.#playout = new Playout({ ...output, clock }, (event) => this.#dispatch(event), parts.playoutLimits);
    this.#watchForStall();
    this.#dispatch({ type: "call_start", ...info });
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
    return this.#listener.backlogMs?.() ?? 0;
  }

  /** Says a last sentence, and hangs up. */
  stop(): void {
    this.#dispatch({ type: "stop" });
  }

  audio(samples: Float32Array): void {
    this.#audioArrived = true;
    if (this.#state.phase === "live") this.#listener.hear(samples);
  }

  key(key: string): void {
    if (this.#state.phase === "live") this.#keypad.press(key, this.#state.expected);
  }

  marked(name: string): void {
    this.#playout.marked(name);
  }

  closed(fault?: string): void {
    if (this.#state.phase !== "live") return;
    this.#dispatch(fault === undefined ? { type: "line_closed" } : { type: "fault", part: "line", cause: fault });
    // Silence lets the open turn end as it would have.
    if (this.#state.far?.lastWordsByMs) this.#listener.hear(new Float32Array(CLOSING_SILENCE_MS * SAMPLES_PER_MS));
  }

  #perceive(event: Percept | Keyed): void {
    if (event.type !== "key_tone") this.#dispatch(this.#vault.screen(event));
    else if (this.#state.phase === "live") this.#keypad.hearTone(event.key, this.#state.expected);
  }

  #steer(change: Partial<Context>): void {
    this.#context = { ...this.#context, ...change };
    this.#listener.steer(this.#context);
  }

  #remember(text: string): void {
    const terms = notableTerms(text);
    const earlier = this.#context.recent.filter((term) => !terms.includes(term));
    if (terms.length > 0) this.#steer({ recent: [...earlier, ...terms].slice(-MAX_RECENT_TERMS) });
  }

  #watchForStall(): void {
    this.#cancelStallWatch = this.parts.clock.after(AUDIO_STALL_MS, () => {
      this.#watchForStall();
      if (!this.#audioArrived) this.#listener.flush();
      this.#audioArrived = false;
    });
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
        this.#steer({ expected: effect.expected });
        this.#vault.expect(effect.expected);
        break;
      case "round_start":
        void this.#think(effect);
        break;
      case "generation_end":
        this.#abort(effect.generation);
        break;
      case "utterance":
        this.#playout.add(effect.utterance, effect.text, effect.generation);
        this.#remember(effect.text);
        break;
      case "turn":
        this.#remember(effect.text);
        break;
      case "hold":
        this.#playout.hold(effect.held);
        break;
      case "cut":
        this.#playout.cut();
        break;
      case "tool_start":
        void this.#runTool(effect);
        break;
      case "tool_abandon":
        this.#abort(effect.run);
        break;
      case "hang_up":
        this.#undertake(this.parts.line.hangUp({ fallback: effect.fallback }));
        break;
      case "opt_out":
        if (this.parts.assignment) this.#undertake(this.parts.assignment.owner.optOut());
        break;
      case "end_turn":
        this.#listener.flush();
        break;
      case "choice":
        if (effect.keys) void this.#press(effect.keys);
        break;
      case "transfer_start":
        void this.#transfer(effect);
        break;
      case "call_end":
        this.#cancelStallWatch?.();
        this.#listener.close();
        this.#keypad.close();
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

  async #press(keys: string): Promise<void> {
    let error: string | undefined;
    try {
      const { line } = this.parts;
      if (!line.press) throw new Error("This carrier cannot press keys.");
      await line.press(this.#vault.revealKeys(keys));
    } catch (thrown) {
      // A carrier's complaint may quote the keys.
      error = causeOf(thrown).replaceAll(this.#vault.revealKeys(keys), keys);
    }
    this.#dispatch({ type: "pressed", error });
  }

  async #transfer(request: TransferRequest): Promise<void> {
    try {
      const { line } = this.parts;
      const destination = this.rules.destinations?.get(request.to);
      if (!line.transfer || !destination) throw new Error("This carrier cannot transfer calls.");
      const briefing = destination.warm ? briefingOf(this.info, this.#log, request) : undefined;
      const result = await line.transfer({ to: destination.to, briefing, ringMs: this.rules.limits.ringMs });
      this.#dispatch({ type: "transfer_end", connected: result === "connected" });
    } catch (thrown) {
      this.#dispatch({ type: "transfer_end", connected: false, error: causeOf(thrown) });
    }
  }

  #begin(id: number): AbortSignal {
    this.#abort(id);
    const controller = new AbortController();
    this.#work.set(id, controller);
    return controller.signal;
  }

  #abort(id: number): void {
    this.#work.get(id)?.abort();
    this.#work.delete(id);
  }

  async #think({ generation, thinker: name }: Extract<Decision, { type: "round_start" }>): Promise<void> {
    const signal = this.#begin(generation);
    let error: string | undefined;
    try {
      const thinker = this.parts.thinkers[name];
      if (!thinker) throw new Error(`This agent has no ${name} to think with.`);
      const view = viewOf(this.info, this.#log, generation, this.parts.clock.date(), [
        ...(this.rules.destinations?.keys() ?? []),
      ]);
      for await (const proposal of thinker.respond(view, signal)) {
        // An abandoned request was still sent, and what it used is still paid for.
        if (proposal.type === "request") {
          const { type, round } = proposal;
          this.#dispatch({ type, generation, round, ...changeFrom(this.#lastRequest, proposal) });
          this.#lastRequest = proposal;
        } else if (!signal.aborted || proposal.type === "usage") {
          this.#dispatch({ ...proposal, generation });
        }
      }
    } catch (thrown) {
      error = causeOf(thrown);
    }
    if (!signal.aborted) this.#dispatch({ type: "round_end", generation, error });
  }

  async #runTool({ run, name, args, readOnly, verified }: Extract<Decision, { type: "tool_start" }>): Promise<void> {
    const signal = this.#begin(run);
    let result: ToolResult;
    try {
      // A change that a crash could erase from the record is not made.
      if (!readOnly) await this.parts.clock.job(this.parts.sink.flush());
      signal.throwIfAborted();
      const context = { idempotencyKey: `${this.info.callId}-${run}`, verified, signal };
      const owner = this.rules.errand && errandTools(this.rules.errand).has(name) && this.parts.assignment?.owner;
      result = owner
        ? await runErrandTool({ name, args }, { owner, vault: this.#vault }, signal)
        : await this.parts.tools.run({ name, args: this.#vault.reveal(args) }, context);
    } catch (thrown) {
      result = { status: "failed", error: causeOf(thrown) };
    }
    this.#work.delete(run);
    result = this.#vault.conceal(result);
    // A tool that fails because it was told to stop says nothing about whether it took effect.
    if (!signal.aborted || (!readOnly && result.status === "ok")) this.#dispatch({ type: "tool_result", run, result });
  }
}
