import type { Call, CallEvent, Clock } from "#core";
import type { Callee, Evidence, FarEnd, Prompter } from "#simulator";
import type { Store } from "#store";
import type { Environment } from "./environment.ts";
import type { Host } from "./host.ts";
import type { ScenarioFile } from "./scenario-files.ts";
import type { Speech } from "./speech.ts";

export interface SimulateOptions {
  speech: Speech;
  /** On the virtual clock, which is the default, models and tools take no time. */
  realTime?: boolean;
  env?: Environment;
  store?: Store;
  /** Added to the model's instructions. */
  feedback?: string;
  /** Has the far side of a scenario with steps hang up. */
  signal?: AbortSignal;
  onEvent?(event: CallEvent): void;
}

/** What the two kinds of scenario share. */
export interface Stage extends SimulateOptions {
  scenario: ScenarioFile;
  host: Host;
  clock: Clock;
  prompter?: Prompter;
  /** Who is rung for a transfer. */
  others: Callee;
}

export type Performance = Pick<Evidence, "played" | "companyHeard"> & {
  call: Call;
  farEnd: FarEnd;
  violations: string[];
  delaysMs: number[];
};
