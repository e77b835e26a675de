import { memo } from "react";
import { usageOf } from "#core";
import { Badge, Card, clockTime, count, duration, LongText, Problem, Value } from "../ui/index.ts";
import { Delays, WaterfallChart } from "./delays.tsx";
import type { ItemOf } from "./items.ts";
import { type Entry, flagsOf, nameOf, requestOf, type Story, toneOf } from "./story.ts";

interface Props {
  story: Story;
  onPick(entry: Entry | undefined): void;
}

const GATE_NOTES = {
  refused: "The gate did not let it run, and answered:",
  repeated: "It was not run again. This is the result of the earlier run.",
};

function ToolDetails({ args, result, gate }: ItemOf<"tool">) {
  return (
    <div className="pair fitted">
      <div>
        <h3>Arguments</h3>
        <Value of={args} />
      </div>
      <div>
        <h3>Result</h3>
        {gate && <p className="muted">{GATE_NOTES[gate]}</p>}
        {result?.status === "unknown" && <p className="muted">It gave no answer in time, and may have taken effect.</p>}
        {!result && <p className="muted">None has come.</p>}
        {result?.status === "ok" && <Value of={result.value} />}
        {result && result.status !== "ok" && (gate ? <Value of={result.error} /> : <Problem error={result.error} />)}
      </div>
    </div>
  );
}

function explanationOf(entry: Entry): string | undefined {
  switch (entry.kind) {
    case "words":
      if (entry.fate === "ignored") return "This did not take the turn. The agent went on as it was.";
      return entry.confidence === undefined ? undefined : `Confidence in the value: ${entry.confidence.toFixed(2)}`;
    case "unheard":
      return "This was written, and never reached the far end. It is not in the agent's history.";
    case "thought":
      return entry.isSuperseded
        ? "The far end went on speaking, so this attempt at a reply was superseded."
        : undefined;
    case "round":
      return entry.error ?? "Answered with no language model.";
    default:
      return undefined;
  }
}

function Chosen({ entry, story, onPick }: Props & { entry: Entry }) {
  const find = (id: number | undefined) => story.entries.find((each) => each.id === id);
  const links = {
    "Model request": find(requestOf(entry.parts?.[0] ?? entry)),
    "The thought that it resumes": entry.kind === "thought" && find(entry.resumes),
    "Where it resumes": story.entries.find((each) => each.kind === "thought" && each.resumes === entry.id),
  };
  const isNamed = entry.kind === "tool" || entry.kind === "delay" || entry.kind === "round";
  const explanation = explanationOf(entry);
  return (
    <section className="card stack chosen" aria-label="Selection">
      <header>
        <div className="row">
          <h2>{entry.kind === "round" ? entry.text : `${nameOf(entry, story)}${isNamed ? ` ${entry.text}` : ""}`}</h2>
          {flagsOf(entry).map((flag) => (
            <Badge key={flag} tone={flag === "cut" ? "bad" : toneOf(entry)}>
              {flag}
            </Badge>
          ))}
          <span className="muted">
            at {clockTime(entry.fromMs, 1)}
            {entry.toMs > entry.fromMs && entry.kind !== "delay" && `, for ${duration(entry.toMs - entry.fromMs)}`}
          </span>
        </div>
        <div className="row">
          {Object.entries(links).map(
            ([name, linked]) =>
              linked && (
                <button key={name} type="button" onClick={() => onPick(linked)}>
                  {name}
                </button>
              ),
          )}
          <button type="button" className="quiet" onClick={() => onPick(undefined)}>
            Close
          </button>
        </div>
      </header>
      {entry.kind === "tool" && <ToolDetails {...entry} />}
      {entry.kind === "delay" && <WaterfallChart {...entry.waterfall} />}
      {!isNamed && <LongText text={entry.text} first={2000} />}
      {explanation && <p className="muted">{explanation}</p>}
    </section>
  );
}

function Whole({ story: { log, delays }, onPick }: Props) {
  const [start] = log;
  const { requests, inputTokens, cachedTokens, outputTokens, estimated, cost } = usageOf(log);
  const tokens = `${count(inputTokens)} in (${count(cachedTokens)} cached), ${count(outputTokens)} out`;
  const facts = {
    ...(start?.type === "call_start" && { Id: start.callId, ...(start.errand && { Goal: start.errand.goal }) }),
    ...(requests > 0 && { "Model requests": count(requests), Tokens: estimated ? `About ${tokens}` : tokens }),
    ...(cost !== undefined && { Cost: cost.toFixed(4) }),
  };
  return (
    <Card>
      <div className="pair">
        {delays.length > 0 && <Delays delays={delays} onPick={onPick} />}
        <div>
          <h2>This call</h2>
          <Value of={facts} />
          {start?.type === "call_start" && (
            <details>
              <summary className="muted">Variables</summary>
              <Value of={start.vars} />
            </details>
          )}
        </div>
      </div>
    </Card>
  );
}

/** What is selected, or else the call as a whole. */
export const Details = memo(({ entry, ...props }: Props & { entry: Entry | undefined }) =>
  entry ? <Chosen key={entry.id} entry={entry} {...props} /> : <Whole {...props} />,
);
