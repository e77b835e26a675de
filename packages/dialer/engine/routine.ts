import { type Clock, sleep } from "#core";

const AFTER_FAILURE_MS = 1000;

/** Runs one step again and again. The step says how long to wait before the next. */
export class Routine {
  readonly #done: Promise<void>;
  #nap = new AbortController();
  #isStopped = false;

  /** Of a run of failures, only the first is reported. */
  constructor(clock: Clock, step: () => Promise<number>, onError: (error: unknown) => void) {
    this.#done = (async () => {
      let isFailing = false;
      while (!this.#isStopped) {
        this.#nap = new AbortController();
        let waitMs = AFTER_FAILURE_MS;
        try {
          waitMs = await clock.job(step());
          isFailing = false;
        } catch (error) {
          if (!isFailing) onError(error);
          isFailing = true;
        }
        await sleep(clock, waitMs, this.#nap.signal);
      }
    })();
  }

  wake(): void {
    this.#nap.abort();
  }

  stop(): Promise<void> {
    this.#isStopped = true;
    this.wake();
    return this.#done;
  }
}
