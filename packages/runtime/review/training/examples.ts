import type { ChatCompletionMessageParam, ChatCompletionTool } from "openai/resources";
import type { CallEvent, ChatMessage } from "#core";
import type { Redactor } from "#language";
import { redactorOf } from "#learning";
import { wireMessage } from "#providers";
import { type Round, roundsOf } from "./rounds.ts";
import { gradeOf } from "./tool-use.ts";

/** A request as the endpoint got it, with the model's answer as its last message. */
export interface Example {
  messages: ChatCompletionMessageParam[];
  tools: ChatCompletionTool[];
}

function redacted(message: ChatMessage, redactor: Redactor): ChatMessage {
  const text = redactor.text(message.text);
  if (message.role !== "assistant") return { ...message, text };
  return {
    ...message,
    text,
    toolCalls: message.toolCalls.map((call) => ({ ...call, args: redactor.data(call.args) })),
  };
}

export function exampleOf({ messages, tools, text, calls }: Round, redactor: Redactor): Example {
  const toolCalls = calls.map((call, at) => ({
    id: `call${String(messages.length + 1 + at).padStart(5, "0")}`,
    ...call,
  }));
  const all = [...messages, { role: "assistant" as const, text, toolCalls }].map((each) =>
    wireMessage(redacted(each, redactor)),
  );
  // A request never repeats arguments that were not JSON, but their reward is for what was written.
  const answer = all.at(-1);
  for (const [at, call] of (answer?.role === "assistant" ? (answer.tool_calls ?? []) : []).entries()) {
    const args = calls[at]?.args;
    if (typeof args === "string" && call.type === "function") call.function.arguments = redactor.text(args);
  }
  return { messages: all, tools: tools.map((tool) => ({ type: "function", function: tool })) };
}

/**
 * One example for each answer that is worth imitating. Those that were cut off stand in the requests after them, with
 * their mark. Of the answers to half a turn, only those that kept silent were right.
 */
export function examplesOf(log: readonly CallEvent[]): Example[] {
  const rounds = roundsOf(log).filter(
    (round) =>
      round.isWhole &&
      !round.isWithheld &&
      (round.isUsed ? round.text !== "" || round.calls.length > 0 : round.text.endsWith("<wait/>") && !round.speaks) &&
      round.calls.every((call) => gradeOf(call, round, log) === "right"),
  );
  if (rounds.length === 0) return [];
  const redactor = redactorOf(log);
  return rounds.map((round) => exampleOf(round, redactor));
}
