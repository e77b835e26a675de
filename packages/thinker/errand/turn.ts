import {
  ERRAND_TOOL,
  type ErrandView,
  type Press,
  type ToolEntry,
  type ToolRequest,
  type Verdict,
  type View,
} from "#core";
import { sayList, valueAt } from "#language";
import type { Likeness } from "./meaning.ts";
import type { Request } from "./requests.ts";

/** All that one round goes by. Nothing is kept between rounds but the log. */
export interface Turn {
  view: View;
  errand: ErrandView;
  likeness: Likeness;
  hasModel: boolean;
}

/** What to do in one round. With nothing in it, the agent waits. */
export interface Move {
  say?: string;
  press?: Press;
  tool?: ToolRequest;
  /** Ends the call. */
  verdict?: Verdict;
  connectOwner?: boolean;
  handover?: boolean;
}

export function callsOf({ entries }: View, name: string): ToolEntry[] {
  return entries.filter((entry): entry is ToolEntry => entry.role === "tool" && entry.name === name);
}

/** Asks the owner for a fact that the agent lacks, and ends the call if that has been tried. */
export function lacking({ view }: Turn, requests: readonly Request[], aloud: boolean): Move {
  const asks = callsOf(view, ERRAND_TOOL.askOwner);
  if (asks.some(({ result }) => !result)) return {};
  if (view.call.ringBack) {
    const say = "I can't give account details on an incoming call, so I'll call you back. Goodbye.";
    return { say, verdict: { status: "call_back", summary: "They rang back, and asked for details." } };
  }
  const isUnreachable = asks.some(({ result }) => result?.status !== "ok");
  const next = requests.find(({ subject }) => !asks.some(({ args }) => valueAt(args, "fact") === subject));
  if (next && !isUnreachable) {
    const tool = { name: ERRAND_TOOL.askOwner, args: { fact: next.subject, asked: next.asked.slice(0, 500) } };
    return { say: aloud ? `I don't have the ${next.subject}. Let me ask my client.` : undefined, tool };
  }
  const missing = requests.map(({ subject }) => subject);
  const listed = sayList(missing, "and");
  return {
    say: aloud ? `I'm sorry, I can't get the ${listed} right now. I'll call back when I have it. Goodbye.` : undefined,
    verdict: { status: "needs_info", summary: `They asked for the ${listed}.`, missing },
  };
}
