import { join } from "node:path";
import { realClock, VirtualClock } from "#core";
import { expectationOf } from "#language";
import { CLOSED_KINDS } from "#perception";
import { EmbeddedSpeech, modelsDirOf, say } from "#runtime";
import { Store } from "#store";
import type { RecordedTurn } from "../../recordings.ts";
import { measureTurn, NO_ANSWER_MS, untilQuiet } from "../measure.ts";
import { startSealine } from "../servers.ts";
import { type Bench, type Row, showProgress } from "./bench.ts";
import { writeAgent } from "./write-agent.ts";

const TRIGGER = "I would like to answer a question.";

function skillFor({ asked = "", words }: RecordedTurn) {
  const { kind } = expectationOf(asked);
  // The recordings do not say what there was to choose from.
  const options = kind === "choice" ? [words, "neither of those"] : undefined;
  const steps = [{ ask: "What is your answer?", slot: "answer", type: kind, options }, { say: "I have noted that." }];
  return { name: "ask", description: "Ask one question.", examples: [TRIGGER], steps };
}

async function spokenTrigger(): Promise<Float32Array> {
  const speech = new EmbeddedSpeech({ modelsDir: modelsDirOf(process.env) });
  const { samples } = await say(await speech.voice(new VirtualClock(), "john"), TRIGGER);
  await speech.close();
  return samples;
}

/** Whether the reply to the recorded turn, which is the call's second, only says that it was not understood. */
async function wasMissed(store: Store, agent: string): Promise<boolean> {
  const [call] = await store.calls(1, { agent });
  const log = await store.log(call?.id ?? "");
  const last = log.findLast((event) => event.type === "commit");
  const reply = log.find((event) => event.type === "utterance" && event.generation === last?.generation);
  return reply?.type !== "utterance" || reply.text.startsWith("Sorry");
}

/**
 * Each answer to a closed question goes to a procedure that has just asked for that kind of value. Each has an agent
 * of its own, which has said nothing before and so has no reply in its cache.
 */
export async function closedQuestions({ calls, carrier, dataDir, scratchDir }: Bench): Promise<Row> {
  const questions = calls
    .flatMap(({ name, turns }) => turns.map((turn) => ({ call: name, turn })))
    .filter(({ turn }) => CLOSED_KINDS.includes(expectationOf(turn.asked ?? "").kind))
    .map((each, index) => ({ ...each, name: `question-${index}`, to: `+1415555${1000 + index}` }));
  const agents = [];
  for (const { name, to, turn } of questions) {
    const settings = { name, numbers: to, greeting: "Hello?", fillers: false };
    agents.push(await writeAgent(join(scratchDir, name), settings, skillFor(turn)));
  }
  const trigger = await spokenTrigger();
  const server = await startSealine("", carrier.settings, dataDir, { agent: agents, env: { SEALINE_MODEL: "" } });
  const store = await Store.open(dataDir);

  const row: Row = { name: "sealine, closed questions", turns: [] };
  for (const { call, turn, name, to } of questions) {
    const farEnd = await carrier.dial(server.url, { to });
    await measureTurn(farEnd, trigger);
    const result = await measureTurn(farEnd, turn.samples);
    await untilQuiet(farEnd, realClock()).catch(() => {});
    farEnd.hangUp();
    await farEnd.ended;
    if (await wasMissed(store, name)) result.delayMs = NO_ANSWER_MS;
    showProgress(row, row.turns.push({ call, words: turn.words, ...result }), questions.length, [result]);
  }
  server.stop();
  await store.close();
  return row;
}
