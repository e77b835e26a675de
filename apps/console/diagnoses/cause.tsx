import { Fragment, useState } from "react";
import type { Diagnosis } from "#runtime";
import { Action, Badge, clockTime, count, Dialog, hrefOf, inWords, moment, save, type Tone } from "../ui/index.ts";

const TONES: Record<Diagnosis["symptom"], Tone> = {
  dead_air: "warn",
  talk_over: "caller",
  loop: "thought",
  repeated_question: "agent",
  tool_error: "tool",
  missed_goal: "bad",
};

function CallLink({ callId, startedAt, atMs }: Diagnosis["sightings"][number]) {
  return (
    <a href={hrefOf(["calls", callId], { at: atMs })}>
      {moment(startedAt)}, at {clockTime(atMs)}
    </a>
  );
}

function Example({ what, lines, ...sighting }: Diagnosis["examples"][number]) {
  return (
    <figure className="example">
      <figcaption>
        <CallLink {...sighting} />
        <span className="muted">{what.replace(/^the /, "The ")}</span>
      </figcaption>
      <dl>
        {lines.map(({ role, text }, at) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a transcript's lines have only their order
          <Fragment key={at}>
            <dt data-tone={role === "far end" ? "caller" : role}>{inWords(role)}</dt>
            <dd>{text}</dd>
          </Fragment>
        ))}
      </dl>
    </figure>
  );
}

function Scenario({ id, scenario, changesState }: Diagnosis) {
  const [isShown, setShown] = useState(false);
  const download = <Action run={() => save(new Blob([scenario]), `${id}.yaml`)}>Save</Action>;
  return (
    <div>
      <button type="button" onClick={() => setShown(true)}>
        Show the scenario
      </button>
      {isShown && (
        <Dialog title="Scenario" onClose={() => setShown(false)} actions={download}>
          <p className="muted">
            It fails until the fault is fixed.{changesState && ` It really runs ${changesState}, which changes state.`}
          </p>
          <pre className="scenario">{scenario}</pre>
        </Dialog>
      )}
    </div>
  );
}

export function Cause({ diagnosis, most, isOpen }: { diagnosis: Diagnosis; most: number; isOpen: boolean }) {
  const { title, symptom, calls, lostCalls, fix, examples, sightings } = diagnosis;
  const others = sightings.filter(({ callId }) => examples.every((example) => example.callId !== callId));
  return (
    <details className="card cause" open={isOpen}>
      <summary data-tone={TONES[symptom]}>
        <h3>{title}</h3>
        <Badge tone={TONES[symptom]}>{inWords(symptom)}</Badge>
        <span className="tally">
          <b>
            {count(calls)} {calls === 1 ? "call" : "calls"}
          </b>
          {lostCalls > 0 && <span className="muted">, {count(lostCalls)} lost</span>}
        </span>
        <span className="track">
          <span className="bar" style={{ width: `${(100 * calls) / most}%` }} />
        </span>
      </summary>
      <div className="stack">
        <h4>Likely fix</h4>
        <p>
          {fix.file && (
            <>
              Change <code>{fix.file}</code>.{" "}
            </>
          )}
          {/* biome-ignore lint/suspicious/noArrayIndexKey: the parts of a sentence have only their order */}
          {fix.advice.split("`").map((part, at) => (at % 2 === 1 ? <code key={at}>{part}</code> : part))}
        </p>
        <Scenario {...diagnosis} />
        <h4>Examples, with made-up personal details</h4>
        {examples.map((example) => (
          <Example key={example.callId} {...example} />
        ))}
        {others.length > 0 && (
          <>
            <h4>More of the latest calls</h4>
            <div className="more-calls">
              {others.map((sighting) => (
                <CallLink key={sighting.callId} {...sighting} />
              ))}
            </div>
          </>
        )}
      </div>
    </details>
  );
}
