import type { Keyed, Perceived, Said } from "../events.ts";
import { SURE_OF_VALUE } from "../speech-ports.ts";
import { dropReply } from "./generation.ts";
import type { CallState, Step } from "./state.ts";

/** People take about half a second to react to speech, and their own takes a moment to detect. */
const REACTION_MS = 700;
const ASSENT_MS = 1000;

export function joinSaid(earlier: Said | undefined, { text = "", keys = "", unsure }: Partial<Said> = {}): Said {
  const said = { text: `${earlier?.text ?? ""} ${text}`.trim(), keys: (earlier?.keys ?? "") + keys };
  return earlier?.unsure || unsure ? { ...said, unsure: true } : said;
}

function agentHasFloor({ generation, speech }: CallState): boolean {
  return generation ? generation.committed : speech.some(({ cut }) => !cut);
}

/** The open turn's words, unless they only acknowledge what the agent is saying. */
export function meantWords(state: CallState): string {
  const { words, gist, overlapping, overtaking } = state.caller;
  if (!overlapping || !gist) return words;
  if (state.ending ?? state.generation?.finish) return gist.farewell || gist.doubtful ? "" : words;
  if (!gist.backchannel) return gist.doubtful && agentHasFloor(state) && !overtaking ? "" : words;
  // A yes over the end of a question answers it. One from before the question does not.
  return !agentHasFloor(state) && !overtaking && gist.yes ? words : "";
}

/** Whether the agent must keep quiet. */
export function callerHasFloor(state: CallState): boolean {
  const { floor, keying } = state.caller;
  return keying || floor === "speaking" || (floor === "paused" && meantWords(state) !== "");
}

function noteOnset({ state, nowMs }: Step): void {
  const { caller, generation } = state;
  caller.overlapping = agentHasFloor(state);
  caller.overtaking = generation !== undefined && nowMs - (generation.firstAudioAtMs ?? nowMs) < REACTION_MS;
  caller.assent = undefined;
}

/** The caller has taken the floor. A reply is then owed even if their words come to nothing. */
function yieldFloor(step: Step): void {
  const { state } = step;
  state.caller.overlapping = false;
  if (!agentHasFloor(state) && !state.ending) return;
  state.ending = undefined;
  const { generation } = state;
  const overtaken = generation && state.caller.overtaking && !generation.changedState;
  state.owed = overtaken ? generation.said : joinSaid(state.owed);
  dropReply(step, overtaken ? "overtaken" : "interrupted");
}

function endTurn(step: Step, said: Partial<Said>): void {
  const { state, effects } = step;
  yieldFloor(step);
  effects.push({ type: "turn", ...joinSaid(undefined, said) });
  state.owed = joinSaid(state.owed, said);
  state.silence.prompts = 0;
  state.silence.holdings = 0;
}

export function onPerceived(step: Step, event: Perceived): void {
  const { state, rules, nowMs } = step;
  const { caller } = state;
  if (state.far?.route.answering) return;
  // Words can also come with no onset before them, when a recogniser finishes late.
  const starts = event.type === "speak_start" || event.type === "speak_resume";
  if (starts || caller.floor === "quiet") noteOnset(step);
  if (starts) {
    caller.floor = "speaking";
    caller.pause = undefined;
    return;
  }

  // Half of a backchannel can sound like a word, and a lull is too brief to tell.
  if (event.type === "partial" && event.waitMs !== undefined && caller.overlapping) return;

  const { text, doubtful = false } = event;
  const { replies } = rules;
  const yes = !doubtful && replies.saysYes(text);
  caller.words = text;
  caller.gist = { backchannel: replies.isBackchannel(text), farewell: replies.isFarewell(text), yes, doubtful };
  caller.unsure = (event.confidence ?? 1) < SURE_OF_VALUE[state.noisy ? "noisy" : "quiet"];
  if (event.type !== "speak_end") {
    if (event.type === "speak_pause") caller.floor = "paused";
    else if (caller.floor === "quiet") caller.floor = "speaking";
    if (event.waitMs !== undefined) caller.pause = { atMs: nowMs, waitMs: event.waitMs };
    else if (caller.floor === "speaking") caller.pause = undefined;
    return;
  }
  const meant = meantWords(state);
  if (meant) endTurn(step, { text: meant, unsure: caller.unsure });
  else if (!caller.overtaking && yes) caller.assent = { text, untilMs: nowMs + ASSENT_MS };
  caller.floor = "quiet";
  caller.pause = undefined;
  caller.words = "";
  caller.gist = undefined;
  caller.unsure = false;
  caller.wordsRead = 0;
}

export function onKeyed(step: Step, event: Keyed): void {
  const { caller } = step.state;
  caller.overtaking = false;
  caller.keying = event.type === "key_press";
  if (event.type === "keys") endTurn(step, { keys: event.keys });
  else yieldFloor(step);
}

export function advanceFloor(step: Step): void {
  const { state, nowMs } = step;
  const { caller } = state;
  if (meantWords(state)) yieldFloor(step);
  if (caller.assent && !agentHasFloor(state)) {
    if (nowMs <= caller.assent.untilMs && !state.ending) endTurn(step, { text: caller.assent.text });
    caller.assent = undefined;
  }
}
