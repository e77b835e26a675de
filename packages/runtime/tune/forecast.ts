import { mean, replyStartsInMs, type Stage, sum, type Waterfall } from "#core";
import { DEFAULT_TURN_LIMITS, WINDOW_MS } from "#perception";
import { timeIn } from "./blame.ts";
import { medianOf } from "./statistics.ts";

const MODEL_STAGES: Stage[] = ["firstToken", "thought", "firstClause"];
const REPLY_STAGES: Stage[] = [...MODEL_STAGES, "tools", "synthesis"];

export const modelMs = (turn: Waterfall) => sum(MODEL_STAGES.map((stage) => timeIn(turn, stage)));

/** What would come of waiting so long in a pause. */
export type Forecast = (waitMs: number) => {
  /** The mean delay, if the turn is over. */
  delayMs: number;
  /** When the agent would usually begin to speak, if it is not. */
  speaksAfterMs: number;
};

/** A shorter wait gains nothing once the work takes longer, so forecasts rest on work that was timed. */
export function forecastFrom(turns: readonly Waterfall[]): Forecast {
  const { pauseMs } = DEFAULT_TURN_LIMITS;
  const spoken = turns.flatMap((turn) => {
    const words = [...turn.path, ...turn.hidden].find(({ stage }) => stage === "recognition");
    // The words may be asked for before the pause is certain, or late after a trailing breath or on a busy machine.
    const askedMs = words ? words.fromMs - turn.speechEndMs : pauseMs;
    const lateMs = Math.max(0, askedMs - pauseMs);
    return {
      wordsMs: askedMs - lateMs + timeIn(turn, "recognition"),
      replyMs: sum(REPLY_STAGES.map((stage) => timeIn(turn, stage))),
      fixedMs: lateMs + turn.stages.carrier,
    };
  });
  const thinks = turns.some((turn) => timeIn(turn, "firstToken") > 0 && timeIn(turn, "thought") > 0);
  const fixedMs = mean(spoken.map((turn) => turn.fixedMs));
  const known = new Map<number, ReturnType<Forecast>>();
  return (waitMs) => {
    if (!known.has(waitMs)) {
      const overMs = Math.ceil(waitMs / WINDOW_MS) * WINDOW_MS;
      const sendsMs = spoken.map(({ wordsMs, replyMs }) =>
        Math.max(overMs, wordsMs + replyStartsInMs(waitMs - wordsMs, thinks) + replyMs),
      );
      known.set(waitMs, { delayMs: mean(sendsMs) + fixedMs, speaksAfterMs: medianOf(sendsMs) });
    }
    return known.get(waitMs) as ReturnType<Forecast>;
  };
}
