import "./delays.css";
import { percentile, STAGE_NAMES, STAGES, type Waterfall } from "#core";
import { clockTime, duration, inWords } from "../ui/index.ts";
import type { Delay } from "./story.ts";

const MAX_TURNS = 12;

/** One turn's wait, stage by stage. */
export function WaterfallChart({ speechEndMs, delayMs, path, hidden, stages }: Waterfall) {
  const startMs = Math.min(speechEndMs, ...hidden.map(({ fromMs }) => fromMs));
  const lengthMs = Math.max(speechEndMs + delayMs, ...hidden.map(({ toMs }) => toMs)) - startMs;
  const share = (ms: number) => `${(100 * ms) / Math.max(1, lengthMs)}%`;
  const spans = [
    ...hidden.map((span) => ({ ...span, look: "beside" })),
    ...path.map((span) => ({ ...span, look: "" })),
  ];
  return (
    <figure className="waterfall">
      {STAGES.filter((stage) => spans.some((span) => span.stage === stage)).map((stage) => (
        <div key={stage} data-tone={stage}>
          <span>{inWords(STAGE_NAMES[stage])}</span>
          <span className="spans">
            {spans
              .filter((span) => span.stage === stage)
              .map(({ fromMs, toMs, look }) => (
                <span
                  key={`${look}${fromMs}`}
                  className={look}
                  title={duration(toMs - fromMs)}
                  style={{ left: share(fromMs - startMs), width: share(toMs - fromMs) }}
                />
              ))}
          </span>
          <b>{duration(stages[stage])}</b>
        </div>
      ))}
      {hidden.length > 0 && <figcaption>Hatched work went on beside another stage, and added nothing.</figcaption>}
    </figure>
  );
}

/** Each turn's wait as one bar. Of a long call, only the slowest turns. */
export function Delays({ delays, onPick }: { delays: readonly Delay[]; onPick(delay: Delay): void }) {
  const lengthOf = ({ waterfall }: Delay) => waterfall.delayMs;
  const slowest = delays.toSorted((a, b) => lengthOf(b) - lengthOf(a)).slice(0, MAX_TURNS);
  const longestMs = Math.max(1, ...slowest.map(lengthOf));
  const medianMs = percentile(delays.filter(({ waterfall }) => !waterfall.cutIn).map(lengthOf), 0.5);
  return (
    <figure className="waterfall">
      <h2>
        {delays.length > MAX_TURNS ? `The ${MAX_TURNS} slowest of ${delays.length} replies` : "Wait for each reply"}
        {medianMs !== undefined && <span className="muted"> median {duration(medianMs)}</span>}
      </h2>
      {slowest
        .sort((a, b) => a.fromMs - b.fromMs)
        .map((delay) => (
          <button key={delay.id} type="button" onClick={() => onPick(delay)}>
            <span>At {clockTime(delay.fromMs)}</span>
            <span className="spans">
              {delay.waterfall.path.map(({ stage, fromMs, toMs }) => (
                <span
                  key={fromMs}
                  data-tone={stage}
                  title={`${inWords(STAGE_NAMES[stage])}: ${duration(toMs - fromMs)}`}
                  style={{
                    left: `${(100 * (fromMs - delay.fromMs)) / longestMs}%`,
                    width: `${(100 * (toMs - fromMs)) / longestMs}%`,
                  }}
                />
              ))}
            </span>
            <b>{delay.text}</b>
          </button>
        ))}
      <figcaption className="legend">
        {STAGES.filter((stage) => slowest.some(({ waterfall }) => waterfall.stages[stage] > 0)).map((stage) => (
          <span key={stage} data-tone={stage}>
            {inWords(STAGE_NAMES[stage])}
          </span>
        ))}
      </figcaption>
    </figure>
  );
}
