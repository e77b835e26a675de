import { type CallEvent, waterfallOf } from "#core";
import { type Finding, seconds } from "./finding.ts";

/** When both sides start at once, the agent gives way before it has said anything that could be heard as a word. */
const SYLLABLE_MS = 150;

/** Replies that began in a pause, as the caller went on. Each is placed where they did. */
export function talkOversIn(log: readonly CallEvent[]): Finding[] {
  if (!log.some((event) => event.type === "generation_end" && event.how === "overtaken")) return [];
  return waterfallOf(log).flatMap(({ cutIn, index: turnAt, speechEndMs, delayMs }) => {
    const index = log.findIndex(({ type }, at) => at > turnAt && type === "speak_start");
    const [turn, resumed] = [log[turnAt], log[index]];
    if (!cutIn || turn?.type !== "turn" || !turn.text || !resumed) return [];
    const subject = log.slice(0, turnAt).findLast((event) => event.type === "listen")?.expected.kind ?? "open";
    const lengthMs = resumed.atMs - speechEndMs;
    if (lengthMs - delayMs < SYLLABLE_MS) return [];
    const what = `the agent answered "${turn.text}" in a pause of ${seconds(lengthMs)}, and the caller had not finished.`;
    return { cause: "early_reply", subject, index, atMs: resumed.atMs, lengthMs, what };
  });
}
