import type { AnsweredBy, CallEvent } from "#core";
import { sentences } from "#language";

/** One sentence of the far end's. */
export interface Remark {
  text: string;
  /** When its turn ended. */
  atMs: number;
  party: AnsweredBy;
  /** What the agent had said just before. */
  asked: string;
}

/** Nothing that can be learned needs a longer one, and patterns then take a bounded time. */
const MAX_CHARACTERS = 400;

/** Who is speaking is judged only after their first words, and at the latest when the agent acts on them. */
export function remarksIn(log: readonly CallEvent[]): Remark[] {
  const remarks: Remark[] = [];
  let party: AnsweredBy = "person";
  let judged = 0;
  let asked = "";
  let isAnswered = false;
  for (const event of log) {
    if (event.type === "speak_end" && event.text) {
      for (const sentence of sentences(event.text))
        remarks.push({ text: sentence.slice(0, MAX_CHARACTERS), atMs: event.atMs, party, asked });
      isAnswered = true;
    }
    if (event.type === "answered") {
      party = event.by;
      for (const remark of remarks.slice(judged)) remark.party = party;
    }
    if (event.type === "utterance") {
      asked = isAnswered ? event.text : `${asked} ${event.text}`.trim();
      isAnswered = false;
    }
    if (["answered", "utterance", "choice", "recording"].includes(event.type)) judged = remarks.length;
  }
  return remarks;
}

export function holdsIn(log: readonly CallEvent[]): { atMs: number; durationMs: number }[] {
  const changes = log.filter((event) => event.type === "answered");
  return changes.flatMap(({ by, atMs }, index) =>
    by === "hold" ? { atMs, durationMs: ((changes[index + 1] ?? log.at(-1))?.atMs ?? atMs) - atMs } : [],
  );
}
