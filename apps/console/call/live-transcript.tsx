import { useMemo } from "react";
import { Empty, hrefOf, Problem } from "../ui/index.ts";
import { useLog } from "./log.ts";
import { storyOf } from "./story.ts";
import { rowsOf, Transcript } from "./transcript.tsx";

/** A call's transcript by itself, which follows the call to its end. */
export function LiveTranscript({ id }: { id: string }) {
  const { data, error } = useLog(id);
  const story = useMemo(() => storyOf(data ?? []), [data]);
  const rows = useMemo(() => rowsOf(story).filter(({ kind }) => kind !== "round"), [story]);
  return (
    <section className="card transcript alone" aria-label="Transcript">
      <header>
        <h2>Transcript</h2>
        <a href={hrefOf(["calls", id])} target={story.isLive ? "_blank" : undefined}>
          Timeline
        </a>
      </header>
      {/* A call is stored a moment after it starts, and until then it is not found. */}
      {data && <Problem error={error} />}
      <Transcript rows={rows} farName={story.farName} currentId={rows.at(-1)?.id}>
        <Empty title="Nothing has been said yet" />
      </Transcript>
    </section>
  );
}
