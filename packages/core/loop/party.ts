import { plainWords } from "#language";
import { type Guess, guessOf } from "../errand/guess.ts";
import type { Errand } from "../errand.ts";
import { endErrand } from "./errand.ts";
import { become, hurry } from "./far-end.ts";
import { noteExchange } from "./grounds.ts";
import { followRoute } from "./route.ts";
import { say } from "./speech.ts";
import type { FarEnd, Step } from "./state.ts";
import { leaveMessage } from "./voicemail.ts";

/** How long the line must be quiet before each of these. */
const QUIET_MS = {
  /** A menu pauses between its options for less. */
  menuChoice: 1500,
  screenerReply: 900,
  /** A person may pick up and say nothing until they are spoken to. Soft music can take 7 s to be recognised. */
  firstWords: 8000,
  /** Silence counts as hold: soon after a person has announced it, and later after a machine or a "one moment". */
  announcedHold: 3000,
  silentQueue: 15_000,
  longMoment: 45_000,
};
/** Music under a person's voice is their radio. This much of it alone is hold. */
const MUSIC_ALONE_MS = 5000;
const MAX_RECORDINGS = 12;

function guess(
  { party, conversing, heard, recordings, music, beep, beepAtMs, message }: FarEnd,
  open = "",
): Guess | undefined {
  const words = `${heard.words} ${open}`.trim();
  const latest = open || heard.latest;
  const repeated = recordings.includes(plainWords(latest));
  return words
    ? guessOf({ party, conversing, words, latest, music, beep, repeated, recording: beepAtMs > 0 || message.tries > 0 })
    : undefined;
}

/** Settles who said the latest words. A recording's get no reply. */
function judgeWords(step: Step, far: FarEnd): void {
  const { state, effects } = step;
  const verdict = guess(far);
  const isSamePerson = far.party === "person" && verdict?.party === "person";
  if (!verdict || !(isSamePerson || step.due(far.quietSinceMs + verdict.quietMs))) return;
  const { party } = verdict;
  const { latest } = far.heard;
  const isNew = party !== far.party;
  const awaits = far.awaits;
  become(step, far, party);
  far.heard.pending = false;
  if (party === "person") {
    far.awaits = awaits;
    if (isNew) state.owed ??= { text: latest, keys: "" };
  } else if (party === "hold" || party === "voicemail") {
    if (state.owed) effects.push({ type: "recording" });
    state.owed = undefined;
  }
  if (party === "hold") far.recordings = [...far.recordings, plainWords(latest)].slice(-MAX_RECORDINGS);
  if (state.owed) noteExchange(far, isNew ? state.owed.text : latest);
}

/** A turn's end waits for a caller who may go on. Someone who has picked up and said hello will not. */
function hurryTurn(step: Step, far: FarEnd): void {
  const { caller } = step.state;
  const verdict = far.party === "person" || far.hurried ? undefined : guess(far, caller.words);
  const isDue = verdict?.party === "person" ? step.due(far.quietSinceMs + verdict.quietMs) : verdict && far.beep;
  if (isDue) hurry(step, far);
}

/** When silence or music, with nothing else going on, comes to mean hold. */
function holdDueMs({ party, awaits, music, musicSinceMs, quietSinceMs }: FarEnd): number | undefined {
  if (party === "hold" || party === "voicemail") return undefined;
  const isUnheralded = party === "person" && !awaits;
  if (music) return Math.max(musicSinceMs, quietSinceMs) + (isUnheralded ? MUSIC_ALONE_MS : QUIET_MS.menuChoice);
  if (party === undefined || isUnheralded) return undefined;
  if (party !== "person") return quietSinceMs + QUIET_MS.silentQueue;
  return quietSinceMs + (awaits === "handover" ? QUIET_MS.announcedHold : QUIET_MS.longMoment);
}

/** Follows who is on the line of an outbound call, and does what needs no thinker: waiting, and leaving a message. */
export function advanceParty(step: Step, far: FarEnd, errand: Errand): void {
  const { state, rules, nowMs } = step;
  const { floor } = state.caller;
  if (state.ending?.firm) return;
  if (far.party === "hold" && step.due(far.sinceMs + rules.limits.holdMs)) {
    const summary = `Nobody answered in ${Math.round(rules.limits.holdMs / 60_000)} minutes on hold.`;
    endErrand(step, { status: "dropped", summary });
    return;
  }
  if (errand.route) followRoute(step, far, errand);
  if (far.route.answering) return;
  if (floor === "paused") hurryTurn(step, far);
  if (floor !== "quiet") return;
  if (far.heard.pending) judgeWords(step, far);
  if (far.heard.pending || state.ending?.firm) return;
  if (far.party === "voicemail") leaveMessage(step, far, errand);

  if (state.owed || state.generation || state.speech.length > 0 || state.ending) return;
  const dueMs = state.tools.some(({ status }) => status === "running") ? undefined : holdDueMs(far);
  if (dueMs !== undefined && step.due(dueMs)) become(step, far, "hold");
  if (far.party === undefined && !far.music && !far.introduced && step.due(far.quietSinceMs + QUIET_MS.firstWords)) {
    far.quietSinceMs = nowMs;
    say(step, "Is anyone there?");
  }
}

/** Whether thinkers may take up what the far end says. A machine is first heard out. */
export function mayAnswer(step: Step, { party, heard, quietSinceMs }: FarEnd): boolean {
  if (party === "person") return true;
  if (heard.pending || step.state.caller.floor !== "quiet" || (party !== "menu" && party !== "screener")) return false;
  return step.due(quietSinceMs + (party === "menu" ? QUIET_MS.menuChoice : QUIET_MS.screenerReply));
}

/** Whether a silence is somebody's to break. */
export function mindsSilence({ party, awaits, introduced, music }: FarEnd, working: boolean): boolean {
  return party === "person" ? working || (!awaits && !music) : party === undefined && introduced && !working;
}
