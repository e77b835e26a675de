import { useEffect, useMemo, useRef } from "react";
import { type ChatMessage, requestsOf } from "#core";
import { Badge, clockTime, count, Dialog, duration, LongText, Problem, save, type Tone, Value } from "../ui/index.ts";
import type { ItemOf } from "./items.ts";
import { type Entry, flagsOf, nameOf, requestOf, type Story, toneOf } from "./story.ts";

const ROLE_TONES: Record<ChatMessage["role"], Tone> = {
  system: "plain",
  user: "caller",
  assistant: "agent",
  tool: "tool",
};

function Message({ message }: { message: ChatMessage }) {
  return (
    <div className="message" data-tone={ROLE_TONES[message.role]}>
      <b>{message.role}</b>
      <div>
        {message.role === "tool" && <code>{message.name} → </code>}
        <LongText text={message.text} first={message.role === "system" ? 400 : 2000} />
        {message.role === "assistant" &&
          message.toolCalls.map(({ id, name, args }) => (
            <div key={id}>
              <code>{name}</code>
              <Value of={args} />
            </div>
          ))}
      </div>
    </div>
  );
}

interface Props {
  story: Story;
  round: ItemOf<"round">;
  onPick(entry: Entry | undefined): void;
}

/** One request to a language model as it was sent, and what came of it. */
export function RequestDialog({ story, round, onPick }: Props) {
  const requests = useMemo(() => requestsOf(story.log), [story.log]);
  const reply = useRef<HTMLHeadingElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: what is new in each request is at its end
  useEffect(() => {
    const frame = requestAnimationFrame(() => reply.current?.scrollIntoView({ block: "center" }));
    return () => cancelAnimationFrame(frame);
  }, [round.id]);
  const number = round.request?.number ?? 0;
  const request = requests[number - 1];
  if (!request) return null;

  const { messages, tools } = request;
  const { usage, firstTokenMs } = round;
  const results = story.entries.flatMap(({ parts = [] }) => parts).filter((each) => requestOf(each) === round.id);
  const step = (name: string, by: number) => {
    const other = story.entries.find((each) => each.kind === "round" && each.request?.number === number + by);
    return (
      <button type="button" className="quiet" aria-disabled={!other} onClick={() => other && onPick(other)}>
        {name}
      </button>
    );
  };
  const download = () => save(new Blob([JSON.stringify({ messages, tools }, null, 2)]), `request-${number}.json`);

  return (
    <Dialog
      title={`Model request ${number} of ${requests.length}`}
      onClose={() => onPick(undefined)}
      actions={
        <>
          {step("Previous", -1)}
          {step("Next", 1)}
        </>
      }
    >
      <details>
        <summary>Tools offered: {tools.length}</summary>
        <Value of={Object.fromEntries(tools.map(({ name, ...rest }) => [name, rest]))} />
      </details>
      {[...messages.entries()].map(([place, message]) => (
        <Message key={`${round.id} ${place}`} message={message} />
      ))}
      <h3 ref={reply} className="row">
        What came of it
        {flagsOf(round).map((flag) => (
          <Badge key={flag} tone="thought">
            {flag}
          </Badge>
        ))}
      </h3>
      {results.map((entry) => (
        <div key={entry.id} className="message" data-tone={toneOf(entry)}>
          <b>{nameOf(entry, story).toLowerCase()}</b>
          <div>
            <LongText text={entry.text} first={2000} />{" "}
            {flagsOf(entry).map((flag) => (
              <Badge key={flag}>{flag}</Badge>
            ))}
            {entry.kind === "tool" && <Value of={entry.args} />}
          </div>
        </div>
      ))}
      {results.length === 0 && <p className="muted">No thought, words or tool call.</p>}
      <Problem error={round.error} />
      <footer className="row muted">
        <span>
          Sent at {clockTime(request.atMs, 1)}
          {firstTokenMs !== undefined && `, first token after ${duration(firstTokenMs)}`}
          {usage && `, ${usage.estimated ? "about " : ""}${count(usage.inputTokens)} tokens in`}
          {usage && ` and ${count(usage.outputTokens)} out`}.
        </span>
        <button type="button" className="link" onClick={download}>
          Save as JSON
        </button>
      </footer>
    </Dialog>
  );
}
