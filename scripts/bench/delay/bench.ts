import type { SimulatedCarrier } from "#simulator";
import type { RecordedCall } from "../../recordings.ts";
import type { TurnResult } from "../measure.ts";

/** What every part of the benchmark works with. */
export interface Bench {
  calls: readonly RecordedCall[];
  carrier: SimulatedCarrier;
  /** For sealine's call logs. */
  dataDir: string;
  /** For the agents that a part writes. */
  scratchDir: string;
}

/** One row of the results. */
export interface Row {
  name: string;
  turns: (TurnResult & { call: string; words: string })[];
}

export function showProgress({ name }: Row, done: number, total: number, turns: readonly TurnResult[]): void {
  const delays = turns.map(({ delayMs, cutIn }) => `${delayMs}${cutIn ? "*" : ""}`);
  console.error(`${done} of ${total}  ${name.padEnd(24)} ${delays.join(" ")}`);
}
