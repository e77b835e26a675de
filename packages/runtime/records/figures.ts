import { addTally, delayWithin, emptyTally, type Store, type Tally, talliesOf } from "#store";
import type { FiguresView, PeriodView } from "./views.ts";

function viewOf(tally: Tally, startMs: number): PeriodView {
  const { calls = 0, completed = 0, durationMs = 0, turns = 0 } = tally.sums;
  const means = Object.entries(tally.stagesMs).map(([stage, sumMs]) => [stage, Math.round(sumMs / turns)]);
  return {
    ...{ startAt: new Date(startMs).toISOString(), calls, completed, outcomes: tally.outcomes, durationMs, turns },
    medianMs: delayWithin(tally, 0.5),
    p95Ms: delayWithin(tally, 0.95),
    stagesMs: Object.fromEntries(means),
  };
}

/** How the calls that servers took have gone, period by period. */
export async function figuresOf({ db }: Store, query: Parameters<typeof talliesOf>[1]): Promise<FiguresView> {
  const { sinceMs, stepMs } = query;
  const tallies = await talliesOf(db, query);
  return {
    whole: viewOf(tallies.reduce(addTally, emptyTally()), sinceMs),
    periods: tallies.map((tally, index) => viewOf(tally, sinceMs + index * stepMs)),
  };
}
