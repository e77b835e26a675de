import { type Call, type Clock, sleep } from "#core";
import { type Backchannels, murmur } from "./backchannels.ts";
import type { FarEnd, Spoken } from "./far-end.ts";
import type { Line, Prompter } from "./prompter.ts";
import type { ScenarioStep } from "./scenario.ts";
import { Waiter } from "./waiter.ts";

const KEY_GAP_MS = 150;

/** What came of one step. */
export interface PlayedStep {
  /** The step's part of the log. */
  from: number;
  to: number;
  /** From the end of the caller's speech or keys to the agent's first audible frame. Infinite if there was none. */
  delayMs: number | undefined;
}

export interface CallerParts {
  farEnd: FarEnd;
  call: Pick<Call, "log" | "isWaiting">;
  clock: Clock;
  /** Told the words of each line. */
  prompter?: Prompter;
  backchannels?: Backchannels;
}

type Action = Partial<Omit<ScenarioStep, "expect">>;

/** Takes steps as a caller would: each once the agent has finished, unless it is an interruption. */
export class ScriptedCaller {
  readonly waiter: Waiter;
  readonly #played: { logIndex: number; startMs: number; endMs: number | undefined }[] = [];
  #lastEndMs: number;

  constructor(private readonly parts: CallerParts) {
    const { farEnd, call, clock, backchannels } = parts;
    this.waiter = new Waiter(farEnd, call, clock);
    this.#lastEndMs = clock.nowMs();
    if (backchannels) murmur(farEnd, backchannels, (line) => void this.#speak(line));
  }

  /** `line` is the sound of a step that has one. Returns false if the call ended first. */
  async take(step: Action, line?: Line): Promise<boolean> {
    const { farEnd, call, clock } = this.parts;
    if (!line && !step.press && !step.hangUp && step.waitMs === undefined) {
      // A step that only expects is about the reply to the step before it, or about the greeting.
      this.#played.push(this.#played.at(-1) ?? { logIndex: 0, startMs: this.#lastEndMs, endMs: this.#lastEndMs });
      return true;
    }
    await this.#untilDue(step);
    if (farEnd.ending) return false;
    const begun = { logIndex: call.log.length, startMs: clock.nowMs() };
    const endMs = await this.#act(step, line);
    this.#played.push({ ...begun, endMs });
    this.#lastEndMs = endMs ?? clock.nowMs();
    return true;
  }

  /** When the agent first became audible after the last step. */
  get onsetMs(): number | undefined {
    return this.parts.farEnd.audibleAtMs.find((atMs) => atMs >= this.#lastEndMs);
  }

  /** Hangs up once the agent has finished, and says what came of each step that was taken. */
  async finish(): Promise<PlayedStep[]> {
    const { farEnd } = this.parts;
    await this.waiter.untilFinished();
    farEnd.hangUp();
    await farEnd.ended;
    return this.#played.map(({ logIndex, startMs, endMs }) => {
      const next = this.#played.find((later) => later.startMs > startMs);
      const nextMs = next?.startMs ?? Infinity;
      const answerMs =
        farEnd.audibleAtMs.find((atMs) => endMs !== undefined && atMs >= endMs && atMs <= nextMs) ?? Infinity;
      return {
        from: logIndex,
        to: next?.logIndex ?? Infinity,
        delayMs: endMs === undefined ? undefined : Math.round(answerMs - endMs),
      };
    });
  }

  #speak(line: Line, unsure?: boolean): Promise<Spoken> {
    const { farEnd, prompter } = this.parts;
    prompter?.cue(line, farEnd.nextFreeMs, unsure);
    return farEnd.speak(line.samples);
  }

  /** Returns when the caller stopped speaking or keying, if they did either. */
  async #act({ press, hangUp, waitMs = 0, unsure }: Action, line: Line | undefined): Promise<number | undefined> {
    const { farEnd, clock } = this.parts;
    if (line) return (await this.#speak(line, unsure)).endMs;
    for (const key of press?.replaceAll(" ", "") ?? "") {
      await sleep(clock, KEY_GAP_MS);
      farEnd.press(key);
    }
    if (hangUp) farEnd.hangUp();
    await this.waiter.until(() => false, waitMs);
    return press ? clock.nowMs() : undefined;
  }

  #untilDue({ afterMs, interruptAfterMs }: Action): Promise<void> {
    const { clock } = this.parts;
    if (afterMs !== undefined) return this.waiter.until(() => false, this.#lastEndMs + afterMs - clock.nowMs());
    if (interruptAfterMs === undefined) return this.waiter.untilFinished();
    return this.waiter.until(() => clock.nowMs() >= (this.onsetMs ?? Infinity) + interruptAfterMs);
  }
}
