import type { Span } from "./far-side.ts";

export interface TimedTurn extends Span {
  /** From the turn's end to the agent's next sound, if that came before the next turn. */
  delayMs?: number;
  /** How often the agent began to speak before the turn was over. */
  cutIns: number;
}

/** Sound after a shorter gap than this carries on the same speech. */
const SAME_SPEECH_MS = 600;

/** When each stretch of speech began. */
export function onsetsOf(sounds: readonly Span[]): number[] {
  const isOnset = ({ startMs }: Span, index: number) =>
    startMs - (sounds[index - 1]?.endMs ?? -Infinity) > SAME_SPEECH_MS;
  return sounds.filter(isOnset).map(({ startMs }) => startMs);
}

/** Sets the far side's turns against the moments at which the agent began to speak. */
export function timed(turns: readonly Span[], onsetsMs: readonly number[]): TimedTurn[] {
  return turns.map(({ startMs, endMs }, index) => {
    const nextMs = turns[index + 1]?.startMs ?? Infinity;
    const answerMs = onsetsMs.find((atMs) => atMs >= endMs && atMs < nextMs);
    return {
      startMs: Math.round(startMs),
      endMs: Math.round(endMs),
      delayMs: answerMs === undefined ? undefined : Math.round(answerMs - endMs),
      cutIns: onsetsMs.filter((atMs) => atMs > startMs && atMs < endMs).length,
    };
  });
}
