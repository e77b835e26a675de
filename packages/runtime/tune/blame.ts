import type { Agent } from "#agent";
import { mean, STAGES, type Stage, totalsOf, type Waterfall } from "#core";
import { medianOf } from "./statistics.ts";

/** What each stage may take in a quick agent. The turn wait is the longest even then, so size alone would always blame it. */
export const ALLOWANCE_MS: Record<Stage, number> = {
  turnWait: 700,
  recognition: 150,
  firstToken: 300,
  thought: 150,
  tools: 200,
  firstClause: 100,
  synthesis: 120,
  filler: 0,
  carrier: 150,
};
/** An overrun that costs callers less than this on average is no fault. */
const SLIGHT_MS = 20;

export interface Blame {
  stage: Stage;
  /** If no stage runs over its allowance, this is merely the largest. */
  isOver: boolean;
  /** On average, how much sooner answers would come if the stage took no time. For the turn wait, the sweep says. */
  atMostMs?: number;
  advice: string;
}

/** All the time that a stage took in one turn, on the path or not. */
export function timeIn({ stages, hidden }: Pick<Waterfall, "stages" | "hidden">, stage: Stage): number {
  return stages[stage] + totalsOf(hidden)[stage];
}

/** Its usual overrun, as far as callers wait for it, and for the share of turns in which they do. */
function overrunMs(turns: readonly Waterfall[], stage: Stage): number {
  const tookMs = medianOf(turns.map((turn) => timeIn(turn, stage)).filter((ms) => ms > 0));
  return mean(turns.map(({ stages }) => Math.min(stages[stage], Math.max(0, tookMs - ALLOWANCE_MS[stage]))));
}

/** However quick the work is, its answer waits for the end of the turn. */
function savingMs({ stages, delayMs, decidedAfterMs }: Waterfall, stage: Stage): number {
  const isWork = stage !== "carrier" && stage !== "recognition";
  return Math.min(stages[stage], isWork ? delayMs - stages.carrier - decidedAfterMs : Infinity);
}

function adviceFor(
  stage: Stage,
  { recognizer, voice }: Pick<Agent, "recognizer" | "voice">,
  hasModel: boolean,
): string {
  const moreCores = "Give the server faster cores, or fewer calls at once.";
  const advice: Record<Stage, string> = {
    turnWait:
      "The agent waits to be sure that the caller has finished. Closed questions get shorter waits than open ones, and the sweep shows what other turn settings would do.",
    recognition: recognizer
      ? 'The hosted recogniser is slow to give its last words. Try a nearer region, or take out "recognizer" to use the embedded one.'
      : `The embedded recogniser is short of processor time. ${moreCores} A shorter "vocabulary" helps too.`,
    firstToken:
      "The model is slow to start. Compare smaller or nearer ones with --model, shorten the instructions, or answer common requests with a procedure.",
    thought: hasModel
      ? 'The model thinks before it speaks. Turn its reasoning down in "model.extraBody", or tell it to say its first words before it thinks.'
      : `Procedures are slow to match what callers say. ${moreCores}`,
    tools:
      'Tools run before the first word. Make them faster, fetch their data in onCallStart, or mark those that change nothing "readOnly", so that they start while the caller pauses.',
    firstClause:
      "The model is slow to write its first clause or tool call. Tell it to open with a few words, or compare faster ones with --model.",
    synthesis:
      typeof voice === "object"
        ? "The hosted voice is slow to start, or opens with silence. Try its fastest model, a nearer region, or an embedded voice."
        : `The embedded voice is short of processor time. ${moreCores}`,
    filler: 'Answers that are ready wait for a filler to end. Raise "limits.fillerMs", or set "fillers: false".',
    carrier:
      "Audio is slow to travel between the carrier and the server. Run the server near the carrier, with no tunnel between them.",
  };
  return advice[stage];
}

export function blameOf(turns: readonly Waterfall[], agent: Pick<Agent, "recognizer" | "voice">): Blame {
  const worstBy = (score: (stage: Stage) => number) =>
    STAGES.reduce((worst, stage) => (score(stage) > score(worst) ? stage : worst));
  const over = worstBy((stage) => overrunMs(turns, stage));
  const isOver = overrunMs(turns, over) >= SLIGHT_MS;
  const stage = isOver ? over : worstBy((each) => mean(turns.map(({ stages }) => stages[each])));
  const hasModel = turns.some((turn) => timeIn(turn, "firstToken") > 0);
  const atMostMs = stage === "turnWait" ? undefined : Math.round(mean(turns.map((turn) => savingMs(turn, stage))));
  return { stage, isOver, atMostMs, advice: adviceFor(stage, agent, hasModel) };
}
