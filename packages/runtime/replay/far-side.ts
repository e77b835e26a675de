import type { Percept, Timed } from "#core";

/** A stretch of a call, counted from its start. */
export interface Span {
  startMs: number;
  endMs: number;
}

/** What the far side does besides making a sound. A percept stands in for a sound that is not there to be heard. */
export type Act = Percept | { type: "key"; key: string } | { type: "leave"; fault?: string } | { type: "stop" };

/** How a stored turn stood to the agent's part, so that it can come at the same point again. */
export interface Cue {
  /** The agent's last move before the turn, how many like it had come earlier, and how long after it the turn began. */
  after?: { move: string; nth: number; byMs: number };
  /** The turn did not wait for the agent, and came this long after the turn before. */
  breaksInAfterMs?: number;
  /** Otherwise, for an agent that makes no such move, the far side lets this much silence pass. */
  silenceMs: number;
}

/** All that the far side did between two of the agent's replies. Its span is where it stood in the original. */
export interface FarTurn extends Span {
  /** The speech begins `leadMs` into the samples, and ends `tailMs` before their end. */
  sound?: { samples: Float32Array; leadMs: number; tailMs: number };
  /** Their times count from the start of the turn. */
  acts?: Timed<Act>[];
  /** Without one, the turn comes when the agent has finished. */
  cue?: Cue;
  words?(): Promise<string>;
}

/** One side of a past call, ready to be played again. */
export interface FarSide {
  turns: FarTurn[];
  /** The whole channel. */
  audio?: Float32Array;
  /** The sound of the line between turns. */
  ambience?: Float32Array;
}

/** `turns` waits for the agent before each turn, and `original` keeps to the recording's own times. */
export type Pace = "turns" | "original";
