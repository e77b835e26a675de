import { offerIn, sayTerms } from "../errand/offers.ts";
import { ERRAND_TOOL } from "../errand/tools.ts";
import { digitsOf, type Grounds, objectionToAccepting, objectionToNote } from "../errand/vetting.ts";
import type { ToolRequest } from "../events.ts";
import type { FarEnd, Step } from "./state.ts";

const MAX_EXCHANGES = 16;
const MAX_SAID_CHARACTERS = 1000;
const MAX_DIGITS_CHARACTERS = 4000;

export function noteDigits(far: FarEnd, text: string): void {
  far.digits = `${far.digits} ${digitsOf(text)}`.trim().slice(-MAX_DIGITS_CHARACTERS);
}

/** Turns with nothing of the agent's between them are one exchange. */
export function noteExchange(far: FarEnd, said: string): void {
  const last = far.talk.at(-1);
  const continued = last && !far.asked && far.party === "person" && last.said.length < MAX_SAID_CHARACTERS;
  if (continued) last.said += ` ${said}`;
  else far.talk = [...far.talk, { asked: far.asked, said }].slice(-MAX_EXCHANGES);
  far.asked = "";
  noteDigits(far, said);
}

/** What an errand's checks go by. A reply that starts in a pause answers words whose turn is still open. */
export function groundsOf({ state, rules }: Step): Grounds | undefined {
  const { far, caller } = state;
  if (!far || !rules.errand) return undefined;
  const talk = caller.words ? [...far.talk, { asked: far.asked, said: caller.words }] : far.talk;
  const digits = `${rules.knownDigits ?? ""} ${far.digits} ${digitsOf(caller.words)}`;
  return { errand: rules.errand, talk, digits, accepted: far.accepted };
}

export function objectionToRequest(step: Step, { name, args }: ToolRequest): string | undefined {
  const grounds = groundsOf(step);
  if (grounds && name === ERRAND_TOOL.acceptOffer) return objectionToAccepting(args, grounds);
  return grounds && name === ERRAND_TOOL.note ? objectionToNote(args, grounds) : undefined;
}

/** Marks the offer as accepted, and gives the words for it. They name the terms, so that a misheard one can be corrected. */
export function accept({ state: { far }, rules: { errand } }: Step): string | undefined {
  if (!far || !errand) return undefined;
  far.accepted = true;
  return `I accept ${sayTerms(offerIn(far.talk, errand.limits).terms) || "that"}.`;
}
