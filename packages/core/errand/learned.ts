/** What earlier calls to the company tell this one. */
export interface Learned {
  /** Sentences for a language model. */
  notes: string[];
  /** Each price that they have quoted, and how often. */
  prices: { value: number; count: number }[];
  usualPrice?: number;
}

/** Of the prices seen, how many were lower than this one, the same, and higher. */
export function placeOf(
  price: number,
  learned: Pick<Learned, "prices"> | undefined,
): { seen: number; lower: number; same: number; higher: number } | undefined {
  const countOf = (sign: number) =>
    (learned?.prices ?? []).reduce((sum, { value, count }) => sum + (Math.sign(value - price) === sign ? count : 0), 0);
  const [lower, same, higher] = [countOf(-1), countOf(0), countOf(1)];
  const seen = lower + same + higher;
  return seen > 0 ? { seen, lower, same, higher } : undefined;
}
