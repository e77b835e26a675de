const CALLS_PER_CORE = { eager: 2, steady: 4 };

/**
 * How much is recognised besides the final words. `eager` also takes a glance the moment that the voice stops, before
 * that is known to be a pause. `sparing` takes few partials.
 */
export type Effort = "eager" | "steady" | "sparing";

/** The calls that share a machine's recogniser. While they are few, spare processor time buys speed. */
export class Crowd extends Set<object> {
  constructor(private readonly cores: number) {
    super();
  }

  get effort(): Effort {
    const perCore = this.size / this.cores;
    return perCore <= CALLS_PER_CORE.eager ? "eager" : perCore <= CALLS_PER_CORE.steady ? "steady" : "sparing";
  }
}
