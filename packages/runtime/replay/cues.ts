import type { CallEvent } from "#core";
import type { Cue } from "./far-side.ts";
import { withoutSecretNumbers } from "./secrets.ts";

/** Follows the agent's moves in a log as it grows: each utterance that begins to play, and each press of keys. */
export class CueWatch {
  readonly #texts = new Map<number, string>();
  readonly #timesMs = new Map<string, number[]>();
  #read = 0;

  constructor(private readonly log: readonly CallEvent[]) {}

  /** Takes in the next event, and says which move it is, if any. */
  next(): (Omit<NonNullable<Cue["after"]>, "byMs"> & { atMs: number }) | undefined {
    const event = this.log[this.#read++];
    if (event?.type === "utterance") this.#texts.set(event.utterance, withoutSecretNumbers(event.text));
    if (event?.type !== "utterance_start" && event?.type !== "pressed") return undefined;
    const move = event.type === "pressed" ? "keys" : `say ${this.#texts.get(event.utterance)}`;
    const timesMs = this.#timesMs.get(move) ?? [];
    this.#timesMs.set(move, timesMs);
    return { move, nth: timesMs.push(event.atMs) - 1, atMs: event.atMs };
  }

  /** When a turn with this cue is due. It is infinite until the agent has made the move. */
  dueMs({ after }: Cue): number {
    while (this.#read < this.log.length) this.next();
    return after ? (this.#timesMs.get(after.move)?.[after.nth] ?? Infinity) + after.byMs : Infinity;
  }
}
