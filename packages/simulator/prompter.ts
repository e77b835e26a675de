import { type Clock, type Recognition, type Recognized, type Recognizer, SURE_OF_VALUE } from "#core";

/** Something to say or play. Each word's times count from the first sample. */
export interface Line {
  samples: Float32Array;
  words?: readonly { word: string; startMs: number; endMs: number }[];
}

/** A recogniser that is told the caller's words, and gives each as it sounds. Turns are still taken from the audio. */
export class Prompter implements Recognizer {
  #words: { word: string; startMs: number; endMs: number; unsure: boolean }[] = [];

  constructor(private readonly clock: Clock) {}

  /** The line is about to sound, from `fromMs` on. */
  cue({ words = [] }: Line, fromMs: number, unsure = false): void {
    for (const { word, startMs, endMs } of words)
      this.#words.push({ word, startMs: fromMs + startMs, endMs: fromMs + endMs, unsure });
  }

  open(emit: (result: Recognized) => void): Recognition {
    let given = 0;
    const countBy = (edge: "startMs" | "endMs") => this.#words.filter((word) => word[edge] < this.clock.nowMs()).length;
    const give = (count: number, settled: boolean) => {
      given = count;
      const words = this.#words.slice(0, count);
      const valueConfidence = words.some(({ unsure }) => unsure) ? SURE_OF_VALUE.quiet / 2 : undefined;
      const text = words.map(({ word }) => word).join(" ");
      queueMicrotask(() => emit({ text, confidence: 1, valueConfidence, settled }));
    };
    return {
      hear: (_, activity) => {
        if (activity === "speech" && countBy("endMs") > given) give(countBy("endMs"), false);
      },
      settle: () => give(countBy("startMs"), true),
      reset: () => {
        this.#words = this.#words.slice(given);
        given = 0;
      },
      steer() {},
      close() {},
    };
  }
}
