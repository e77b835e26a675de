/** The smallest value that this share of all the values do not exceed. With no values, it is undefined. */
export function percentile(values: readonly number[], share: number): number | undefined {
  return values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil(share * values.length) - 1)];
}

export const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);

/** With no values, it is 0. */
export const mean = (values: readonly number[]) => sum(values) / Math.max(1, values.length);

/** The lower of two in the middle, so that it is a value that was seen. */
export const median = (values: readonly number[]) => percentile(values, 0.5);
