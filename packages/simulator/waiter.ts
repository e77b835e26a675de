import { type Call, type Clock, sleep } from "#core";
import type { FarEnd } from "./far-end.ts";
import { FRAME_MS } from "./levels.ts";

/** The gap that the caller leaves once the agent has finished. */
const TURN_GAP_MS = 400;
/** An agent that takes longer than this to finish is talked over. */
const MAX_WAIT_MS = 120_000;

/** Waits for the agent, as a caller would. The end of the call ends any wait. */
export class Waiter {
  constructor(
    private readonly farEnd: FarEnd,
    private readonly call: Pick<Call, "isWaiting">,
    private readonly clock: Clock,
  ) {}

  async until(isTime: () => boolean, limitMs = MAX_WAIT_MS): Promise<void> {
    const { clock, farEnd } = this;
    const lastMs = clock.nowMs() + limitMs;
    while (!farEnd.ending && !isTime() && clock.nowMs() < lastMs) await sleep(clock, FRAME_MS);
  }

  /** Until the agent has had nothing under way for `gapMs`, or until `isTime`. */
  untilFinished(gapMs = TURN_GAP_MS, isTime = () => false): Promise<void> {
    const { clock } = this;
    let busyAtMs = clock.nowMs();
    let idleAtMs = busyAtMs;
    return this.until(() => {
      if (!this.call.isWaiting || this.farEnd.isPlaying) busyAtMs = clock.nowMs();
      else idleAtMs = clock.nowMs();
      return isTime() || clock.nowMs() - busyAtMs >= gapMs || clock.nowMs() - idleAtMs >= MAX_WAIT_MS;
    }, Infinity);
  }
}
