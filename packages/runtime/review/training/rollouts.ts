import { type CallEvent, DEFAULT_CALL_LIMITS, mean, tokensIn } from "#core";
import { endingOf, redactorOf } from "#learning";
import { type Example, exampleOf } from "./examples.ts";
import { type Round, roundsOf } from "./rounds.ts";
import { type Grade, gradeOf, type Reference, TOOL_REWARDS } from "./tool-use.ts";

export interface RolloutStep extends Example {
  /** On the first step of a reply: how much it thought before its first words or its first tool. */
  firstThoughtTokens?: number;
  toolCalls: { name: string; grade: Grade; reward: number }[];
}

/** One call, as the steps that a model took and what they earned. */
export interface Rollout {
  /** Of an attempt at a scenario. Rollouts of one scenario are a group. */
  scenario?: string;
  attempt?: number;
  /** Whether tool calls were held against a scenario's, and not only against their schemas. */
  hasReference: boolean;
  /** `firstThought` and `toolUse` are means, so that a longer call earns no more. `total` is the sum of the three. */
  reward: { outcome: number; firstThought: number; toolUse: number; total: number };
  steps: RolloutStep[];
}

/** A reply that rightly keeps silent holds nobody up. One that was broken off counts if it was late already. */
function firstThoughtTokens(reply: readonly Round[]): number | undefined {
  const actsAt = reply.findIndex(({ speaks, calls }) => speaks || calls.length > 0);
  const before = actsAt < 0 ? reply : reply.slice(0, actsAt + 1);
  const tokens = tokensIn(before.map(({ firstThought }) => firstThought).join(""));
  const waits = reply.some(({ text }) => text.includes("<wait/>"));
  return actsAt >= 0 || (!waits && tokens > DEFAULT_CALL_LIMITS.fastTokens) ? tokens : undefined;
}

/** `verdict` is a scenario's. Without one, the log alone says how the call ended. Undefined if no model took part. */
export function rolloutOf(
  log: readonly CallEvent[],
  verdict?: { passed: boolean; reference: Reference },
): Rollout | undefined {
  const rounds = roundsOf(log).filter(
    ({ isUsed, isWhole, text, calls }) => (isUsed || isWhole) && (text || calls.length > 0),
  );
  if (rounds.length === 0) return undefined;
  const redactor = redactorOf(log);
  const steps = rounds.map((round): RolloutStep => {
    const reply = rounds.filter(({ generation }) => generation === round.generation);
    const toolCalls = round.calls.map((call) => {
      // What was asked for on half a turn cannot be expected to fit the whole.
      const grade = gradeOf(call, round, log, round.isUsed ? verdict?.reference : undefined);
      return { name: call.name, grade, reward: TOOL_REWARDS[grade] };
    });
    const tokens = round.isUsed && reply[0] === round ? firstThoughtTokens(reply) : undefined;
    return { ...exampleOf(round, redactor), firstThoughtTokens: tokens, toolCalls };
  });
  const outcome = Number(verdict ? verdict.passed : endingOf(log) === "reached");
  const lengths = steps.flatMap((step) => step.firstThoughtTokens ?? []);
  const firstThought = mean(lengths.map((tokens) => Number(tokens <= DEFAULT_CALL_LIMITS.fastTokens)));
  const toolUse = mean(steps.flatMap(({ toolCalls }) => toolCalls.map(({ reward }) => reward)));
  const reward = { outcome, firstThought, toolUse, total: outcome + firstThought + toolUse };
  return { hasReference: Boolean(verdict?.reference.length), reward, steps };
}
