import { mean, percentile, sum } from "#core";

/** Of delays, where none counts as no delay. */
export const medianOf = (values: readonly number[]) => percentile(values, 0.5) ?? 0;

/** How far the mean of such a sample is usually from the true one. */
export function standardError(values: readonly number[]): number {
  const centre = mean(values);
  return Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1) / values.length);
}

export interface Spread {
  medianMs: number;
  p95Ms: number;
  meanMs: number;
}

export function spreadOf(values: readonly number[]): Spread {
  return { medianMs: medianOf(values), p95Ms: percentile(values, 0.95) ?? 0, meanMs: Math.round(mean(values)) };
}
