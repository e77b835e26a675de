import { ERRAND_TOOL, LINE_TOOL, OWNER, saySubject, type ToolEntry, verdictOn } from "#core";
import { sayList, valueAt } from "#language";
import { type Request, requestsIn } from "./requests.ts";
import type { Talk } from "./talk.ts";
import { callsOf, type Move, type Turn } from "./turn.ts";

/** They ask for one thing after another, so each call would otherwise learn of only one. */
const ASK_WHAT_ELSE = "What else will you need when I call back?";

export function askOwner({ subject, asked }: Request): Move["tool"] {
  return { name: ERRAND_TOOL.askOwner, args: { fact: subject.slice(0, 100), asked: asked.slice(0, 500) } };
}

/** Once a question has gone unanswered, the owner is not asked another in this call. */
export function canAsk({ view }: Turn): boolean {
  return !view.call.ringBack && callsOf(view, ERRAND_TOOL.askOwner).every(({ result }) => result?.status === "ok");
}

/** The latest question to the owner, until the far end has been told what came of it. */
export function openQuestion({ view: { entries } }: Turn): ToolEntry | undefined {
  const at = entries.findLastIndex((entry) => entry.role === "tool" && entry.name === ERRAND_TOOL.askOwner);
  const isTold = entries
    .slice(at + 1)
    .some((entry) => entry.role === "agent" && /\bThe .+ (?:is|are) |\bsays:|\bsorry\b/.test(entry.text));
  const entry = entries[at];
  return entry?.role === "tool" && !isTold ? entry : undefined;
}

/** Asks the owner for a fact that the agent lacks, and makes to end the call if that has been tried. */
export function lacking(turn: Turn, requests: readonly Request[], aloud: boolean): Move {
  const { view } = turn;
  const asks = callsOf(view, ERRAND_TOOL.askOwner);
  if (asks.some(({ result }) => !result)) return {};
  if (view.call.ringBack) {
    const say = "I can't give account details on an incoming call, so I'll call you back. Goodbye.";
    return { say, verdict: { status: "call_back", summary: "They rang back, and asked for details." } };
  }
  const next = requests.find(({ subject }) => !asks.some(({ args }) => valueAt(args, "fact") === subject));
  if (next && canAsk(turn))
    return {
      say: aloud ? `I don't have the ${saySubject(next.subject)}. Let me ask my client.` : undefined,
      tool: askOwner(next),
    };
  const missing = requests.map(({ subject }) => subject);
  if (!aloud) return { verdict: verdictOn(missing) };
  return { say: `I'm sorry, I can't get the ${sayList(missing.map(saySubject), "and")} right now. ${ASK_WHAT_ELSE}` };
}

/** Ends a call that lacks a fact, once they have said what else the next one will need. */
export async function leaveForFacts({ turn, exchanges, asked, said }: Talk): Promise<Move | undefined> {
  if (!asked.endsWith(ASK_WHAT_ELSE)) return undefined;
  const { view, errand, likeness } = turn;
  const requests = await requestsIn(`${exchanges.at(-2)?.said ?? ""} ${said}`, view, errand, likeness);
  const lacked = requests.flatMap(({ subject, value }) => (value === undefined ? subject : []));
  const unanswered = callsOf(view, ERRAND_TOOL.askOwner).flatMap(({ args, result }) =>
    result?.status === "ok" ? [] : String(valueAt(args, "fact")),
  );
  return { say: "Thank you. I'll call back. Goodbye.", verdict: verdictOn([...new Set([...unanswered, ...lacked])]) };
}

export function canConnect({ view }: Turn): boolean {
  return view.destinations.includes(OWNER) && callsOf(view, LINE_TOOL.transfer).length === 0;
}

/** Rings the owner, once. */
export function connect(turn: Turn): Move {
  const { onBehalfOf, holdOnly } = turn.errand;
  if (canConnect(turn)) return { say: `Please hold while I connect ${onBehalfOf}.`, connectOwner: true };
  const summary = `A person ${holdOnly ? "answered" : "wanted the account holder"}, and ${onBehalfOf} could not be reached.`;
  return {
    say: `I'm sorry, I can't reach ${onBehalfOf} right now. We'll call back. Goodbye.`,
    verdict: { status: "needs_info", summary, missing: ["the account holder"] },
  };
}
