import type { ChatRequest } from "./chat-port.ts";
import type { CallEvent, RequestChange } from "./events.ts";

const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

/** Each request repeats most of the one before, so a log that held them whole would grow with the square of the call. */
export function changeFrom(last: ChatRequest | undefined, { messages, tools }: ChatRequest): RequestChange {
  const differs = messages.findIndex((message, index) => !same(message, last?.messages[index]));
  const kept = differs < 0 ? messages.length : differs;
  return { kept, messages: messages.slice(kept), tools: same(tools, last?.tools) ? undefined : tools };
}

export interface LoggedRequest extends ChatRequest {
  generation: number;
  round: number;
  atMs: number;
  /** The place of its event in the log. */
  index: number;
}

/** Every request to a language model in a call, as it was sent. */
export function requestsOf(log: readonly CallEvent[]): LoggedRequest[] {
  const requests: LoggedRequest[] = [];
  for (const [index, event] of log.entries()) {
    if (event.type !== "request") continue;
    const last = requests.at(-1);
    const { generation, round, atMs, kept, tools = last?.tools ?? [] } = event;
    const messages = [...(last?.messages.slice(0, kept) ?? []), ...event.messages];
    requests.push({ generation, round, atMs, index, messages, tools });
  }
  return requests;
}
