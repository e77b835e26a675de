import { type CallEvent, type Clock, sleep, type Thinker } from "#core";
import { plainWords } from "#language";
import type { Reach } from "./knowledge.ts";
import { cited } from "./tools.ts";

const PASSAGES = 3;
/** A weaker match is not worth its tokens. */
const LEAST_SCORE = 0.4;
/**
 * The last words come with the pause that starts a reply, and their search takes a few milliseconds. On a busy server a
 * request goes with what the words before them found. With nothing found yet it waits longer, to save a whole round.
 */
const PATIENCE_MS = { withEarlier: 10, withNothing: 100 };

/** Searches while the caller talks, so that a model's first request already holds the best passages. */
export class Lookahead {
  #latest: { words: string; stop: AbortController; found: Promise<void> } | undefined;
  /** From the last search of this turn that has finished. */
  #passages: string[] = [];

  constructor(
    private readonly reach: Reach,
    private readonly clock: Clock,
  ) {}

  observe(event: CallEvent): void {
    if (event.type === "partial" || event.type === "speak_pause") void this.#search(event.text);
    const isAnswered = event.type === "generation_end" && event.how === "finished";
    if (!isAnswered && event.type !== "call_end") return;
    this.#latest?.stop.abort();
    this.#latest = undefined;
    this.#passages = [];
  }

  /** The same thinker, with the passages in its view. */
  informing(thinker: Thinker): Thinker {
    const passagesFor = async (text: string) => {
      const over = new AbortController();
      const patienceMs = PATIENCE_MS[this.#passages.length > 0 ? "withEarlier" : "withNothing"];
      await Promise.race([this.#search(text), sleep(this.clock, patienceMs, over.signal)]);
      over.abort();
      return this.#passages;
    };
    return {
      async *respond(view, signal) {
        const passages = view.said.text ? await passagesFor(view.said.text) : [];
        if (!signal.aborted) yield* thinker.respond({ ...view, passages }, signal);
      },
    };
  }

  #search(query: string): Promise<void> {
    const words = plainWords(query);
    if (this.#latest?.words === words) return this.#latest.found;
    this.#latest?.stop.abort();
    const { shelves, ask } = this.reach;
    const stop = new AbortController();
    const found = ask(({ run }) =>
      run("search", { shelves, query, count: PASSAGES }, { withinMs: 0, signal: stop.signal }),
    ).then(
      (passages) => {
        if (!stop.signal.aborted) this.#passages = passages.filter(({ score }) => score >= LEAST_SCORE).map(cited);
      },
      // The model still has its tools, which give the cause.
      () => {},
    );
    this.#latest = { words, stop, found };
    return found;
  }
}
