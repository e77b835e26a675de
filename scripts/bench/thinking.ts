import { resolve } from "node:path";
import { Command } from "commander";
import {
  type CallEvent,
  type Clock,
  percentile,
  realClock,
  SAMPLES_PER_MS,
  tokensIn,
  usageOf,
  VirtualClock,
} from "#core";
import { EmbeddedSpeech, loadAgent, modelsDirOf } from "#runtime";
import { FRAME_SAMPLES, framesOf, SimulatedCarrier, speechSpan } from "#simulator";
import { Host } from "../../packages/runtime/host.ts";
import { Server } from "../../packages/runtime/server.ts";
import type { Speech } from "../../packages/runtime/speech.ts";
import { type RecordedTurn, readCalls } from "../recordings.ts";
import { type Cue, deepThinker } from "./deep-thinker.ts";
import { until, untilQuiet } from "./measure.ts";
import { replyTokens } from "./replies.ts";

const LONG_TURN_MS = 6000;
const NO_ANSWER_MS = 12_000;

const command = new Command("npm run bench:thinking --")
  .description("Compares thinking while listening with a serial loop, on a stand-in model that thinks for 500 tokens.")
  .argument("<recordings>", "a folder of recorded calls")
  .option("--no-timing", "only count requests and tokens, which needs no real time")
  .showHelpAfterError()
  .parse();
const calls = await readCalls(resolve(process.env.INIT_CWD ?? ".", command.args[0] ?? ""));
const speech = new EmbeddedSpeech({ modelsDir: modelsDirOf(process.env) });
const agent = await loadAgent("scripts/bench/agent");

/** The serial loop is sealine itself, told nothing of a turn until it is over. It still streams its speech. */
const deafUntilTheEnd: Speech = {
  voice: (clock, name) => speech.voice(clock, name),
  library: () => speech.library(),
  embedder: (clock) => speech.embedder(clock),
  async perception(clock) {
    const perception = await speech.perception(clock);
    const isEdge = ({ type }: { type: string }) => type === "speak_start" || type === "speak_end" || type === "fault";
    return (emit) => perception((event) => void (isEdge(event) && emit(event)));
  },
};

function speechOf({ samples }: RecordedTurn): Float32Array {
  const { first, last } = speechSpan(framesOf(samples));
  return samples.subarray(first * FRAME_SAMPLES, (last + 1) * FRAME_SAMPLES);
}

/** Plays turns into one call, and times the answer to each. */
async function play(turns: readonly RecordedTurn[], clock: Clock, serial: boolean) {
  const log: CallEvent[] = [];
  const committedAtMs = () => log.findLast(({ type }) => type === "commit")?.atMs ?? -Infinity;
  let cue: Cue = { endMs: 0, answer: [], committedAtMs };
  const parts = {
    speech: serial ? deafUntilTheEnd : speech,
    clock,
    env: {},
    standIn: deepThinker(clock, () => cue, !serial),
  };
  const host = await Host.prepare({ ...agent, greeting: turns[0]?.asked ?? agent.greeting, fillers: !serial }, parts);
  const carrier = await SimulatedCarrier.start(clock);
  // Events are stamped again, by the clock that the far end uses.
  const onEvent = (event: CallEvent) => log.push({ ...event, atMs: clock.nowMs() });
  const address = { host: "127.0.0.1", port: 0 };
  const server = await Server.start({
    agents: [host.agent],
    hostOf: async () => host,
    store: undefined,
    clock,
    twilio: carrier.settings,
    ...address,
    onEvent,
  });
  const farEnd = await carrier.dial(server.url);
  const audibleFrom = (fromMs = Infinity) => farEnd.audibleAtMs.find((atMs) => atMs >= fromMs) ?? Infinity;

  async function talk() {
    const timings: { answerMs: number; silenceMs: number }[] = [];
    for (const [index, turn] of turns.entries()) {
      await untilQuiet(farEnd, clock);
      const samples = speechOf(turn);
      cue = { endMs: clock.nowMs() + samples.length / SAMPLES_PER_MS, answer: replyTokens(turn, index), committedAtMs };
      const { startMs, endMs } = await farEnd.speak(samples);
      const answerAtMs = () => {
        const first = log.flatMap((event) =>
          event.type === "utterance" && event.generation && event.atMs >= endMs ? event.utterance : [],
        );
        return audibleFrom(
          log.find((event) => event.type === "utterance_start" && first.includes(event.utterance))?.atMs,
        );
      };
      await until(farEnd, clock, () => answerAtMs() < Infinity || clock.nowMs() > endMs + NO_ANSWER_MS);
      // A turn in which no words were recognised is never judged over, and owes no sound.
      const turnAtMs = log.findLast(({ type, atMs }) => type === "turn" && atMs >= startMs)?.atMs;
      const overAtMs = Math.max(endMs, turnAtMs ?? 0);
      timings.push({
        answerMs: Math.round(Math.min(NO_ANSWER_MS, answerAtMs() - endMs)),
        silenceMs: turnAtMs === undefined ? 0 : Math.round(audibleFrom(overAtMs) - overAtMs),
      });
    }
    await untilQuiet(farEnd, clock);
    return timings;
  }
  const timings = await (clock instanceof VirtualClock ? clock.run(talk()) : talk());
  await carrier.close();
  await server.close();
  return { timings, usage: usageOf(log) };
}

