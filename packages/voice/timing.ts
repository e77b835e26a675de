import { sum } from "#core";
import type { Span } from "./frames.ts";

/**
 * Lengths in frames, made `stretch` times as long in all. Each keeps at least one frame, because a phoneme that is
 * dropped changes the word.
 */
export function stretched(lengths: readonly number[], stretch: number): number[] {
  if (stretch >= 1) return lengths.map((length) => length * stretch);
  const spare = sum(lengths) - lengths.length;
  const kept = Math.max(0, sum(lengths) * stretch - lengths.length) / Math.max(1, spare);
  return lengths.map((length) => 1 + (length - 1) * kept);
}

/** The same lengths, with those of one span changed by `stretchOf` its length. */
export function withSpanStretched(
  lengths: readonly number[],
  { from, to }: Span,
  stretchOf: (spanFrames: number) => number,
): number[] {
  const span = lengths.slice(from, to);
  return lengths.toSpliced(from, to - from, ...stretched(span, stretchOf(sum(span))));
}
