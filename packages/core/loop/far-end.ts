import { cuesIn, DECISIVE } from "../errand/cues.ts";
import { asksToWait, handsOn } from "../errand/remarks.ts";
import { isFresh } from "../errand/route.ts";
import type { AnsweredBy, Errand } from "../errand.ts";
import type { CallInfo, Perceived, Sound } from "../events.ts";
import { endFirmly } from "./ending.ts";
import { heedOptOut } from "./errand.ts";
import { dropReply } from "./generation.ts";
import { say } from "./speech.ts";
import { type FarEnd, type Step, unknownFarEnd } from "./state.ts";

/** A beep this long after the last words has nothing to do with them. */
const BEEP_WITHIN_MS = 6000;
/** A beep can pass for speech, so the words before it may seem to end this much later. */
const BEEP_MS = 1000;
const MAX_WORDS_CHARACTERS = 1500;

export function become(step: Step, far: FarEnd, party: AnsweredBy): void {
  if (party === far.party) return;
  step.effects.push({ type: "answered", by: party });
  dropReply(step);
  // What a recording said before a person picked up must not count against them.
  if (party === "person" && far.party !== undefined) {
    far.heard.words = cuesIn(far.heard.latest).weight < DECISIVE ? far.heard.latest : "";
    far.beep = false;
  }
  // Whoever comes next has not heard the introduction, unless it was said into their silence.
  const introduced = far.introduced && far.party === undefined && party === "person";
  Object.assign(far, { party, sinceMs: step.nowMs, introduced, conversing: false, awaits: undefined });
  step.state.ending = undefined;
  // A survey or the like may follow the goodbye.
  if (far.concluded && party !== "person") endFirmly(step, "completed");
}

/** Has the open turn ended now, whether or not the far end goes on. */
export function hurry({ effects }: Step, far: FarEnd): void {
  if (!far.hurried) effects.push({ type: "end_turn" });
  far.hurried = true;
}

export function openErrand(step: Step, { notes, route }: Errand, { ringBack, startedAt }: CallInfo): void {
  const far = unknownFarEnd(notes.accepted !== undefined);
  step.state.far = far;
  far.route.isFresh = isFresh(route, startedAt);
  if (!ringBack) return;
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
  far.awaits = handsOn(text) ? "handover" : asksToWait(text) ? (far.awaits ?? "moment") : undefined;
}

export function onFarSpeech(step: Step, far: FarEnd, event: Perceived): void {
  const { state, nowMs } = step;
  if (far.route.answering) far.route.answering.isTurnOpen = event.type !== "speak_end";
  if (event.type !== "speak_pause" && event.type !== "speak_end") return;
  if (event.text && (event.type === "speak_pause" || state.caller.floor !== "paused")) far.quietSinceMs = nowMs;
  if (event.type === "speak_pause") return;
  far.hurried = false;
  far.lastWordsByMs = undefined;
  // Last words get no reply, but they belong in the transcript.
  if (event.text && state.phase === "closing") step.effects.push({ type: "turn", text: event.text, keys: "" });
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
