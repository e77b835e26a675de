import type { Effect, Fault, Input, Timed } from "../events.ts";
import { advanceEnding, close, endFirmly, enforceTimeLimit, hangUp, stumble } from "./ending.ts";
import { onFarSound, onFarSpeech, openErrand } from "./far-end.ts";
import { advanceFloor, callerHasFloor, onKeyed, onPerceived } from "./floor.ts";
import { onProposal, onRoundEnd } from "./generation.ts";
import { onLineClosed, onPressed, onTransferEnd } from "./line.ts";
import { advanceParty } from "./party.ts";
import type { CallRules } from "./rules.ts";
import { advanceSilence } from "./silence.ts";
import { ask, holdSpeech, onPlayed } from "./speech.ts";
import type { CallState, Step } from "./state.ts";
import { advanceThinking } from "./thinking.ts";
import { expireTools, onToolResult } from "./tools.ts";

function onFault(step: Step, { part }: Fault): void {
  if (part === "line") close(step, "failed");
  else if (part === "voice") hangUp(step, step.rules.hasFallback ? "transferred" : "failed", true);
  else if (!step.state.ending) stumble(step);
}

/** Records what happened in the machine that it concerns. */
function note(step: Step, input: Input): void {
  const { state } = step;
  const live = state.phase === "live";
  const listening = live && !state.ending?.firm && state.line !== "transferring";
  switch (input.type) {
    case "call_start":
      state.phase = "live";
      if (step.rules.errand) openErrand(step, step.rules.errand, input);
      else ask(step, step.rules.greeting);
      break;
    case "speak_start":
    case "partial":
    case "speak_pause":
    case "speak_resume":
    case "speak_end":
      if (state.far) onFarSpeech(step, state.far, input);
      if (listening && !state.ending?.firm) onPerceived(step, input);
      break;
    case "noise":
      state.noisy = true;
      break;
    case "background_end":
      state.noisy &&= input.of !== "noise";
      if (state.far) onFarSound(step, state.far, input);
      break;
    case "beep":
    case "music":
      if (state.far) onFarSound(step, state.far, input);
      break;
    case "key_press":
    case "keys":
      if (listening && (!state.far || state.far.party === "person" || state.caller.keying)) onKeyed(step, input);
      break;
    case "speech":
    case "forecast":
    case "thought":
    case "wait":
    case "restart":
    case "tool_request":
    case "expect":
    case "memo":
    case "handover":
    case "press":
    case "finish":
    case "round_end":
      if (state.generation?.id !== input.generation || state.generation.phase !== "thinking") break;
      if (input.type === "round_end") onRoundEnd(state.generation, input.error !== undefined);
      else onProposal(step, state.generation, input);
      break;
    case "tool_result":
      onToolResult(step, input.run, input.result);
      break;
    case "utterance_start":
    case "utterance_end":
      onPlayed(step, input);
      break;
    case "fault":
      if (live) onFault(step, input);
      break;
    case "line_closed":
      if (live) onLineClosed(step);
      break;
    case "stop":
      if (live && !state.ending?.firm) endFirmly(step, "stopped", step.rules.phrases.apology);
      break;
    case "pressed":
      onPressed(step, input);
      break;
    case "transfer_end":
      onTransferEnd(step, input);
      break;
    case "laugh":
    case "sigh":
    case "cough":
    case "emotion":
    case "request":
    case "first_token":
    case "usage":
    case "wake":
      break;
    default:
      input satisfies never;
  }
}

/** Each machine acts on the state as it now stands, whatever event led to it, so no order of events can strand one. */
function advance(step: Step): void {
  const { state } = step;
  expireTools(step);
  if (state.phase === "live" && !state.line) {
    enforceTimeLimit(step);
    advanceFloor(step);
    if (state.far && step.rules.errand) advanceParty(step, state.far, step.rules.errand);
    advanceThinking(step);
    advanceSilence(step);
  }
  if (state.phase === "live") holdSpeech(step, callerHasFloor(state) || state.line !== undefined);
  advanceEnding(step);
}

/** The whole of a call's behaviour, as a pure function. */
export function step(
  rules: CallRules,
  before: CallState,
  input: Timed<Input>,
): { state: CallState; effects: Effect[] } {
  if (before.phase === "over") return { state: before, effects: [] };
  const state = structuredClone(before);
  const effects: Effect[] = [];
  let timerDueMs: number | undefined;
  const due = (dueMs: number) => {
    if (dueMs > input.atMs) timerDueMs = Math.min(dueMs, timerDueMs ?? dueMs);
    return dueMs <= input.atMs;
  };
  const current: Step = { state, rules, nowMs: input.atMs, effects, due };
  note(current, input);
  // One machine's move can free another, so they go round until none has anything left to do.
  for (let count = -1; count !== effects.length; ) {
    count = effects.length;
    timerDueMs = undefined;
    advance(current);
  }

  if (state.phase === "over") timerDueMs = undefined;
  if (timerDueMs !== state.timerDueMs || input.type === "wake") effects.push({ type: "set_timer", dueMs: timerDueMs });
  state.timerDueMs = timerDueMs;
  return { state, effects };
}
