import "./timeline.css";
import { type PointerEvent, type ReactNode, useEffect, useEffectEvent, useMemo, useRef } from "react";
import type { PeaksView } from "#runtime";
import { clockTime, Problem, type Tone, useKeys, useWidth } from "../ui/index.ts";
import { Lane } from "./lane.tsx";
import type { Player } from "./player.ts";
import type { Entry, Story } from "./story.ts";
import { timeAt, useView, type View, xOf } from "./view.ts";
import { Bars, peaksOf, Waveform } from "./waveform.tsx";

const RATES = [0.5, 1, 1.5, 2];
const TICKS_MS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 14_400].map((s) => s * 1000);
const TICK_PIXELS = 70;
const DRAG_PIXELS = 4;
const STEP_MS = 2000;
const HEIGHTS = { waveform: 44, tallRow: 43, row: 19, margin: 3 };
/** A lane gets a second row if two of its entries start this close together. */
const CLOSE_MS = 5000;

interface LaneSpec {
  name: string;
  tone: Tone;
  side?: "far" | "agent";
  kinds?: Entry["kind"][];
  /** Its words stand under their bars, on two lines. */
  isTall?: boolean;
  mayDouble?: boolean;
  isAlways?: boolean;
}

/** The two voices face each other, with the wait for a reply between them. */
const lanesOf = (farName: string): LaneSpec[] => [
  { name: "Sounds", tone: "sound", kinds: ["sound"] },
  { name: "Words", tone: "caller", kinds: ["words", "keys"], isTall: true, isAlways: true },
  { name: farName, tone: "caller", side: "far" },
  { name: "Delay", tone: "plain", kinds: ["delay"] },
  { name: "Agent", tone: "agent", side: "agent" },
  { name: "Heard", tone: "agent", kinds: ["heard"], isTall: true, isAlways: true },
  { name: "Not heard", tone: "agent", kinds: ["unheard"], mayDouble: true },
  { name: "Thoughts", tone: "thought", kinds: ["thought"], isTall: true, mayDouble: true },
  { name: "Thinker", tone: "thought", kinds: ["round"], mayDouble: true },
  { name: "Tools", tone: "tool", kinds: ["tool"], mayDouble: true },
  { name: "Line", tone: "plain", kinds: ["note"] },
];

function laidOut(lane: LaneSpec, all: readonly Entry[]) {
  const entries = all.filter(({ kind }) => lane.kinds?.includes(kind));
  const isClose = ({ fromMs }: Entry, place: number) => fromMs - (entries[place - 1]?.fromMs ?? -Infinity) < CLOSE_MS;
  const rows = lane.mayDouble && entries.some(isClose) ? 2 : 1;
  const height = lane.side ? HEIGHTS.waveform : rows * (lane.isTall ? HEIGHTS.tallRow : HEIGHTS.row) + HEIGHTS.margin;
  return { ...lane, entries, rows, height };
}

function Ruler(view: View) {
  const stepMs = TICKS_MS.find((ms) => ms / view.msPerPixel >= TICK_PIXELS) ?? Infinity;
  const first = Math.ceil(view.fromMs / stepMs);
  const count = Math.ceil(timeAt(view, view.width) / stepMs) - first;
  return Array.from({ length: count }, (_, index) => (first + index) * stepMs).map((atMs) => (
    <span key={atMs} className="tick" style={{ left: Math.round(xOf(view, atMs)) }}>
      {clockTime(atMs, stepMs < 1000 ? 1 : 0)}
    </span>
  ));
}

function Icon({ name, path, onClick, look = "quiet" }: { name: string; path: string; onClick(): void; look?: string }) {
  return (
    <button type="button" className={`icon ${look}`} aria-label={name} title={name} onClick={onClick}>
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d={path} />
      </svg>
    </button>
  );
}

const xIn = (element: Element, { clientX }: { clientX: number }) => clientX - element.getBoundingClientRect().left;

