import { type Expectation, type Progress, plainWords, progressOf } from "#language";
import { classify, type Head } from "../head.ts";

/** What is known when the caller pauses. */
export interface Pause {
  text: string;
  expected: Expectation;
  isErrand?: boolean;
  /** From `Intonation`. */
  ending: number[] | undefined;
}

export interface TurnModel {
  /** Whether a voice sounds finished, from its `ending`. */
  voice: Head;
  /** What becomes of a pause: the turn is over, or speech goes on within one of `WAITS_MS`. */
  pause: Head;
}

/** The waits to choose from. A pause that is shorter than the first is a gap between words. */
export const WAITS_MS = [224, 352, 480, 704, 992, 1408, 1984, 2592];
export const OVER = "over";

const JUDGEMENTS: readonly Progress[] = ["complete", "bare", "likely", "unclear", "opening", "dictating"];
export const CLOSED_KINDS: readonly Expectation["kind"][] = [
  "yes_no",
  "choice",
  "number",
  "money",
  "date",
  "time",
  "name",
];
const SHORT_WORDS = 4;
const MAX_LOG_ODDS = 4;

/** The log odds that the turn is over, from the voice alone. */
export function finalityOf(voice: Head, ending: Pause["ending"]): number {
  const over = ending ? (classify(voice, ending)[voice.labels.indexOf(OVER)] ?? 0) : 0.5;
  return Math.max(-MAX_LOG_ODDS, Math.min(MAX_LOG_ODDS, Math.log(over / (1 - over))));
}

/** A recogniser that writes no capitals writes no full stops either, so their absence means nothing. */
function trailsOff(text: string): boolean {
  return /(?:[,…—-]|\.\.\.)$/.test(text) || (/\p{Lu}/u.test(text) && /[\p{L}\p{N}]$/u.test(text));
}

export function isClosedAnswer({ kind }: Expectation, progress: Progress): boolean {
  return CLOSED_KINDS.includes(kind) && progress === "complete";
}

export function featuresOf({ text, expected, ending }: Pause, voice: Head, progress = progressOf(text, expected)) {
  return [
    ...JUDGEMENTS.map((judgement) => judgement === progress),
    isClosedAnswer(expected, progress),
    trailsOff(text),
    /[?？]$/.test(text),
    plainWords(text).split(" ").length <= SHORT_WORDS,
    finalityOf(voice, ending),
  ].map(Number);
}

/**
 * The wait that costs least on average. If the turn is over, the cost is the wait. If the caller would have gone on
 * after it, the cost is `cutInCostMs`. So the agent waits only for as long as the caller is still likely to go on.
 */
export function cheapestWaitMs(head: Head, features: number[], cutInCostMs: number): number {
  const chances = classify(head, features);
  const chanceOf = (label: string) => chances[head.labels.indexOf(label)] ?? 0;
  const costs = WAITS_MS.map((waitMs, index) => {
    const later = WAITS_MS.slice(index + 1).reduce((sum, laterMs) => sum + chanceOf(`${laterMs}`), 0);
    return chanceOf(OVER) * waitMs + later * cutInCostMs;
  });
  return WAITS_MS[costs.indexOf(Math.min(...costs))] ?? Infinity;
}
