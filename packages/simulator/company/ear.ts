import { type Clock, type Listener, NO_CONTEXT, type Perception } from "#core";
import type { Expectation } from "#language";
import type { FarEnd } from "../far-end.ts";

/** Hears the agent as anybody else would: by recognising its audio. */
export class Ear {
  /** Every turn that it has heard. */
  readonly turns: string[] = [];
  /** Told when the agent starts to speak. */
  onSpeech: (() => void) | undefined;
  #listener: Listener | undefined;
  #from = 0;
  #isSpeaking = false;
  #quietSinceMs = 0;

  constructor(
    farEnd: FarEnd,
    private readonly perception: Perception,
    private readonly clock: Clock,
  ) {
    farEnd.on("audio", (frame) => this.#listener?.hear(frame));
  }

  /** The words since `listen`. */
  get words(): string {
    return this.turns.slice(this.#from).join(" ");
  }

  get quietMs(): number {
    return this.#isSpeaking ? 0 : this.clock.nowMs() - this.#quietSinceMs;
  }

  /** It knows what kind of answer it asked for, or a menu's options, and never which answer is right. */
  listen(expected: Expectation = NO_CONTEXT.expected): void {
    this.#listener ??= this.perception((event) => {
      if (event.type === "speak_start") {
        this.#isSpeaking = true;
        this.onSpeech?.();
      }
      if (event.type !== "speak_end") return;
      this.#isSpeaking = false;
      this.#quietSinceMs = this.clock.nowMs();
      if (event.text) this.turns.push(event.text);
    });
    this.#listener.steer({ ...NO_CONTEXT, expected });
    this.#from = this.turns.length;
    this.#quietSinceMs = this.clock.nowMs();
  }

  /** Takes the words of a turn that is still open, and stops. */
  close(): void {
    this.#listener?.flush();
    this.#listener?.close();
    this.#listener = undefined;
    this.onSpeech = undefined;
    this.#isSpeaking = false;
  }
}
