import { isPleasantry } from "#language";
import { callerHasFloor } from "./floor.ts";
import { speakUp } from "./generation.ts";
import { mindsSilence } from "./party.ts";
import { say } from "./speech.ts";
import type { Step } from "./state.ts";
import { runningTools } from "./tools.ts";

/** Once the fast budget is spent, words are unlikely to come soon, and the filler waits only this share of its time. */
const OVER_BUDGET_SHARE = 0.4;
/** Each holding phrase waits longer than the one before, up to this many times the first. */
const MAX_BACK_OFF = 3;

/** The agent is busy: a filler first, then holding phrases. */
function coverWork(step: Step, sinceMs: number): boolean {
  const { state, rules } = step;
  const { silence, generation } = state;
  const { fillerMs, fastTokens, holdingMs } = rules.limits;
  const hasTool = runningTools(state).length > 0;
  if (!hasTool && (!rules.fillers || generation?.occasion !== "caller")) {
    // Only a round that has long written nothing is covered then, since its model may have stalled.
    const isAwaited = generation?.phase === "thinking" && generation.occasion !== "silence";
    if (!isAwaited || generation.muteSinceMs === undefined || !step.due(generation.muteSinceMs + holdingMs))
      return false;
  }

  const isFirstSound = generation && !generation.spoke && silence.holdings === 0;
  const isOverBudget = generation && generation.thoughtTokens > fastTokens;
  const wantsFiller = isFirstSound && rules.fillers && (isOverBudget || !isPleasantry(generation.said.text));
  const holdMs = holdingMs * Math.min(MAX_BACK_OFF, Math.max(1, silence.holdings));
  // A filler that is going to be needed anyway is better said at once.
  const isLate = (generation?.wordsDueMs ?? 0) > sinceMs + fillerMs;
  const fillInMs = isLate ? 0 : fillerMs * (isOverBudget ? OVER_BUDGET_SHARE : 1);
  // The caller has been waiting since their last word, which is about when the reply began.
  const waitingSinceMs = isFirstSound && generation.occasion === "caller" ? generation.startedAtMs : sinceMs;
  if (!step.due(wantsFiller ? sinceMs + fillInMs : waitingSinceMs + holdMs)) return false;

  const phrases = rules.phrases[isFirstSound ? (hasTool ? "tool" : "thinking") : "holding"];
  const phrase = phrases[silence.fillers++ % phrases.length];
  if (!phrase) return false;
  say(step, phrase);
  silence.holdings++;
  return true;
}

/** The caller is silent: a prompt first, then a goodbye. A model words its own prompt, or chooses to wait. */
function promptCaller(step: Step, sinceMs: number): boolean {
  const { state, rules, nowMs } = step;
  const { silence } = state;
  if (!step.due(sinceMs + rules.limits.idleMs)) return false;
  if (silence.prompts > 0) {
    say(step, rules.phrases.silentGoodbye);
    state.ending = { outcome: "silence", firm: false };
  } else if (state.driver === "model" && !state.consent && nowMs - silence.lastSoundMs < rules.limits.waitMs) {
    speakUp(step, "silence");
  } else {
    silence.prompts++;
    say(step, `${rules.phrases.unheard} ${state.question ?? rules.phrases.invitation}`);
  }
  return true;
}

/** Breaks a silence that has gone on too long, whichever side it is waiting for. */
export function advanceSilence(step: Step): void {
  const { state, nowMs } = step;
  const { silence } = state;
  const working = state.owed !== undefined || state.generation !== undefined || runningTools(state).length > 0;
  if (!working) silence.holdings = 0;
  const isUnminded = state.far && !mindsSilence(state.far, working);
  if (isUnminded || state.ending || state.speech.length > 0 || callerHasFloor(state)) {
    silence.sinceMs = undefined;
    silence.lastSoundMs = nowMs;
    return;
  }
  silence.sinceMs ??= nowMs;
  if ((working ? coverWork : promptCaller)(step, silence.sinceMs)) silence.sinceMs = undefined;
}
