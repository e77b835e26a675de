/** Without the end of the previous window in front of each one, Silero's scores drop and nothing reports it. */
export const CONTEXT_SAMPLES = 32;
export const AUDIO_SAMPLES = CONTEXT_SAMPLES + 256;
/** The network's hidden state, then its cell state. */
export const STATE_SIZE = 2 * 128;
/** A batch goes to the worker as one row for each call: its audio, then its state. */
export const ROW_SIZE = AUDIO_SAMPLES + STATE_SIZE;
/** It comes back as each call's new state, then its probability. */
export const RESULT_SIZE = STATE_SIZE + 1;
