import { availableParallelism } from "node:os";
import type { Agent } from "#agent";
import { mean } from "#core";
import { DEFAULT_TURN_LIMITS } from "#perception";
import type { Environment } from "../environment.ts";
import { Notes } from "../notes.ts";
import type { Source } from "../replay/sources.ts";
import type { EmbeddedSpeech } from "../speech.ts";
import { chooseEndpoint, type OtherModel, variantsOf } from "./endpoints.ts";
import { forecastFrom } from "./forecast.ts";
import type { Change } from "./front-matter.ts";
import { planOf, type TunePlan } from "./plan.ts";
import { type RunParts, Runs } from "./runs.ts";
import { firstTurns, MAX_TURNS, playablesOf } from "./sources.ts";
import { type Sweep, sweep } from "./sweep.ts";
import { loggedCall, type Timing, timingOf } from "./timing.ts";

export interface TuneOptions extends Pick<RunParts, "latencyMs" | "clockAt" | "standIn"> {
  speech: EmbeddedSpeech;
  env?: Environment;
  /** The caller's channel in a recording. */
  channel?: number;
  /** To compare with the agent's own. */
  models?: readonly OtherModel[];
  /** How many turns are timed with each model, and how many calls go on at once meanwhile. */
  turns?: number;
  atOnce?: number;
  /** False only times the calls. */
  sweep?: boolean;
  /** How much delay one cut-in is as bad as. */
  cutInPriceMs?: number;
  onProgress?(step: "reading" | "timing" | "sweeping", done: number): void;
}

export interface TuneReport {
  agent: string;
  /** Stored calls, as they went at the time. */
  stored?: Timing;
  /** The recordings in real time: with the agent as it is, and then with each other model. */
  timings: Timing[];
  atOnce: number;
  /** Which of `timings` is chosen, if there are several. */
  endpoint?: { index: number; reason: string };
  /** It is forecast for the chosen model. */
  sweep?: Sweep & { cutInPriceMs: number };
  /** What `applyChanges` should write. */
  changes: Change[];
  /** What the figures must be read with. */
  notes: string[];
}

/** Works on a few items at once. After a failure it starts no more. */
async function mapSome<Item, Result>(
  items: readonly Item[],
  atOnce: number,
  work: (item: Item, onProgress: (done: number) => void) => Promise<Result>,
  onProgress: (done: number) => void,
): Promise<Result[]> {
  const results: Result[] = [];
  const shares = items.map(() => 0);
  const queue = [...items.entries()];
  const drain = async () => {
    for (let next = queue.shift(); next; next = queue.shift()) {
      const [index, item] = next;
      const show = (done: number) => onProgress(mean(shares.fill(done, index, index + 1)));
      results[index] = await work(item, (done) => show(0.9 * done));
      show(1);
    }
  };
  const workers = Array.from({ length: atOnce }, () => drain().finally(() => queue.splice(0)));
  await Promise.allSettled(workers);
  await Promise.all(workers);
  return results;
}

/** Reads the recordings and says what tuning would use. No model or hosted service is asked anything until `run`. */
export async function prepareTuning(
  agent: Agent,
  sources: readonly Source[],
  options: TuneOptions,
): Promise<{ plan: TunePlan; run(): Promise<TuneReport> }> {
  const { env = process.env, models = [], turns = 40, atOnce = 2, onProgress } = options;
  const { cutInPriceMs = agent.turn.cutInCostMs ?? DEFAULT_TURN_LIMITS.cutInCostMs } = options;
  const step = (name: "reading" | "timing" | "sweeping") => (done: number) => onProgress?.(name, done);
  const variants = variantsOf(agent, models, env);
  const notes = new Notes();
  const playable = await playablesOf([...new Set(sources)], { ...options, notes, onProgress: step("reading") });
  const timed = firstTurns(playable, turns);
  const swept = options.sweep === false ? [] : firstTurns(playable, MAX_TURNS);

  async function run(): Promise<TuneReport> {
    const runs = new Runs({ ...options, env, notes });
    // The models take turns, so that a busy spell of the machine or the network falls on all of them.
    const jobs = variants.flatMap((variant) => timed.map((call, order) => ({ variant, call, order })));
    const inTurn = jobs.toSorted((a, b) => Math.floor(a.order / atOnce) - Math.floor(b.order / atOnce));
    const together = Math.min(atOnce, timed.length);
    const calls = await mapSome(
      inTurn,
      together,
      (job, show) => runs.time(job.variant.agent, job.call, show),
      step("timing"),
    );
    const timings = (timed.length > 0 ? variants : []).map((variant) => {
      const own = calls.filter((_, index) => inTurn[index]?.variant === variant);
      return timingOf(variant.label, own, agent);
    });
    const endpoint = timings.length > 1 ? chooseEndpoint(timings, variants[0].endpoint !== undefined) : undefined;

    const work = timings[endpoint?.index ?? 0]?.turns ?? [];
    const paused = await mapSome(
      work.length > 0 ? swept : [],
      2 * availableParallelism(),
      (call, show) => runs.pauses(agent, call, show),
      step("sweeping"),
    );
    const tried = paused.flat().length > 0 ? sweep(agent, paused.flat(), forecastFrom(work), cutInPriceMs) : undefined;
    const logged = sources.flatMap((source) => (typeof source === "string" ? [] : loggedCall(source.id, source.log)));
    return {
      agent: agent.name,
      stored: logged.length > 0 ? timingOf("stored calls", logged, agent) : undefined,
      ...{ timings, atOnce: together, endpoint },
      sweep: tried && { ...tried, cutInPriceMs },
      changes: [...(variants[endpoint?.index ?? 0]?.changes ?? []), ...(tried?.changes ?? [])],
      notes: notes.all,
    };
  }
  return { plan: await planOf(variants, { timed, swept }, { ...options, env, atOnce }), run };
}
