import type { Environment } from "../environment.ts";
import type { Notes } from "../notes.ts";
import type { EmbeddedSpeech, Speech } from "../speech.ts";
import type { Pace } from "./far-side.ts";

export interface ReplayOptions {
  speech: EmbeddedSpeech;
  env?: Environment;
  pace?: Pace;
  /** On the virtual clock, which is the default, calls run side by side and no delay is reported. */
  realTime?: boolean;
  /** For a stored call: the model and the look-ups are asked afresh, instead of being answered from the log. */
  live?: boolean;
  /** For a stored call: its recording is heard afresh, instead of the far side's words coming from the log. */
  listen?: boolean;
  /** The far side's channel in a recording. */
  channel?: number;
  /** For a mono recording with both voices: which of them is the far side's. */
  farSide?: "first" | "second";
  /** False leaves a read-back to be answered by the recording's next turn, whatever that is. */
  supplyYes?: boolean;
  /** Whether to recognise the original words of a recording, for comparison. */
  transcribe?: boolean;
  /** The share of the work that is done. */
  onProgress?(done: number): void;
}

/** What one replay works with. */
export interface Bench extends Omit<ReplayOptions, "speech" | "env"> {
  speech: Speech;
  models: EmbeddedSpeech;
  env: Environment;
  notes: Notes;
}
