import "./call.css";
import { useCallback, useEffect, useMemo, useState } from "react";
import type { CallView, PeaksView } from "#runtime";
import { CallBadges, HangUp } from "../calls/table.tsx";
import { TaskQuestions } from "../tasks/questions.tsx";
import {
  Action,
  api,
  Empty,
  Heading,
  hrefOf,
  Loaded,
  moment,
  Problem,
  save,
  urlWithPass,
  useAddress,
  useApi,
  useKeys,
} from "../ui/index.ts";
import { Details } from "./details.tsx";
import { useLog } from "./log.ts";
import { usePlayer } from "./player.ts";
import { RequestDialog } from "./request.tsx";
import { ScenarioButton } from "./scenario.tsx";
import { type Entry, type Story, storyOf } from "./story.ts";
import { Timeline } from "./timeline.tsx";
import { matches, rowsOf, Transcript } from "./transcript.tsx";

const LIVE_PEAKS_MS = 2000;
const SPOKEN: Entry["kind"][] = ["words", "keys", "heard"];

function Workbench({ call, story }: { call: CallView; story: Story }) {
  const { query, setQuery } = useAddress();
  const { isLive, farName } = story;
  const path = `/calls/${call.id}`;
  const peaks = useApi<PeaksView>(call.recorded ? `${path}/peaks` : undefined, { everyMs: isLive ? LIVE_PEAKS_MS : 0 });
  const [wasLive] = useState(isLive);
  useEffect(() => {
    if (wasLive && !isLive) peaks.reload();
  }, [wasLive, isLive, peaks.reload]);
  const allRows = useMemo(() => rowsOf(story), [story]);
  const [startMs] = useState(() => Number(query.at) || allRows.find((row) => query.q && matches(row, query.q))?.fromMs);
  const player = usePlayer(call.recorded ? `${path}/audio` : undefined, story.endMs, startMs ?? 0);
  const { atMs, seek } = player;
  const [selectedId, select] = useState<number>();
  const [roundId, openRound] = useState<number>();
  const [sought, setSought] = useState("");
  const rows = useMemo(() => (sought ? allRows.filter((row) => matches(row, sought)) : allRows), [allRows, sought]);
  const selected = useMemo(() => story.entries.find(({ id }) => id === selectedId), [story, selectedId]);
  const round = useMemo(() => story.entries.find(({ id }) => id === roundId), [story, roundId]);

  const pick = useCallback(
    (entry: Entry | undefined) => {
      const isRequest = entry?.kind === "round" && entry.request;
      openRound(isRequest ? entry.id : undefined);
      if (!isRequest) select(entry?.id);
      if (entry) seek(entry.fromMs);
    },
    [seek],
  );
  // A link to the page then leads to the same moment.
  // biome-ignore lint/correctness/useExhaustiveDependencies: only a new selection changes the address
  useEffect(() => {
    if (selected) setQuery({ at: selected.fromMs });
  }, [selectedId]);

  const isAtEnd = isLive && atMs === 0 && !selected;
  const current = isAtEnd
    ? rows.at(-1)
    : (rows.find((row) => row.id === selectedId && row.fromMs === atMs) ??
      rows.findLast((row) => row.fromMs <= atMs && (sought || SPOKEN.includes(row.kind))));
  const step = (by: number) => {
    const stops = rows.filter((row) => row.kind !== "round" || row === current);
    const next = stops[(current ? stops.indexOf(current) : -1) + by];
    if (next) pick(next);
  };
  useKeys({ ArrowUp: () => step(-1), ArrowDown: () => step(1), Escape: () => pick(undefined) });

  return (
    <div className="workbench">
      <div className="stack">
        <Timeline story={story} peaks={peaks.data} player={player} selected={selected} onPick={pick}>
          {!call.recorded && <span className="muted">No recording</span>}
        </Timeline>
        {!isLive && <Problem error={peaks.error} retry={peaks.reload} />}
        <Details story={story} entry={selected} onPick={pick} />
        <p className="shortcuts muted">
          <kbd>Space</kbd> plays, <kbd>←</kbd> <kbd>→</kbd> seek, <kbd>↑</kbd> <kbd>↓</kbd> step through the transcript,{" "}
          <kbd>+</kbd> <kbd>−</kbd> or <kbd>Ctrl</kbd> with the wheel zoom, and dragging pans.
        </p>
      </div>
      <section className="card transcript" aria-label="Transcript">
        <header>
          <h2>Transcript</h2>
          <input
            type="search"
            aria-label="Find in this call"
            placeholder="Find in this call"
            value={sought}
            onChange={({ target }) => setSought(target.value)}
          />
        </header>
        <Transcript rows={rows} farName={farName} currentId={current?.id} onPick={pick}>
          <Empty title={sought ? "Nothing in this call matches" : "Nothing has been said"} />
        </Transcript>
      </section>
      {round?.kind === "round" && (
        <RequestDialog story={story} round={round} onPick={(other) => (other ? pick(other) : openRound(undefined))} />
      )}
    </div>
  );
}

function Actions({ call }: { call: CallView }) {
  const path = `/calls/${call.id}`;
  if (call.outcome === null) return <HangUp call={call} />;
  async function erase(): Promise<void> {
    await api(path, { method: "DELETE" });
    location.replace(hrefOf(["calls"]));
  }
  const alsoGoes = call.taskId ? "its recording, and its task with any other calls of that" : "and its recording";
  return (
    <>
      <Action look="quiet" confirm={`Delete this call, ${alsoGoes}? This cannot be undone.`} run={erase}>
        Delete
      </Action>
      {call.recorded && (
        <Action run={async () => save(await urlWithPass(`${path}/audio`), `call-${call.id}.wav`)}>Save audio</Action>
      )}
      <ScenarioButton callId={call.id} />
    </>
  );
}

export function CallPage({ id }: { id: string }) {
  const log = useLog(id);
  const story = useMemo(() => log.data && storyOf(log.data), [log.data]);
  const call = useApi<CallView>(`/calls/${encodeURIComponent(id)}`);
  // A call is stored a moment after it starts, and again as it ends.
  const isStale = story && (call.error !== undefined || (call.data?.outcome === null && !story.isLive));
  useEffect(() => {
    if (isStale) call.reload();
  }, [isStale, call.reload]);

  return (
    <Loaded from={call}>
      {(call) => (
        <>
          <Heading
            title={call.direction === "inbound" ? `${call.from} → ${call.agent}` : `${call.agent} → ${call.to}`}
            about={
              <>
                <CallBadges call={call} />
                <span>{moment(call.startedAt)}</span>
                {call.taskId && <a href={hrefOf(["tasks", call.taskId])}>Its task</a>}
              </>
            }
          >
            <Actions call={call} />
          </Heading>
          {call.outcome === null && call.taskId && <TaskQuestions id={call.taskId} />}
          <Loaded from={{ ...log, data: story }}>{(story) => <Workbench call={call} story={story} />}</Loaded>
        </>
      )}
    </Loaded>
  );
}
