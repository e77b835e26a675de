import {
  type CallEvent,
  ERRAND_TOOL,
  type Errand,
  type ErrandReport,
  factFor,
  keywordsOf,
  type Likeness,
  mentions,
  requestedIn,
  spokenName,
} from "#core";
import { plainWords, valueAt } from "#language";
import type { Observation } from "../lesson.ts";
import { answersIn, type Discretion } from "./discretion.ts";
import type { Remark } from "./remarks.ts";

const MAX_WORDS = 8;
const LABELLED = /^(?:number|id|code|reference)$/;
const PART_OF_A_MENU = /\bextension\b|^(?:pound|hash|star)\b/;

/** What the agent can answer with, as a call has it. */
export function factsOf({ facts, secrets, onBehalfOf }: Pick<Errand, "facts" | "secrets" | "onBehalfOf">) {
  return Object.entries({ name: onBehalfOf, ...facts, ...secrets });
}

/** A model asks its owner about questions that code did not recognise. */
function relayedIn(log: readonly CallEvent[], remarks: readonly Remark[]) {
  return log.flatMap((event) => {
    if (event.type !== "tool_start" || event.name !== ERRAND_TOOL.askOwner) return [];
    const fact = String(valueAt(event.args, "fact"));
    const subject = spokenName(fact);
    const remark = remarks.findLast(({ text, atMs }) => atMs <= event.atMs && mentions(text, subject));
    return remark && !fact.endsWith("?") && requestedIn(remark.text).length === 0 ? { subject, remark } : [];
  });
}

/** A word of the goal stays only where it says which number is meant. */
function nameOf(subject: string, sentence: string, discretion: Discretion): string {
  const words = subject.split(" ");
  const owners = plainWords(sentence.match(/\p{Lu}\p{Ll}+['’]s/gu)?.join(" ") ?? "").split(" ");
  const isPersonal = (word: string) =>
    /\d\d/.test(word) || owners.includes(word) || keywordsOf(word).some((key) => discretion.isPersonal(key));
  const isPublic = (word: string) => keywordsOf(word).every((key) => discretion.isPublic(key));
  return words
    .filter((word, index) => !isPersonal(word) && (isPublic(word) || LABELLED.test(words[index + 1] ?? "")))
    .join(" ")
    .replace(/^(?:(?:the|of|for|your) )+|(?: (?:the|of|for|on|your))+$/g, "")
    .replace(/^last four (?!digits)/, "last four digits of the ");
}

/** What the call needed. Something that was asked for and done without is not. */
export async function asksIn(
  {
    log,
    remarks,
    errand,
    report,
  }: { log: readonly CallEvent[]; remarks: Remark[]; errand: Errand; report: ErrandReport },
  discretion: Discretion,
  likeness: Likeness,
): Promise<Observation[]> {
  const facts = [...answersIn(log), ...factsOf(errand)];
  const heard = remarks
    .filter(({ party }) => party === "person" || party === "menu")
    .flatMap((remark) => requestedIn(remark.text).map(({ subject }) => ({ subject, remark })));
  const requests = new Map([...heard, ...relayedIn(log, remarks)].map((request) => [request.subject, request.remark]));
  const asks: Observation[] = [];
  for (const [subject, { text: sentence, atMs }] of requests) {
    const text = nameOf(subject, sentence, discretion);
    if (!text || text.split(" ").length > MAX_WORDS || PART_OF_A_MENU.test(text)) continue;
    const isMissing = report.missing.some((name) => mentions(subject, name) || mentions(name, subject));
    if (!isMissing && (await factFor(subject, facts, likeness)) === undefined) continue;
    const kept = keywordsOf(text);
    const shows = (clause: string) => keywordsOf(clause).some((word) => kept.includes(word));
    asks.push({ section: "asks", text, atMs, quote: discretion.quote(sentence, shows, kept) });
  }
  return asks;
}
