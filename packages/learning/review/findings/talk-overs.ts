import type { CallEvent } from "#core";
import type { ExpectedKind } from "#language";
import { type Finding, seconds } from "./finding.ts";

/** Replies that began in a pause, and of which a word was heard as the caller went on. */
export function talkOversIn(log: readonly CallEvent[]): Finding[] {
  const overtaken = new Map<number, Finding>();
  const generationOf = new Map<number, number | undefined>();
  const heard = new Set<number | undefined>();
  let expected: ExpectedKind = "open";
  let answered = { text: "", subject: "", endMs: 0 };
  let turn = answered;
  let resumedMs = 0;
  for (const [index, event] of log.entries()) {
    if (event.type === "listen") expected = event.expected.kind;
    if (event.type === "speak_start") resumedMs = event.atMs;
    if (event.type === "speak_end")
      turn = { text: event.text, subject: expected, endMs: event.atMs - (event.quietMs ?? 0) };
    if (event.type === "commit") answered = turn;
    if (event.type === "utterance") generationOf.set(event.utterance, event.generation);
    if (event.type === "utterance_end" && event.heard) heard.add(generationOf.get(event.utterance));
    if (event.type !== "generation_end" || event.how !== "overtaken") continue;
    const { text, subject, endMs } = answered;
    const lengthMs = Math.max(0, resumedMs - endMs);
    const what = `the agent answered "${text}" in a pause of ${seconds(lengthMs)}, and the caller had not finished.`;
    overtaken.set(event.generation, { cause: "early_reply", subject, index, atMs: resumedMs, lengthMs, what });
  }
  return [...overtaken].flatMap(([generation, finding]) => (heard.has(generation) ? finding : []));
}
