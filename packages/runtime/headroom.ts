import { availableParallelism } from "node:os";
import type { Agent } from "#agent";
import type { Cancel } from "#core";
import type { Inference } from "#inference";
import type { EmbeddedSpeech } from "./speech.ts";

const LOOK_MS = 250;
/** Speech comes in bursts, so load is averaged over about this long. */
const AVERAGE_MS = 10_000;
/** The share of each resource that calls may use. Above it, queues grow quickly. A busy loop wakes less often for each frame. */
const FULL = { processor: 0.8, workers: 0.8, loop: 0.95 };
/** While the event loop, or the models' jobs, are this late on average, no call is added. */
const LATE_MS = { loop: 20, jobs: 300 };
/** A lighter load is mostly overhead, and says little about what a call costs. */
const TELLING_LOAD = 0.3;
/** While calls are arriving, their set-up can make them look up to this many times as dear. */
const RISING_MARGIN = 2;
/** One stall, as at start-up, is no overload. In tolerances: the most that one item counts for, and the excess that is forgiven. */
const STALL = { most: 10, forgiven: 20 };
/** Calls on hold are cheap, but the next may not be, so a call is never taken to cost less than this share of the expected. */
const LEAST_COST = 1 / 3;
/** These are taken whatever is measured, since a machine may be slow for a while through another program's work. */
const LEAST_CALLS = Math.min(8, 4 * availableParallelism());

/** By how many of the recogniser and the voice are embedded. Audio has one thread, and each model 8 workers at most. */
const KINDS = [
  { callsPerCore: 100, usableCores: 2, youngMs: 0 },
  { callsPerCore: 28, usableCores: 10, youngMs: 4000 },
  { callsPerCore: 18, usableCores: 16, youngMs: 4000 },
] as const;

export interface Estimate {
  /** It stands until the server has measured its own. */
  calls: number;
  /** For how long a new call costs next to nothing. The models have no work until its caller speaks. */
  youngMs: number;
}

/** What was used in one stretch of time. */
export interface Sample {
  elapsedMs: number;
  calls: number;
  /** Of each resource, the share of what calls may use. */
  loads: Record<string, number>;
  /** For each queue, the summed lateness of its items, as a multiple of what is tolerated, and their number. */
  lateness: Record<string, { sum: number; count: number }>;
}

/** How many calls a machine can hold, judged by what those that it has are using. */
export class Headroom {
  readonly #loads: Record<string, number> = {};
  readonly #lateness: Sample["lateness"] = {};
  #recent = [{ ageMs: 0, calls: 0 }];
  /** Averaged like the loads, so these are the calls whose cost they show. */
  #grownCalls = 0;
  /** How many calls make a full load. */
  #capacity: number;
  #limit: number;

  constructor(private readonly estimate: Estimate) {
    this.#capacity = this.#limit = estimate.calls;
  }

