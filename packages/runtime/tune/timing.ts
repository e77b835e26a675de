import type { Agent } from "#agent";
import { byStage, type CallEvent, type CallUsage, type Stage, sum, usageOf, type Waterfall, waterfallOf } from "#core";
import type { PlayedCall } from "../replay/play.ts";
import { ALLOWANCE_MS, type Blame, blameOf, timeIn } from "./blame.ts";
import { medianOf, type Spread, spreadOf } from "./statistics.ts";

export interface TunedTurn extends Waterfall {
  source: string;
  said: string;
  answer: string;
  /** The far end's own measure of `firstSoundMs`, from its last speech to the first audio out of its buffer. */
  seenMs?: number;
}

/** The turns of one call. */
export interface TimedCall {
  turns: TunedTurn[];
  /** How many turns the caller took, and in how many of them the agent began to speak. */
  taken: number;
  cutIns: number;
  /** Why requests to the model failed. */
  errors: string[];
  usage: CallUsage;
}

/** Where the time went in some calls. */
export interface Timing extends Omit<TimedCall, "usage"> {
  label: string;
  calls: number;
  delay: Spread;
  firstSound: Spread;
  /** Each stage's part of the delay. `tookMs` is its median time, hidden or not, in the turns in which it ran. */
  stages: Record<Stage, Spread & { tookMs: number; allowanceMs: number }>;
  /** By how much the stages' sum and the far end's measure differ, either way. */
  unexplained?: Spread;
  /** Absent if no turn was answered. */
  blame?: Blame;
  usage: Pick<CallUsage, "requests" | "inputTokens" | "outputTokens" | "cost">;
}

/** A stored call, as it went at the time. */
export function loggedCall(source: string, log: readonly CallEvent[]): TimedCall {
  const texts = new Map(log.flatMap((event) => (event.type === "utterance" ? [[event.utterance, event.text]] : [])));
  const all = waterfallOf(log).map((waterfall) => {
    const turn = log[waterfall.index];
    const said = turn?.type === "turn" ? turn.text || `[keys ${turn.keys}]` : "";
    return { ...waterfall, source, said, answer: texts.get(waterfall.utterance) ?? "" };
  });
  const turns = all.filter(({ cutIn }) => !cutIn);
  const errors = log.flatMap(
    (event) => (event.type === "round_end" ? event.error : event.type === "restart" ? event.cause : undefined) ?? [],
  );
  return { turns, taken: turns.length, cutIns: all.length - turns.length, errors, usage: usageOf(log) };
}

/** A call that was played. The far end knows where its turns really ended, so it judges what was a cut-in. */
export function playedCall(source: string, { log, turns: played }: PlayedCall): TimedCall {
  const logged = loggedCall(source, log);
  const turns = played.flatMap(({ startMs, endMs, delayMs, supplied }, index) => {
    const nextMs = played[index + 1]?.startMs ?? Infinity;
    const turn = logged.turns.findLast(({ speechEndMs }) => speechEndMs > startMs && speechEndMs <= nextMs);
    return turn && !supplied && turn.speechEndMs + turn.firstSoundMs >= endMs ? { ...turn, seenMs: delayMs } : [];
  });
  const recorded = played.filter(({ supplied }) => !supplied);
  return { ...logged, turns, taken: recorded.length, cutIns: recorded.filter(({ cutIns }) => cutIns > 0).length };
}

export function timingOf(label: string, calls: readonly TimedCall[], agent: Agent): Timing {
  const turns = calls.flatMap((call) => call.turns);
  const gapsMs = turns.flatMap(({ seenMs, firstSoundMs }) =>
    seenMs === undefined ? [] : Math.abs(seenMs - firstSoundMs),
  );
  const used = (key: keyof Timing["usage"]) => sum(calls.map(({ usage }) => usage[key] ?? 0));
  return {
    label,
    calls: calls.length,
    taken: sum(calls.map(({ taken }) => taken)),
    cutIns: sum(calls.map(({ cutIns }) => cutIns)),
    errors: calls.flatMap(({ errors }) => errors),
    delay: spreadOf(turns.map(({ delayMs }) => delayMs)),
    firstSound: spreadOf(turns.map(({ firstSoundMs }) => firstSoundMs)),
    stages: byStage((stage) => ({
      ...spreadOf(turns.map(({ stages }) => stages[stage])),
      tookMs: medianOf(turns.map((turn) => timeIn(turn, stage)).filter((ms) => ms > 0)),
      allowanceMs: ALLOWANCE_MS[stage],
    })),
    unexplained: gapsMs.length > 0 ? spreadOf(gapsMs) : undefined,
    blame: turns.length > 0 ? blameOf(turns, agent) : undefined,
    usage: {
      requests: used("requests"),
      inputTokens: used("inputTokens"),
      outputTokens: used("outputTokens"),
      cost: used("cost") || undefined,
    },
    turns,
  };
}
