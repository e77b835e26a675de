import type { Clock } from "../clock.ts";
import type { Assignment } from "../errand.ts";
import type { CallEvent, CallInfo, Input, ThinkerName } from "../events.ts";
import type { CallRules } from "../loop/rules.ts";
import type { PlayoutLimits } from "../playout.ts";
import type { Line, LogSink, Perception, Thinker, Toolbox } from "../ports.ts";
import type { Synthesizer } from "../speech-ports.ts";
import type { Vault } from "../vault.ts";

export interface CallParts {
  line: Line;
  perception: Perception;
  thinkers: Partial<Record<ThinkerName, Thinker>>;
  tools: Toolbox;
  voice: Synthesizer;
  sink: LogSink;
  clock: Clock;
  playoutLimits?: PlayoutLimits;
  assignment?: Assignment;
}

/** What all who carry out one call's effects share. */
export interface Session extends CallParts {
  info: CallInfo;
  rules: CallRules;
  log: readonly CallEvent[];
  /** All that comes in passes through it before the loop, the log or a thinker sees it. */
  vault: Vault;
  dispatch(input: Input): void;
}
