import { type Call, type Clock, sleep } from "#core";
import type { FarEnd } from "./far-end.ts";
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

/** Plays a scenario's steps as a caller would: each once the agent has finished, unless it is an interruption. */
export class ScriptedCaller {
  readonly #waiter: Waiter;

  constructor(
    private readonly farEnd: FarEnd,
    private readonly call: Pick<Call, "log" | "isWaiting">,
    private readonly clock: Clock,
  ) {
    this.#waiter = new Waiter(farEnd, call, clock);
  }

  /** `audio` holds the sound of each step that has one. Steps after the call's end are left out of the result. */
  async play(steps: readonly ScenarioStep[], audio: readonly (Float32Array | undefined)[]): Promise<PlayedStep[]> {
    const { farEnd, clock } = this;
    const played: { logIndex: number; startMs: number; endMs: number | undefined }[] = [];
    let lastEndMs = clock.nowMs();
    for (const [index, step] of steps.entries()) {
      const samples = audio[index];
      if (!samples && !step.press && !step.hangUp && step.waitMs === undefined) {
        // A step that only expects is about the reply to the step before it, or about the greeting.
        played.push(played.at(-1) ?? { logIndex: 0, startMs: lastEndMs, endMs: lastEndMs });
        continue;
      }
      await this.#untilDue(step, lastEndMs);
      if (farEnd.ending) break;

      const begun = { logIndex: this.call.log.length, startMs: clock.nowMs() };
      const endMs = await this.#act(step, samples);
      played.push({ ...begun, endMs });
      lastEndMs = endMs ?? clock.nowMs();
    }
    await this.#waiter.untilFinished();
    farEnd.hangUp();
    await farEnd.ended;

    return played.map(({ logIndex, startMs, endMs }) => {
      const next = played.find((later) => later.startMs > startMs);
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

  /** Returns when the caller stopped speaking or keying, if they did either. */
  async #act({ press, hangUp, waitMs }: ScenarioStep, samples: Float32Array | undefined): Promise<number | undefined> {
    const { farEnd, clock } = this;
    if (samples) return (await farEnd.speak(samples)).endMs;
    for (const key of press?.replaceAll(" ", "") ?? "") {
      await sleep(clock, KEY_GAP_MS);
      farEnd.press(key);
    }
    if (hangUp) farEnd.hangUp();
    await this.#waiter.until(() => false, waitMs ?? 0);
    return press ? clock.nowMs() : undefined;
  }

  #untilDue({ afterMs, interruptAfterMs }: ScenarioStep, lastEndMs: number): Promise<void> {
    if (afterMs !== undefined) return this.#waiter.until(() => this.clock.nowMs() >= lastEndMs + afterMs);
    if (interruptAfterMs === undefined) return this.#waiter.untilFinished();
    const onsetMs = () => this.farEnd.audibleAtMs.find((atMs) => atMs >= lastEndMs) ?? Infinity;
    return this.#waiter.until(() => this.clock.nowMs() >= onsetMs() + interruptAfterMs);
  }
}
