import { type Clock, percentile } from "#core";

const REMEMBERED = 8;
/** At this rate, the rest of a clause is written while its first two syllables are said. */
const FLUENT_TOKENS_PER_SECOND = 45;
/** A shorter response is over too soon to give a rate. */
const MIN_TOKENS = 6;

function remember(recent: number[], value: number): void {
  if (recent.push(value) > REMEMBERED) recent.shift();
}

/** How fast an agent's model has lately been, over all its calls. */
export class Pace {
  readonly #firstWordsMs: number[] = [];
  readonly #tokensPerSecond: number[] = [];
  readonly #thoughtTokens: number[] = [];

  constructor(private readonly clock: Pick<Clock, "nowMs">) {}

  /** Three requests in four have taken at least this long to give words. */
  get wordsInMs(): number | undefined {
    return percentile(this.#firstWordsMs, 0.25);
  }

  /** Whether it nearly always writes much faster than a voice speaks. */
  get isFluent(): boolean {
    return (percentile(this.#tokensPerSecond, 0.25) ?? 0) >= FLUENT_TOKENS_PER_SECOND;
  }

  /** Whether it has answered, and none of its latest answers had any thought. */
  get isPlain(): boolean {
    return this.#thoughtTokens.length > 0 && Math.max(...this.#thoughtTokens) === 0;
  }

  /** Times one request, from now. */
  begin() {
    const askedMs = this.clock.nowMs();
    let begunMs: number | undefined;
    let hasSpoken = false;
    return {
      /** For each piece of the response. */
      wrote: (spoke: boolean) => {
        begunMs ??= this.clock.nowMs();
        if (spoke && !hasSpoken) remember(this.#firstWordsMs, Math.round(this.clock.nowMs() - askedMs));
        hasSpoken = spoke;
      },
      finished: (tokens: number, thoughtTokens: number) => {
        remember(this.#thoughtTokens, thoughtTokens);
        const writingMs = this.clock.nowMs() - (begunMs ?? Infinity);
        if (tokens >= MIN_TOKENS && writingMs > 0) remember(this.#tokensPerSecond, (1000 * tokens) / writingMs);
      },
    };
  }
}
