import type { CallEvent, Json, Occasion, Said, ThinkerName, ToolRequest } from "#core";
import { sentences } from "#language";
import type { Place } from "./finding.ts";

/** What a procedure's memo tells of its progress. */
interface Memo {
  tasks: { procedure: string; id: number; at: number; runs: number }[];
  misses: number;
}

/** A generation that was committed. Its place is that of the commit. */
export interface Reply extends Place {
  generation: number;
  occasion: Occasion;
  said: Said;
  /** Who had the last round. */
  thinker?: ThinkerName;
  text: string;
  tools: ToolRequest[];
  memo?: Memo;
  how?: Extract<CallEvent, { type: "generation_end" }>["how"];
  error?: string;
}

const memoOf = (memo: Json) =>
  memo && typeof memo === "object" && "misses" in memo ? (memo as unknown as Memo) : undefined;

/** The agent's replies, but for those that began before the caller had finished. */
export function repliesOf(log: readonly CallEvent[]): Reply[] {
  const replies: Reply[] = [];
  let reply: Reply | undefined;
  for (const [index, event] of log.entries()) {
    if (event.type === "generation_start") {
      const { generation, occasion, said, atMs } = event;
      reply = { generation, occasion, said, index, atMs, text: "", tools: [] };
    }
    if (!reply || !("generation" in event) || event.generation !== reply.generation) continue;
    if (event.type === "commit") replies.push(Object.assign(reply, { index, atMs: event.atMs }));
    if (event.type === "round_start") reply.thinker = event.thinker;
    if (event.type === "utterance") reply.text = `${reply.text} ${event.text}`.trim();
    if (event.type === "tool_request") reply.tools.push(event);
    if (event.type === "memo") reply.memo = memoOf(event.memo);
    if (event.type === "round_end") reply.error = event.error;
    if (event.type === "generation_end") reply.how = event.how;
  }
  return replies.filter(({ how }) => how !== "overtaken");
}

export function questionIn({ text }: Reply): string | undefined {
  return text.includes("?") ? sentences(text).findLast((sentence) => sentence.includes("?")) : undefined;
}

/** "Anything else?" may be asked any number of times, and may go unanswered. */
export function isOffer(question: string): boolean {
  return /\b(?:(?:anything|something|what) else|how (?:can|may) I help|will that be all)\b/i.test(question);
}
