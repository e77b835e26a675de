// Made-up calls for timing the store and for trying the console. They are kept as real ones are.

import { type CallEvent, type Line, type Outcome, SAMPLES_PER_MS, VirtualClock } from "#core";
import { DAY_MS } from "#language";
import { seeded } from "#simulator";
import type { Store } from "#store";
import { Recorder } from "../../packages/runtime/records/recorder.ts";

const MANY = { calls: 100_000, originals: 500, days: 2 };
const TURN_MS = 10_000;
const SPEECH_MS = 3000;
const FRAME_MS = 100;
const OUTCOMES: Outcome[] = ["completed", "completed", "completed", "completed", "caller_left", "transferred"];

const EXCHANGES = [
  ["I'd like to book an appointment for next Tuesday morning", "I have nine thirty or eleven. Which suits you better?"],
  ["I lost my debit card yesterday and need a new one", "I'm sorry to hear that. I'll block it and send another."],
  ["What time do you close on Saturdays", "On Saturdays we are open from nine until one."],
  ["Can you tell me the balance of my savings account", "Of course. First I need to check who you are."],
  ["I need to move my visit to Friday afternoon if that's possible", "Friday at three is free. Shall I move it there?"],
  ["My last bill was higher than usual and I don't know why", "It includes a roaming charge from the ninth of March."],
  ["Yes please, that would be great", "That's done. Is there anything else that I can do for you?"],
  ["Could I speak to somebody about a refund", "I can take the details, and have somebody ring you today."],
] as const;

/** What a language model adds to a turn's log: a request, a thought, and in every third turn a look-up. */
function modelWork(generation: number, text: string, fromMs: number, toMs: number): CallEvent[] {
  const hint = `<hint>${"Nothing on the to-do list is open. ".repeat(28)}</hint>`;
  const thought = `They said: ${text}. That needs no more than a short answer.`.split(/(?= )/);
  const run = generation + 2;
  const lookUp: CallEvent[] = [
    {
      type: "tool_start",
      run,
      generation,
      name: "look_up",
      args: { text },
      readOnly: true,
      verified: false,
      atMs: toMs,
    },
    {
      type: "tool_result",
      run,
      result: { status: "ok", value: { found: true, times: ["09:30", "11:00"] } },
      atMs: toMs,
    },
  ];
  return [
    {
      type: "request",
      generation,
      round: 1,
      kept: (generation - 1) / 3,
      messages: [{ role: "user", text: `${text} ${hint}` }],
      atMs: fromMs,
    },
    ...thought.map((piece, index) => ({
      type: "thought" as const,
      generation,
      text: piece,
      done: index === thought.length - 1,
      atMs: Math.round(fromMs + ((toMs - fromMs) * (index + 1)) / thought.length),
    })),
    ...(generation % 9 === 1 ? lookUp : []),
  ];
}

function turnAt(atMs: number, generation: number, random: () => number, hasModel: boolean): CallEvent[] {
  const [text, reply] = EXCHANGES[Math.floor(random() * EXCHANGES.length)] ?? EXCHANGES[0];
  const words = text.split(" ");
  const quietMs = Math.round(200 + 300 * random());
  const overMs = atMs + SPEECH_MS + quietMs;
  const thoughtMs = overMs + Math.round(900 * random() ** 3);
  const wordAtMs = thoughtMs + 90;
  const onset = { readyAtMs: wordAtMs, sentAtMs: wordAtMs, startAtMs: wordAtMs, soundAtMs: wordAtMs, wordAtMs };
  const said = { text, keys: "" };
  const utterance = generation + 1;
  return [
    { type: "speak_start", atMs },
    ...words.map((_, index) => ({
      type: "partial" as const,
      text: words.slice(0, index + 1).join(" "),
      atMs: atMs + Math.round((SPEECH_MS * (index + 1)) / words.length),
    })),
    { type: "speak_end", text, quietMs, atMs: overMs },
    { type: "turn", ...said, atMs: overMs },
    { type: "generation_start", generation, occasion: "caller", said, pending: "", atMs: overMs },
    { type: "round_start", generation, thinker: hasModel ? "model" : "procedures", atMs: overMs },
    { type: "commit", generation, atMs: overMs },
    ...(hasModel ? modelWork(generation, text, overMs, thoughtMs) : []),
    { type: "speech", generation, text: reply, atMs: thoughtMs },
    { type: "utterance", utterance, text: reply, generation, atMs: thoughtMs },
    { type: "round_end", generation, atMs: thoughtMs },
    { type: "utterance_start", utterance, atMs: wordAtMs },
    { type: "utterance_end", utterance, heard: reply, cut: false, onset, atMs: wordAtMs + SPEECH_MS },
    { type: "generation_end", generation, how: "finished", atMs: wordAtMs + SPEECH_MS },
  ];
}

