import { stumble } from "./ending.ts";
import { callerHasFloor } from "./floor.ts";
import { endGeneration, speakUp, startRound } from "./generation.ts";
import { choose } from "./line.ts";
import { followCaller } from "./listening.ts";
import { mayAnswer } from "./party.ts";
import { listenFor } from "./speech.ts";
import type { Generation, Step } from "./state.ts";
import { awaitsTools, isChangingState, startTools } from "./tools.ts";

/** How long a reply waits to learn what became of a change that was under way. After that it goes on beside it. */
const CHANGE_WAIT_MS = 1500;

function conclude(step: Step, generation: Generation): void {
  const { state } = step;
  const failed = generation.phase === "failed";
  const { expected, answered } = generation;
  // A caller who overtakes a reply has not heard its question. A secret is listened for all the same.
  const goesOn = state.caller.overtaking && state.caller.floor !== "quiet" && !expected?.secret;
  if (!failed && expected) listenFor(step, goesOn ? answered : expected);
  if (!failed && state.speech.some((utterance) => utterance.generation === generation.id)) return;
  state.lateResults.seen = generation.resultsSeen;
  endGeneration(step, failed ? "failed" : "finished");
  if (failed) {
    stumble(step);
    return;
  }
  state.stumbles = 0;
  if (state.consent) state.consent.heard = true;
  if (generation.spoke) state.question = generation.question?.endsWith("?") ? generation.question : undefined;
  if (generation.spoke && generation.occasion === "silence") state.silence.prompts++;
  if (generation.finish) state.ending = { outcome: generation.finish, firm: false, transfer: generation.transfer };
  else if (state.far) choose(step, state.far, generation);
}

export function advanceThinking(step: Step): void {
  const { state } = step;
  const isHeeded = !state.far || mayAnswer(step, state.far);
  if (isHeeded) followCaller(step);
  const isIdle =
    isHeeded &&
    !state.generation &&
    !state.owed &&
    !state.ending &&
    state.caller.floor === "quiet" &&
    !state.caller.keying;
  if (isIdle && state.lateResults.count > state.lateResults.seen) speakUp(step, "result");

  const { generation } = state;
  if (!generation) return;
  // The far end may hang up before the goodbye is over.
  if (generation.committed && generation.verdict) {
    step.effects.push({ type: "verdict", ...generation.verdict });
    generation.verdict = undefined;
    if (state.far) state.far.concluded = true;
  }
  if (generation.phase !== "failed") startTools(step, generation, generation.committed && !callerHasFloor(state));
  if (generation.phase === "between" && !awaitsTools(state, generation)) {
    if (!isChangingState(state) || step.due(generation.startedAtMs + CHANGE_WAIT_MS)) startRound(step, generation);
  }
  if (generation.committed && (generation.phase === "done" || generation.phase === "failed"))
    conclude(step, generation);
}
