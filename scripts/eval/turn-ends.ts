import { join } from "node:path";
import { percentile } from "#core";
import { DEFAULT_TURN_LIMITS, finalityOf, patienceMs, TURN_MODEL, type TurnModel, WINDOW_MS } from "#perception";
import { hear, type Speech } from "#runtime";
import { fitPause } from "../training/turns-fit.ts";
import { callerTurns, mapTurns, type PausedTurn, pausesOf, type SpokenTurn } from "../training/turns-pauses.ts";
import { type Evaluate, type Figure, share } from "./figure.ts";

const TARGET_RATIO = 0.5;

interface Outcome {
  /** From the end of the turn's speech until it was taken. */
  waitMs: number;
  /** It was also taken at an earlier pause. */
  cutIn: boolean;
  text: string;
}

type Turn = SpokenTurn & PausedTurn;

/** The pauses after which the caller went on. One before any words is no cut-in, since nothing would be answered. */
const innerPauses = ({ pauses }: PausedTurn) => pauses.filter(({ text, lastedMs }) => text && lastedMs < Infinity);

/** The shortest silence timer that cuts in on no more than this many turns. */
function timerMs(turns: readonly PausedTurn[], cutIns: number): number {
  const longest = turns.map((turn) => Math.max(0, ...innerPauses(turn).map(({ lastedMs }) => lastedMs)));
  return (longest.sort((a, b) => b - a)[cutIns] ?? 0) + WINDOW_MS;
}

function decided(turn: Turn, model: TurnModel): Outcome {
  const waitAt = (pause = turn.pauses.at(-1)) => (pause ? patienceMs(pause, DEFAULT_TURN_LIMITS, model) : 0);
  const cutIn = innerPauses(turn).some((pause) => waitAt(pause) <= pause.lastedMs);
  return { waitMs: waitAt(), cutIn, text: turn.pauses.at(-1)?.text ?? "" };
}

async function streamed(speech: Speech, turn: Turn): Promise<Outcome> {
  const { expected } = turn;
  const ends: { atMs: number; text: string }[] = [];
  for await (const event of hear(speech, turn.samples, { expected })) if (event.type === "speak_end") ends.push(event);
  const spokenMs = turn.pauses.at(-1)?.atMs ?? 0;
  return {
    waitMs: Math.max(0, (ends.at(-1)?.atMs ?? Infinity) - spokenMs),
    cutIn: ends.some(({ atMs, text }) => text && atMs < spokenMs),
    text: ends.map(({ text }) => text).join(" | "),
  };
}

function figureOf(what: string, turns: readonly PausedTurn[], outcomes: readonly Outcome[]): Figure {
  const waits = outcomes.map(({ waitMs }) => waitMs);
  const meanMs = waits.reduce((sum, waitMs) => sum + waitMs, 0) / waits.length;
  const cutIns = outcomes.filter(({ cutIn }) => cutIn).length;
  const ratio = meanMs / timerMs(turns, cutIns);
  return {
    what: `End of turn, ${what}`,
    measured:
      `${ratio.toFixed(2)} of the timer's wait (mean ${Math.round(meanMs)} ms, median ${percentile(waits, 0.5)} ms; ` +
      `timer ${timerMs(turns, cutIns)} ms; cut-ins on ${cutIns} of ${turns.length} turns)`,
    target: `${TARGET_RATIO}`,
    met: ratio <= TARGET_RATIO,
  };
}

/** How often the voice alone ranks a turn's end above a pause within a turn. Chance is a half. */
function voiceFigure(turns: readonly PausedTurn[]): Figure {
  const score = ({ ending }: PausedTurn["pauses"][number]) => finalityOf(TURN_MODEL.voice, ending);
  const ends = turns.flatMap(({ pauses }) => pauses.slice(-1)).map(score);
  const inner = turns.flatMap(innerPauses).filter(({ lastedMs }) => lastedMs >= DEFAULT_TURN_LIMITS.minWaitMs);
  const right = inner.map(score).flatMap((within) => ends.filter((end) => end > within));
  return {
    what: "Pairs of an end and an inner pause that intonation alone tells apart",
    measured: share(right.length, ends.length * inner.length),
  };
}

export const evaluate: Evaluate = async ({ corpus, speech, progress, show }) => {
  const spoken = await callerTurns(join(corpus, "calls"));
  let done = 0;
  const tick = () => progress(++done, 4 * spoken.known.length);
  const listenTo = async (turns: SpokenTurn[]) => {
    const heard = await mapTurns(turns, async (turn) => ({ ...turn, ...(await pausesOf(speech, turn)) }), tick);
    return heard.filter(({ pauses }) => pauses.length > 0);
  };
  const [known, unknown] = [await listenTo(spoken.known), await listenTo(spoken.unknown)];

  // The voice's head has heard no call, so only the other is trained again.
  const { voice } = TURN_MODEL;
  const speakers = [...new Set(known.map(({ speaker }) => speaker))];
  const folds = (speakers.length > 1 ? speakers : []).map((left) => {
    const others = [...known, ...unknown].filter(({ speaker }) => speaker !== left);
    return { left, model: { voice, pause: fitPause(others, voice) } };
  });

  const figures: Figure[] = [];
  for (const [condition, turns] of Object.entries({ "question known": known, "question not known": unknown })) {
    const heldOut = folds.flatMap(({ left, model }) =>
      turns.filter(({ speaker }) => speaker === left).map((turn) => decided(turn, model)),
    );
    if (heldOut.length > 0) {
      figures.push(figureOf(`${condition}, cross-validated over ${speakers.length} speakers`, turns, heldOut));
    }
    const shipped = await mapTurns(turns, (turn) => streamed(speech, turn), tick);
    figures.push(figureOf(`${condition}, shipped weights, streaming`, turns, shipped));
    for (const { waitMs, cutIn, text } of shipped)
      show([condition, `${waitMs} ms`, cutIn ? "CUT IN" : "", text].join("\t"));
  }
  return [...figures, voiceFigure(known)];
};
