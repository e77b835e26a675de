import { plainWords } from "#language";
import { cuesIn, DECISIVE, mailboxIn } from "../errand/cues.ts";
import { type Guess, guessOf } from "../errand/guess.ts";
import { asksToWait, handsOn } from "../errand/remarks.ts";
import { voicemailOf } from "../errand/rules.ts";
import type { AnsweredBy, Errand } from "../errand.ts";
import type { Perceived, Sound } from "../events.ts";
import { endErrand, heedOptOut } from "./errand.ts";
import { dropReply } from "./generation.ts";
import { noteExchange } from "./grounds.ts";
import { say } from "./speech.ts";
import { type FarEnd, type Step, unknownFarEnd } from "./state.ts";

/** How long the line must be quiet before each of these. */
const QUIET_MS = {
  /** A menu pauses between its options for less. */
  menuChoice: 1500,
  screenerReply: 900,
  /** A person may pick up and say nothing until they are spoken to. Soft music can take 7 s to be recognised. */
  firstWords: 8000,
  messageAfterBeep: 500,
  messageWithoutBeep: 4000,
  /** Silence counts as hold: soon after a person has announced it, and later after a machine or a "one moment". */
  announcedHold: 3000,
  silentQueue: 15_000,
  longMoment: 45_000,
};
/** Music under a person's voice is their radio. This much of it alone is hold. */
const MUSIC_ALONE_MS = 5000;
/** A beep this long after the last words has nothing to do with them. */
const BEEP_WITHIN_MS = 6000;
/** A beep can pass for speech, so the words before it may seem to end this much later. */
const BEEP_MS = 1000;
const MAX_WORDS_CHARACTERS = 1500;
const MAX_RECORDINGS = 12;
const MAX_MESSAGE_TRIES = 2;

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

function become(step: Step, far: FarEnd, party: AnsweredBy): void {
  if (party === far.party) return;
  step.effects.push({ type: "answered", by: party });
  dropReply(step);
  // Whoever comes next has not heard the introduction, unless it was said into their silence.
  const introduced = far.introduced && far.party === undefined && party === "person";
  Object.assign(far, { party, sinceMs: step.nowMs, introduced, conversing: false, awaits: undefined });
  step.state.ending = undefined;
}

export function openErrand(step: Step, { notes }: Errand, isRingBack = false): void {
  const far = unknownFarEnd(notes.accepted !== undefined);
  step.state.far = far;
  if (!isRingBack) return;
  become(step, far, "person");
  say(step, "Thank you for calling back.");
}

function onFarWords(step: Step, far: FarEnd, text: string): void {
  const { heard } = far;
  const { serves, introduces, greets, weight } = cuesIn(text);
  if (far.party === "person" && far.introduced) {
    const isNewcomer =
      far.awaits === "handover"
        ? serves || introduces || greets || weight >= DECISIVE
        : serves && introduces && (far.conversing || cuesIn(heard.latest).introduces);
    far.introduced = !isNewcomer;
    far.conversing = !isNewcomer;
    if (isNewcomer && (serves || weight < DECISIVE)) step.effects.push({ type: "answered", by: "person" });
    // A reply that was begun in their pause has no introduction before it.
    if (isNewcomer && step.state.generation?.committed === false) dropReply(step);
  }
  const earlier = far.conversing || (far.party === "hold" && !heard.pending) ? "" : heard.words;
  far.heard = { words: `${earlier} ${text}`.trim().slice(-MAX_WORDS_CHARACTERS), latest: text, pending: true };
  far.beep &&= far.beepAtMs >= far.quietSinceMs - BEEP_MS;
  far.awaits = handsOn(text) ? "handover" : asksToWait(text) ? "moment" : undefined;
}

export function onFarSpeech(step: Step, far: FarEnd, event: Perceived): void {
  const { state, nowMs } = step;
  if (event.type !== "speak_pause" && event.type !== "speak_end") return;
  if (event.text && (event.type === "speak_pause" || state.caller.floor !== "paused")) far.quietSinceMs = nowMs;
  if (event.type === "speak_pause") return;
  far.hurried = false;
  far.lastWordsByMs = undefined;
  heedOptOut(step, far, event.text);
  if (event.text) onFarWords(step, far, event.text);
}

export function onFarSound({ nowMs }: Step, far: FarEnd, sound: Sound): void {
  if (sound.type === "music") Object.assign(far, { music: true, musicSinceMs: nowMs });
  if (sound.type === "background_end" && sound.of === "music") far.music = false;
  if (sound.type !== "beep" || (far.party !== "voicemail" && nowMs - far.quietSinceMs > BEEP_WITHIN_MS)) return;
  Object.assign(far, { beep: true, beepAtMs: nowMs });
  far.heard.pending = far.heard.words !== "";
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
  if (!isDue) return;
  far.hurried = true;
  step.effects.push({ type: "end_turn" });
}

function leaveMessage(step: Step, far: FarEnd, errand: Errand): void {
  const { state } = step;
  const { message } = far;
  // A message that began in a long pause of the greeting was not being recorded.
  if (message.id !== undefined && far.beep && !message.afterBeep && message.tries < MAX_MESSAGE_TRIES) dropReply(step);
  if (state.speech.length > 0) return;
  if (message.left) {
    endErrand(step, { status: "voicemail", summary: "Left a message on voicemail." });
    return;
  }
  const mailbox = mailboxIn(far.heard.words);
  const dueMs = far.beep ? far.beepAtMs + QUIET_MS.messageAfterBeep : far.quietSinceMs + QUIET_MS.messageWithoutBeep;
  if (mailbox === "out_of_service") endErrand(step, { status: "failed", summary: "The number is not in service." });
  if (mailbox === "out_of_service" || !step.due(dueMs)) return;

  const text = voicemailOf(errand);
  if (!far.beep && !mailbox) {
    // "She can't come to the phone" may be a person's.
    become(step, far, "person");
    state.owed = { text: far.heard.latest, keys: "" };
  } else if (text && (far.beep || mailbox === "open") && message.tries < MAX_MESSAGE_TRIES) {
    far.message = { id: say(step, text), tries: message.tries + 1, afterBeep: far.beep, left: false };
  } else {
    endErrand(step, { status: "voicemail", summary: `No message was left. The recording said: ${far.heard.words}` });
  }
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
  if (floor === "paused") hurryTurn(step, far);
  if (floor !== "quiet") return;
  if (far.heard.pending) judgeWords(step, far);
  if (far.heard.pending) return;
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
