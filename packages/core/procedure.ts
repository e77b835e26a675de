import type { ValueKind } from "#language";
import type { Json } from "./events.ts";

export type Option = string | { value: string; phrases: string[] };

/** What a procedure does when a tool's result has a given `status`. With only `say`, it goes on. */
export interface Branch {
  say?: string;
  askAgain?: string[];
  stop?: boolean;
  transfer?: boolean;
}

export interface AskStep {
  ask: string;
  slot: string;
  type: ValueKind;
  length?: number;
  past?: boolean;
  /** The digits go to the vault, and the slot holds their placeholder. */
  secret?: boolean;
  earliestHour?: number;
  options?: Option[];
  /** The path of a list, in a tool's result, that the answer must come from. */
  from?: string;
  /** Words that point to this slot when they come just before a value, as "from" and "to" do. */
  after?: string[];
  /** The value serves later procedures of the call too. */
  keep?: boolean;
}

export interface RunStep {
  run: string;
  with?: Record<string, Json>;
  as?: string;
  on?: Record<string, Branch>;
}

export type ProcedureStep = (
  | AskStep
  | RunStep
  | { confirm: string }
  | { say: string }
  | { transfer: string; to?: string }
) & {
  /** The step is skipped unless each of these paths has this value. */
  if?: Record<string, Json>;
};

export interface Procedure {
  name: string;
  /** Completes "I can help you ...". A procedure without one is not offered. */
  offer?: string;
  examples: string[];
  steps: ProcedureStep[];
}
