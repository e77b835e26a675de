import { type ChatModel, SAMPLES_PER_MS, sum, usageOf } from "#core";
import { chat } from "../chat.ts";
import type { Environment } from "../environment.ts";
import type { Speech } from "../speech.ts";
import type { Variant } from "./endpoints.ts";
import { type Playable, turnsIn } from "./sources.ts";

/** Pauses start requests that later words supersede, and a tool's result needs another. */
const REQUESTS_A_TURN = 3;
/** What a turn and its answer add to the prompt, and what a reply with a little thought comes to. */
const TOKENS = { aTurn: 80, aReply: 100 };
const ANSWER_MS = 6000;

/** What is about to be done, and roughly what it will use. */
export interface TunePlan {
  recordings: number;
  /** Turns that each model is timed on, and those whose pauses the sweep goes by. */
  timedTurns: number;
  sweptTurns: number;
  /** How long the timing takes. */
  minutes: number;
  /** As if the model answered every turn. `cost` needs the model's prices. */
  models: { label: string; requests: number; inputTokens: number; outputTokens: number; cost?: number }[];
  /** Minutes of calls that go to a hosted recogniser, and of those in which a hosted voice speaks. */
  hostedRecognizerMinutes?: number;
  hostedVoiceMinutes?: number;
}

const NOBODY: ChatModel = {
  async *stream() {
    yield { type: "text", text: "Hello." };
  },
};

/** Measured on a real first request, which goes nowhere. */
async function promptTokens({ agent }: Variant, speech: Speech, env: Environment): Promise<number> {
  const call = await chat({ ...agent, procedures: [], recognizer: undefined }, { speech, env, standIn: NOBODY });
  await call.say("Hello.");
  await call.hangUp();
  return usageOf(call.log).inputTokens;
}

function minutesOf(calls: readonly Playable[]): number {
  const turns = calls.flatMap(({ farSide }) => farSide.turns);
  const spokenMs = sum(turns.map(({ sound }) => sound?.samples.length ?? 0)) / SAMPLES_PER_MS;
  return (spokenMs + (turns.length + calls.length) * ANSWER_MS) / 60_000;
}

export async function planOf(
  variants: readonly [Variant, ...Variant[]],
  calls: Record<"timed" | "swept", readonly Playable[]>,
  { speech, env, atOnce }: { speech: Speech; env: Environment; atOnce: number },
): Promise<TunePlan> {
  const { timed, swept } = calls;
  const [{ agent }] = variants;
  const paid = timed.length > 0 ? variants.filter(({ endpoint }) => endpoint) : [];
  const prompt = paid[0] ? await promptTokens(paid[0], speech, env) : 0;
  const models = paid.map((variant) => {
    const played = [...timed, ...(variant === variants[0] ? swept : [])];
    const earlierTurns = played.flatMap(({ farSide }) => farSide.turns.map((_, index) => index));
    const requests = REQUESTS_A_TURN * earlierTurns.length;
    const inputTokens = requests * prompt + REQUESTS_A_TURN * TOKENS.aTurn * sum(earlierTurns);
    const outputTokens = requests * TOKENS.aReply;
    const prices = variant.agent.model ? variant.agent.model.prices : undefined;
    const cost = prices && (inputTokens * prices.input + outputTokens * prices.output) / 1e6;
    return { label: variant.label, requests, inputTokens, outputTokens, cost };
  });
  const timedMinutes = variants.length * minutesOf(timed);
  return {
    recordings: Math.max(timed.length, swept.length),
    timedTurns: turnsIn(timed),
    sweptTurns: turnsIn(swept),
    minutes: Math.ceil(timedMinutes / Math.max(1, Math.min(atOnce, timed.length))),
    models,
    hostedRecognizerMinutes: agent.recognizer && Math.ceil(timedMinutes + minutesOf(swept)),
    hostedVoiceMinutes: typeof agent.voice === "object" ? Math.ceil(timedMinutes) : undefined,
  };
}
