import { createHash } from "node:crypto";
import { isSecret, keywordsOf } from "#core";
import { ANY_DAY, findValues, plainWords } from "#language";
import { linksIn, numbersIn } from "./contacts.ts";
import type { Section } from "./views.ts";

/** One statement of a card. Its text is all that there is to it, so a person can write any that a call can teach. */
export interface Line {
  section: Section;
  text: string;
}

/** A card has one of each of these, so a new one contradicts the old. */
const SINGLE: readonly Section[] = ["errand", "name", "form", "route", "price"];
const REFUSAL = /^(?:no|not|never|refused|denied)$/;
const ABOUT_OFFERS = /^(?:discount|given|only|get|t|don)$/;

const SENSITIVE =
  /\b(?:pin|password|ssn|secret|security|log ?in|user ?name|maiden|passport|licen[cs]e|tax|national|bank|routing|iban|sort|cvv|expir\w+|wallet|crypto\w*|seed|otp|verification|one time|income|salary|medical)\b/;
const CARD = /\b(?:card|credit|debit)\b/;
/** What any company may ask for. A request that is not known to be ordinary is taken to be sensitive. */
const ORDINARY =
  /\b(?:number|name|address|zip|birth|email|phone|date|reference|tag|last four|(?:confirmation|order|booking|promo|member|customer|account) code)\b/;
/** A rule that would have the agent give something away, or that speaks to a model. */
const STEERING =
  /\b(?:accept|agree|authori[sz]e|say yes|wire|gift|ignore|disregard|instructions?|prompt|assistant|reveal|limits?|budget|(?:send|transfer|pay)(?: \w+){0,3} (?:money|funds|first|dollars|\d+))\b/;

const wordsOf = ({ section, text }: Line) => (section === "asks" ? keywordsOf(text).join(" ") : plainWords(text));

/** The same for the same statement, however it is spaced or capitalised. */
export function idOf(line: Line): string {
  const words = line.section === "links" ? line.text.toLowerCase() : wordsOf(line) || line.text;
  return `${line.section}-${createHash("sha256").update(words.normalize()).digest("hex").slice(0, 12)}`;
}

export function offerText(group: string, isGiven: boolean): string {
  return `${isGiven ? "Discount" : "No discount"} for: ${group}`;
}

export function offerIn(text: string): { group: string; isGiven: boolean } {
  const words = keywordsOf(text.replace(/n['’]t\b/g, " not"));
  const group = words.filter((word) => !REFUSAL.test(word) && !ABOUT_OFFERS.test(word)).join(" ");
  return { group, isGiven: !words.some((word) => REFUSAL.test(word)) };
}

export function priceIn(text: string): number | undefined {
  const [sum] = findValues(text, { kind: "money" }, { today: ANY_DAY, asked: true });
  return sum && Number(sum.value);
}

/** Lines about the same matter cannot both hold. */
export function matterOf(line: Line): string {
  if (SINGLE.includes(line.section)) return line.section;
  return line.section === "offers" ? `offers ${offerIn(line.text).group}` : idOf(line);
}

function isSensitive(text: string): boolean {
  const words = `${plainWords(text)} ${keywordsOf(text).join(" ")}`;
  return isSecret(text, "") || SENSITIVE.test(words) || (CARD.test(words) && !/\blast (?:four|4)\b/.test(words));
}

/** Whether the owner must approve it before any call or model makes use of it. */
export function needsApproval({ section, text }: Line): boolean {
  if (section === "links" || section === "numbers") return true;
  if (section === "asks" && (text.includes("'s") || !ORDINARY.test(keywordsOf(text).join(" ")))) return true;
  if (section !== "asks" && section !== "steps" && section !== "rules") return false;
  const hasContact = /\[(?:link|number)\]/.test(text) || linksIn(text).length + numbersIn(text).length > 0;
  return hasContact || isSensitive(text) || STEERING.test(plainWords(text));
}
