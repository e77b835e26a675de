import { percentile } from "./percentile.ts";

export const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);

/** With no values, it is 0. */
export const mean = (values: readonly number[]) => sum(values) / Math.max(1, values.length);

/** The lower of two in the middle, so that it is a value that was seen. */
export const median = (values: readonly number[]) => percentile(values, 0.5);