  get limit(): number {
    return Math.max(LEAST_CALLS, Math.round(this.#limit));
  }

  /** Scales the first estimate, by this machine's speed as a share of that for which estimates are made. */
  allowFor(speed: number): void {
    this.#capacity = Math.min(this.#capacity, speed * this.estimate.calls);
  }

  add({ elapsedMs, calls, loads, lateness }: Sample): void {
    const kept = Math.exp(-elapsedMs / AVERAGE_MS);
    const averaged = (before = 0, now = 0) => kept * before + (1 - kept) * now;
    for (const each of this.#recent) each.ageMs += elapsedMs;
    this.#recent = [...this.#recent.filter(({ ageMs }) => ageMs <= this.estimate.youngMs), { ageMs: 0, calls }];
    this.#grownCalls = averaged(this.#grownCalls, Math.min(...this.#recent.map((each) => each.calls)));
    for (const [name, load] of Object.entries(loads)) this.#loads[name] = averaged(this.#loads[name], load);
    for (const [name, { sum, count }] of Object.entries(lateness)) {
      const before = this.#lateness[name] ?? { sum: 0, count: 0 };
      this.#lateness[name] = {
        sum: kept * before.sum + Math.min(sum, STALL.most * count),
        count: kept * before.count + count,
      };
    }

    const load = Math.max(0, ...Object.values(this.#loads));
    if (calls >= LEAST_CALLS) this.#learn(calls, load);
    const isLate = Object.values(this.#lateness).some(({ sum, count }) => sum > count + STALL.forgiven);
    this.#limit = Math.min(this.#grownCalls + (1 - load) * this.#capacity, isLate ? calls : Infinity);
  }

  /** A light load makes calls look dearer than they are, so it can only raise the capacity. */
  #learn(calls: number, load: number): void {
    const measured = Math.min(this.#grownCalls / load, this.estimate.calls / LEAST_COST);
    const isSteady = Math.abs(calls - this.#grownCalls) <= calls / 4;
    const isTelling = load >= TELLING_LOAD;
    if (isSteady && (isTelling || measured > this.#capacity)) this.#capacity = measured;
    else if (isTelling) this.#capacity = Math.min(this.#capacity, RISING_MARGIN * measured);
  }
}

/** What this machine is likely to hold, if all calls go to the dearest agent. */
export function estimateFor(agents: readonly Pick<Agent, "recognizer" | "voice">[]): Estimate {
  const embeddedIn = agents.map(({ recognizer, voice }) => Number(!recognizer) + Number(typeof voice !== "object"));
  const { callsPerCore, usableCores, youngMs } = KINDS[Math.max(0, ...embeddedIn) as 0 | 1 | 2];
  return { calls: callsPerCore * Math.min(availableParallelism(), usableCores), youngMs };
}

/** The pools that can fall behind. Voice activity takes larger batches instead. */
const QUEUES = ["recognition", "voice"];

function totalsOf(inference: Pick<Inference, "strain">) {
  const { user, system } = process.cpuUsage();
  // Indexing may keep a worker busy for minutes, and is no cost of a call.
  const pools = inference.strain().filter(({ name }) => name !== "knowledge");
  return {
    atMs: performance.now(),
    processorMs: pools.reduce((sum, pool) => sum + pool.processorMs, (user + system) / 1000),
    loopMs: performance.eventLoopUtilization().active,
    queues: pools.filter(({ name }) => QUEUES.includes(name)),
  };
}

/** Tells `headroom` what this process and its workers use, until it is stopped. */
export function measureLoad(headroom: Headroom, speech: EmbeddedSpeech, calls: () => number): Cancel {
  const { inference } = speech;
  // If the models fail or are closed first, the estimate stands, and calls report the fault.
  speech.speed().then(
    (speed) => headroom.allowFor(speed),
    () => {},
  );
  const cores = availableParallelism();
  let last = totalsOf(inference);
  const timer = setInterval(() => {
    const now = totalsOf(inference);
    const elapsedMs = now.atMs - last.atMs;
    const loads: Sample["loads"] = {
      processor: (now.processorMs - last.processorMs) / elapsedMs / cores / FULL.processor,
      loop: (now.loopMs - last.loopMs) / elapsedMs / FULL.loop,
    };
    const lateness: Sample["lateness"] = { loop: { sum: Math.max(0, elapsedMs - LOOK_MS) / LATE_MS.loop, count: 1 } };
    for (const pool of now.queues) {
      const before = last.queues.find(({ name }) => name === pool.name) ?? pool;
      loads[pool.name] = (pool.busyMs - before.busyMs) / elapsedMs / pool.maxWorkers / FULL.workers;
      lateness[pool.name] = { sum: (pool.lateMs - before.lateMs) / LATE_MS.jobs, count: pool.jobs - before.jobs };
    }
    headroom.add({ elapsedMs, calls: calls(), loads, lateness });
    last = now;
  }, LOOK_MS).unref();
  return () => clearInterval(timer);
}
