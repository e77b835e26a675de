import { isDictated, type Progress, progressOf, saysYes } from "#language";
import trained from "../../../models/turns.json" with { type: "json" };
import { cheapestWaitMs, featuresOf, isClosedAnswer, type Pause, type TurnModel } from "./pause-model.ts";

export interface TurnLimits {
  /** Quiet for this long is a pause, and starts recognition and thinking. */
  pauseMs: number;
  minWaitMs: number;
  /** The longest wait, which speech that has plainly broken off always gets. */
  maxWaitMs: number;
  /** How much waiting it is worth to avoid one cut-in. */
  cutInCostMs: number;
  /** A turn is ended at this length, even in unbroken sound. */
  maxTurnMs: number;
  /** How long a pause must last to end the turn. */
  patienceMs(pause: Pause, limits: TurnLimits): number;
}

export const TURN_MODEL: TurnModel = trained;

export const DEFAULT_TURN_LIMITS: TurnLimits = {
  pauseMs: 96,
  minWaitMs: 224,
  maxWaitMs: 2600,
  cutInCostMs: 1000,
  maxTurnMs: 60_000,
  patienceMs,
};

/** Dictation gets at least this share of the longest wait, because each group of it can sound like the last. */
const DICTATION_SHARE = 0.6;
/** Words that could be the whole turn are never kept waiting for longer, however the voice ended. */
const LONGEST_MS: Partial<Record<Progress, number>> = { complete: 480, bare: 480, likely: 1408, unclear: 1408 };
/** The model has heard few callers who tell a story, so words that often lead on to more keep some wait. */
const SHORTEST_MS: Partial<Record<Progress, number>> = { bare: 480, unclear: 704, opening: 1408 };
/** What follows any other answer can still be heeded once the reply has begun. A yes to a read-back is acted on at once. */
const CONSENT_MS = 512;
/** On an errand, what a cut-in misses may be the condition of an offer. It costs this many times as much. */
const ERRAND_CARE = 8;
/** Outlasts a short comma, and a false start. Only the answer to a closed question gets less. */
const COMMA_MS = 352;

/** How long to stay silent before taking the turn. What is certain is a rule, and the model weighs the rest. */
export function patienceMs(pause: Pause, limits: TurnLimits, model = TURN_MODEL): number {
  const { text, expected, isErrand } = pause;
  const cutInCostMs = limits.cutInCostMs * (isErrand ? ERRAND_CARE : 1);
  const dictationMs = DICTATION_SHARE * limits.maxWaitMs;
  const bounded = (waitMs: number) => Math.max(limits.minWaitMs, Math.min(limits.maxWaitMs, waitMs));
  if (!text) return bounded(isDictated(expected) ? dictationMs : COMMA_MS);
  const progress = progressOf(text, expected);
  if (progress === "incomplete") return bounded(Infinity);
  const waitMs = Math.max(
    cheapestWaitMs(model.pause, featuresOf(pause, model.voice, progress), cutInCostMs),
    isClosedAnswer(expected, progress) ? 0 : COMMA_MS,
    SHORTEST_MS[progress] ?? 0,
  );
  if (progress === "dictating") return bounded(Math.max(waitMs, dictationMs));
  const consentMs = expected.readBack && saysYes(text) ? CONSENT_MS : 0;
  return bounded(Math.max(consentMs, Math.min(waitMs, LONGEST_MS[progress] ?? Infinity)));
}
