import { type CallEvent, type Json, type LoggedRequest, requestsOf } from "#core";
import { valueAt } from "#language";
import { TOOL } from "#thinker";

export interface ModelCall {
  name: string;
  args: Json;
}

/** One request to a language model, with what the model wrote, put together again from the log. */
export interface Round extends LoggedRequest {
  text: string;
  calls: ModelCall[];
  /** The model ended it. Otherwise it failed, or the caller or the loop broke it off. */
  isWhole: boolean;
  /** Its reply was the one that the caller got. */
  isUsed: boolean;
  speaks: boolean;
  /** The gate kept some of it back. */
  isWithheld: boolean;
  /** What it thought before its first words. */
  firstThought: string;
}

const json = (value: object): Json => JSON.parse(JSON.stringify(value));

/** The tool call that a proposal came from. */
function callOf(event: CallEvent, { tools }: LoggedRequest): ModelCall | undefined {
  if (event.type === "tool_request") return { name: event.name, args: event.args };
  if (event.type === "press") return { name: TOOL.pressKeys, args: { keys: event.keys } };
  if (event.type === "handover") return { name: TOOL.startProcedure, args: json({ name: event.procedure }) };
  if (event.type !== "finish") return undefined;
  if (event.outcome === "completed") return { name: TOOL.endCall, args: json(event.verdict ?? {}) };
  const hasChoice = valueAt(tools.find(({ name }) => name === TOOL.transferCall)?.parameters, "properties.to");
  return { name: TOOL.transferCall, args: json((hasChoice ? event.transfer : undefined) ?? {}) };
}

function roundOf(request: LoggedRequest, events: readonly CallEvent[], isUsed: boolean): Round {
  const round: Round = {
    ...request,
    text: "",
    calls: [],
    isWhole: false,
    isUsed,
    speaks: false,
    isWithheld: false,
    firstThought: "",
  };
  let last: CallEvent | undefined;
  let isRestarted = false;
  for (const event of events) {
    if (!("generation" in event) || event.generation !== request.generation) continue;
    if (event.type === "round_end") round.isWhole = !event.error && !isRestarted;
    if (event.type === "round_start" || event.type === "generation_end") break;
    isRestarted ||= event.type === "restart";
    round.isWithheld ||= event.type === "withhold";
    const call = callOf(event, request);
    if (call) round.calls.push(call);
    if (event.type === "wait") round.text += "<wait/>";
    if (event.type === "thought") {
      const isOpen = last?.type === "thought" && !last.done;
      round.text += `${isOpen ? "" : "<thought>"}${event.text}${event.done ? "</thought>" : ""}`;
      if (!round.speaks) round.firstThought += event.text;
      last = event;
    }
    if (event.type === "speech") {
      round.text += `${last?.type === "speech" ? " " : ""}${event.text}`;
      round.speaks = true;
      last = event;
    }
  }
  return round;
}

export function roundsOf(log: readonly CallEvent[]): Round[] {
  const used = new Set<number>();
  for (const event of log) {
    if (event.type === "commit") used.add(event.generation);
    if (event.type === "generation_end" && event.how === "overtaken") used.delete(event.generation);
  }
  const requests = requestsOf(log);
  return requests.map((request, at) =>
    roundOf(request, log.slice(request.index, requests[at + 1]?.index), used.has(request.generation)),
  );
}
