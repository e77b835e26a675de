import { routeAnswer } from "../errand/following.ts";
import type { Errand } from "../errand.ts";
import { become, hurry } from "./far-end.ts";
import { makeChoice } from "./line.ts";
import { say } from "./speech.ts";
import type { FarEnd, Step } from "./state.ts";

/** Once the answer is out, what was heard under it is dropped, so that the next prompt starts afresh. */
function finishAnswer(step: Step, far: FarEnd, isTurnOpen: boolean): void {
  if (step.state.speech.length > 0) return;
  if (isTurnOpen) {
    hurry(step, far);
    return;
  }
  far.heard = { words: "", latest: "", pending: false };
  far.route.answering = undefined;
}

/** Answers a menu from the errand's route, in the middle of a prompt and with no thinker. */
export function followRoute(step: Step, far: FarEnd, errand: Errand): void {
  const { state } = step;
  const { caller } = state;
  const { route, party } = far;
  if (route.answering) finishAnswer(step, far, route.answering.isTurnOpen);
  const isBusy = route.answering || state.generation || state.speech.length > 0 || state.ending;
  if (isBusy || (party !== undefined && party !== "menu" && party !== "hold")) return;
  const prompt = `${far.heard.words} ${caller.words}`.trim();
  const answer = prompt && routeAnswer(errand, route, prompt);
  if (!answer) return;
  const { quietMs, ...choice } = answer;
  if (quietMs && (caller.floor === "speaking" || !step.due(far.quietSinceMs + quietMs))) return;
  // The turn is ended first, so that the log has the prompt before its answer.
  if (caller.floor !== "quiet") {
    hurry(step, far);
    return;
  }
  become(step, far, "menu");
  state.owed = undefined;
  route.answering = { isTurnOpen: false };
  if (makeChoice(step, far, { prompt, ...choice }) && choice.words) say(step, `${choice.words}.`);
}
