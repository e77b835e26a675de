import type { Card } from "#runtime";

export const dollars = (value: number) => `$${Number.isInteger(value) ? value : value.toFixed(2)}`;

/** The usual price, on the span of those that were quoted. */
export function Prices({ prices: { lowest, usual, highest } }: { prices: NonNullable<Card["prices"]> }) {
  if (lowest === highest) return null;
  const share = Math.max(0, Math.min(1, (usual - lowest) / (highest - lowest)));
  const told = `From ${dollars(lowest)} to ${dollars(highest)}, usually ${dollars(usual)}`;
  return (
    <div className="prices" role="img" aria-label={told} data-tone="agent">
      <span className="muted">{dollars(lowest)}</span>
      <div>
        <b style={{ left: `${100 * share}%` }}>{dollars(usual)}</b>
      </div>
      <span className="muted">{dollars(highest)}</span>
    </div>
  );
}