const all = { turns: 0, unanswered: 0, requests: 0, outputTokens: 0, supersededTokens: 0, longestSilenceMs: 0 };
for (const [index, { turns }] of calls.entries()) {
  const { usage, timings } = await play(turns, new VirtualClock(), false);
  all.turns += turns.length;
  all.unanswered += timings.filter(({ answerMs }) => answerMs === NO_ANSWER_MS).length;
  for (const key of ["requests", "outputTokens", "supersededTokens"] as const) all[key] += usage[key];
  all.longestSilenceMs = Math.max(all.longestSilenceMs, ...timings.map(({ silenceMs }) => silenceMs));
  console.error(`Call ${index + 1} of ${calls.length}: ${usage.requests} requests for ${turns.length} turns`);
}
const answerTokens = calls
  .flatMap(({ turns }) => turns)
  .reduce((sum, turn, index) => sum + 500 + tokensIn(replyTokens(turn, index).join("")), 0);
console.log(`All ${all.turns} turns, on the virtual clock:`);
console.log(`  ${(all.requests / all.turns).toFixed(2)} requests a turn (${all.requests})`);
console.log(`  ${all.outputTokens} tokens written, ${all.supersededTokens} of them in superseded requests`);
console.log(`  ${all.outputTokens - answerTokens} tokens thrown away, beyond one thought and one answer a turn`);
console.log(`  ${all.unanswered} turns got no answer`);
console.log(`  Longest silence after a turn was judged over: ${all.longestSilenceMs} ms`);

if (command.opts().timing) {
  const long = calls
    .flatMap(({ turns }) => turns)
    .filter((turn) => speechOf(turn).length >= LONG_TURN_MS * SAMPLES_PER_MS);
  const rows = [];
  for (const [index, turn] of long.entries()) {
    const [[interactive], [serial]] = [
      (await play([turn], realClock(), false)).timings,
      (await play([turn], realClock(), true)).timings,
    ];
    if (!interactive || !serial) continue;
    const ratio = Number((interactive.answerMs / serial.answerMs).toFixed(2));
    const turnMs = speechOf(turn).length / SAMPLES_PER_MS;
    rows.push({
      turnMs,
      interactiveMs: interactive.answerMs,
      serialMs: serial.answerMs,
      ratio,
      silenceMs: interactive.silenceMs,
    });
    console.error(`Long turn ${index + 1} of ${long.length}`);
  }
  console.log(`\nTurns of ${LONG_TURN_MS / 1000} s or more, in real time, from the end of speech to the full answer:`);
  console.table(rows);
  const [ours, theirs] = [rows.map((row) => row.interactiveMs), rows.map((row) => row.serialMs)].map((times) =>
    percentile(times, 0.5),
  );
  console.log(`Medians: ${ours} ms against ${theirs} ms.`);
}
await speech.close();