interface TimelineProps {
  story: Story;
  peaks: PeaksView | undefined;
  player: Player;
  selected: Entry | undefined;
  onPick(entry: Entry): void;
  /** Stands beside the playback controls. */
  children: ReactNode;
}

export function Timeline({ story, peaks, player, selected, onPick, children }: TimelineProps) {
  const { entries, endMs, isLive, farName } = story;
  const { atMs, seek } = player;
  const [stage, width] = useWidth<HTMLDivElement>();
  const { view, pan, zoom, fit, centre, reveal } = useView(width, endMs, isLive);
  const sides = useMemo(() => peaks && { far: peaksOf(peaks, "far"), agent: peaksOf(peaks, "agent") }, [peaks]);
  const lanes = useMemo(
    () =>
      lanesOf(farName)
        .map((lane) => laidOut(lane, entries))
        .filter((lane) => (lane.side ? sides : lane.isAlways || lane.entries.length > 0)),
    [entries, farName, sides],
  );

  const lastAtMs = useRef(atMs);
  const follow = useEffectEvent((toMs: number) => {
    const x = xOf(view, lastAtMs.current);
    // Whoever has moved the view away from the playhead is not pulled back by playback, only by a seek.
    const isLookingAway = player.isPlaying && (x < 0 || x > width) && Math.abs(toMs - lastAtMs.current) < STEP_MS / 2;
    lastAtMs.current = toMs;
    if (!isLookingAway) reveal(toMs);
  });
  const isMeasured = width > 0;
  useEffect(() => {
    if (isMeasured && (atMs > 0 || !isLive)) follow(atMs);
  }, [atMs, isMeasured, isLive]);

  const onWheel = useEffectEvent((event: WheelEvent, element: Element) => {
    // A pinch on a touchpad comes as a wheel with Ctrl. A plain wheel is left to scroll the page.
    const across = event.shiftKey ? event.deltaX + event.deltaY : event.deltaX;
    if (event.ctrlKey || event.metaKey)
      zoom(2 ** Math.max(-0.5, Math.min(0.5, -event.deltaY / 100)), xIn(element, event));
    else if (Math.abs(across) >= Math.abs(event.deltaY)) pan(across);
    else return;
    event.preventDefault();
  });
  useEffect(() => {
    const element = stage.current;
    const gone = new AbortController();
    element?.addEventListener("wheel", (event) => onWheel(event, element), { passive: false, signal: gone.signal });
    return () => gone.abort();
  }, [stage]);

  const drag = useRef<{ x: number; hasMoved: boolean }>(undefined);
  function onPointerMove({ clientX, buttons, currentTarget, pointerId }: PointerEvent): void {
    if (!drag.current || buttons !== 1) return;
    if (!drag.current.hasMoved && Math.abs(clientX - drag.current.x) < DRAG_PIXELS) return;
    // From here on the press is no click on whatever it began over.
    currentTarget.setPointerCapture(pointerId);
    pan(drag.current.x - clientX);
    drag.current = { x: clientX, hasMoved: true };
  }
  function onPointerUp(event: PointerEvent): void {
    const isOnEntry = event.target instanceof Element && event.target.closest("button");
    if (drag.current?.hasMoved === false && !isOnEntry) seek(timeAt(view, xIn(event.currentTarget, event)));
    drag.current = undefined;
  }

  const head = xOf(view, atMs);
  const zoomBy = (factor: number) => zoom(factor, head >= 0 && head <= width ? head : width / 2);
  useKeys({
    " ": player.toggle,
    ArrowLeft: () => seek(atMs - STEP_MS),
    ArrowRight: () => seek(atMs + STEP_MS),
    Home: () => seek(0),
    End: () => seek(endMs),
    "+": () => zoomBy(2),
    "=": () => zoomBy(2),
    "-": () => zoomBy(0.5),
    "0": fit,
  });

  const whole = { fromMs: 0, msPerPixel: Math.max(1, endMs) / Math.max(1, width), width };
  const moveWindow = (event: PointerEvent) => {
    if (event.buttons !== 1) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    centre(timeAt(whole, xIn(event.currentTarget, event)));
  };

  return (
    <section className="card timeline" aria-label="Timeline">
      <div className="row">
        <Icon
          name={player.isPlaying ? "Pause" : "Play"}
          look="primary solid"
          path={player.isPlaying ? "M4.5 3.5h1.5v9H4.5zM10 3.5h1.5v9H10z" : "M5 3.5v9L12.5 8z"}
          onClick={player.toggle}
        />
        <span className="clock">
          <b>{clockTime(atMs, 1)}</b> / {clockTime(endMs, 1)}
        </span>
        <select aria-label="Speed" value={player.rate} onChange={({ target }) => player.setRate(Number(target.value))}>
          {RATES.map((rate) => (
            <option key={rate} value={rate}>
              {rate}×
            </option>
          ))}
        </select>
        {children}
        <span className="zoom">
          <Icon name="Zoom out" path="M3 8h10" onClick={() => zoomBy(0.5)} />
          <Icon name="Zoom in" path="M3 8h10M8 3v10" onClick={() => zoomBy(2)} />
          <Icon
            name="Show the whole call"
            path="M2 3v10M14 3v10M4.5 8h7M6 6L4.5 8 6 10M10 6l1.5 2L10 10"
            onClick={fit}
          />
        </span>
      </div>
      <Problem error={player.error} />
      <div className="tracks">
        <div className="names" aria-hidden="true">
          {lanes.map((lane) => (
            <div
              key={lane.name}
              className={lane.side ? "voice" : undefined}
              data-tone={lane.tone}
              style={{ height: lane.height }}
            >
              {lane.name}
            </div>
          ))}
        </div>
        <div
          ref={stage}
          className="stage"
          onPointerDown={({ clientX, button }) => {
            drag.current = button === 0 ? { x: clientX, hasMoved: false } : undefined;
          }}
          onPointerMove={onPointerMove}
          onPointerUp={onPointerUp}
        >
          <div
            className="ruler"
            role="slider"
            tabIndex={0}
            aria-label="Playhead"
            aria-valuemin={0}
            aria-valuemax={endMs}
            aria-valuenow={Math.round(atMs)}
            aria-valuetext={clockTime(atMs)}
          >
            <Ruler {...view} />
          </div>
          {selected && (
            <div
              className="selection"
              style={{
                left: Math.max(0, xOf(view, selected.fromMs)),
                right: Math.max(0, width - xOf(view, selected.toMs)),
              }}
            />
          )}
          {lanes.map((lane) => (
            <div
              key={lane.name}
              className={`lane ${lane.side ? "voice" : ""} ${lane.isTall ? "tall" : "flat"}`}
              data-tone={lane.tone}
              style={{ height: lane.height }}
            >
              {lane.side ? (
                sides && <Waveform peaks={sides[lane.side]} {...view} />
              ) : (
                <Lane
                  entries={lane.entries}
                  rows={lane.rows}
                  isTall={lane.isTall}
                  selectedId={selected?.id}
                  onPick={onPick}
                  {...view}
                />
              )}
            </div>
          ))}
          <div className="playhead" style={{ translate: head }} />
        </div>
        <div className="overview" title="The whole call" onPointerDown={moveWindow} onPointerMove={moveWindow}>
          {lanes
            .filter((lane) => lane.isAlways)
            .map((lane) => (
              <div key={lane.name} data-tone={lane.tone}>
                <Bars entries={lane.entries} {...whole} />
              </div>
            ))}
          <span
            className="window"
            style={{ left: xOf(whole, view.fromMs), right: Math.max(0, width - xOf(whole, timeAt(view, width))) }}
          />
          <span className="playhead" style={{ translate: xOf(whole, atMs) }} />
        </div>
      </div>
    </section>
  );
}
