import { mailboxIn } from "../errand/cues.ts";
import { voicemailOf } from "../errand/rules.ts";
import type { Errand } from "../errand.ts";
import { endErrand } from "./errand.ts";
import { become } from "./far-end.ts";
import { dropReply } from "./generation.ts";
import { say } from "./speech.ts";
import type { FarEnd, Step } from "./state.ts";

/** How long the line must be quiet before the message. */
const QUIET_MS = { afterBeep: 500, withoutBeep: 4000 };
const MAX_MESSAGE_TRIES = 2;

/** Leaves the message once the mailbox is recording, and then ends the call. */
export function leaveMessage(step: Step, far: FarEnd, errand: Errand): void {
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
  const dueMs = far.beep ? far.beepAtMs + QUIET_MS.afterBeep : far.quietSinceMs + QUIET_MS.withoutBeep;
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
