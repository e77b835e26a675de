import { type Job, JobQueue } from "./job-queue.ts";
import type { Instance, Task } from "./protocol.ts";
import { WorkerProcess } from "./worker-process.ts";

/** A job fails, instead of being run again, when this many workers have died under it. */
const MAX_DEATHS = 3;
/** The first load of a model derives its graphs, which takes a while on a small machine. */
const LOAD_HANG_MS = 180_000;

export interface PoolOptions {
  /** Engines that give the same name share their workers. */
  name: string;
  /** The pool starts with one worker, and adds another only when jobs have to wait. */
  maxWorkers: number;
  /** A worker that takes longer than this over a job is replaced. One that stands still is replaced much sooner. */
  hangMs: number;
}

export interface JobOptions {
  withinMs: number;
  signal?: AbortSignal;
}

export interface Strain {
  workers: number;
  maxWorkers: number;
  waiting: number;
  /** Sums over all finished jobs: their time in a worker, their processor time, and how long after they were due they began. */
  jobs: number;
  busyMs: number;
  processorMs: number;
  lateMs: number;
}

interface Worker {
  process: WorkerProcess;
  busy: "loading" | "working" | false;
  /** The ids of the instances that it holds. */
  loaded: Set<number>;
  /** Instances to load before it takes a job. */
  toLoad: Instance[];
}

/** Runs jobs on a set of worker processes, and replaces those that die. */
export class Pool {
  readonly #options: PoolOptions;
  readonly #onRestart: (cause: string) => void;
  readonly #queue = new JobQueue();
  readonly #workers = new Set<Worker>();
  readonly #instances: Instance[] = [];
  /** Deaths in a row of workers that were still loading. */
  #failedStarts = 0;
  #closedWith: Error | undefined;
  readonly #totals = { jobs: 0, busyMs: 0, processorMs: 0, lateMs: 0 };

  constructor(options: PoolOptions, onRestart: (cause: string) => void) {
    this.#options = options;
    this.#onRestart = onRestart;
  }

  get strain(): Strain {
    const { maxWorkers } = this.#options;
    return { workers: this.#workers.size, maxWorkers, waiting: this.#queue.length, ...this.#totals };
  }

  pids(): number[] {
    return [...this.#workers].flatMap((worker) => worker.process.pid ?? []);
  }

  /** Resolves when one worker has the instance. All others, present and future, load it before their next job. */
  async load(instance: Instance): Promise<void> {
    await this.run({ instance }, { withinMs: 0 });
    this.#instances.push(instance);
    for (const worker of this.#workers) {
      if (!worker.loaded.has(instance.id)) worker.toLoad.push(instance);
    }
    this.#dispatch();
  }

  async run(task: Task, { withinMs, signal }: JobOptions): Promise<unknown> {
    signal?.throwIfAborted();
    if (this.#closedWith) throw this.#closedWith;
    let drop = () => {};
    try {
      return await new Promise((resolve, reject) => {
        const job: Job = { task, dueAtMs: performance.now() + withinMs, signal, deaths: 0, resolve, reject };
        drop = () => {
          this.#queue.remove(job);
          reject(signal?.reason);
        };
        signal?.addEventListener("abort", drop);
        this.#queue.add(job);
        this.#dispatch();
      });
    } finally {
      signal?.removeEventListener("abort", drop);
    }
  }

  /** Unfinished jobs are rejected with `reason`. */
  async close(reason: Error): Promise<void> {
    this.#closedWith = reason;
    this.#queue.rejectAll(reason);
    const processes = [...this.#workers].map((worker) => worker.process);
    for (const process of processes) process.kill("closed");
    await Promise.all(processes.map((process) => process.exited));
  }

  #dispatch(): void {
    if (this.#closedWith) return;
    for (const worker of this.#workers) {
      if (worker.busy) continue;
      const instance = worker.toLoad.shift();
      const job = instance ? undefined : this.#queue.take();
      if (instance) void this.#preload(worker, instance);
      if (job) void this.#execute(worker, job);
    }
    const allWorking = [...this.#workers].every((worker) => worker.busy === "working");
    if (this.#queue.length > 0 && allWorking && this.#workers.size < this.#options.maxWorkers) this.#start();
  }

  #start(): void {
    const process = new WorkerProcess(this.#options.name);
    const worker: Worker = { process, busy: false, loaded: new Set(), toLoad: [...this.#instances] };
    this.#workers.add(worker);
    void process.exited.then((cause) => this.#replace(worker, cause));
    this.#dispatch();
  }

  #replace(worker: Worker, cause: string): void {
    this.#workers.delete(worker);
    if (this.#closedWith) return;
    this.#failedStarts = worker.busy === "loading" ? this.#failedStarts + 1 : 0;
    if (this.#failedStarts < MAX_DEATHS) {
      this.#start();
      this.#onRestart(cause);
    } else if (this.#workers.size === 0) {
      // The next job to arrive tries again.
      this.#queue.rejectAll(this.#keepsDying(cause));
    }
  }

  /** An error is not reported here: a job that needs the instance loads it again, and fails with the cause. */
  async #preload(worker: Worker, instance: Instance): Promise<void> {
    worker.busy = "loading";
    const outcome = await worker.process.perform({ instance }, LOAD_HANG_MS);
    if ("death" in outcome) return;
    if ("output" in outcome) worker.loaded.add(instance.id);
    worker.busy = false;
    this.#dispatch();
  }

  async #execute(worker: Worker, job: Job): Promise<void> {
    const { id } = job.task.instance;
    const warm = worker.loaded.has(id);
    worker.busy = warm ? "working" : "loading";
    const beganMs = performance.now();
    const outcome = await worker.process
      .perform(job.task, warm ? this.#options.hangMs : LOAD_HANG_MS, job.signal)
      .catch((error: unknown) => ({ error: `its input cannot be sent (${error})` }));
    if (warm && "processorMs" in outcome) {
      const totals = this.#totals;
      totals.jobs++;
      totals.busyMs += performance.now() - beganMs;
      totals.processorMs += outcome.processorMs;
      totals.lateMs += Math.max(0, beganMs - job.dueAtMs);
    }
    if ("death" in outcome) {
      this.#retry(job, outcome.death);
    } else {
      worker.busy = false;
      if ("error" in outcome) {
        job.reject(new Error(`A ${this.#options.name} job failed: ${outcome.error}`));
      } else {
        worker.loaded.add(id);
        this.#failedStarts = 0;
        job.resolve(outcome.output);
      }
    }
    this.#dispatch();
  }

  #retry(job: Job, cause: string): void {
    if (this.#closedWith) job.reject(this.#closedWith);
    else if (++job.deaths >= MAX_DEATHS) job.reject(this.#keepsDying(cause));
    else if (!job.signal?.aborted) this.#queue.add(job);
  }

  #keepsDying(cause: string): Error {
    return new Error(
      `The ${this.#options.name} worker died ${MAX_DEATHS} times in a row (${cause}). ` +
        "Check the machine's free memory, and what the worker wrote to standard error.",
    );
  }
}
