import { memo, useMemo } from "react";
import type { Span } from "./items.ts";
import { type Entry, flagsOf, isDropped, toneOf } from "./story.ts";
import { timeAt, type View, xOf } from "./view.ts";
import { Bars } from "./waveform.tsx";

/** A label may run on past its bar, up to the next entry or this far. */
const LABEL_PIXELS = 250;
const MIN_LABEL_PIXELS = 22;
/** In a flat row, a label stands beside a bar that is shorter than this, and over a longer one. */
const BESIDE_PIXELS = 40;
const MIN_BAR_PIXELS = 4;
const CHARACTER_PIXELS = 7;
/** With less room than this for each entry in view, a lane is drawn as one shape. */
const CROWDED_PIXELS = 9;
const MAX_CHARACTERS = 240;

interface Placed {
  entry: Entry;
  row: number;
  /** When the next entry of its row begins. */
  nextMs: number;
}

/** Each entry takes the first row that has room for its label, or else the row that is free soonest. */
function placedIn(rows: number, entries: readonly Entry[], msPerPixel: number): Placed[] {
  const lasts: (Placed | undefined)[] = Array(rows).fill(undefined);
  const freeAtMs = (last: Placed | undefined) => {
    if (!last) return -Infinity;
    const { fromMs, toMs, text } = last.entry;
    const characters = [text, ...flagsOf(last.entry)].join("   ").length;
    // A cut thought leaves its row free for the one that resumes it.
    const pixels = Math.min(characters * CHARACTER_PIXELS, flagsOf(last.entry).includes("cut") ? 80 : LABEL_PIXELS);
    return Math.max(toMs, fromMs + pixels * msPerPixel);
  };
  return entries.map((entry) => {
    const frees = lasts.map(freeAtMs);
    const row = frees.findIndex((atMs) => atMs <= Math.max(entry.fromMs, Math.min(...frees)));
    const last = lasts[row];
    if (last) last.nextMs = entry.fromMs;
    const next = { entry, row, nextMs: Infinity };
    lasts[row] = next;
    return next;
  });
}

interface BlockProps {
  placed: Placed;
  view: View;
  isTall?: boolean;
}

/** A bar for as long as the entry lasted, and as much of its text as there is room for. */
function Marks({ placed: { entry, nextMs }, view, isTall }: BlockProps) {
  const { parts = [entry] } = entry;
  const barOf = ({ fromMs, toMs }: Span) => {
    const [start, end] = [xOf(view, fromMs), Math.min(view.width + 8, xOf(view, toMs))];
    // The label of a long entry stays in view for as long as its bar does.
    const left = end > 0 ? Math.max(0, start) : start;
    return { left, width: Math.max(MIN_BAR_PIXELS, end - left - 1) };
  };
  const pixelsAfter = (place: number) =>
    ((parts[place + 1]?.fromMs ?? Infinity) - (parts[place]?.fromMs ?? 0)) / view.msPerPixel;
  const isRoomy = parts.every(({ text }, place) => pixelsAfter(place) > text.length * CHARACTER_PIXELS * 0.7 + 20);
  const labelled = isRoomy ? parts : [entry];
  const flags = entry.kind === "unheard" ? "" : flagsOf(entry).join(", ");
  const isBeside = !isTall && (entry.kind === "delay" || barOf(entry).width < BESIDE_PIXELS);

  return (
    <>
      {parts.map((part) => (
        <span key={part.id} className={isTall || isBeside ? "bar" : "bar under"} style={barOf(part)}>
          {entry.kind === "delay" &&
            entry.waterfall.path.map(({ stage, fromMs, toMs }) => (
              <span key={fromMs} data-tone={stage} style={{ flexGrow: toMs - fromMs }} />
            ))}
        </span>
      ))}
      {labelled.map((part, place) => {
        const bar = barOf(part);
        const left = isBeside ? bar.left + bar.width + 4 : bar.left;
        const next = Math.min(view.width, xOf(view, labelled[place + 1]?.fromMs ?? nextMs));
        const maxWidth = Math.min(Math.max(bar.width, LABEL_PIXELS), next - left - (isTall ? 10 : 4));
        const flag = flags && place === labelled.length - 1 && <b> {flags} </b>;
        return (
          maxWidth >= MIN_LABEL_PIXELS && (
            <span key={part.id} className="label" style={{ left, maxWidth }}>
              {entry.kind === "thought" && flag}
              {part.text.slice(0, MAX_CHARACTERS)}
              {entry.kind !== "thought" && flag}
            </span>
          )
        );
      })}
    </>
  );
}

interface LaneProps extends View, Pick<BlockProps, "isTall"> {
  entries: readonly Entry[];
  rows: number;
  selectedId: number | undefined;
  onPick(entry: Entry): void;
}

/** Draws only the entries that are in view. The transcript is the keyboard's way to them. */
export const Lane = memo(({ entries, rows, isTall, selectedId, onPick, ...view }: LaneProps) => {
  const all = useMemo(() => placedIn(rows, entries, view.msPerPixel), [entries, rows, view.msPerPixel]);
  const [leftMs, rightMs] = [timeAt(view, -LABEL_PIXELS), timeAt(view, view.width)];
  const visible = all.filter(({ entry }) => entry.toMs >= leftMs && entry.fromMs <= rightMs);
  if (visible.length * CROWDED_PIXELS > view.width)
    return <Bars entries={visible.map(({ entry }) => entry)} {...view} />;

  return visible.map((placed) => {
    const { entry, row } = placed;
    const flags = flagsOf(entry);
    const cut = entry.kind === "thought" && all.find((other) => other.entry.id === entry.resumes);
    return (
      <button
        key={entry.id}
        type="button"
        tabIndex={-1}
        data-yields-space
        className={`block ${entry.kind} ${isDropped(entry) ? "dropped" : ""} ${flags.includes("cut") ? "cut" : ""}`}
        data-tone={toneOf(entry)}
        aria-pressed={entry.id === selectedId}
        title={entry.text.slice(0, MAX_CHARACTERS) + (flags.length > 0 ? ` (${flags.join(", ")})` : "")}
        style={{ top: `${(100 * row) / rows}%`, height: `${100 / rows}%` }}
        onClick={() => onPick(entry)}
      >
        {cut && (
          <svg className="resumption" aria-hidden="true">
            <line
              x1={Math.max(-view.width, xOf(view, cut.entry.toMs))}
              x2={xOf(view, entry.fromMs)}
              y1={`${100 * (cut.row - row)}%`}
              y2={0}
            />
          </svg>
        )}
        <Marks placed={placed} view={view} isTall={isTall} />
      </button>
    );
  });
});
