import type { CallEvent } from "#core";
import type { Account } from "./account.ts";
import type { Change, Row } from "./changes.ts";
import type { TaskVerdict } from "./task.ts";

/** One of the two calls. What cannot be known of a recording is left out. */
export interface Version extends Partial<Account> {
  /** How often the agent began to speak before the far side had finished. */
  cutIns?: number;
  /** From the end of each turn to the agent's answer. Only a replay in real time has them. */
  delaysMs?: number[];
}

export interface ReplayResult {
  /** The recording's path, or the call's id. */
  source: string;
  durationMs: number;
  original: Version;
  replay: Version & Account;
  /** The two transcripts, line beside line. It is absent if the original's words are not known. */
  rows?: Row[];
  /** For a stored call. */
  changes?: Change[];
  /** If a file beside the recording gives a task. */
  task?: TaskVerdict;
  /** How many read-backs got a yes that the recording does not have. */
  suppliedYeses: number;
  /** With none, the replay passed. */
  failures: string[];
  /** What the result must be read with. */
  notes: string[];
  log: readonly CallEvent[];
  /** The far side's channel and the agent's. */
  recording: Float32Array[];
}
