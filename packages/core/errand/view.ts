import type { AnsweredBy, Errand, Verdict } from "../errand.ts";
import type { CallEvent } from "../events.ts";
import { notesOf } from "./report.ts";

export type Choice = Extract<CallEvent, { type: "choice" }>;

/** The errand with its notes brought up to date, and how far the call has come. */
export interface ErrandView extends Errand {
  party: AnsweredBy | undefined;
  /** In the whole call. */
  holdMs: number;
  /** The way through the menus so far. */
  choices: Choice[];
  /** What the present party has heard from the agent. */
  told: string;
  /** An offer was accepted in an earlier call. */
  acceptedEarlier: boolean;
  /** The verdict of a goodbye that the far end has talked over. */
  verdict?: Verdict;
}

export function errandViewOf(errand: Errand, log: readonly CallEvent[]): ErrandView {
  const acceptedEarlier = errand.notes.accepted !== undefined;
  const view: ErrandView = {
    ...errand,
    notes: notesOf(log),
    party: undefined,
    holdMs: 0,
    choices: [],
    told: "",
    acceptedEarlier,
  };
  let sinceMs = 0;
  for (const event of log) {
    if (event.type === "verdict") {
      const { status, summary, missing, callBackAt } = event;
      view.verdict = { status, summary, missing, callBackAt };
    }
    if (event.type === "generation_end" && event.how === "finished") view.verdict = undefined;
    if (event.type === "choice") view.choices.push(event);
    if (event.type === "utterance_end") view.told += ` ${event.heard}`;
    if (event.type !== "answered") continue;
    if (view.party === "hold") view.holdMs += event.atMs - sinceMs;
    Object.assign(view, { party: event.by, told: "" });
    sinceMs = event.atMs;
  }
  return view;
}
