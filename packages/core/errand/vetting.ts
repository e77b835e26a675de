import { digitRuns, plainWords, SECRET_PLACEHOLDER } from "#language";
import type { Errand } from "../errand.ts";
import type { Json } from "../events.ts";
import { keysOf, mentions } from "./facts.ts";
import { isSameValue, type Offer, offerIn, proposes, sayTerms } from "./offers.ts";
import type { Exchange } from "./terms.ts";
import { ERRAND_TOOL } from "./tools.ts";

/** What the agent has to go on. */
export interface Grounds {
  errand: Errand;
  talk: readonly Exchange[];
  /** The runs of digits in its instructions, its tools' results and the far end's words. */
  digits: string;
  accepted: boolean;
}

/** Fewer digits are a quantity, a time or a menu's key. */
const MIN_INVENTED_DIGITS = 4;
const ASKED_WITHIN_TURNS = 2;

const ACCEPTS =
  /\b(?:i|we|they|he|she|client)(?:'ll| will| can| would|'d| do| hereby| gladly| happily| am happy to| like to| love to)* (?:accepts?|agrees?|confirm (?:the|that|it)|take (?:it|that|the)|go (?:with|for))\b|\b(?:go ahead|sign (?:\w+ ){1,2}up|let's (?:do|go|proceed)|please (?:proceed|apply|switch|book|do)|(?:it's|that's|have) a deal|lock (?:it|that) in|(?:that|it|this)(?: \w+)? (?:works|will work|is acceptable|is fine)|that's (?:fine|acceptable|perfect)|sounds (?:good|great|fine|perfect))\b|^(?:deal|agreed|accepted|done)\b/;

const YES = /^(?:yes|yeah|yep|sure|absolutely|definitely|certainly|of course(?! not))\b/;
const OKAY =
  /^(?:ok|okay|all ?right|fine|great|perfect|correct|confirmed|please|(?:i|we) (?:do|would|will))(?: then| thanks| thank you)?$/;

/** The runs of digits in a text, as written and as spoken. */
export function digitsOf(text: string): string {
  const written = text.match(/\d(?:[ ().-]{0,2}\d)*/g)?.map((run) => run.replace(/\D/g, "")) ?? [];
  return [...new Set([...written, ...digitRuns(text).map(({ digits }) => digits)])].join(" ");
}

function isKnown(digits: string, { errand, digits: seen }: Grounds): boolean {
  const { goal, facts, notes, earlierCalls } = errand;
  const own = digitsOf([goal, ...Object.values(facts), JSON.stringify(notes), ...earlierCalls].join("; "));
  return [seen, own, ...Object.values(facts).map(keysOf)].some((known) => known?.includes(digits));
}

function inventedIn(text: string, grounds: Grounds): string | undefined {
  const bare = text
    .replace(SECRET_PLACEHOLDER, "")
    .replace(/\$[\d,.]+|\d+:\d\d|\b\d\d?(?:st|nd|rd|th)?,? (?=(?:19|20)\d\d\b)/g, "; ");
  const run = digitRuns(bare).find(({ digits }) => digits.length >= MIN_INVENTED_DIGITS && !isKnown(digits, grounds));
  return run && `${run.digits} is not among your facts. Never make one up: use ${ERRAND_TOOL.askOwner}.`;
}

function unaskedSecretIn(text: string, { errand, talk }: Grounds): string | undefined {
  const asked = talk.slice(-ASKED_WITHIN_TURNS).map(({ said }) => said);
  const used = [...text.matchAll(SECRET_PLACEHOLDER)].map(([, index]) => `SECRET${index}`);
  const [name] =
    Object.entries(errand.secrets).find(
      ([name, placeholder]) => used.includes(placeholder) && !asked.some((said) => mentions(said, name)),
    ) ?? [];
  return name && `Nobody has asked for the ${name}. Give a secret only when it is asked for by name.`;
}

function flawOf(offer: Offer): string | undefined {
  if (offer.standing === "within") return undefined;
  return offer.standing === "unstated"
    ? `They have not stated "${offer.term}" for this offer. Ask about it.`
    : `The offer is ${sayTerms(offer.terms)}, and the task does not allow that "${offer.term}". Decline it.`;
}

function assentIn(text: string, { errand, talk, accepted }: Grounds): string | undefined {
  const words = plainWords(text);
  const said = talk.at(-1)?.said ?? "";
  const isProposed =
    proposes(said) || (said.includes("?") && Object.keys(offerIn(talk.slice(-1), errand.limits).terms).length > 0);
  // "Okay," may lead into a refusal. "Okay." is an answer.
  const isYes = isProposed && (YES.test(words) || (OKAY.test(words) && !text.endsWith(",")));
  if (!isYes && (!ACCEPTS.test(words) || /\b(?:before|if|whether|unless|until)\b/.test(words))) return undefined;
  const offer = offerIn(talk, errand.limits);
  const isAtStake =
    Object.keys(offer.terms).length > 0 || /\baccept/.test(words) || (isProposed && offer.standing !== "within");
  if (!isAtStake || (accepted && offer.standing !== "outside")) return undefined;
  return flawOf(offer) ?? `That would accept an offer, which only ${ERRAND_TOOL.acceptOffer} may do.`;
}

/** Why a model's words may not be said on an errand, if they may not. */
export function objectionToSpeech(text: string, grounds: Grounds): string | undefined {
  return unaskedSecretIn(text, grounds) ?? inventedIn(text, grounds) ?? assentIn(text, grounds);
}

/** A company's switchboard can dial out, so a long number is keyed only if it is one of the facts. */
export function objectionToKeys(keys: string, grounds: Grounds): string | undefined {
  const bare = keys.replace(SECRET_PLACEHOLDER, "#");
  if (!/^[\d*#w]{1,32}$/.test(bare)) return "Keys are 0 to 9, * and #, or a secret's placeholder.";
  const digits = bare.replace(/\D/g, "");
  const isExtension = digits.length <= MIN_INVENTED_DIGITS + 1 && grounds.digits.includes(digits);
  const isAllowed =
    digits.length < MIN_INVENTED_DIGITS - 1 || isExtension || isKnown(digits, { ...grounds, digits: "" });
  return isAllowed ? unaskedSecretIn(keys, grounds) : `${digits} is not among your facts.`;
}

/** The terms that count are those that code heard. The thinker's must match them, to show that it knows what it accepts. */
export function objectionToAccepting(claimed: Json, { errand, talk, accepted }: Grounds): string | undefined {
  if (accepted) return "An offer has already been accepted for this task.";
  const offer = offerIn(talk, errand.limits);
  const differs = Object.entries(offer.terms).some(
    ([name, value]) => !isSameValue(Reflect.get(Object(claimed), name), value),
  );
  return flawOf(offer) ?? (differs ? `The terms that they stated are ${JSON.stringify(offer.terms)}.` : undefined);
}

export function objectionToNote(note: Json, grounds: Grounds): string | undefined {
  const references: string[] = Object.values(Reflect.get(Object(note), "references") ?? {});
  const unheard = references.find((code) =>
    digitsOf(code)
      .split(" ")
      .some((digits) => !isKnown(digits, grounds)),
  );
  return unheard && `Nobody has said ${unheard}. Note a reference exactly as it was given.`;
}
