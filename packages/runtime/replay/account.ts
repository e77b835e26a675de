import { type CallEvent, type ErrandReport, type Json, type Outcome, reportOf, type ToolResult } from "#core";

export interface Line {
  /** `line` is what the agent did with the line: keys, a transfer, an opt-out. */
  who: "caller" | "agent" | "tool" | "line";
  atMs: number;
  text: string;
  /** The agent was cut off here. */
  cut?: boolean;
  /** The recording does not have these words. */
  supplied?: boolean;
}

export interface ToolCallMade {
  name: string;
  args: Json;
  readOnly: boolean;
  atMs: number;
  /** Absent if the call ended first. */
  result?: ToolResult;
}

/** What happened in one call, in the terms in which two are compared. */
export interface Account {
  lines: Line[];
  /** Look-ups that were made for half a turn, and thrown away, are left out. */
  toolCalls: ToolCallMade[];
  outcome?: Outcome;
  /** Of an outbound call's errand. */
  status?: ErrandReport["status"];
}

function actOf(event: CallEvent): string | undefined {
  if (event.type === "choice" && event.keys) return `Pressed ${event.keys}`;
  if (event.type === "transfer_start") return `Rang ${event.to}`;
  return event.type === "opt_out" ? "They asked not to be called again" : undefined;
}

export function accountOf(log: readonly CallEvent[]): Account {
  const account: Account = { lines: [], toolCalls: [] };
  const { lines } = account;
  const utterances = new Map<number, Line>();
  const runs = new Map<number, ToolCallMade>();
  /** By generation, until it is committed. */
  const drafts = new Map<number, ToolCallMade[]>();
  /** A model keeps the look-ups of a reply that is superseded. A procedure, whose requests have an intent, does not. */
  const kept = new Set<ToolCallMade>();
  let turnAtMs: number | undefined;
  const addCall = (call: ToolCallMade) => {
    account.toolCalls.push(call);
    lines.push({ who: "tool", atMs: call.atMs, text: `${call.name} ${JSON.stringify(call.args)}` });
  };
  for (const event of log) {
    const { atMs } = event;
    const act = actOf(event);
    if (act) lines.push({ who: "line", atMs, text: act });
    switch (event.type) {
      case "call_start":
        if (event.errand) account.status = reportOf(log).status;
        break;
      case "speak_start":
        turnAtMs = atMs;
        break;
      case "turn":
        lines.push({ who: "caller", atMs: turnAtMs ?? atMs, text: event.text || `[keys ${event.keys}]` });
        turnAtMs = undefined;
        break;
      case "utterance_start": {
        const line: Line = { who: "agent", atMs, text: "" };
        utterances.set(event.utterance, line);
        lines.push(line);
        break;
      }
      case "utterance_end":
        Object.assign(utterances.get(event.utterance) ?? {}, { text: event.heard }, event.cut && { cut: true });
        break;
      case "generation_start":
        drafts.set(event.generation, []);
        break;
      case "commit":
        drafts.get(event.generation)?.forEach(addCall);
        drafts.delete(event.generation);
        break;
      case "generation_end":
        drafts
          .get(event.generation)
          ?.filter((call) => kept.has(call) && call.result?.status === "ok")
          .forEach(addCall);
        break;
      case "tool_start": {
        const call = { name: event.name, args: event.args, readOnly: event.readOnly, atMs };
        runs.set(event.run, call);
        if (event.intent === undefined) kept.add(call);
        if (!drafts.get(event.generation)?.push(call)) addCall(call);
        break;
      }
      case "tool_result":
      case "tool_abandon":
        Object.assign(runs.get(event.run) ?? {}, { result: event.result });
        break;
      case "call_end":
        account.outcome = event.outcome;
        break;
      default:
    }
  }
  return { ...account, lines: joined(lines) };
}

/** Runs the agent's neighbouring lines together, and drops those of which nothing was heard. */
export function joined(lines: readonly Line[]): Line[] {
  const all: Line[] = [];
  for (const line of lines) {
    const last = all.at(-1);
    if (line.who === "agent" && last?.who === "agent" && !last.cut)
      Object.assign(last, { text: `${last.text} ${line.text}`.trim() }, line.cut && { cut: true });
    else if (line.text) all.push({ ...line });
  }
  return all;
}
