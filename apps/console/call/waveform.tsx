import { memo } from "react";
import type { PeaksView } from "#runtime";
import type { Entry } from "./story.ts";
import { timeAt, type View, xOf } from "./view.ts";

export interface Peaks {
  stepMs: number;
  levels: Uint8Array;
}

export function peaksOf(view: PeaksView, side: "far" | "agent"): Peaks {
  const bytes = atob(view[side]);
  const levels = new Uint8Array(bytes.length);
  for (let step = 0; step < bytes.length; step++) levels[step] = bytes.charCodeAt(step);
  return { stepMs: view.stepMs, levels };
}

/** An outline in a box that is 2 high. Its columns are fixed in the call's time, so that panning does not shimmer. */
function outlineOf({ stepMs, levels }: Peaks, view: View): string {
  const steps = Math.max(1, Math.round(view.msPerPixel / stepMs));
  const last = Math.min(levels.length, timeAt(view, view.width) / stepMs + steps);
  const [upper, lower]: [string[], string[]] = [[], []];
  for (let first = Math.floor(view.fromMs / stepMs / steps) * steps; first < last; first += steps) {
    let level = 0;
    for (let step = first; step < first + steps; step++) level = Math.max(level, levels[step] ?? 0);
    const x = xOf(view, (first + steps / 2) * stepMs).toFixed(1);
    upper.push(`${x} ${(1 - level / 255).toFixed(2)}`);
    lower.push(`${x} ${(1 + level / 255).toFixed(2)}`);
  }
  return upper.length > 0 ? `M${[...upper, ...lower.reverse()].join("L")}z` : "";
}

function Shape({ path, width }: { path: string; width: number }) {
  return (
    <svg className="shape" viewBox={`0 0 ${width} 2`} preserveAspectRatio="none" aria-hidden="true">
      <path d={path} />
    </svg>
  );
}

export const Waveform = memo(({ peaks, ...view }: View & { peaks: Peaks }) => (
  <Shape path={outlineOf(peaks, view)} width={view.width} />
));

/** Entries as plain bars, for where there is no room for their words. */
export const Bars = memo(({ entries, ...view }: View & { entries: readonly Entry[] }) => {
  const bars = entries.map(({ fromMs, toMs }) => {
    const x = xOf(view, fromMs);
    return `M${x.toFixed(1)} 0H${Math.max(x + 1, xOf(view, toMs)).toFixed(1)}V2H${x.toFixed(1)}z`;
  });
  return <Shape path={bars.join("")} width={view.width} />;
});
