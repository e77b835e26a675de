import "./talk.css";
import { useEffect, useRef, useState } from "react";
import type { AgentView } from "#runtime";
import { LiveTranscript } from "../call/live-transcript.tsx";
import { Card, Form, Heading, hrefOf, Loaded, type Page, Problem, useApi, useKeys } from "../ui/index.ts";
import { type BrowserLine, dial } from "./line.ts";

const KEYS = [..."123456789*0#"];

function Keypad({ press }: Pick<BrowserLine, "press">) {
  useKeys(Object.fromEntries(KEYS.map((key) => [key, () => press(key)])));
  return (
    <fieldset className="keypad" aria-label="Keypad">
      {KEYS.map((key) => (
        <button key={key} type="button" onClick={() => press(key)}>
          {key}
        </button>
      ))}
    </fieldset>
  );
}

function Controls({ line }: { line: BrowserLine }) {
  const [isMuted, setMuted] = useState(false);
  useEffect(() => line.mute(isMuted), [line, isMuted]);
  return (
    <>
      <Keypad press={line.press} />
      <p className="muted">You can type these too. # ends an entry.</p>
      <div className="row">
        <button type="button" onClick={() => setMuted(!isMuted)}>
          {isMuted ? "Unmute" : "Mute"}
        </button>
        {/* biome-ignore lint/a11y/noAutofocus: it takes the place of the button that had the focus */}
        <button type="button" className="danger" autoFocus onClick={line.hangUp}>
          Hang up
        </button>
      </div>
    </>
  );
}

function Choices({ agents }: { agents: readonly AgentView[] }) {
  const [chosen, choose] = useState(agents[0]?.name);
  const isAlways = agents.some(({ name, records }) => name === chosen && records);
  return (
    <>
      <fieldset className="choices">
        <legend>Agent</legend>
        {agents.map(({ name }) => (
          <label key={name}>
            <input type="radio" name="agent" value={name} checked={name === chosen} onChange={() => choose(name)} />
            {name}
          </label>
        ))}
      </fieldset>
      {isAlways ? (
        <p className="muted">This agent records its calls.</p>
      ) : (
        <label className="row">
          <input type="checkbox" name="record" defaultChecked /> Record this call
        </label>
      )}
    </>
  );
}

function Talk() {
  const agents = useApi<AgentView[]>("/agents");
  const [call, setCall] = useState<{ agent: string; line: BrowserLine }>();
  const [fault, setFault] = useState<string>();
  const meters = useRef<HTMLDivElement>(null);
  const [left] = useState(() => new AbortController());
  useEffect(() => () => left.abort(), [left]);

  async function start(form: FormData): Promise<void> {
    const agent = String(form.get("agent"));
    setFault(undefined);
    const line = await dial({
      agent,
      record: form.has("record"),
      signal: left.signal,
      onLevels(levels) {
        for (const [side, level] of Object.entries(levels))
          meters.current?.style.setProperty(`--${side}-level`, String(Math.sqrt(level)));
      },
      onEnd(cause) {
        setCall(undefined);
        setFault(cause);
        if (!cause && !left.signal.aborted) location.assign(hrefOf(["calls", line.callId]));
      },
    });
    setCall({ agent, line });
  }

  if (call) {
    return (
      <>
        <Heading title={`Talking to ${call.agent}`} about="Its timeline opens when the call ends." />
        <div className="talk">
          <Card>
            <div ref={meters} className="meters">
              <span data-tone="caller">You</span>
              <span data-tone="agent">Agent</span>
            </div>
            <Controls line={call.line} />
          </Card>
          <LiveTranscript id={call.line.callId} />
        </div>
      </>
    );
  }
  return (
    <div className="stack slim">
      <Heading
        title="Talk to an agent"
        about="A real call through your microphone, with no carrier. Its tools really run."
      />
      <Problem error={fault} />
      <Loaded from={agents}>
        {(all) => (
          <Card>
            <Form submit="Start the call" onSubmit={start}>
              <Choices agents={all} />
            </Form>
          </Card>
        )}
      </Loaded>
    </div>
  );
}

export const page: Page = { path: "talk", title: "Talk", rank: 30, View: Talk };
