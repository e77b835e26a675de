import { type ErrandView, errandViewOf } from "./errand/view.ts";
import type { CallEvent, CallInfo, Occasion, Said } from "./events.ts";
import { type History, historyOf } from "./history.ts";

/** All that a thinker knows: a projection of the log for one round of one generation. */
export interface View extends History {
  call: CallInfo;
  now: Date;
  generation: number;
  occasion: Occasion;
  /** What this generation answers. It is empty when the caller broke in and then said nothing. */
  said: Said;
  /** From 1. */
  round: number;
  /** The caller did not hear the end of the reply before this one. */
  interrupted: boolean;
  /** How long nobody has been heard. */
  silenceMs: number;
  verified: boolean;
  /** The line has a loud background. */
  noisy: boolean;
  /** What ended the round before this one, if it handed over or was broken off. */
  after?: Extract<CallEvent, { type: "handover" | "restart" | "withhold" }>;
  /** How often this generation has been broken off for thinking too long. */
  longThoughts: number;
  /** How long ago a model last failed over to its fallback. */
  fellBackAgoMs?: number;
  /** The names of all that the call can be put through to. */
  destinations: readonly string[];
  errand?: ErrandView;
  /** What a search of the agent's knowledge found for `said`. They reach the log in the request that quotes them. */
  passages?: readonly string[];
}

export function viewOf(
  call: CallInfo,
  log: readonly CallEvent[],
  generation: number,
  now: Date,
  destinations: readonly string[],
): View {
  const nowMs = log.at(-1)?.atMs ?? 0;
  const view: View = {
    ...historyOf(log, generation),
    call,
    now,
    generation,
    occasion: "caller",
    said: { text: "", keys: "" },
    round: 0,
    interrupted: false,
    silenceMs: 0,
    verified: false,
    noisy: false,
    longThoughts: 0,
    destinations,
    errand: call.errand && errandViewOf(call.errand, log),
  };
  let after: View["after"];
  for (const event of log) {
    if (event.type === "turn" || event.type === "utterance_end") view.silenceMs = nowMs - event.atMs;
    if (event.type === "noise") view.noisy = true;
    if (event.type === "background_end" && event.of === "noise") view.noisy = false;
    if (event.type === "verified") view.verified = true;
    if (event.type === "restart" && event.reason === "fallback") view.fellBackAgoMs = nowMs - event.atMs;
    if (event.type === "generation_end" && event.how !== "superseded" && event.how !== "overtaken") {
      view.interrupted = event.how !== "finished";
    }
    if (!("generation" in event) || event.generation !== generation) continue;
    if (event.type === "generation_start") Object.assign(view, { occasion: event.occasion, said: event.said });
    if (event.type === "handover" || event.type === "restart" || event.type === "withhold") after = event;
    if (event.type === "restart" && event.reason === "long_thought") view.longThoughts++;
    if (event.type === "round_start") {
      Object.assign(view, { round: view.round + 1, after });
      after = undefined;
    }
  }
  return view;
}
