import { comparableWords } from "#language";
import type { Said } from "../events.ts";
import { callerHasFloor, joinSaid, meantWords } from "./floor.ts";
import { commit, dropReply, startGeneration } from "./generation.ts";
import type { Generation, Step } from "./state.ts";

/** In speech with no useful pause, thinking starts after this many words, and again after this many more. */
const WORDS_AHEAD = { first: 4, further: 12 };
const MAX_WASTED_STARTS = 2;
/** In a pause that may be only a breath, a reply starts this long before the turn would end, which is all that it needs. */
const REPLY_LEAD_MS = 700;
/** It starts no later than this, and a model that thinks can use all the time there is. */
const LATEST_START_MS = { plain: 800, thinking: 250 };

/** Recognisers revise punctuation and spelling freely, and a reply need not start again for that. */
function isSame(a: Said, b: Said): boolean {
  if (a.keys !== b.keys || a.unsure !== b.unsure) return false;
  return a.text === b.text || `${comparableWords(a.text)}` === `${comparableWords(b.text)}`;
}

/** Whether a generation that no longer has all the words is still producing something that the next can use. */
function isStillUseful({ phase, spoke }: Generation): boolean {
  return !spoke && (phase === "thinking" || phase === "between");
}

function modelThinks({ state, rules }: Step): boolean {
  return (state.hasThought || !rules.isModelPlain) && state.wastedStarts < MAX_WASTED_STARTS;
}

function mayThink(step: Step): boolean {
  return (step.state.driver ?? step.rules.firstThinker) === "model" && modelThinks(step);
}

/** How long after a pause is reported its reply starts, if the turn would end `waitMs` after that. */
export function replyStartsInMs(waitMs: number, thinks: boolean): number {
  return Math.max(0, Math.min(waitMs - REPLY_LEAD_MS, LATEST_START_MS[thinks ? "thinking" : "plain"]));
}

function isPauseRipe(step: Step): boolean {
  const { floor, pause } = step.state.caller;
  if (!pause) return false;
  const startsInMs = replyStartsInMs(pause.waitMs, mayThink(step));
  if (floor === "paused") return step.due(pause.atMs + startsInMs);
  // A lull is not worth breaking off a thought for.
  return startsInMs === 0 && !(step.state.generation?.thinker === "model" && modelThinks(step));
}

function shouldThinkAhead(step: Step, wordCount: number): boolean {
  const { floor, wordsRead } = step.state.caller;
  const enoughWords = wordsRead === 0 ? WORDS_AHEAD.first : wordsRead + WORDS_AHEAD.further;
  return floor === "speaking" && mayThink(step) && wordCount >= enoughWords;
}

/**
 * Thinks while the caller talks. A generation starts in a pause, or in the middle of a long turn. It is committed only
 * if it read exactly the words that the turn ends with, and is superseded otherwise.
 */
export function followCaller(step: Step): void {
  const { state } = step;
  const { caller } = state;
  const pending = meantWords(state);
  const said = joinSaid(state.owed, { text: pending, unsure: pending !== "" && caller.unsure });
  const turnIsOver = !callerHasFloor(state);
  const wanted = turnIsOver ? state.owed !== undefined : pending !== "" && isPauseRipe(step);

  const early = state.generation?.committed === false ? state.generation : undefined;
  const isStale = early && !isSame(early.said, said) && (wanted || !isStillUseful(early));
  // Once the caller goes on, a model that does not think has nothing left to give, and its tokens cost money.
  const isSpent = early && !wanted && (turnIsOver || (early.thinker === "model" && !modelThinks(step)));
  if (isStale || isSpent) dropReply(step);

  // A reply must know how much of the last one was heard.
  if (!state.generation && !state.speech.some(({ cut }) => cut)) {
    const wordCount = pending ? said.text.split(" ").length : 0;
    if (wanted || shouldThinkAhead(step, wordCount)) {
      caller.wordsRead = wordCount;
      startGeneration(step, "caller", said, pending);
    }
  }
  if (turnIsOver && state.generation?.committed === false) commit(step, state.generation);
}
