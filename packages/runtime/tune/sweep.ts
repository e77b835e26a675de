import type { Agent } from "#agent";
import { mean, sum } from "#core";
import { DEFAULT_TURN_LIMITS, patienceMs } from "#perception";
import type { Forecast } from "./forecast.ts";
import type { Change } from "./front-matter.ts";
import type { PausedTurn } from "./pauses.ts";
import { standardError } from "./statistics.ts";

const GRID = {
  cutInCostMs: [1000, 2000, 3000, 5000, 8000, 20_000],
  minWaitMs: [224, 352, 480, 704, 992],
  // With less, dictation would be cut between its groups of digits, and the recordings may hold none to show it.
  maxWaitMs: [1600, 2000, 2600, 3200],
};
const KEYS = Object.keys(GRID) as (keyof TurnSettings)[];
const MIN_TURNS = 20;
const FOLDS = 10;
/** Nobody would notice less. */
export const MIN_GAIN_MS = 30;

export type TurnSettings = Record<keyof typeof GRID, number>;

export interface SweepPoint {
  settings: TurnSettings;
  /** The mean, as forecast. */
  delayMs: number;
  /** Turns in which the agent would begin to speak. */
  cutIns: number;
}

export interface Sweep {
  turns: number;
  /** How many settings were tried. Of those with the same result, `points` keeps the nearest to the present ones. */
  tried: number;
  points: SweepPoint[];
  /** The points that no other beats on both counts, quickest first. */
  front: SweepPoint[];
  present: SweepPoint;
  chosen: SweepPoint;
  reason: string;
  changes: Change[];
}

/** One point, with what each turn costs under it. */
type Trial = SweepPoint & { costsMs: number[] };

/** The longest that any of the settings waits. */
export function longestWaitMs({ turn }: Pick<Agent, "turn">): number {
  return Math.max(...GRID.maxWaitMs, turn.maxWaitMs ?? 0, turn.minWaitMs ?? 0);
}

/** The present settings come first, and then the rest by how far they are from those. */
function candidatesFor({ turn }: Pick<Agent, "turn">): TurnSettings[] {
  const { cutInCostMs, minWaitMs, maxWaitMs } = { ...DEFAULT_TURN_LIMITS, ...turn };
  const present = { cutInCostMs, minWaitMs, maxWaitMs };
  const distance = (settings: TurnSettings) => sum(KEYS.map((key) => Math.abs(Math.log(settings[key] / present[key]))));
  return KEYS.reduce(
    (all, key) =>
      all.flatMap((each) => [...new Set([present[key], ...GRID[key]])].map((ms) => ({ ...each, [key]: ms }))),
    [present],
  )
    .filter((each) => each.minWaitMs <= each.maxWaitMs || distance(each) === 0)
    .sort((a, b) => distance(a) - distance(b));
}

function trialOf(settings: TurnSettings, turns: readonly PausedTurn[], forecast: Forecast, priceMs: number): Trial {
  const limits = { ...DEFAULT_TURN_LIMITS, ...settings };
  const cuts = turns.map(({ inner }) =>
    inner.some(
      (pause) =>
        pause.lastedMs >= limits.minWaitMs && forecast(patienceMs(pause, limits)).speaksAfterMs <= pause.lastedMs,
    ),
  );
  const delaysMs = turns.map(({ last }) => forecast(patienceMs(last, limits)).delayMs);
  const costsMs = delaysMs.map((delayMs, index) => delayMs + (cuts[index] ? priceMs : 0));
  return { settings, delayMs: Math.round(mean(delaysMs)), cutIns: cuts.filter(Boolean).length, costsMs };
}

function cheapest(trials: readonly Trial[], counts: (index: number) => boolean): Trial {
  const scored = trials.map((trial) => ({ trial, costMs: sum(trial.costsMs.filter((_, index) => counts(index))) }));
  return scored.reduce((best, each) => (each.costMs < best.costMs ? each : best)).trial;
}

/** What each turn gains from the settings that were cheapest on the other turns. Neighbours share a caller, so they are left out together. */
function heldOutGainsMs(trials: readonly Trial[], { costsMs }: Trial): number[] {
  const foldOf = (index: number) => Math.floor((index * FOLDS) / costsMs.length);
  const picks = Array.from({ length: FOLDS }, (_, fold) => cheapest(trials, (index) => foldOf(index) !== fold));
  return costsMs.map((costMs, index) => costMs - (picks[foldOf(index)]?.costsMs[index] ?? costMs));
}

function choose(trials: readonly Trial[], present: Trial, priceMs: number): { chosen: Trial; reason: string } {
  const count = present.costsMs.length;
  const keep = (reason: string) => ({ chosen: present, reason: `The turn settings stay as they are: ${reason}` });
  if (count < MIN_TURNS) return keep(`a choice needs ${MIN_TURNS} turns, and the recordings have ${count}.`);
  const best = cheapest(trials, () => true);
  if (best === present) return keep("no others cost less.");
  const gainsMs = heldOutGainsMs(trials, present);
  // The next caller may well be cut in on where none of these was.
  const neededMs = Math.round(Math.max(MIN_GAIN_MS, priceMs / count, 2 * standardError(gainsMs)));
  const gainMs = Math.round(mean(gainsMs));
  const result = `${gainMs < 0 ? "lose" : "gain"} ${Math.abs(gainMs)} ms a turn on turns that had no part in choosing them`;
  return gainMs > neededMs
    ? { chosen: best, reason: `Other turn settings ${result}, and chance explains no more than ${neededMs} ms.` }
    : keep(`the best of the others ${result}, and a change needs a gain of ${neededMs} ms.`);
}

/** Tries every turn setting on the pauses. A turn costs its delay, and `priceMs` more if the agent cuts in. */
export function sweep(
  agent: Pick<Agent, "turn">,
  turns: readonly PausedTurn[],
  forecast: Forecast,
  priceMs: number,
): Sweep {
  const trials = candidatesFor(agent).map((settings) => trialOf(settings, turns, forecast, priceMs));
  const present = trials[0] as Trial;
  const { chosen, reason } = choose(trials, present, priceMs);
  const pointOf = ({ settings, delayMs, cutIns }: Trial): SweepPoint => ({ settings, delayMs, cutIns });
  const results = new Map(trials.toReversed().map((trial) => [`${trial.delayMs} ${trial.cutIns}`, pointOf(trial)]));
  const points = [...results.values()].sort((a, b) => a.delayMs - b.delayMs || a.cutIns - b.cutIns);
  return {
    turns: turns.length,
    tried: trials.length,
    points,
    front: points.filter(({ cutIns }, index) => points.slice(0, index).every((quicker) => quicker.cutIns > cutIns)),
    present: pointOf(present),
    chosen: pointOf(chosen),
    reason,
    changes: KEYS.filter((key) => chosen.settings[key] !== present.settings[key]).map((key) => ({
      section: "turn",
      key,
      value: chosen.settings[key],
    })),
  };
}
