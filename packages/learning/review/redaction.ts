import { setImmediate as breathe } from "node:timers/promises";
import { type CallEvent, ERRAND_TOOL, type Json } from "#core";
import { type Expectation, Redactor, type RedactorOptions, valueAt } from "#language";

const EVENTS_PER_SLICE = 40;

/** The log with each thought whole in its first piece, since a name or a number may lie across two. */
function withWholeThoughts(log: readonly CallEvent[]): CallEvent[] {
  let open: { text: string } | undefined;
  return log.map((event) => {
    if (event.type === "round_start") open = undefined;
    if (event.type !== "thought") return event;
    const piece = { ...event, text: "" };
    open ??= piece;
    open.text += event.text;
    if (event.done) open = undefined;
    return piece;
  });
}

type Options = Pick<RedactorOptions, "labels" | "keep">;

/** A redactor that knows how the call began, and a function that tells it of each later event. */
function readerOf(log: readonly CallEvent[], options: Options) {
  const call = log.find((event) => event.type === "call_start");
  const ownTerms =
    call?.brought && !call.errand ? call.vocabulary.filter((term) => !call.brought?.vocabulary.includes(term)) : [];
  const ownNumber = call?.errand && !call.ringBack ? call.from : call?.to;
  const redactor = new Redactor({
    labels: options.labels,
    keep: [call?.agent ?? "", ownNumber ?? "", ...ownTerms, ...(options.keep ?? [])],
    seed: call?.callId,
    today: call?.startedAt.slice(0, 10),
  });
  redactor.noteData({ phone: [call?.from, call?.to], vars: call?.vars, errand: call?.errand });
  redactor.noteData({ name: call?.brought?.vocabulary });
  // Whatever the owner calls them, these are about the owner.
  redactor.noteData({
    id: [call?.errand?.facts, call?.errand?.notes.references].flatMap((each) => Object.values(each ?? {})),
  });

  let expected: Expectation | undefined;
  const askedFor = new Map<number, string>();
  const read = (event: CallEvent) => {
    switch (event.type) {
      case "listen":
        expected = event.expected;
        break;
      case "turn":
        redactor.noteSpeech(event.text, expected);
        redactor.noteSpeech(event.keys, expected?.kind === "open" ? { kind: "digits" } : expected);
        break;
      // A model reads words that recognition later revises.
      case "generation_start":
        redactor.noteSpeech(event.said.text, expected);
        break;
      case "speak_end":
      case "thought":
      case "utterance":
        redactor.noteSpeech(event.text);
        break;
      case "memo":
        redactor.noteData(event.memo);
        break;
      case "tool_start":
        if (event.name === ERRAND_TOOL.askOwner) askedFor.set(event.run, String(valueAt(event.args, "fact")));
        redactor.noteData(event.args);
        break;
      case "tool_request":
        redactor.noteData(event.args);
        break;
      case "tool_result":
        redactor.noteData({ [askedFor.get(event.run) ?? "result"]: valueAt(event.result, "value") ?? event.result });
        break;
      default:
    }
  };
  return { redactor, read };
}

/** A redactor that knows all the personal details in one call. */
export function redactorOf(log: readonly CallEvent[], options: Options = {}): Redactor {
  const { redactor, read } = readerOf(log, options);
  withWholeThoughts(log).forEach(read);
  return redactor;
}

/** A long call takes a second to read, which a server's live calls cannot wait for. */
async function inSlices<Result>(log: readonly CallEvent[], work: (event: CallEvent) => Result): Promise<Result[]> {
  const results: Result[] = [];
  for (const event of withWholeThoughts(log)) if (results.push(work(event)) % EVENTS_PER_SLICE === 0) await breathe();
  return results;
}

/** The same as `redactorOf`, without holding up the event loop. */
export async function unhurriedRedactorOf(log: readonly CallEvent[], options: Options = {}): Promise<Redactor> {
  const { redactor, read } = readerOf(log, options);
  await inSlices(log, read);
  return redactor;
}

/** Fields that the loop or the agent's files word, and no caller. */
const FIXED = new Set(
  "type callId agent startedAt timezone brought name intent tools onset how outcome status thinker occasion procedure by".split(
    " ",
  ),
);

/** The log with a stand-in for each personal detail. Every event keeps its place. */
export function redactedLog(log: readonly CallEvent[], redactor: Redactor): Promise<CallEvent[]> {
  const redact = (key: string, value: Json): Json => {
    if (key === "messages" && Array.isArray(value))
      return value.map((message) => ({
        ...redactor.data(message as Record<string, Json>),
        role: valueAt(message, "role") as Json,
      }));
    return FIXED.has(key) || typeof value === "number" ? value : redactor.data(value);
  };
  return inSlices(
    log,
    (event) => Object.fromEntries(Object.entries(event).map(([key, value]) => [key, redact(key, value)])) as CallEvent,
  );
}
