import "./chart.css";
import { useState } from "react";
import type { Tone } from "./layout.tsx";
import { useWidth } from "./width.ts";

const HEIGHT = 190;
const MARGIN = { left: 54, right: 8, top: 8, bottom: 24 };
const LABEL_WIDTH = 84;
const MAX_BAR_WIDTH = 36;

export interface Series {
  name: string;
  tone: Tone;
  /** One for each label. Null leaves a gap. */
  values: readonly (number | null)[];
}

interface ChartProps {
  /** What it shows, for those who cannot see it. */
  title: string;
  /** Bars are stacked. */
  kind: "lines" | "bars";
  labels: readonly string[];
  series: readonly Series[];
  format(value: number): string;
  /** The top of the scale, if the values have a natural one. */
  max?: number;
}

/** The least of 1, 2, 5, 10, 20 and so on that is `least` or more. */
function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/** The pointer, or the arrow keys, pick a place whose values then stand in the legend. */
export function Chart({ title, kind, labels, series, format, max }: ChartProps) {
  const [ref, width] = useWidth<HTMLDivElement>();
  const [picked, pick] = useState<number>();
  const below = (layer: number, place: number) =>
    kind === "bars" ? series.slice(0, layer).reduce((sum, { values }) => sum + (values[place] ?? 0), 0) : 0;
  const tops = series.flatMap(({ values }, layer) => values.map((value, place) => (value ?? 0) + below(layer, place)));
  const highest = Math.max(1, ...tops);
  const step = max ? max / 4 : roundStep(Math.max(1, highest / 4));
  const ticks = Array.from({ length: Math.ceil((max ?? highest) / step) + 1 }, (_, index) => index * step);
  const slot = Math.max(0, width - MARGIN.left - MARGIN.right) / labels.length;
  const x = (place: number) => MARGIN.left + (place + 0.5) * slot;
  const y = (value: number) => MARGIN.top + (HEIGHT - MARGIN.top - MARGIN.bottom) * (1 - value / (ticks.at(-1) ?? 1));
  const within = (place: number) => Math.max(0, Math.min(labels.length - 1, place));
  const barWidth = Math.min(MAX_BAR_WIDTH, slot * 0.7);
  const last = labels.length - 1;

  function pathOf({ values }: Series, layer: number): string {
    const parts = values.map((value, place) => {
      if (value === null) return "";
      if (kind === "lines") return `${(values[place - 1] ?? null) === null ? "M" : "L"}${x(place)} ${y(value)}h0`;
      const base = below(layer, place);
      return `M${x(place) - barWidth / 2} ${y(base)}V${y(base + value)}h${barWidth}V${y(base)}z`;
    });
    return parts.join("");
  }

  const valueAt = ({ values }: Series, place: number) => {
    const value = values[place] ?? null;
    return value === null ? "none" : format(value);
  };
  const told = (place: number) => [labels[place], ...series.map((each) => `${each.name} ${valueAt(each, place)}`)];

  return (
    <figure className="chart">
      <div
        ref={ref}
        role="slider"
        tabIndex={0}
        aria-label={title}
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={picked ?? last}
        aria-valuetext={told(picked ?? last).join(", ")}
        onPointerMove={({ clientX, currentTarget }) =>
          pick(within(Math.floor((clientX - currentTarget.getBoundingClientRect().left - MARGIN.left) / slot)))
        }
        onPointerLeave={() => pick(undefined)}
        onFocus={() => pick(picked ?? last)}
        onBlur={() => pick(undefined)}
        onKeyDown={({ key }) => pick(within((picked ?? last) + ({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0)))}
      >
        <svg width="100%" height={HEIGHT} aria-hidden="true">
          {picked !== undefined && (
            <rect className="picked" x={x(picked - 0.5)} y={0} width={slot} height={HEIGHT - MARGIN.bottom} />
          )}
          {ticks.map((tick) => (
            <g key={tick}>
              <line x1={MARGIN.left} x2={width - MARGIN.right} y1={y(tick)} y2={y(tick)} />
              <text x={MARGIN.left - 8} y={y(tick) + 4} textAnchor="end">
                {format(tick)}
              </text>
            </g>
          ))}
          {[...labels.entries()]
            .filter(([place]) => place % Math.ceil(LABEL_WIDTH / slot) === 0 && x(place) < width - LABEL_WIDTH / 4)
            .map(([place, label]) => (
              <text key={place} x={x(place)} y={HEIGHT - 6} textAnchor="middle">
                {label}
              </text>
            ))}
          {series.map((each, layer) => (
            <g key={each.name} data-tone={each.tone}>
              <path className={kind} d={pathOf(each, layer)} />
              {kind === "lines" && <path className="dots" d={pathOf(each, layer).replaceAll("L", "M")} />}
            </g>
          ))}
        </svg>
      </div>
      <figcaption className="legend">
        {series.map((each) => (
          <span key={each.name} data-tone={each.tone}>
            {each.name} {picked !== undefined && <b>{valueAt(each, picked)}</b>}
          </span>
        ))}
        {picked !== undefined && <b>{labels[picked]}</b>}
      </figcaption>
    </figure>
  );
}

interface Share {
  name: string;
  tone: Tone;
  value: number;
}

/** One bar whose parts add up to a whole. Without `format` it has no legend. */
export function Shares({ parts, format }: { parts: readonly Share[]; format?(value: number): string }) {
  const present = parts.filter(({ value }) => value > 0);
  const told = present.map(({ name, value }) => `${name} ${format?.(value) ?? value}`).join(", ");
  return (
    <figure className="chart">
      <div className="shares" role="img" aria-label={told} title={told}>
        {present.map(({ name, tone, value }) => (
          <span key={name} data-tone={tone} style={{ flexGrow: value }} />
        ))}
      </div>
      {format && (
        <figcaption className="legend">
          {present.map(({ name, tone, value }) => (
            <span key={name} data-tone={tone}>
              {name} <b>{format(value)}</b>
            </span>
          ))}
        </figcaption>
      )}
    </figure>
  );
}
