/** Without the end of the previous window in front of each one, Silero's scores drop and nothing reports it. */
export const CONTEXT_SAMPLES = 32;
/** The context, then a window. The worker does not load #core to learn its length. */
export const ROW_SAMPLES = CONTEXT_SAMPLES + 256;
/** The network's hidden state, then its cell state. */
export const STATE_SIZE = 2 * 128;
/** For each row, the worker returns the state after it, and then its probability. */
export const RESULT_SIZE = STATE_SIZE + 1;

/** Windows of many calls, in rounds. Each round holds the next window of the first so many calls. */
export interface Batch {
  /** How many calls are in each round. None is larger than the one before. */
  rounds: number[];
  /** One for each call. */
  states: Float32Array;
  /** The rows of each round in turn. */
  audio: Float32Array;
}
