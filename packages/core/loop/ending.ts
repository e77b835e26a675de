import type { Outcome } from "../events.ts";
import { callerHasFloor } from "./floor.ts";
import { dropReply } from "./generation.ts";
import { FALLBACK } from "./rules.ts";
import { say } from "./speech.ts";
import { type CallState, quietCaller, type Step } from "./state.ts";
import { abandonLookups, isChangingState } from "./tools.ts";

const MAX_STUMBLES = 2;

function sayToPerson(step: Step, text: string): void {
  const { far } = step.state;
  if (!far || far.party === "person") say(step, text);
}

/** Says a last sentence, over the caller if need be. */
export function endFirmly(step: Step, outcome: Outcome, lastWords?: string): void {
  const { state } = step;
  dropReply(step);
  state.caller = quietCaller();
  state.owed = undefined;
  state.ending = { outcome, firm: true };
  if (lastWords) sayToPerson(step, lastWords);
}

/** Something on our side failed. The caller is asked to try again, but not for ever. */
export function stumble(step: Step): void {
  const { state, rules } = step;
  if (state.generation?.committed === false) dropReply(step);
  if (++state.stumbles < MAX_STUMBLES) sayToPerson(step, rules.phrases.stumble);
  else if (rules.hasFallback) endFirmly(step, "transferred", rules.phrases.transfer);
  else endFirmly(step, "failed", rules.phrases.apology);
}

/** The line is gone, or about to be. */
export function close(step: Step, outcome: Outcome): void {
  dropReply(step);
  abandonLookups(step);
  step.state.ending = { outcome, firm: true };
  step.state.phase = "closing";
}

export function hangUp(step: Step, outcome: Outcome, fallback: boolean): void {
  close(step, outcome);
  step.effects.push({ type: "hang_up", fallback });
}

export function enforceTimeLimit(step: Step): void {
  const { state, rules } = step;
  if (!state.ending?.firm && step.due(rules.limits.callMs)) endFirmly(step, "time_limit", rules.phrases.timeUp);
}

/** On a line that cannot transfer, the fallback is still reached, by leaving the caller to the carrier. */
function leave(step: Step, { outcome, transfer }: NonNullable<CallState["ending"]>): void {
  if (!transfer || (transfer.to === FALLBACK && !step.rules.destinations?.has(FALLBACK))) {
    hangUp(step, outcome, outcome === "transferred");
    return;
  }
  step.state.line = "transferring";
  step.effects.push({ type: "transfer_start", ...transfer });
}

export function advanceEnding(step: Step): void {
  const { state, effects } = step;
  const { ending } = state;
  if (!ending || state.speech.length > 0) return;
  if (state.phase === "live" && !state.line && !callerHasFloor(state)) leave(step, ending);
  const lastWordsByMs = state.far?.lastWordsByMs;
  if (lastWordsByMs !== undefined && !step.due(lastWordsByMs)) return;
  // A change that the caller agreed to is seen through, and logged, even after they have gone.
  if (state.phase === "closing" && !isChangingState(state)) {
    state.phase = "over";
    effects.push({ type: "call_end", outcome: ending.outcome });
  }
}
