import type { CallEvent, ChatRequest, Json, Proposal } from "#core";
import { valueAt } from "#language";
import { TOOL } from "#thinker";
import { callOf, roundsOf as loggedRoundsOf } from "../../replay/logged-model.ts";

export interface ModelCall {
  name: string;
  args: Json;
}

/** One request to a language model, with what the model wrote, put together again from the log. */
export interface Round extends ChatRequest {
  generation: number;
  text: string;
  calls: ModelCall[];
  /** The model ended it. Otherwise it failed, or the caller or the loop broke it off. */
  isWhole: boolean;
  /** Its reply was the one that the caller got. */
  isUsed: boolean;
  speaks: boolean;
  /** The gate kept some of its reply back. */
  isWithheld: boolean;
  /** What it thought before its first words. */
  firstThought: string;
}

function textOf(proposals: readonly Proposal[]): string {
  const written = proposals.filter(({ type }) => type === "thought" || type === "speech" || type === "wait");
  const pieces = written.map((piece, at) => {
    const last = written[at - 1];
    if (piece.type === "speech") return `${last?.type === "speech" ? " " : ""}${piece.text}`;
    if (piece.type !== "thought") return "<wait/>";
    const isOpen = last?.type === "thought" && !last.done;
    return `${isOpen ? "" : "<thought>"}${piece.text}${piece.done ? "</thought>" : ""}`;
  });
  return pieces.join("");
}

/** The log names a transfer's destination even where the model was given no choice. */
function callsOf(proposals: readonly Proposal[], { tools }: ChatRequest): ModelCall[] {
  const hasChoice = valueAt(tools.find(({ name }) => name === TOOL.transferCall)?.parameters, "properties.to");
  return proposals
    .flatMap(callOf)
    .map((call) => (call.name === TOOL.transferCall && !hasChoice ? { ...call, args: {} } : call));
}

export function roundsOf(log: readonly CallEvent[]): Round[] {
  const overtaken = log.flatMap((event) =>
    event.type === "generation_end" && event.how === "overtaken" ? event.generation : [],
  );
  const withheld = log.flatMap((event) => (event.type === "withhold" ? event.generation : []));
  return loggedRoundsOf(log).map(({ request, generation, proposals, committed, end }) => {
    const speaksAt = proposals.findIndex(({ type }) => type === "speech");
    const silent = speaksAt < 0 ? proposals : proposals.slice(0, speaksAt);
    return {
      ...{ messages: request.messages, tools: request.tools, generation },
      text: textOf(proposals),
      calls: callsOf(proposals, request),
      isWhole: end !== undefined && !end.error && proposals.every(({ type }) => type !== "restart"),
      isUsed: committed && !overtaken.includes(generation),
      speaks: speaksAt >= 0,
      isWithheld: withheld.includes(generation),
      firstThought: silent.map((piece) => (piece.type === "thought" ? piece.text : "")).join(""),
    };
  });
}
