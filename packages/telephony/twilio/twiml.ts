import twilio from "twilio";
import type { Transfer } from "#core";
import { APOLOGY } from "../parts.ts";
import { secondsOf } from "./api.ts";

type Response = twilio.twiml.VoiceResponse;

/** What happens to a call that the agent cannot hold. One that we placed is never sent to the fallback. */
export interface LastResort {
  placed?: boolean;
  fallback?: string;
}

export const ACCEPT_KEY = "1";
export const ACCEPT_WAIT_MS = 8000;

function twiml(write: (response: Response) => void): string {
  const response = new twilio.twiml.VoiceResponse();
  write(response);
  return response.toString();
}

export const REJECT = twiml((response) => response.reject());
/** The call is not picked up, so it costs nothing, and the caller or the carrier can try again. */
export const BUSY = twiml((response) => response.reject({ reason: "busy" }));
export const HANG_UP = twiml((response) => response.hangup());
/** On a transfer's second leg, the end of the document joins the two parties. */
export const JOIN = twiml(() => {});

/**
 * Presses keys and connects the call to a stream, if there is one. What follows runs when the stream closes with the
 * call still up, so the caller reaches a person, or hears an apology, even if this process has died.
 */
export function callTwiml({ placed, fallback }: LastResort, streamUrl?: string, keys?: string): string {
  return twiml((response) => {
    if (keys) response.play({ digits: keys });
    if (streamUrl) response.connect().stream({ url: streamUrl });
    if (placed) response.say("Sorry, this automated call cannot continue. Goodbye.");
    else if (fallback) response.dial(fallback);
    else response.say(APOLOGY);
  });
}

/** Twilio asks `answered` what the recipient is to hear first, and `ended` what is to become of the caller. */
export function dialTwiml({ to, ringMs }: Transfer, urls: { answered: string; ended: string }, callerId?: string) {
  return twiml((response) => {
    const dial = response.dial({ action: urls.ended, timeout: secondsOf(ringMs), ...(callerId && { callerId }) });
    if ("sip" in to) dial.sip({ url: urls.answered }, to.sip);
    // The pause lets a switchboard start to listen.
    else dial.number({ url: urls.answered, ...(to.extension && { sendDigits: `wwww${to.extension}` }) }, to.number);
  });
}

export function briefingTwiml(briefing: string, keyUrl: string): string {
  // XML has no way to write most control characters, or half of a surrogate pair.
  const text = briefing.replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, " ");
  return twiml((response) => {
    const gather = response.gather({ action: keyUrl, numDigits: 1, timeout: secondsOf(ACCEPT_WAIT_MS) });
    if (text.trim()) gather.say(text);
    gather.say(`Press ${ACCEPT_KEY} to take the call.`);
    response.hangup();
  });
}
