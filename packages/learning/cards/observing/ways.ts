import { type CallEvent, keywordsOf, namesReference, reportOf } from "#core";
import { plainWords } from "#language";
import { linksIn, numbersIn } from "../contacts.ts";
import { MAX_CLAIMS, type Observation } from "../lesson.ts";
import type { Discretion } from "./discretion.ts";
import { type Remark, remarksIn } from "./remarks.ts";

const USE_THE_FORM = "Use their form or website. They do not do this by phone.";

const ELSEWHERE = /\b(?:forms?|online|web ?site|portal|app|in writing|dot com)\b(?! of\b)/;
const FILL_IN = /\b(?:fill(?:ing)? (?:out|in)|complete|submit|use|send)\b(?: \S+){0,6} form\b(?! of\b)/;
const REQUIRED = /\b(?:only|must|ha(?:ve|s) to|needs? to|required?|requires)\b/;
const NOT_BY_PHONE =
  /(?:n't|\bnot|\bcannot|\bunable|\bno longer)(?: \S+){0,7} (?:over|by|on|via) (?:the )?(?:tele)?phone\b/;
const OPTIONAL =
  /\b(?:also|alternatively|otherwise|if|or (?:i|we|you) can|next time|in (?:the )?future|survey|feedback|did you know|(?:i|we)(?:'ll| will| can)? (?:fill|complete|submit|send))\b|(?:n't|\bnot|\bno)(?: \w+)? (?:need|have|required)\b/;
const RING_THEM =
  /\b(?:call|ring|dial|phone|reach|contact|try)\b(?! you\b)|\b(?:their|our|direct|department's) (?:\w+ )?(?:number|line)\b/;

/** The words that send the caller to a form. A recording must say that there is no other way, since many advertise one. */
function formRemarkIn(remarks: readonly Remark[], status: string): Remark | undefined {
  if (status !== "failed" && status !== "dropped" && status !== "voicemail") return undefined;
  const spoken = remarks.filter(({ party }) => party !== "hold");
  const refusesPhone = spoken.some(({ text }) => NOT_BY_PHONE.test(plainWords(text)));
  return spoken.findLast(({ text, party }) => {
    const words = plainWords(text);
    if (text.endsWith("?") || OPTIONAL.test(words) || !(ELSEWHERE.test(words) || linksIn(text).length > 0))
      return false;
    return refusesPhone || REQUIRED.test(words) || (party === "person" && FILL_IN.test(words));
  });
}

/** Whether calling again would be of no use. */
export function pointsToForm(log: readonly CallEvent[]): boolean {
  return formRemarkIn(remarksIn(log), reportOf(log).status) !== undefined;
}

/** Other ways to the company that it named: a form, links and phone numbers. */
export function waysIn(remarks: readonly Remark[], status: string, discretion: Discretion): Observation[] {
  const form = formRemarkIn(remarks, status);
  const isPersonal = (link: string) =>
    /\d{3}/.test(link) ||
    link.split(/[^a-z]/).some((part) => keywordsOf(part).some((key) => discretion.isPersonal(key)));
  const named = remarks.flatMap(({ text: sentence, atMs, party }) => {
    const isTheirs =
      /\byour (?:\w+ )?(?:e-?mail|address|number|phone)\b|\bon file\b|\b(?:sent|send|emailed)\b.* (?:you|it) (?:at|to)\b/i;
    if (party === "hold" || isTheirs.test(sentence)) return [];
    const isToRing = RING_THEM.test(plainWords(sentence)) && !namesReference(sentence);
    const found = [
      ...linksIn(sentence).flatMap((text) => (isPersonal(text) ? [] : { section: "links" as const, text })),
      ...numbersIn(sentence).flatMap((text) =>
        isToRing && !discretion.owns(text) ? { section: "numbers" as const, text } : [],
      ),
    ];
    return found.map((contact) => ({ ...contact, atMs, sentence }));
  });
  const shows = (clause: string) => linksIn(clause).length + numbersIn(clause).length > 0;
  const contacts = [...new Map(named.map((contact) => [contact.text, contact])).values()]
    .slice(0, MAX_CLAIMS)
    .map(({ sentence, ...contact }) => ({ ...contact, quote: discretion.quote(sentence, shows) }));
  if (!form) return contacts;
  const quote = discretion.quote(form.text, (clause) => ELSEWHERE.test(plainWords(clause)));
  return [{ section: "form", text: USE_THE_FORM, atMs: form.atMs, quote }, ...contacts];
}
