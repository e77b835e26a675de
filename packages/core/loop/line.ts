import { isOnTrust } from "../errand/route.ts";
import { OWNER } from "../errand/tools.ts";
import type { Choice } from "../errand/view.ts";
import type { Input } from "../events.ts";
import { close } from "./ending.ts";
import { endErrand } from "./errand.ts";
import { speakUp } from "./generation.ts";
import { ask, say } from "./speech.ts";
import { type FarEnd, type Generation, quietCaller, type Step } from "./state.ts";

/** More choices than any menu needs mean that the agent is going round in circles. */
const MAX_CHOICES = 20;
const LAST_WORDS_MS = 3000;

/** Logs an answer to a menu, and presses its keys. False if the agent gives up instead. */
export function makeChoice(step: Step, far: FarEnd, choice: Omit<Choice, "type" | "atMs">): boolean {
  const { route } = far;
  far.heard = { words: "", latest: "", pending: false };
  far.beep = false;
  if (++far.choices > MAX_CHOICES) {
    endErrand(step, { status: "failed", summary: "The agent found no way through the phone menu." });
    return false;
  }
  if (choice.followed) route.taken.push(choice.followed);
  else route.strayed ||= isOnTrust(route.taken.at(-1));
  route.handedOver = !choice.followed;
  if (choice.keys || far.party === "menu") step.effects.push({ type: "choice", ...choice });
  if (choice.keys) step.state.line = "pressing";
  return true;
}

/** Makes the choice that a reply gave to a menu, if it gave one. */
export function choose(step: Step, far: FarEnd, { said, press, spoke }: Generation): void {
  if (far.party !== "menu" && far.party !== "screener" && !press) return;
  const words = spoke ? far.asked.trim() : undefined;
  if (press || words) makeChoice(step, far, { prompt: said.text, ...press, words });
}

export function onLineClosed(step: Step): void {
  const { state, nowMs } = step;
  const outcome = state.line === "transferring" ? undefined : (state.ending?.outcome ?? state.generation?.finish);
  // People say "stop calling me", or a confirmation number, and hang up in the same breath.
  if (state.far && state.caller.floor !== "quiet") state.far.lastWordsByMs = nowMs + LAST_WORDS_MS;
  close(step, outcome ?? "caller_left");
}

export function onPressed(step: Step, { error }: Extract<Input, { type: "pressed" }>): void {
  const { state, nowMs } = step;
  state.line = undefined;
  if (state.far) state.far.quietSinceMs = nowMs;
  if (error && state.phase === "live")
    endErrand(step, { status: "dropped", summary: `A key could not be pressed: ${error}` });
}

export function onTransferEnd(step: Step, { connected }: Extract<Input, { type: "transfer_end" }>): void {
  const { state, rules, nowMs, effects } = step;
  const to = state.ending?.transfer?.to;
  state.line = undefined;
  if (state.phase !== "live") return;
  if (connected) {
    const summary = `The call was put through to ${to === OWNER ? rules.errand?.onBehalfOf : to}.`;
    if (state.far) effects.push({ type: "verdict", status: "connected", summary });
    close(step, "transferred");
    return;
  }
  Object.assign(state, { ending: undefined, caller: quietCaller(), question: undefined });
  state.silence.prompts = 0;
  if (state.far) {
    state.far.quietSinceMs = nowMs;
    speakUp(step, "result");
  } else {
    say(step, rules.phrases.unanswered);
    ask(step, rules.phrases.invitation);
  }
}
