import type { CallEvent, Onset } from "../events.ts";
import { Chain, type Stage } from "./stages.ts";

export type WordOnset = Required<Omit<Onset, "roundTripMs">>;

/** What one generation was waiting for at each moment, from its start to its first word. */
export class Work {
  readonly chain: Chain;
  #round: Stage | undefined;
  readonly #runs = new Set<number>();
  #committed = false;

  constructor(readonly startMs: number) {
    this.chain = new Chain(startMs);
  }

  /** Takes the log's events in order, up to the utterance that answers. */
  read(event: CallEvent, generation: number): void {
    const isOwn = "generation" in event && event.generation === generation;
    const endsRun = (event.type === "tool_result" || event.type === "tool_abandon") && this.#runs.has(event.run);
    if (!isOwn && !endsRun) return;
    // Only when a piece of thought arrives is it known that the model was not writing words.
    if (event.type !== "commit" || !this.#round)
      this.chain.extend(event.type === "thought" && this.#round ? "thought" : this.#awaited(), event.atMs);

    // A procedure has no tokens, and all its time is thought.
    if (event.type === "round_start") this.#round = event.thinker === "model" ? "firstToken" : "thought";
    else if (event.type === "first_token") this.#round = "firstClause";
    else if (event.type === "round_end") this.#round = undefined;
    else if (event.type === "commit") this.#committed = true;
    else if (event.type === "tool_start") this.#runs.add(event.run);
    else if (endsRun) this.#runs.delete(event.run);
  }

  /** Before its first word come other utterances, the voice's own silence, and any sound of hesitation. */
  speak({ readyAtMs, sentAtMs, startAtMs, soundAtMs, wordAtMs }: WordOnset): void {
    this.chain
      .extend("synthesis", readyAtMs)
      .extend("turnWait", sentAtMs)
      .extend("filler", startAtMs)
      .extend("synthesis", soundAtMs)
      .extend("filler", wordAtMs);
  }

  /** Between rounds, it waits for tools, or for the end of the turn so that they may run. */
  #awaited(): Stage {
    return this.#round ?? (this.#runs.size > 0 || this.#committed ? "tools" : "turnWait");
  }
}