function logOf(callId: string, startMs: number, turns: number, random: () => number, hasModel = false): CallEvent[] {
  const from = `+1415555${String(100 + Math.floor(random() * 100)).padStart(4, "0")}`;
  const call = { callId, carrierId: callId, agent: random() < 0.7 ? "Clinic" : "Bank", from, to: "+12025550100" };
  const startedAt = new Date(startMs).toISOString();
  return [
    { type: "call_start", ...call, vars: {}, vocabulary: [], startedAt, timezone: "UTC", atMs: 0 },
    ...Array.from({ length: turns }, (_, turn) => turnAt(turn * TURN_MS + 500, 3 * turn + 1, random, hasModel)).flat(),
    { type: "call_end", outcome: OUTCOMES[Math.floor(random() * OUTCOMES.length)] ?? "failed", atMs: turns * TURN_MS },
  ];
}

/** Calls of 2 to 14 turns with no audio, spread evenly over the last so many days. Their ids are seed0 and so on. */
export async function seedCalls(store: Store, count: number, days = 30): Promise<void> {
  const random = seeded(count);
  const nowMs = Date.now();
  for (let index = 0; index < count; index++) {
    const id = `seed${index}`;
    const startMs = nowMs - ((index + 1) * days * DAY_MS) / count;
    const writer = store.writer(id, () => {}, { serverId: "seed" });
    for (const event of logOf(id, startMs, 2 + Math.floor(random() * 13), random)) writer.append(event);
    await writer.flush();
  }
}

/** 100,000 calls. The latest 500 are whole. The rest are copies of their rows, transcripts and figures, with no events. */
export async function seedManyCalls(store: Store): Promise<void> {
  const { db } = store;
  await seedCalls(store, MANY.originals, MANY.days);
  const calls = await db.selectFrom("calls").selectAll().execute();
  const transcripts = await db.selectFrom("transcripts").selectAll().execute();
  const figures = await db.selectFrom("figures").selectAll().execute();
  for (let copy = MANY.calls / MANY.originals - 1; copy > 0; copy--) {
    const earlierMs = copy * MANY.days * DAY_MS;
    const rows = calls.toReversed().map((call) => {
      const from = `${call.from_number.slice(0, -5)}${String(copy).padStart(3, "0")}${call.from_number.slice(-2)}`;
      const startedAt = new Date(Date.parse(call.started_at) - earlierMs).toISOString();
      return { ...call, id: `${copy}${call.id}`, from_number: from, party: from, started_at: startedAt };
    });
    await db.insertInto("calls").values(rows).execute();
    await db
      .insertInto("transcripts")
      .values(transcripts.map((row) => ({ ...row, call_id: copy + row.call_id })))
      .execute();
    await db
      .insertInto("figures")
      .values(figures.map((row) => ({ ...row, hour_ms: row.hour_ms - earlierMs })))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}

function hum(hz: number): Float32Array {
  const length = SPEECH_MS * SAMPLES_PER_MS;
  const syllables = (i: number) => Math.abs(Math.sin(i / 500) * Math.sin(i / 1700));
  return Float32Array.from({ length }, (_, i) => 0.4 * syllables(i) * Math.sin((2 * Math.PI * hz * i) / 8000));
}

/** One recorded call that has just ended, with a model's turn every 10 s and a hum for each voice. Resolves with its id. */
export async function seedLongCall(store: Store, minutes = 60): Promise<string> {
  const id = `long${minutes}`;
  const log = logOf(id, Date.now() - minutes * 60_000, (minutes * 60_000) / TURN_MS, seeded(minutes), true);
  const [caller, agent] = [hum(140), hum(220)];
  const clock = new VirtualClock();
  const writer = store.writer(id, () => {}, { serverId: "seed", recorded: true });
  const recorder = new Recorder(clock, undefined, (chunk) => writer.appendAudio(chunk));
  const nothing = () => {};
  const line: Line = recorder.tapLine({ send: nothing, mark: nothing, clear: nothing, hangUp: async () => {} });
  const far = recorder.tapCall({ audio: nothing, key: nothing, marked: nothing, closed: nothing, backlogMs: 0 });
  const quiet = new Float32Array(FRAME_MS * SAMPLES_PER_MS);
  let heardMs = 0;
  for (const event of log) {
    for (; heardMs + FRAME_MS <= event.atMs; heardMs += FRAME_MS) {
      await clock.advance(FRAME_MS);
      const at = ((heardMs % TURN_MS) - 500) * SAMPLES_PER_MS;
      far.audio(at >= 0 && at < caller.length ? caller.subarray(at, at + quiet.length) : quiet);
    }
    if (event.type === "utterance_start") line.send(agent);
    recorder.read(event);
    writer.append(event);
  }
  await writer.flush();
  return id;
}
