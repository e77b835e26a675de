import { type Clock, percentile, realClock, sleep } from "#core";
import type { FarEnd, Spoken } from "#simulator";

export const FIRST_TOKEN_MS = 300;
export const TOKEN_MS = 10;
export const NO_ANSWER_MS = 8000;
/** The agent has finished once it has been inaudible for this long. */
const QUIET_MS = 1000;
/** Audio after a gap this long is the start of something, and not the rest of an earlier reply. */
const ONSET_GAP_MS = 100;

export type Party = Pick<FarEnd, "audibleAtMs" | "ending" | "isPlaying" | "speak">;

export interface TurnResult {
  delayMs: number;
  /** To the first sound of any kind, such as a filler. */
  soundMs: number;
  cutIn: boolean;
}

/** An answer must come from a request that could hold the turn's last words. With no model, all speech is an answer. */
export function scoreTurn(
  turn: Spoken,
  audibleAtMs: readonly number[],
  requestsAtMs?: readonly number[],
  firstTokenMs = FIRST_TOKEN_MS,
): TurnResult {
  const isOnset = (atMs: number, index: number) => atMs - (audibleAtMs[index - 1] ?? -Infinity) >= ONSET_GAP_MS;
  const onsetAfter = (earliestMs: number) => {
    const onsetMs = audibleAtMs.find((atMs, index) => atMs >= earliestMs && isOnset(atMs, index)) ?? Infinity;
    return Math.min(NO_ANSWER_MS, Math.round(onsetMs - turn.endMs));
  };
  const soundMs = onsetAfter(turn.endMs);
  const askedMs = requestsAtMs?.find((atMs) => atMs >= turn.endMs) ?? Infinity;
  return {
    delayMs: requestsAtMs ? onsetAfter(askedMs + firstTokenMs) : soundMs,
    soundMs,
    cutIn: audibleAtMs.some((atMs) => atMs >= turn.startMs && atMs <= turn.endMs),
  };
}

export async function until(farEnd: Party, clock: Clock, isTime: () => boolean): Promise<void> {
  while (!isTime()) {
    if (farEnd.ending) throw new Error("The server ended the call.");
    await sleep(clock, 50);
  }
}

export function untilQuiet(farEnd: Party, clock: Clock): Promise<void> {
  const silentSinceMs = clock.nowMs() + NO_ANSWER_MS;
  return until(
    farEnd,
    clock,
    () => clock.nowMs() > (farEnd.audibleAtMs.at(-1) ?? silentSinceMs) + QUIET_MS && !farEnd.isPlaying,
  );
}

/** Speaks one turn whole, once the agent is quiet, and waits for the answer. */
export async function measureTurn(
  farEnd: Party,
  samples: Float32Array,
  requestsAtMs?: () => number[],
  firstTokenMs?: number,
): Promise<TurnResult> {
  const clock = realClock();
  await untilQuiet(farEnd, clock);
  const turn = await farEnd.speak(samples);
  const score = () => scoreTurn(turn, farEnd.audibleAtMs, requestsAtMs?.(), firstTokenMs);
  await until(farEnd, clock, () => score().delayMs < NO_ANSWER_MS || clock.nowMs() > turn.endMs + NO_ANSWER_MS);
  return score();
}

export function summarise(results: readonly Omit<TurnResult, "soundMs">[]) {
  const delays = results.map(({ delayMs }) => delayMs);
  return {
    turns: results.length,
    medianMs: percentile(delays, 0.5) ?? Number.NaN,
    p90Ms: percentile(delays, 0.9) ?? Number.NaN,
    cutIns: results.filter(({ cutIn }) => cutIn).length,
    unanswered: delays.filter((delayMs) => delayMs === NO_ANSWER_MS).length,
  };
}
