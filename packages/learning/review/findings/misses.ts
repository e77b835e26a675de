import { asksToWait, type CallEvent } from "#core";
import { asksForInformation, isBackchannel, moveIn, plainWords } from "#language";
import { DEAD_AIR_MS } from "./dead-air.ts";
import type { Finding } from "./finding.ts";
import { isOffer, questionIn, type Reply } from "./replies.ts";

const ASKS_AGAIN = /\b(?:didn't|did not) (?:quite )?(?:catch|understand|get) that\b|\b(?:repeat|say) that(?: again)?\b/;
const DECLINES =
  /\bi (?:don't|do not) (?:know|have (?:that|any|the|this) information)\b|\b(?:can't|cannot|unable to|not able to) (?:help|assist)(?: you)? with\b/;

const placeOf = ({ index, atMs }: Reply) => ({ index, atMs });
const wordsOf = ({ said }: Reply) => said.text || said.keys;

function unmet(reply: Reply): Finding[] {
  const { text } = reply.said;
  if (!text || isBackchannel(text)) return [];
  const cause = asksForInformation(text) ? "missing_answer" : "missing_skill";
  return [{ ...placeOf(reply), cause, subject: text, what: `the agent had nothing for "${text}"` }];
}

function notUnderstood(reply: Reply, asked: string, step?: Finding["step"]): Finding {
  const what = `the answer "${wordsOf(reply)}" was not understood, and the question was put again.`;
  return { ...placeOf(reply), cause: "not_understood", subject: asked, step, what };
}

function ofProcedure(reply: Reply, before: Reply | undefined): Finding[] {
  const { misses = 0, tasks = [] } = reply.memo ?? {};
  const task = tasks.at(-1);
  if (misses === 0) return [];
  if (!task || asksForInformation(reply.said.text)) return unmet(reply);
  return [notUnderstood(reply, before?.text ?? reply.text, { procedure: task.procedure, at: task.at })];
}

function ofModel(reply: Reply, before: Reply | undefined): Finding[] {
  const words = plainWords(reply.text);
  if (DECLINES.test(words)) return unmet(reply);
  const asked = before?.how === "finished" && questionIn(before);
  const { text } = reply.said;
  const isAside = text.includes("?") || moveIn(text) !== undefined || asksToWait(text) || reply.tools.length > 0;
  if (!asked || isOffer(asked) || isAside || !wordsOf(reply)) return [];
  const isRepeated = ASKS_AGAIN.test(words) || plainWords(questionIn(reply) ?? "") === plainWords(asked);
  return isRepeated ? [notUnderstood(reply, asked)] : [];
}

/** A model may rightly keep silent, but not to a question. */
function ignored(reply: Reply, log: readonly CallEvent[]): Finding[] {
  const { text } = reply.said;
  if (reply.text || reply.how !== "finished" || !text.endsWith("?") || asksToWait(text)) return [];
  const next = log.slice(reply.index).find(({ type }) => /^(?:speak_start|utterance_start|call_end)$/.test(type));
  const lengthMs = (next?.atMs ?? 0) - reply.atMs;
  const what = `the model kept silent after "${text}"`;
  return lengthMs < DEAD_AIR_MS ? [] : [{ ...placeOf(reply), cause: "silent_model", subject: "", lengthMs, what }];
}

/** Turns of an inbound call that the agent could not make use of. */
export function missesIn(replies: readonly Reply[], log: readonly CallEvent[]): Finding[] {
  const spoken = replies.filter(({ text }) => text);
  return replies.flatMap((reply) => {
    if (reply.occasion !== "caller") return [];
    const before = spoken.findLast(({ index }) => index < reply.index);
    if (reply.thinker === "procedures") return ofProcedure(reply, before);
    return [...ofModel(reply, before), ...ignored(reply, log)];
  });
}
