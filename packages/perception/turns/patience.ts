import { type Expectation, type Progress, progressOf } from "#language";

export interface TurnLimits {
  /** Quiet for this long is a pause, and starts recognition and thinking. */
  pauseMs: number;
  /** The wait after an answer that is plainly complete. It outlasts the comma in "ten thirty, please". */
  minWaitMs: number;
  /** The wait after speech that is plainly not. */
  maxWaitMs: number;
  /** A turn is ended at this length, even in unbroken sound. */
  maxTurnMs: number;
}

export const DEFAULT_TURN_LIMITS: TurnLimits = { pauseMs: 96, minWaitMs: 340, maxWaitMs: 2600, maxTurnMs: 60_000 };

/** Where each judgement lies between the shortest wait and the longest. */
const DOUBT: Record<Progress, number> = { complete: 0, likely: 0.105, unclear: 0.39, opening: 0.68, incomplete: 1 };

/** How long to stay silent before taking the turn. */
export function patienceMs(text: string, expected: Expectation, limits: TurnLimits): number {
  const doubt = text ? DOUBT[progressOf(text, expected)] : 0;
  return limits.minWaitMs + doubt * (limits.maxWaitMs - limits.minWaitMs);
}
