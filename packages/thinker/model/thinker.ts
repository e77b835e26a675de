import {
  type ChatDelta,
  type ChatModel,
  type ChatRequest,
  causeOf,
  type Phrases,
  type Proposal,
  type Thinker,
  tokensIn,
  type View,
} from "#core";
import { controlOf } from "./controls.ts";
import { offeredTools, type ToolMenu } from "./offered-tools.ts";
import { Output } from "./output.ts";
import type { Pace } from "./pace.ts";
import { messagesOf } from "./prompt.ts";

/** For each million tokens. */
export interface Prices {
  input: number;
  output: number;
  cached?: number;
}

export interface Endpoint {
  model: ChatModel;
  prices?: Prices;
  startsInThought?: boolean;
}

export interface ModelBrief extends ToolMenu {
  instructions: string;
  phrases: Phrases;
  /** The slow budget: a round of thought that runs well past this is broken off, so that the caller hears something. */
  slowTokens: number;
  pace?: Pace;
  /** The voice can stop in the middle of a phrase, and carry on unnoticed. */
  voiceRunsOn?: boolean;
}

const OVERRUN = 1.25;
/** A model that keeps overrunning is left to finish. */
const MAX_LONG_THOUGHTS = 2;
/** After a failure, the fallback endpoint is used for this long before the first is tried again. */
const FALLBACK_MS = 60_000;

type ToolCall = Extract<ChatDelta, { type: "tool_call" }>;

function proposalsFor(calls: readonly ToolCall[], spoke: boolean, menu: ModelBrief, view: View): Proposal[] {
  const requests = calls.filter((call) => !controlOf(call, menu, view));
  // The model must see its tools' results before it may hang up or hand over.
  if (requests.length > 0) return requests.map(({ name, args }) => ({ type: "tool_request", name, args }));
  const control = calls[0] && controlOf(calls[0], menu, view);
  if (control?.type === "finish" && !spoke)
    return [
      { type: "speech", text: menu.phrases[control.outcome === "completed" ? "goodbye" : "connecting"] },
      control,
    ];
  return control ? [control] : [];
}

/** Counts a request's tokens from its text, until the endpoint says better. An aborted stream never does. */
function meterOf(request: ChatRequest, output: Output, round: number, prices: Prices | undefined) {
  const estimate = { inputTokens: tokensIn(JSON.stringify(request)), cachedTokens: 0 };
  return (reported?: Extract<ChatDelta, { type: "usage" }>): Proposal => {
    const { inputTokens, cachedTokens, outputTokens } = reported ?? {
      ...estimate,
      outputTokens: tokensIn(output.written),
    };
    const cost =
      prices &&
      ((inputTokens - cachedTokens) * prices.input +
        cachedTokens * (prices.cached ?? prices.input) +
        outputTokens * prices.output) /
        1e6;
    return { type: "usage", round, inputTokens, cachedTokens, outputTokens, estimated: !reported, cost };
  };
}

async function* converse(
  endpoint: Endpoint,
  brief: ModelBrief,
  view: View,
  signal: AbortSignal,
): AsyncIterable<Proposal> {
  const request = { messages: messagesOf(brief.instructions, view), tools: offeredTools(brief, view) };
  const { pace } = brief;
  // On an errand the gate judges each clause, which it must see whole.
  const output = new Output(endpoint.startsInThought ?? false, brief.voiceRunsOn && pace?.isFluent && !view.errand);
  const usage = meterOf(request, output, view.round, endpoint.prices);
  const maxThoughtTokens =
    view.longThoughts < MAX_LONG_THOUGHTS && !endpoint.startsInThought ? brief.slowTokens * OVERRUN : Infinity;
  const calls: ToolCall[] = [];
  let reported: Extract<ChatDelta, { type: "usage" }> | undefined;
  let hasBegun = false;
  yield { type: "request", round: view.round, ...request };
  // The call may end before this request does.
  yield usage();
  if (pace?.wordsInMs) yield { type: "forecast", wordsInMs: pace.wordsInMs };
  const timing = pace?.begin();
  try {
    for await (const delta of endpoint.model.stream(request, signal)) {
      if (!hasBegun) yield { type: "first_token" };
      hasBegun = true;
      if (delta.type === "text") yield* output.text(delta.text);
      else if (delta.type === "reasoning") yield* output.reasoning(delta.text);
      else if (delta.type === "tool_call") calls.push(delta);
      else if (delta.type === "usage") reported = delta;
      timing?.wrote(output.spoke);
      if (tokensIn(output.silentThought) > maxThoughtTokens) {
        yield* [...output.cut(), { type: "restart", reason: "long_thought" }];
        return;
      }
    }
    yield* output.end();
    timing?.wrote(output.spoke);
    timing?.finished(tokensIn(output.written), output.thoughtTokens);
    yield* proposalsFor(calls, output.spoke, brief, view);
  } finally {
    yield usage(reported);
  }
}

/** Interactive ReAct on a language model. The second endpoint, if any, carries on when the first fails. */
export function modelThinker([first, fallback]: readonly [Endpoint, Endpoint?], brief: ModelBrief): Thinker {
  return {
    async *respond(view, signal) {
      const endpoint = fallback && (view.fellBackAgoMs ?? Infinity) < FALLBACK_MS ? fallback : first;
      try {
        yield* converse(endpoint, brief, view, signal);
      } catch (error) {
        if (!fallback || endpoint === fallback) throw error;
        yield { type: "restart", reason: "fallback", cause: causeOf(error) };
      }
    },
  };
}
