/** What a loaded engine can do. A job keeps no state between runs, so any worker can run or rerun it. */
export type Jobs = Record<string, (input: never, signal: AbortSignal) => Promise<unknown>>;

/** A module that runs in a worker process. */
export interface Engine {
  load(config: never): Promise<Jobs>;
}

/** An engine with one configuration. A worker loads it when it first meets the id. */
export interface Instance {
  id: number;
  module: string;
  config: unknown;
}

export interface Task {
  instance: Instance;
  /** Without a job the task only loads the instance. */
  job?: { name: string; input: unknown };
}

/** A worker has one task at a time, and answers each once, even when it is cancelled. */
export type Request = Task | "cancel";

export type Result = { output: unknown } | { error: string };

/** With the processor time that the task took. */
export type Reply = Result & { processorMs: number };
